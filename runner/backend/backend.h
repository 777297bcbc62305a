/* A device, as the executor uses it: a GPU or the emulator. All that reaches it has been checked.
 */
#pragma once

#include "base/text.h"
#include "runner/backend/attributes.h"
#include "runner/core/fault.h"
#include "runner/core/insights.h"
#include "runner/core/region.h"
#include "runner/core/survey.h"
#include "runner/core/variation.h"
#include "runner/guest/protocol.h"
#include "runner/model/sizes.h"

/* cudaFuncAttributeMaxDynamicSharedMemorySize */
#define KERNEL_DYNAMIC_SHARED_LIMIT 8

struct kernel {
    void *handle;  /* the back end's */
    char name[80]; /* for messages */
    struct kernel_info info;
    uint64_t dynamic_shared_limit;
    uint64_t dynamic_shared_peak; /* the highest limit so far, which recorded launches may need */
};

/* A recorded command. */
struct operation {
    struct command command;
    const struct kernel *kernel; /* for a launch */
    const void *payload;         /* lasts until the replay has ended */
};

struct call_settings {
    double time_limit; /* seconds */
    bool timed;        /* start from a cold cache */
    bool is_trusted;   /* a reference's: neither checked for races nor timed on a GPU */
    bool is_surveyed;  /* on a GPU: time its launches one by one */

    /* For the emulator. */
    uint64_t step_limit; /* a tighter limit than the time gives; or 0 */
    enum variation variation;
    enum call_purpose purpose;
    struct call_sizes sizes;
    bool has_target; /* for CALL_RANKED: another size, at which its work is modelled */
    struct call_sizes target;
};

/* Of one call. */
struct measurement {
    double value;     /* microseconds on a GPU */
    double events_us; /* less than `value` if the host's clock overruled a GPU's events */
    uint64_t steps;   /* of the emulator's budget */
};

struct backend;

struct backend_calls {
    /* Maps the referee's argument buffers at DEVICE_MEMORY_BASE. */
    bool (*map_arguments)(struct backend *, int descriptor, uint64_t bytes, struct fault *);
    bool (*unmap_arguments)(struct backend *, uint64_t bytes, struct fault *);

    /* Makes the first `bytes` at DEVICE_HEAP_BASE usable. It is a multiple of HEAP_STEP. */
    bool (*grow_heap)(struct backend *, uint64_t bytes, struct fault *);
    bool (*poison)(struct backend *, uint64_t address, uint64_t bytes, struct fault *);

    /* Where this process can reach an argument or heap address; NULL on a GPU. */
    unsigned char *(*host_address)(struct backend *, uint64_t address);

    /* Memory that copies to the device can be made from without waiting. It is never given back. */
    void *(*allocate_staging)(struct backend *, uint64_t bytes);

    /* A GPU gets a cubin, and the judge's own kernels as the extra. The emulator gets PTX, and the
     * cubin that ptxas made of it. */
    bool (*load)(struct backend *, const struct text *module, const struct text *extra,
                 struct fault *);
    bool (*find_kernel)(struct backend *, const char *name, struct kernel *, struct fault *);
    bool (*find_symbol)(struct backend *, const char *name, struct symbol_answer *, struct fault *);
    bool (*set_kernel_attribute)(struct backend *, const struct kernel *, uint32_t attribute,
                                 int32_t value, struct fault *);
    int32_t (*occupancy)(struct backend *, const struct kernel *, uint32_t threads,
                         uint64_t dynamic_shared_bytes);

    /* These two are NULL on a device without clusters and tensor maps. The first answers
     * COMMAND_ACTIVE_CLUSTERS and COMMAND_LARGEST_CLUSTER. */
    int32_t (*cluster_occupancy)(struct backend *, const struct kernel *, const struct command *);
    void (*encode_tensor_map)(struct backend *, const struct tensor_map_request *,
                              struct tensor_map_answer *);

    /* Comes before all else of a call, poisoning included. */
    bool (*begin_call)(struct backend *, const struct call_settings *, struct fault *);

    /* Runs the operations and waits for them. A call's first replay starts the clock, and the one
     * that is `last` stops it and sets `measured`. */
    bool (*replay)(struct backend *, const struct operation *, size_t count, bool last,
                   struct fault *);

    /* These two follow a replay. */
    bool (*read)(struct backend *, const struct command *copy, void *destination, struct fault *);
    bool (*elapsed)(struct backend *, uint32_t first_event, uint32_t second_event,
                    float *milliseconds, struct fault *);

    /* What a call has shown, also after a fault, and where it got the element at an address from.
     * Both are NULL on a device that cannot tell. */
    void (*take_insights)(struct backend *, struct insights *out);
    void (*trace)(struct backend *, uint64_t address, struct insights *out);

    /* After a call that was surveyed. NULL on a device that makes no surveys. */
    bool (*take_survey)(struct backend *, struct survey *out);
};

#define HEAP_STEP ((uint64_t)32 << 20)

struct backend {
    const struct backend_calls *calls;
    struct device_facts facts;
    struct region_table memory;
    bool runs_at_once; /* it has no real clock, so recording would gain nothing */
    struct measurement measured;

    /* Set by the executor; called just before a real clock starts. */
    void (*on_clock_start)(void);
};
