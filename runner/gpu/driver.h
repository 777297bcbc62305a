/* The part of the CUDA driver API that the judge uses. The driver is opened at run time, so one
 * binary serves machines with and without it, and building needs no CUDA headers. */
#pragma once

#include "base/error.h"
#include "runner/core/device.h"

#include <stddef.h>
#include <stdint.h>

/* cuFuncGetParamInfo came with CUDA 12.4, in driver 550. */
#define OLDEST_DRIVER "550"

enum driver_status {
    DRIVER_SUCCESS = 0,
    DRIVER_INVALID_VALUE = 1,
    DRIVER_OUT_OF_MEMORY = 2,
    DRIVER_NOT_FOUND = 500,
    DRIVER_NOT_READY = 600,
    DRIVER_ILLEGAL_ADDRESS = 700,
    DRIVER_LAUNCH_OUT_OF_RESOURCES = 701,
    DRIVER_LAUNCH_TIMEOUT = 702,
    DRIVER_ASSERT = 710,
    DRIVER_STACK_ERROR = 714,
    DRIVER_ILLEGAL_INSTRUCTION = 715,
    DRIVER_MISALIGNED_ADDRESS = 716,
    DRIVER_INVALID_ADDRESS_SPACE = 717,
    DRIVER_INVALID_PC = 718,
    DRIVER_LAUNCH_FAILED = 719,
    DRIVER_COOPERATIVE_LAUNCH_TOO_LARGE = 720,
    DRIVER_INVALID_CLUSTER_SIZE = 912,
};

struct gpu_context;
struct gpu_event;
struct gpu_function;
struct gpu_graph;
struct gpu_module;
struct gpu_plan; /* a graph that is ready to run: CUgraphExec */
struct gpu_stream;

/* CUmemLocation, CUmemAllocationProp, CUmemAccessDesc, CUlaunchAttribute and CUlaunchConfig. */
struct gpu_location {
    int type;
    int device;
};

struct gpu_allocation_properties {
    int type;
    int handle_types;
    struct gpu_location location;
    void *windows_metadata;
    unsigned char flags[8];
};

struct gpu_access {
    struct gpu_location location;
    int flags;
};

struct gpu_launch_attribute {
    int id;
    _Alignas(8) uint32_t value[16];
};

struct gpu_launch {
    uint32_t grid[3];
    uint32_t block[3];
    uint32_t shared_bytes;
    struct gpu_stream *stream;
    struct gpu_launch_attribute *attributes;
    uint32_t attribute_count;
};

/* Each returns an enum driver_status. driver.c lists the symbols behind them. */
struct driver {
    int (*init)(unsigned flags);
    int (*version)(int *version);
    int (*error_string)(int status, const char **text);

    int (*device_count)(int *count);
    int (*device_name)(char *name, int size, int device);
    int (*device_identity)(unsigned char uuid[16], int device);
    int (*device_memory)(size_t *bytes, int device);
    int (*device_attribute)(int *value, int attribute, int device);
    int (*context_retain)(struct gpu_context **context, int device);
    int (*context_use)(struct gpu_context *context);
    int (*synchronize)(void);
    int (*set_limit)(int limit, size_t value);
    int (*reset_persisting_lines)(void);

    int (*module_load)(struct gpu_module **module, const void *image);
    int (*module_unload)(struct gpu_module *);
    int (*module_function)(struct gpu_function **function, struct gpu_module *, const char *name);
    int (*module_global)(uint64_t *address, size_t *bytes, struct gpu_module *, const char *name);
    int (*function_attribute)(int *value, int attribute, struct gpu_function *);
    int (*function_set_attribute)(struct gpu_function *, int attribute, int value);
    int (*function_parameter)(struct gpu_function *, size_t index, size_t *offset, size_t *size);
    int (*occupancy)(int *blocks, struct gpu_function *, int threads, size_t shared_bytes);
    int (*active_clusters)(int *clusters, struct gpu_function *, const struct gpu_launch *);
    int (*largest_cluster)(int *blocks, struct gpu_function *, const struct gpu_launch *);
    int (*launch)(const struct gpu_launch *, struct gpu_function *, void **parameters,
                  void **extra);

    int (*encode_tiled)(void *map, int type, uint32_t rank, uint64_t address,
                        const uint64_t *extents, const uint64_t *strides, const uint32_t *box,
                        const uint32_t *steps, int interleave, int swizzle, int promotion,
                        int fill);
    int (*encode_im2col)(void *map, int type, uint32_t rank, uint64_t address,
                         const uint64_t *extents, const uint64_t *strides, const int *lower,
                         const int *upper, uint32_t channels, uint32_t pixels,
                         const uint32_t *steps, int interleave, int swizzle, int promotion,
                         int fill);

