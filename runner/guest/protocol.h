/* What a guest says to its executor, over a stream socket. Each command is followed by its payload.
 * Only those that say so are answered, so the guest sends the rest in batches. */
#pragma once

#include "runner/core/host_site.h"
#include "runner/core/kernel.h"

#define GUEST_CHANNEL 3

/* Arguments lie at the start of this range and cudaMalloc's memory in its upper half. The guest's
 * address space is limited, so nothing of its own comes near. */
#define DEVICE_MEMORY_BASE 0x300000000000ULL
#define DEVICE_MEMORY_SPAN 0x8000000000ULL
#define DEVICE_HEAP_BASE (DEVICE_MEMORY_BASE + DEVICE_MEMORY_SPAN / 2)

#define CALL_ARGUMENT_LIMIT 49 /* a checker has each output twice, and a place for its answer */
#define EVENT_LIMIT 4096
#define SYMBOL_NAME_LIMIT 65536

/* Stream 0 is the default stream. Those from FIRST_NON_BLOCKING_STREAM do not wait for it. */
#define STREAM_LIMIT 33
#define FIRST_NON_BLOCKING_STREAM 17

enum command_kind {
    COMMAND_READY,           /* start-up or solve has ended; answered by struct call */
    COMMAND_DESCRIBE_DEVICE, /* answered by struct device_facts */
    COMMAND_FIND_KERNEL,     /* payload: a name; answered by struct kernel_answer */
    COMMAND_FIND_SYMBOL,     /* payload: a name; answered by struct symbol_answer */
    COMMAND_SET_KERNEL_ATTRIBUTE,
    COMMAND_OCCUPANCY, /* answered by an int32_t */
    COMMAND_ALLOCATE,  /* answered by a uint64_t address */
    COMMAND_FREE,
    COMMAND_SET,
    COMMAND_COPY_ON_DEVICE,
    COMMAND_COPY_TO_DEVICE, /* payload: the bytes */
    COMMAND_COPY_TO_HOST,   /* answered by the bytes */
    COMMAND_LAUNCH,         /* payload: the parameters */
    COMMAND_SYNCHRONIZE_DEVICE,
    COMMAND_SYNCHRONIZE_STREAM,
    COMMAND_SYNCHRONIZE_EVENT,
    COMMAND_RECORD_EVENT,
    COMMAND_WAIT_EVENT,
    COMMAND_ELAPSED_TIME,      /* answered by a float, in milliseconds */
    COMMAND_ACTIVE_CLUSTERS,   /* answered by an int32_t; an error is negative */
    COMMAND_LARGEST_CLUSTER,   /* likewise */
    COMMAND_ENCODE_TENSOR_MAP, /* payload: a tensor_map_request; answered by a tensor_map_answer */
    COMMAND_NAME_MISSING_CALL, /* payload: the name of a driver call that the runtime lacks */
    COMMAND_STOP,              /* the host code is dying; its exit status will say why */
    COMMAND_REPORT_RACE, /* payload: a host_race, which replaces any earlier one of the call */
    COMMAND_KIND_COUNT,
};

struct launch_command {
    struct launch_shape shape;
    uint32_t kernel;
    uint32_t cooperative;
    uint32_t cluster[3];   /* zeros for none */
    uint32_t starts_early; /* a programmatic dependent launch */
};

struct command {
    uint32_t kind;
    uint32_t stream;
    uint64_t payload_bytes;
    union {
        struct launch_command launch; /* also for questions of occupancy */
        struct {
            uint64_t destination; /* also what COMMAND_FREE frees */
            uint64_t source;      /* or the byte for COMMAND_SET */
            uint64_t bytes;
            uint32_t is_asynchronous; /* for COMMAND_COPY_TO_HOST: the host does not wait for it */
        } memory;
        struct {
            uint32_t kernel;
            uint32_t attribute;
            int32_t value;
        } setting;
        struct {
            uint32_t first;
            uint32_t second;
            uint32_t untimed; /* for COMMAND_RECORD_EVENT: its time will not be asked for */
        } events;
    };
    struct host_site site; /* of the runtime call */
};

/* What the host code did, at the command's site, to the pinned memory of an unfinished copy. */
enum host_race_kind {
    HOST_RACE_NONE,
    HOST_RACE_USED_DESTINATION,
    HOST_RACE_POLLED_DESTINATION, /* again and again, which may be its way of waiting */
    HOST_RACE_COPIED_DESTINATION,
    HOST_RACE_CHANGED_SOURCE,
    HOST_RACE_KIND_COUNT,
};

struct host_race {
    uint32_t kind;
    struct host_site copy;
};

/* Each argument's bits, in the low end of its word. */
struct call {
    uint64_t routine; /* 0 for solve; a reference may have others */
    uint64_t arguments[CALL_ARGUMENT_LIMIT];
};

#define DEVICE_ATTRIBUTE_COUNT 160

struct device_facts {
    char name[128];
    uint64_t memory_bytes;
    uint64_t heap_bytes;                        /* the most that cudaMalloc gives */
    int32_t attributes[DEVICE_ATTRIBUTE_COUNT]; /* by cudaDeviceAttr */
};

struct kernel_answer {
    uint32_t kernel;
    struct kernel_info info;
};

struct symbol_answer {
    uint64_t address;
    uint64_t bytes;
};

#define TENSOR_RANK_LIMIT 5
#define TENSOR_MAP_BYTES 128

/* The driver's enumerations. */
struct tensor_layout {
    int32_t type;
    int32_t interleave;
    int32_t swizzle;
    int32_t promotion;
    int32_t fill;
};

/* The arguments of cuTensorMapEncodeTiled or cuTensorMapEncodeIm2col. */
struct tensor_map_request {
    uint64_t address;
    uint64_t extents[TENSOR_RANK_LIMIT];
    uint64_t strides[TENSOR_RANK_LIMIT];
    uint32_t steps[TENSOR_RANK_LIMIT];
    uint32_t rank;
    struct tensor_layout layout;
    uint32_t box[TENSOR_RANK_LIMIT]; /* for a tiled map; the rest are for the other kind */
    uint32_t is_im2col;
    int32_t lower[TENSOR_RANK_LIMIT];
    int32_t upper[TENSOR_RANK_LIMIT];
    uint32_t channels;
    uint32_t pixels;
};

struct tensor_map_answer {
    int32_t status; /* the driver's */
    unsigned char map[TENSOR_MAP_BYTES];
};

/* The runtime's exit statuses, by which it tells why it had to stop. They only word a failure. */
enum guest_exit {
    GUEST_EXIT_FIRST = 100,
    GUEST_TOUCHED_DEVICE_MEMORY = GUEST_EXIT_FIRST,
    GUEST_TOUCHED_NULL,
    GUEST_TOUCHED_BAD_MEMORY,
    GUEST_OVERFLOWED_STACK,
    GUEST_DIVIDED_BY_ZERO,
    GUEST_TRAPPED,
    GUEST_ABORTED,
    GUEST_OUT_OF_MEMORY,
    GUEST_USED_FILES,
    GUEST_USED_NETWORK,
    GUEST_STARTED_PROCESS,
    GUEST_SENT_SIGNAL,
    GUEST_COPIED_BAD_MEMORY,
    GUEST_COPIED_WITHOUT_DEVICE,
    GUEST_COPIED_VARIABLE,
    GUEST_USED_BAD_SYMBOL,
    GUEST_RESET_DEVICE,
    GUEST_USED_BAD_HANDLE,
    GUEST_OUT_OF_EVENTS,
    GUEST_LOST_CHANNEL,
    GUEST_EXIT_END,
};
