/* Runs a program confined from before its first instruction.
 *
 * The caller forks a child, which takes its descriptors, limits and cgroup. Then either
 *   - it runs bubblewrap, which builds namespaces and the file view, installs the system call
 *     filter and runs the program as process 1, or
 *   - where user namespaces are denied, it confines itself with Landlock and the same filter, and
 *     runs the program.
 * The child leads a process group that the filter keeps everything inside.
 *
 * The caller must have one thread. */
#pragma once

#include "base/error.h"
#include "sandbox/file_view.h"
#include "sandbox/filter.h"

#include <stdint.h>

enum sandbox_method {
    SANDBOX_BUBBLEWRAP,
    SANDBOX_LANDLOCK,
};

/* How this machine confines programs. */
struct sandbox_host {
    enum sandbox_method method;
    char bubblewrap[4096];
    char fallback[512]; /* why not bubblewrap */
};

/* Tries each method by running a program under it. JUDGE_SANDBOX may name the one to use. With
 * none, the error says what to do. */
bool sandbox_detect(struct sandbox_host *out, struct error *err);

/* Zero means no limit, but for file_bytes. Wall time is the caller's to watch. */
struct sandbox_limits {
    uint64_t address_space_bytes; /* of each process */
    uint64_t data_bytes;          /* private writable memory of each process */
    uint64_t total_memory_bytes;  /* of them all, where a cgroup can be had */
    uint64_t stack_bytes;
    uint64_t file_bytes;
    unsigned cpu_seconds; /* of each process */
    unsigned processes;   /* and threads */
};

#define SANDBOX_CHANNEL_LIMIT 2
#define SANDBOX_FIRST_CHANNEL 3

struct sandbox_spec {
    const char *const *arguments;   /* the first is an absolute path; NULL ends them */
    const char *const *environment; /* likewise; NULL for none */
    const char *directory;          /* NULL for "/" */
    const struct file_view *view;
    enum filter_kind filter;
    struct sandbox_limits limits;
    int output;                          /* becomes stdout and stderr; stdin is empty */
    int channels[SANDBOX_CHANNEL_LIMIT]; /* become descriptors 3, 4 */
    int channel_count;
};

struct sandbox_exit {
    bool started;       /* false: the sandbox failed, and the program is not to blame */
    bool out_of_memory; /* the cgroup's limit killed a process */
    int signal;         /* 0 if it exited. An exit status of 128 + N reads as signal N */
    int status;
};

struct sandbox;

bool sandbox_start(const struct sandbox_host *host, const struct sandbox_spec *spec,
                   struct sandbox **out, struct error *err);

/* Becomes readable once the program has ended. */
int sandbox_end_descriptor(const struct sandbox *sandbox);

/* The processor time that the program's first process has used. Call it only once the program has
 * been heard from. */
bool sandbox_processor_seconds(struct sandbox *sandbox, double *out, struct error *err);

/* Kills whatever still runs, waits until all of it is gone, and frees the sandbox. Accepts NULL. */
struct sandbox_exit sandbox_finish(struct sandbox *sandbox);

struct sandbox_outcome {
    struct sandbox_exit exit;
    bool timed_out;
    bool flooded; /* it printed more than the capture allows */
};

struct capture;

/* Collects a started program's output until it ends, or for `seconds`, and finishes the sandbox. */
bool sandbox_await(struct sandbox *sandbox, double seconds, struct capture *output,
                   struct sandbox_outcome *out, struct error *err);

/* Runs a program to its end, or for `seconds`. spec->output is ignored: `output` collects it. */
bool sandbox_run(const struct sandbox_host *host, const struct sandbox_spec *spec, double seconds,
                 struct capture *output, struct sandbox_outcome *out, struct error *err);
