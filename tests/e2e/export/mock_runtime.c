/* Stands in for CUDA's runtime in an exported module, where there is no GPU. It runs nothing, and
 * appends each call that bears on ordering to the file that MOCK_CUDA_LOG names. */
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Defines the function that the linker knows as `name`. */
#define CALL(name, ...)                          \
    int mock_##name(__VA_ARGS__) __asm__(#name); \
    int mock_##name(__VA_ARGS__)
#define IGNORED(name) \
    CALL(name, void)  \
    {                 \
        return 0;     \
    }

#define CAPTURING_STREAM 666
#define MOST_THREADS 1024
#define INVALID_CONFIGURATION 9

struct triple {
    unsigned x, y, z;
};

static int last_error;
static intptr_t next_stream = 100;

__attribute__((format(printf, 1, 2))) static int note(const char *format, ...)
{
    const char *path = getenv("MOCK_CUDA_LOG");
    FILE *log = path ? fopen(path, "ae") : NULL;
    va_list arguments;

    if (!log)
        abort();
    va_start(arguments, format);
    vfprintf(log, format, arguments);
    va_end(arguments);
    fclose(log);
    return 0;
}

IGNORED(__cudaRegisterFatBinary)
IGNORED(__cudaRegisterFatBinaryEnd)
IGNORED(__cudaUnregisterFatBinary)
IGNORED(__cudaRegisterFunction)
IGNORED(__cudaInitModule)
IGNORED(__cudaPopCallConfiguration)
IGNORED(__cudaGetKernel)
IGNORED(__cudaLaunchKernel)
IGNORED(cudaLaunchKernel)
IGNORED(cudaEventCreateWithFlags)
IGNORED(cudaEventDestroy)

CALL(cudaSetDevice, int device)
{
    return note("device %d\n", device);
}

CALL(cudaGetLastError, void)
{
    int error = last_error;

    last_error = 0;
    return error;
}

const char *mock_error_string(int error) __asm__("cudaGetErrorString");
const char *mock_error_string(int error)
{
    return error == INVALID_CONFIGURATION ? "invalid configuration argument" : "another error";
}

CALL(cudaStreamIsCapturing, intptr_t stream, int *status)
{
    *status = stream == CAPTURING_STREAM;
    return 0;
}

CALL(cudaEventRecord, void *event, intptr_t stream)
{
    (void)event;
    return note("record %td\n", stream);
}

CALL(cudaStreamWaitEvent, intptr_t stream)
{
    return note("wait %td\n", stream);
}

CALL(cudaStreamCreateWithFlags, intptr_t *stream, unsigned flags)
{
    *stream = next_stream++;
    return note("create %td %s\n", *stream, flags ? "non-blocking" : "blocking");
}

CALL(cudaStreamCreateWithPriority, intptr_t *stream, unsigned flags)
{
    return mock_cudaStreamCreateWithFlags(stream, flags);
}

CALL(cudaStreamDestroy, intptr_t stream)
{
    return note("destroy %td\n", stream);
}

CALL(cudaMemcpy, void *to, const void *from, size_t bytes, int kind)
{
    memcpy(to, from, bytes);
    return note("copy of kind %d\n", kind);
}

CALL(cudaMemcpyAsync, void *to, const void *from, size_t bytes, int kind)
{
    return mock_cudaMemcpy(to, from, bytes, kind);
}

CALL(__cudaPushCallConfiguration, struct triple grid, struct triple block, size_t shared_bytes,
     intptr_t stream)
{
    (void)shared_bytes;
    if (grid.x == 0 || block.x > MOST_THREADS)
        last_error = INVALID_CONFIGURATION;
    return note("launch %td\n", stream);
}
