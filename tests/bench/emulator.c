/* Times the emulator against plain C that does the same work, on one core, in one run. */
#include "base/clock.h"
#include "base/memory.h"
#include "tests/unit/emulator/rig.h"

#include <math.h>

#define REPEATS 5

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

static bool measure(struct rig *rig, const struct workload *workload)
{
    bool is_matmul = workload->reference == matmul;
    size_t count = is_matmul ? workload->n * workload->n : workload->n;
    struct buffer a = rig_buffer(rig, "a", REGION_INPUT, count, sizeof(float));
    struct buffer b = rig_buffer(rig, "b", REGION_INPUT, count, sizeof(float));
    struct buffer out = rig_buffer(rig, "out", REGION_OUTPUT, count, sizeof(float));
    const uint64_t binary[] = {a.address, b.address, out.address, workload->n};
    const uint64_t unary[] = {a.address, out.address, workload->n};
    AUTO_FREE float *expected = xcalloc(count, sizeof *expected);
    double native_seconds = INFINITY;
    double emulated_seconds = INFINITY;
    uint64_t random = 1;

    for (size_t i = 0; i < count; i++) {
        ((float *)a.host)[i] = next_random_float(&random);
        ((float *)b.host)[i] = next_random_float(&random);
    }

    for (int repeat = 0; repeat < REPEATS; repeat++) {
        double start = clock_seconds();
        workload->reference(a.host, b.host, expected, workload->n);
        double middle = clock_seconds();

        rig->meter = (struct emulator_meter){.steps_left = UINT64_MAX};
        if (!rig_launch(rig, workload->kernel, workload->shape, is_matmul ? binary : unary))
            return false;

        native_seconds = fmin(native_seconds, middle - start);
        emulated_seconds = fmin(emulated_seconds, clock_seconds() - middle);
    }

    double steps = (double)(UINT64_MAX - rig->meter.steps_left);
    printf("%-28s %10.2f %12.2f %8.1f %12.2f %16llu\n", workload->title, native_seconds * 1e3,
           emulated_seconds * 1e3, emulated_seconds / native_seconds,
           steps / EMULATOR_STEPS_PER_SECOND * 1e3, (unsigned long long)rig->meter.cycles);

    return agree(out.host, expected, count, is_matmul ? 1e-4F : 0) ||
           fail_fault(&rig->fault, FAULT_MISMATCH, "%s is wrong.", workload->kernel);
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        fprintf(stderr, "usage: %s KERNELS.ptx [portable]\n", argv[0]);
        return 2;
    }

    AUTO_FREE char *ptx = rig_read(argv[1]);
    struct rig rig;
    bool succeeded = rig_open(&rig, ptx, argc == 3 ? EMULATOR_PORTABLE : EMULATOR_FASTEST);

    printf("%-28s %10s %12s %8s %12s %16s\n", "", "C, ms", "emulator, ms", "ratio", "budget, ms",
           "modelled cycles");
    for (size_t i = 0; succeeded && i < COUNT_OF(workloads); i++)
        succeeded = measure(&rig, &workloads[i]);

    if (!succeeded)
        fprintf(stderr, "%s\n", rig.fault.message);
    rig_close(&rig);
    return !succeeded;
}
