/* With mock_cuda.c, a driver that accepts work and computes nothing, so that every comparison
 * passes. Its clock is its own: a kernel whose name has "takes_N" in it takes N microseconds, and
 * an event takes some too. mock_driver.py links the entry points that neither file has to `agree`.
 *
 * A kernel whose name has "shy" in it faults when an event in a graph precedes it. One with
 * "queued" in its name faults if the process has asked for one queue. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INVALID_VALUE 1
#define LAUNCH_FAILED 719

#define EVENT_US 2.0
#define REGISTERS 64
#define BYTES_PER_US 1e6
#define FLOPS_PER_US 1e7
#define LAUNCH_US 2.0
#define BLOCKS_PER_US 1000.0

struct launch {
    uint32_t grid[3];
    uint32_t block[3];
};

struct step {
    double us;
    double *event;
};

/* The one graph that a process has at a time. */
static struct step steps[1 << 17];
static size_t step_count;
static bool capturing;

static double now_us;
static double waited_us;
static int failure;

int agree(void)
{
    return 0;
}

static int run(struct step step)
{
    if (capturing) {
        steps[step_count++] = step;
        return 0;
    }

    now_us += step.us;
    if (step.event)
        *step.event = now_us;
    return 0;
}

int cuCtxSynchronize(void)
{
    usleep((useconds_t)(now_us - waited_us));
    waited_us = now_us;
    return failure;
}

int cuModuleGetFunction(char **function, void *module, const char *name)
{
    *function = strdup(name);
    return 0;
}

int cuFuncGetAttribute(int *value, int attribute, const char *function)
{
    *value = attribute == 0 ? 1024 : attribute == 4 ? REGISTERS : 0;
    return 0;
}

/* Its kernels have no parameters. */
int cuFuncGetParamInfo(void)
{
    return INVALID_VALUE;
}

static double duration_us(const struct launch *launch, const char *name, void **parameters)
{
    double threads = (double)launch->grid[0] * launch->block[0];

    if (strstr(name, "takes_"))
        return strtod(strstr(name, "takes_") + strlen("takes_"), NULL);
    if (strcmp(name, "copy") == 0)
        return threads * 32 / BYTES_PER_US;
    if (strcmp(name, "multiply_add") != 0)
        return 0;

    uint32_t passes = *(uint32_t *)parameters[2];
    return passes ? threads * passes * 512 / FLOPS_PER_US
                  : LAUNCH_US + launch->grid[0] / BLOCKS_PER_US;
}

int cuLaunchKernelEx(const struct launch *launch, const char *name, void **parameters)
{
    if (strcmp(name, "hold") == 0)
        **(uint64_t **)parameters[0] = true;
    if (strstr(name, "shy") && step_count > 0 && steps[step_count - 1].event)
        failure = LAUNCH_FAILED;
    if (strstr(name, "queued") && getenv("CUDA_DEVICE_MAX_CONNECTIONS"))
        failure = LAUNCH_FAILED;
    return run((struct step){duration_us(launch, name, parameters)});
}

int cuMemsetD8Async(uint64_t address, unsigned char value, size_t bytes, void *stream)
{
    return run((struct step){stream ? (double)bytes / BYTES_PER_US : 0});
}

int cuMemGetInfo_v2(size_t *available, size_t *total)
{
    *available = *total = (size_t)16 << 30;
    return 0;
}

int cuMemHostAlloc(void **memory, size_t bytes)
{
    *memory = calloc(bytes, 1);
    return 0;
}

int cuMemAddressReserve(uint64_t *address, size_t bytes, size_t alignment, uint64_t at)
{
    *address = at;
    return 0;
}

int cuMemExportToShareableHandle(int *descriptor)
{
    *descriptor = dup(STDIN_FILENO);
    return 0;
}

int cuStreamCreate(void **stream)
{
    *stream = malloc(1);
    return 0;
}

int cuStreamWriteValue64_v2(void *stream, uint64_t *address, uint64_t value)
{
    *address = value;
    return 0;
}

int cuEventCreate(double **event)
{
    *event = calloc(1, sizeof **event);
    return 0;
}

/* In a graph, this one is only an edge. */
int cuEventRecord(double *event)
{
    return capturing ? 0 : run((struct step){0, event});
}

int cuEventRecordWithFlags(double *event, void *stream, unsigned is_external)
{
    return is_external != capturing ? INVALID_VALUE : run((struct step){EVENT_US, event});
}

int cuEventElapsedTime(float *milliseconds, const double *start, const double *stop)
{
    *milliseconds = (float)((*stop - *start) / 1e3);
    return 0;
}

int cuStreamBeginCapture_v2(void)
{
    capturing = true;
    step_count = 0;
    return 0;
}

int cuStreamEndCapture(void)
{
    capturing = false;
    return 0;
}

int cuGraphLaunch(void)
{
    for (size_t i = 0; i < step_count; i++)
        run(steps[i]);
    return 0;
}