    int (*memory_available)(size_t *available, size_t *total);
    int (*allocate)(uint64_t *address, size_t bytes);
    int (*free)(uint64_t address);
    int (*allocate_host)(void **memory, size_t bytes, unsigned flags);
    int (*reserve)(uint64_t *address, size_t bytes, size_t alignment, uint64_t at, uint64_t flags);
    int (*unreserve)(uint64_t address, size_t bytes);
    int (*memory_create)(uint64_t *handle, size_t bytes, const struct gpu_allocation_properties *,
                         uint64_t flags);
    int (*memory_export)(void *descriptor, uint64_t handle, int handle_type, uint64_t flags);
    int (*memory_import)(uint64_t *handle, uintptr_t descriptor, int handle_type);
    int (*memory_release)(uint64_t handle);
    int (*memory_unmap)(uint64_t address, size_t bytes);
    int (*memory_map)(uint64_t address, size_t bytes, size_t offset, uint64_t handle,
                      uint64_t flags);
    int (*memory_set_access)(uint64_t address, size_t bytes, const struct gpu_access *,
                             size_t count);

    int (*set_bytes)(uint64_t address, unsigned char value, size_t count, struct gpu_stream *);
    int (*copy_on_device)(uint64_t to, uint64_t from, size_t bytes, struct gpu_stream *);
    int (*copy_to_device)(uint64_t to, const void *from, size_t bytes, struct gpu_stream *);
    int (*copy_to_host)(void *to, uint64_t from, size_t bytes); /* waits */

    int (*stream_create)(struct gpu_stream **stream, unsigned flags);
    int (*stream_query)(struct gpu_stream *);
    int (*stream_wait)(struct gpu_stream *, struct gpu_event *, unsigned flags);
    int (*stream_write)(struct gpu_stream *, uint64_t address, uint64_t value, unsigned flags);
    int (*event_create)(struct gpu_event **event, unsigned flags);
    int (*event_record)(struct gpu_event *, struct gpu_stream *);
    int (*event_record_with_flags)(struct gpu_event *, struct gpu_stream *, unsigned flags);
    int (*event_elapsed)(float *milliseconds, struct gpu_event *start, struct gpu_event *end);

    int (*capture_begin)(struct gpu_stream *, int mode);
    int (*capture_end)(struct gpu_stream *, struct gpu_graph **graph);
    int (*graph_destroy)(struct gpu_graph *);
    int (*plan_create)(struct gpu_plan **plan, struct gpu_graph *, uint64_t flags);
    int (*plan_upload)(struct gpu_plan *, struct gpu_stream *);
    int (*plan_launch)(struct gpu_plan *, struct gpu_stream *);
    int (*plan_destroy)(struct gpu_plan *);
};

/* A process has one driver, and uses the first device that it shows. */
extern struct driver driver;
#define GPU_DEVICE 0

/* Only loads the library, which touches no card. A failure is left for driver_open to report. */
void driver_load(void);

/* Loads and initialises the driver, which starts threads: the process must not fork afterwards. */
bool driver_open(struct error *err);

/* As driver_open, and makes the device's context current. */
bool driver_open_context(struct error *err);

/* Before either of those. The context then opens and closes in half the time, but its streams may
 * not overlap. */
void driver_prefer_one_queue(void);

/* The folder that the driver was loaded from, the caller's to free. */
char *driver_folder(void);

/* An enum device_attribute's value; 0 for one that this driver does not know. */
int driver_attribute(int attribute);

const char *driver_status_text(int status);

/* True for DRIVER_SUCCESS; otherwise a system error that reads "cannot ACTION: ...". */
bool driver_check(int status, const char *action, struct error *err);

/* Sizes and addresses given to the functions below are multiples of GPU_PAGE. */

/* Creates memory and maps it at a reserved address. If `descriptor` is not NULL it receives one
 * that another process can pass to driver_map_shared. */
int driver_map_new(uint64_t address, uint64_t bytes, int *descriptor);
int driver_map_shared(uint64_t address, uint64_t bytes, int descriptor);

/* Launches one of the judge's own kernels on the default stream. */
int driver_run(struct gpu_function *function, uint32_t blocks, uint32_t threads, void **parameters);
