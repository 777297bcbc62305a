#include "runner/gpu/status.h"

#include "base/memory.h"
#include "runner/gpu/driver.h"

struct explanation {
    enum driver_status status;
    enum fault_kind kind;
    const char *text;
};

/* Once a kernel has failed, every later call reports it. */
static const struct explanation kernel_failures[] = {
    {DRIVER_ILLEGAL_ADDRESS, FAULT_OUT_OF_BOUNDS,
     "A kernel touched memory that is not its own: an index out of bounds, or a null or host "
     "pointer."},
    {DRIVER_INVALID_ADDRESS_SPACE, FAULT_OUT_OF_BOUNDS,
     "A kernel used an address in a memory space that the instruction cannot "
     "reach."},
    {DRIVER_MISALIGNED_ADDRESS, FAULT_MISALIGNED,
     "A kernel used a misaligned address: a float4, for one, must start at a multiple of 16 "
     "bytes."},
    {DRIVER_ASSERT, FAULT_TRAP, "An assert failed in a kernel. The printed output says which."},
    {DRIVER_STACK_ERROR, FAULT_TRAP, "A kernel overflowed its stack. Look for deep recursion."},
    {DRIVER_ILLEGAL_INSTRUCTION, FAULT_TRAP,
     "A kernel ran a trap, or an instruction that is illegal where it stands."},
    {DRIVER_INVALID_PC, FAULT_TRAP, "A kernel called through a bad function pointer."},
    {DRIVER_LAUNCH_FAILED, FAULT_TRAP,
     "A kernel stopped on a trap, or on a bad access to shared memory."},
    {DRIVER_LAUNCH_TIMEOUT, FAULT_TIME,
     "The driver stopped a kernel that ran too long for a GPU that also drives a display."},
};

static const struct explanation refusals[] = {
    {DRIVER_LAUNCH_OUT_OF_RESOURCES, FAULT_LAUNCH,
     "a block needs more registers than a multiprocessor has. Use smaller blocks."},
    {DRIVER_COOPERATIVE_LAUNCH_TOO_LARGE, FAULT_LAUNCH,
     "a cooperative launch needs all of its blocks to fit on the device at once. Use fewer."},
    {DRIVER_INVALID_CLUSTER_SIZE, FAULT_LAUNCH,
     "its cluster is too large, or does not divide its grid."},
    {DRIVER_OUT_OF_MEMORY, FAULT_MEMORY,
     "its threads' local arrays need more memory than the device has."},
    {DRIVER_INVALID_VALUE, FAULT_LAUNCH,
     "the driver finds its shape invalid, or its threads' local arrays too large."},
};

static const struct explanation *explain(const struct explanation *table, size_t count, int status)
{
    for (size_t i = 0; i < count; i++) {
        if ((int)table[i].status == status)
            return &table[i];
    }
    return NULL;
}

static const struct explanation *explain_kernel_failure(int status)
{
    return explain(kernel_failures, COUNT_OF(kernel_failures), status);
}

bool gpu_check(int status, const char *action, struct fault *fault)
{
    struct error err;

    if (driver_check(status, action, &err))
        return true;

    const struct explanation *failure = explain_kernel_failure(status);
    if (failure)
        return fail_fault(fault, failure->kind, "%s", failure->text);
    return fail_fault(fault, FAULT_JUDGE, "The executor %s.", err.message);
}

bool gpu_check_launch(int status, const char *kernel_name, struct fault *fault)
{
    if (status == DRIVER_SUCCESS || explain_kernel_failure(status))
        return gpu_check(status, "launch", fault);

    const struct explanation *refusal = explain(refusals, COUNT_OF(refusals), status);
    return fail_fault(fault, refusal ? refusal->kind : FAULT_LAUNCH,
                      "The launch of %s was refused: %s", kernel_name,
                      refusal ? refusal->text : driver_status_text(status));
}

bool gpu_check_memory(int status, const char *what, struct fault *fault)
{
    if (status == DRIVER_OUT_OF_MEMORY)
        return fail_fault(fault, FAULT_MEMORY, "The GPU has too little free memory for %s.", what);
    return gpu_check(status, "set up device memory", fault);
}
