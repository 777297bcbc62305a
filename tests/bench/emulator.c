/* Times the emulator against plain C that does the same work, and two cores against one, in one
 * run. Each figure is the best of several, since the machine may be busy. */
#include "base/clock.h"
#include "base/memory.h"
#include "runner/core/fill_kind.h"
#include "tests/unit/emulator/rig.h"

#include <math.h>

#define REPEATS 9
#define MOST_RATIO 5.0
#define LEAST_SPEED_UP 1.7

/* Kept apart from its caller, so that it is compiled for any size, as the kernels are. */
typedef void native(const float *a, const float *b, float *out, int n);

struct workload {
    const char *title;
    const char *kernel;
    native *reference;
    int n;
    struct launch_shape shape;
};

static void matmul(const float *a, const float *b, float *out, int n)
{
    for (int row = 0; row < n; row++) {
        for (int column = 0; column < n; column++) {
            float sum = 0;

            for (int k = 0; k < n; k++)
                sum += a[row * n + k] * b[k * n + column];
            out[row * n + column] = sum;
        }
    }
}

static void relu(const float *input, const float *unused, float *out, int n)
{
    (void)unused;
    for (int i = 0; i < n; i++)
        out[i] = fmaxf(input[i], 0);
}

static void softmax(const float *input, const float *unused, float *out, int n)
{
    float top = -INFINITY;
    double sum = 0;

    (void)unused;
    for (int i = 0; i < n; i++)
        top = fmaxf(top, input[i]);
    for (int i = 0; i < n; i++)
        sum += expf(input[i] - top);
    for (int i = 0; i < n; i++)
        out[i] = expf(input[i] - top) / (float)sum;
}

static const struct workload workloads[] = {
    {"matmul 256^3, naive", "matmul_naive", matmul, 256, {{16, 16, 1}, {16, 16, 1}}},
    {"matmul 256^3, uncoalesced", "matmul_strided", matmul, 256, {{16, 16, 1}, {16, 16, 1}}},
    {"matmul 256^3, tiled", "matmul_tiled", matmul, 256, {{16, 16, 1}, {16, 16, 1}}},
    {"relu 2^20", "relu", relu, 1 << 20, {{4096, 1, 1}, {256, 1, 1}}},
    {"relu 2^18", "relu", relu, 1 << 18, {{1024, 1, 1}, {256, 1, 1}}},
    {"relu 2^18, float4", "relu_wide", relu, 1 << 18, {{256, 1, 1}, {256, 1, 1}}},
    {"relu 2^18, a block each", "relu", relu, 1 << 18, {{1 << 18, 1, 1}, {1, 1, 1}}},
    {"relu 2^18, one thread", "relu_loop", relu, 1 << 18, {{1, 1, 1}, {1, 1, 1}}},
    {"softmax 2^18, one block", "softmax_block", softmax, 1 << 18, {{1, 1, 1}, {1024, 1, 1}}},
    {"softmax 4096, all repeat it", "softmax_repeated", softmax, 4096, {{16, 1, 1}, {256, 1, 1}}},
};

static bool agree(const float *actual, const float *expected, size_t count, float slack)
{
    for (size_t i = 0; i < count; i++) {
        if (!(fabsf(actual[i] - expected[i]) <= slack + 1e-4F * fabsf(expected[i])))
            return false;
    }
    return true;
}

/* One emulator, with buffers of its own. */
struct contestant {
    struct rig rig;
    struct buffer a;
    struct buffer b;
    struct buffer out;
    double seconds;
};

static void fill(struct contestant *contestant, size_t count)
{
    uint64_t random = 1;

    contestant->a = rig_buffer(&contestant->rig, "a", REGION_INPUT, count, sizeof(float));
    contestant->b = rig_buffer(&contestant->rig, "b", REGION_INPUT, count, sizeof(float));
    contestant->out = rig_buffer(&contestant->rig, "out", REGION_OUTPUT, count, sizeof(float));
    contestant->seconds = INFINITY;

    for (size_t i = 0; i < count; i++) {
        ((float *)contestant->a.host)[i] = next_random_float(&random);
        ((float *)contestant->b.host)[i] = next_random_float(&random);
    }
}

