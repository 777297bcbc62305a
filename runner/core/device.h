/* Which device grades: a GPU, or the emulator. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum device_choice {
    DEVICE_CHOICE_AUTO,
    DEVICE_CHOICE_GPU,
    DEVICE_CHOICE_CPU,
};

enum device_kind {
    DEVICE_GPU,
    DEVICE_CPU,
    DEVICE_KIND_COUNT,
};

/* A GPU maps memory in pages of this size. */
#define GPU_PAGE ((uint64_t)2 << 20)

#define EMULATOR_DEVICE_NAME "emulator"

/* Names the emulator's timing model. It changes with anything that changes scores, because those
 * of different models cannot be compared. */
#define EMULATOR_MODEL "h100-2"

/* What the referee finds out about a GPU when it opens it. All zeros until then. */
struct card {
    char driver[96];          /* "580.95.05" */
    double bytes_per_second;  /* that a copy reads and writes */
    double flops_per_second;  /* of fp32 multiply-adds, without tensor cores */
    double launch_us;         /* of a kernel that does nothing */
    double blocks_per_second; /* that it can start */
};

struct device {
    enum device_kind kind;
    char name[128];        /* names the leaderboard */
    char architecture[16]; /* "sm_90a" */
    char fallback[512];    /* why `auto` found no GPU to use; otherwise empty */
    char driver_folder[512];
    int driver_version; /* the newest CUDA that the driver runs, as 1000 * major + 10 * minor */
    uint64_t memory_bytes;
    uint64_t cache_bytes;    /* of a GPU's L2 */
    double bytes_per_second; /* the most that a GPU's memory can move */
    unsigned char uuid[16];
    bool reaches_host_memory; /* a kernel can use any pointer of its process's: HMM or ATS */
    int visible_count;        /* of the GPUs that its process sees; it is the first of them */
    struct card card;
};

/* Reads "auto", "gpu" or "cpu". */
bool device_choice_parse(const char *word, enum device_choice *out, struct error *err);

const char *device_choice_name(enum device_choice choice);

/* "gpu" or "cpu" */
const char *device_kind_name(enum device_kind kind);

/* The CUDA_VISIBLE_DEVICES that shows only one of the GPUs that this process sees, counted from 0;
 * the caller's to free. */
char *device_visible_alone(int index);

/* `fallback` says why a GPU was wanted and not had, or is "". */
struct device device_emulator(const char *fallback);

/* The error for one who asked for a GPU. */
bool device_fail_without_gpu(const char *why, struct error *err);
