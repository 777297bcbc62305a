/* The timing model puts the benchmark's kernels in a sensible order, and always in the same one. */
#include "runner/model/launch.h"
#include "tests/unit/emulator/check.h"

#define ELEMENTS (1 << 18)

static struct emulator_meter measure(enum emulator_dispatch dispatch, const char *kernel,
                                     struct launch_shape shape, uint32_t n)
{
    AUTO_FREE char *ptx = rig_read(getenv("EVERYDAY_PTX"));
    struct rig rig;

    assert_ran(&rig, rig_open(&rig, ptx, dispatch));
    bool is_matmul = string_starts_with(kernel, "matmul");
    size_t count = is_matmul ? n * n : n;
    uint64_t a = rig_buffer(&rig, "a", REGION_INPUT, count, sizeof(float)).address;
    uint64_t b = rig_buffer(&rig, "b", REGION_OUTPUT, count, sizeof(float)).address;
    uint64_t c = rig_buffer(&rig, "c", REGION_OUTPUT, count, sizeof(float)).address;

    assert_ran(&rig, rig_launch(&rig, kernel, shape, (uint64_t[]){a, b, is_matmul ? c : n, n}));
    rig_close(&rig);
    return rig.meter;
}

static double modelled_us(const char *kernel, struct launch_shape shape, uint32_t n)
{
    return measure(EMULATOR_FASTEST, kernel, shape, n).us;
}

static void more_parallel_and_wider_is_faster(void **state)
{
    double one_thread = modelled_us("relu_loop", shape_of(1, 1), ELEMENTS);
    double block_each = modelled_us("relu", shape_of(ELEMENTS, 1), ELEMENTS);
    double one_block = modelled_us("relu_loop", shape_of(1, 1024), ELEMENTS);
    double plain = modelled_us("relu", shape_of(ELEMENTS / 256, 256), ELEMENTS);
    double wide = modelled_us("relu_wide", shape_of(ELEMENTS / 1024, 256), ELEMENTS);

    (void)state;
    assert_true(one_thread > 10 * block_each);
    assert_true(block_each > 10 * plain);
    assert_true(one_block > 10 * plain);
    assert_true(plain > wide);
}

static void coalescing_and_tiling_pay(void **state)
{
    const struct launch_shape shape = {{16, 16, 1}, {16, 16, 1}};
    double naive = modelled_us("matmul_naive", shape, 256);

    (void)state;
    assert_true(modelled_us("matmul_strided", shape, 256) > 2 * naive);
    assert_true(modelled_us("matmul_tiled", shape, 256) < naive);
}

static void repeated_work_is_slow(void **state)
{
    double repeated = modelled_us("softmax_repeated", shape_of(2, 256), 4096);

    (void)state;
    assert_true(modelled_us("softmax_repeated", shape_of(1, 256), 4096) >
                0.9 * modelled_us("softmax_repeated", shape_of(1, 1), 4096));
    assert_true(repeated > 10 * modelled_us("softmax_block", shape_of(1, 256), 4096));
}

static void bank_conflicts_and_contended_atomics_cost(void **state)
{
    const struct launch_shape shape = shape_of(1024, 256);

    (void)state;
    assert_true(modelled_us("shared_strided", shape, 32) >
                2 * modelled_us("shared_strided", shape, 33));
    assert_true(modelled_us("count_into", shape, 1) >
                10 * modelled_us("count_into", shape, ELEMENTS));
}

static void counts_do_not_depend_on_the_cpu(void **state)
{
    const struct launch_shape shape = {{4, 4, 1}, {16, 16, 1}};
    struct emulator_meter fastest = measure(EMULATOR_FASTEST, "matmul_tiled", shape, 64);
    struct emulator_meter portable = measure(EMULATOR_PORTABLE, "matmul_tiled", shape, 64);

    (void)state;
    assert_true(fastest.us == portable.us);
    assert_int_equal(fastest.steps_left, portable.steps_left);
}

static void transfers_cost_by_their_path(void **state)
{
    double on_device = transfer_us(&modelled_card, TASK_COPY, 16 * MIB);

    (void)state;
    assert_true(transfer_us(&modelled_card, TASK_SET, 16 * MIB) < on_device);
    assert_true(transfer_us(&modelled_card, TASK_UPLOAD, 16 * MIB) > 10 * on_device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(more_parallel_and_wider_is_faster),
        cmocka_unit_test(coalescing_and_tiling_pay),
        cmocka_unit_test(repeated_work_is_slow),
        cmocka_unit_test(bank_conflicts_and_contended_atomics_cost),
        cmocka_unit_test(counts_do_not_depend_on_the_cpu),
        cmocka_unit_test(transfers_cost_by_their_path),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