static bool time_launch(struct contestant *contestant, const struct workload *workload,
                        const float *expected, size_t count)
{
    bool is_matmul = workload->reference == matmul;
    uint64_t out = contestant->out.address;
    const uint64_t binary[] = {contestant->a.address, contestant->b.address, out, workload->n};
    const uint64_t unary[] = {contestant->a.address, out, workload->n};
    struct rig *rig = &contestant->rig;

    /* As the referee leaves it. */
    for (size_t i = 0; i < count; i++)
        ((uint32_t *)contestant->out.host)[i] = POISON_WORD;

    double start = clock_seconds();
    emulator_begin_call(rig->emulator, VARIATION_NONE, false);
    rig->meter = (struct emulator_meter){.steps_left = UINT64_MAX};
    bool succeeded = rig_launch(rig, workload->kernel, workload->shape, is_matmul ? binary : unary);
    contestant->seconds = fmin(contestant->seconds, clock_seconds() - start);

    if (succeeded && agree(contestant->out.host, expected, count, is_matmul ? 1e-4F : 0))
        return true;
    fprintf(stderr, "%s is wrong. %s\n", workload->kernel, rig->fault.message);
    return false;
}

/* The goals are for the naive matmul, which comes first. */
static bool meets_goals(double ratio, double speed_up)
{
    if (ratio > MOST_RATIO)
        fprintf(stderr, "Goal missed: it should take at most %g times as long as C.\n", MOST_RATIO);
    if (speed_up < LEAST_SPEED_UP)
        fprintf(stderr, "Goal missed: two idle cores should be %g times as fast.\n",
                LEAST_SPEED_UP);
    return ratio <= MOST_RATIO && speed_up >= LEAST_SPEED_UP;
}

static bool measure(struct contestant *one, struct contestant *two, const struct workload *workload)
{
    size_t count = workload->reference == matmul ? workload->n * workload->n : workload->n;
    AUTO_FREE float *expected = xcalloc(count, sizeof *expected);
    double native_seconds = INFINITY;

    fill(one, count);
    fill(two, count);
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        double start = clock_seconds();

        workload->reference(one->a.host, one->b.host, expected, workload->n);
        native_seconds = fmin(native_seconds, clock_seconds() - start);
        if (!time_launch(one, workload, expected, count) ||
            !time_launch(two, workload, expected, count))
            return false;
    }

    double steps = (double)(UINT64_MAX - one->rig.meter.steps_left);
    printf("%-28s %8.2f %12.2f %8.1f %12.2f %8.2f %12.2f %16.1f\n", workload->title,
           native_seconds * 1e3, one->seconds * 1e3, one->seconds / native_seconds,
           two->seconds * 1e3, one->seconds / two->seconds, steps / EMULATOR_STEPS_PER_SECOND * 1e3,
           one->rig.meter.us);
    return workload != workloads ||
           meets_goals(one->seconds / native_seconds, one->seconds / two->seconds);
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        fprintf(stderr, "usage: %s KERNELS.ptx [portable]\n", argv[0]);
        return 2;
    }

    AUTO_FREE char *ptx = rig_read(argv[1]);
    struct emulator_options options = {"emulator.cu", .dispatch = argc == 3 ? EMULATOR_PORTABLE
                                                                            : EMULATOR_FASTEST};
    struct contestant contestants[2];
    bool succeeded = true;

    for (size_t i = 0; i < COUNT_OF(contestants); i++) {
        options.threads = i + 1;
        if (!rig_open_with(&contestants[i].rig, ptx, options)) {
            fprintf(stderr, "%s\n", contestants[i].rig.fault.message);
            return EXIT_FAILURE;
        }
    }

    printf("%-28s %8s %12s %8s %12s %8s %12s %16s\n", "", "C, ms", "1 core, ms", "ratio",
           "2 cores, ms", "speed-up", "budget, ms", "modelled, us");
    for (size_t i = 0; i < COUNT_OF(workloads); i++)
        succeeded &= measure(&contestants[0], &contestants[1], &workloads[i]);

    for (size_t i = 0; i < COUNT_OF(contestants); i++)
        rig_close(&contestants[i].rig);
    return !succeeded;
}
