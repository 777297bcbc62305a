/* Runs a solution as if it were one operation on the caller's stream. `judge export` puts this file
 * into its module, which compiles it with the solution.
 *
 * solve launches on the default stream, or on streams of its own. So the default stream waits for
 * the caller's before solve, and the caller's waits for the default stream after it. CUDA orders
 * every blocking stream with the default one, and solve is given no other kind. */
#include <cuda_runtime_api.h>
#include <pthread.h>

#define EXPORTED __attribute__((visibility("default")))

/* Returns 1 if solve threw an exception. */
int judge_call_solve(char *slots);

/* Returns why it failed, or NULL. */
EXPORTED const char *judge_run(int device, cudaStream_t stream, char *slots);

/* The linker sends calls of NAME to __wrap_NAME, and those of __real_NAME to CUDA's. */
cudaError_t create_stream(cudaStream_t *stream,
                          unsigned flags) __asm__("__wrap_cudaStreamCreateWithFlags");
cudaError_t create_urgent_stream(cudaStream_t *stream, unsigned flags,
                                 int priority) __asm__("__wrap_cudaStreamCreateWithPriority");
cudaError_t destroy_stream(cudaStream_t stream) __asm__("__wrap_cudaStreamDestroy");
cudaError_t copy(void *to, const void *from, size_t bytes,
                 enum cudaMemcpyKind kind) __asm__("__wrap_cudaMemcpy");
cudaError_t copy_async(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                       cudaStream_t stream) __asm__("__wrap_cudaMemcpyAsync");
unsigned configure_launch(dim3 grid, dim3 block, size_t shared_bytes,
                          cudaStream_t stream) __asm__("__wrap___cudaPushCallConfiguration");

__typeof__(create_stream) real_create_stream __asm__("__real_cudaStreamCreateWithFlags");
__typeof__(create_urgent_stream) real_create_urgent __asm__("__real_cudaStreamCreateWithPriority");
__typeof__(destroy_stream) real_destroy_stream __asm__("__real_cudaStreamDestroy");
__typeof__(copy) real_copy __asm__("__real_cudaMemcpy");
__typeof__(copy_async) real_copy_async __asm__("__real_cudaMemcpyAsync");
__typeof__(configure_launch) real_configure_launch __asm__("__real___cudaPushCallConfiguration");

/* Makes what `later` is given from now on wait for what `earlier` has. The host does not wait. */
static cudaError_t order(cudaStream_t earlier, cudaStream_t later)
{
    cudaEvent_t event;
    cudaError_t error = cudaEventCreateWithFlags(&event, cudaEventDisableTiming);

    if (error)
        return error;

    error = cudaEventRecord(event, earlier);
    if (!error)
        error = cudaStreamWaitEvent(later, event, 0);
    cudaEventDestroy(event);
    return error;
}

cudaError_t create_stream(cudaStream_t *stream, unsigned flags)
{
    return real_create_stream(stream, flags & ~cudaStreamNonBlocking);
}

cudaError_t create_urgent_stream(cudaStream_t *stream, unsigned flags, int priority)
{
    return real_create_urgent(stream, flags & ~cudaStreamNonBlocking, priority);
}

/* A stream's work outlives it. */
cudaError_t destroy_stream(cudaStream_t stream)
{
    cudaError_t error = order(stream, cudaStreamLegacy);

    return error ? error : real_destroy_stream(stream);
}

/* As under the judge, a copy's direction comes from its addresses. */
cudaError_t copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    (void)kind;
    return real_copy(to, from, bytes, cudaMemcpyDefault);
}

cudaError_t copy_async(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                       cudaStream_t stream)
{
    (void)kind;
    return real_copy_async(to, from, bytes, cudaMemcpyDefault, stream);
}

/* As under the judge, a launch with no blocks is no error. <<<...>>> skips it unless this is 0. */
unsigned configure_launch(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
    if (!grid.x || !grid.y || !grid.z || !block.x || !block.y || !block.z)
        return 1;
    return real_configure_launch(grid, block, shared_bytes, stream);
}

static const char *run(int device, cudaStream_t stream, char *slots)
{
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    cudaError_t error = cudaSetDevice(device);

    if (!error && stream)
        error = cudaStreamIsCapturing(stream, &capture);
    if (capture != cudaStreamCaptureStatusNone)
        return "it uses the default stream, so a CUDA graph cannot capture it";
    if (!error && stream)
        error = order(stream, cudaStreamLegacy);
    if (error)
        return cudaGetErrorString(error);

    int threw = judge_call_solve(slots);
    cudaError_t refused = cudaGetLastError();

    /* After a failure too: the tensors must outlive what was launched. */
    if (stream)
        error = order(cudaStreamLegacy, stream);

    if (refused || error)
        return cudaGetErrorString(refused ? refused : error);
    return threw ? "solve threw a C++ exception" : NULL;
}

/* Calls take turns, since a solution may keep its scratch memory in globals. */
const char *judge_run(int device, cudaStream_t stream, char *slots)
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&turn);
    const char *failure = run(device, stream, slots);

    /* So that the next call does not find this one's error. */
    if (failure)
        cudaGetLastError();
    pthread_mutex_unlock(&turn);
    return failure;
}
