/* Allocation, copies, and the module's variables. */
#include "runner/guest/runtime.h"

#include <stdlib.h>
#include <string.h>

#define PITCH_ALIGNMENT 512

struct variable {
    const void *host_address; /* of the stand-in that nvcc makes for it */
    const char *name;
    struct symbol_answer place; /* once asked for */
    struct variable *next;
};

static struct variable *variables;

void judge_register_variable(void **module, const char *host_address, const char *device_address,
                             const char *name) __asm__("__cudaRegisterVar");

void judge_register_variable(void **module, const char *host_address, const char *device_address,
                             const char *name)
{
    struct variable *variable = calloc(1, sizeof *variable);

    (void)module;
    (void)device_address;
    *variable = (struct variable){.host_address = host_address, .name = name, .next = variables};
    variables = variable;
}

static struct variable *find_variable(const void *host_address)
{
    struct variable *variable = variables;

    while (variable && variable->host_address != host_address)
        variable = variable->next;
    return variable;
}

static const struct symbol_answer *find_symbol(const void *host_address)
{
    struct variable *variable = find_variable(host_address);

    if (!variable)
        judge_stop(GUEST_USED_BAD_SYMBOL);

    if (!variable->place.address) {
        struct command command = {.kind = COMMAND_FIND_SYMBOL,
                                  .payload_bytes = strlen(variable->name)};

        judge_ask(&command, variable->name, &variable->place, sizeof variable->place);
    }
    return &variable->place;
}

bool judge_is_device_address(const void *pointer)
{
    uintptr_t address = (uintptr_t)pointer;

    for (const struct variable *variable = variables; variable; variable = variable->next) {
        if (address - variable->place.address < variable->place.bytes)
            return true;
    }
    return address - DEVICE_MEMORY_BASE < DEVICE_MEMORY_SPAN;
}

static void *as_pointer(uint64_t device_address)
{
    return (void *)(uintptr_t)device_address; // NOLINT(performance-no-int-to-ptr)
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    struct command command = {.kind = COMMAND_ALLOCATE, .memory.bytes = size};
    uint64_t address = 0;

    if (size > 0)
        judge_ask(&command, NULL, &address, sizeof address);
    *devPtr = as_pointer(address);
    return cudaSuccess;
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream)
{
    (void)hStream;
    return cudaMalloc(devPtr, size);
}

cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height)
{
    *pitch = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    return cudaMalloc(devPtr, *pitch * height);
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream)
{
    struct command command = {.kind = COMMAND_FREE,
                              .stream = judge_stream(hStream),
                              .memory.destination = (uintptr_t)devPtr};

    if (devPtr)
        judge_send(&command, NULL);
    return cudaSuccess;
}

cudaError_t cudaFree(void *devPtr)
{
    cudaDeviceSynchronize();
    return cudaFreeAsync(devPtr, NULL);
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    *free = judge_device()->heap_bytes;
    *total = judge_device()->memory_bytes;
    return cudaSuccess;
}

/* The addresses decide the direction, so code that takes solve's arguments for host pointers and
 * copies them in and out still works. */
static void copy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                 cudaStream_t stream, bool blocks)
{
    bool to_device = judge_is_device_address(dst);
    bool from_device = judge_is_device_address(src);
    struct command command = {
        .stream = judge_stream(stream),
        .memory = {(uintptr_t)dst, (uintptr_t)src, count},
    };

    if (count == 0)
        return;
    if (find_variable(dst) || find_variable(src))
        judge_stop(GUEST_COPIED_VARIABLE);
    if (kind == cudaMemcpyDeviceToDevice && (!dst || !src))
        judge_stop(GUEST_COPIED_WITHOUT_DEVICE);

    if (to_device && from_device) {
        command.kind = COMMAND_COPY_ON_DEVICE;
        judge_send(&command, NULL);
    } else if (to_device) {
        command.kind = COMMAND_COPY_TO_DEVICE;
        command.payload_bytes = count;
        judge_copy_to_device(&command, src, blocks);
    } else if (from_device) {
        command.kind = COMMAND_COPY_TO_HOST;
        command.memory.is_asynchronous = !blocks && judge_is_pinned(dst, count);
        judge_copy_to_host(&command, dst, blocks);
    } else if (kind == cudaMemcpyHostToHost || kind == cudaMemcpyDefault) {
        judge_finish_copies(judge_copies_before(command.stream));
        memmove(dst, src, count);
    } else {
        judge_stop(GUEST_COPIED_WITHOUT_DEVICE);
    }
}

/* Unlike cudaStreamSynchronize, it finishes no copies: CUDA lets a cudaMemcpy within the device
 * return at once, and one with the host has waited already. */
static cudaError_t end_blocking_copy(void)
{
    judge_send(&(struct command){.kind = COMMAND_SYNCHRONIZE_STREAM}, NULL);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    copy(dst, src, count, kind, stream, false);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    copy(dst, src, count, kind, NULL, true);
    return end_blocking_copy();
}

static cudaError_t copy_rows(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                             size_t height, enum cudaMemcpyKind kind, cudaStream_t stream,
                             bool blocks)
{
    if (width > dpitch || width > spitch)
        return judge_fail(cudaErrorInvalidValue);
    if (width == dpitch && width == spitch) {
        copy(dst, src, width * height, kind, stream, blocks);
        return cudaSuccess;
    }

    for (size_t row = 0; row < height; row++)
        copy((char *)dst + row * dpitch, (const char *)src + row * spitch, width, kind, stream,
             blocks);
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    return copy_rows(dst, dpitch, src, spitch, width, height, kind, stream, false);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind)
{
    cudaError_t error = copy_rows(dst, dpitch, src, spitch, width, height, kind, NULL, true);

    return error ? error : end_blocking_copy();
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    struct command command = {
        .kind = COMMAND_SET,
        .stream = judge_stream(stream),
        .memory = {(uintptr_t)devPtr, (unsigned char)value, count},
    };

    if (count > 0)
        judge_send(&command, NULL);
    return cudaSuccess;
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    return cudaMemsetAsync(devPtr, value, count, NULL);
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol)
{
    *devPtr = as_pointer(find_symbol(symbol)->address);
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    *size = find_symbol(symbol)->bytes;
    return cudaSuccess;
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return cudaMemcpyAsync(as_pointer(find_symbol(symbol)->address + offset), src, count, kind,
                           stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                               enum cudaMemcpyKind kind)
{
    return cudaMemcpy(as_pointer(find_symbol(symbol)->address + offset), src, count, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return cudaMemcpyAsync(dst, as_pointer(find_symbol(symbol)->address + offset), count, kind,
                           stream);
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    return cudaMemcpy(dst, as_pointer(find_symbol(symbol)->address + offset), count, kind);
}
