/* The profile of the kernels in tests/bench/emulator.cu, against counts worked out by hand. */
#include "tests/unit/emulator/check.h"

static struct rig rig;
static struct buffer input;
static struct buffer output;
static struct insights insights;

static int open_rig(void **state)
{
    AUTO_FREE char *ptx = rig_read(getenv("EVERYDAY_PTX"));

    (void)state;
    assert_ran(&rig, rig_open_with(&rig, ptx, (struct emulator_options){"emulator.cu"}));
    input = rig_buffer(&rig, "input", REGION_INPUT, 1 << 18, sizeof(float));
    output = rig_buffer(&rig, "output", REGION_OUTPUT, 1 << 18, sizeof(float));
    return 0;
}

static int close_rig(void **state)
{
    (void)state;
    rig_close(&rig);
    return 0;
}

static struct line_profile take_totals(void)
{
    struct line_profile total = {0};

    emulator_take_insights(rig.emulator, &insights);
    for (uint32_t i = 0; i < insights.line_count; i++) {
        assert_true(insights.lines[i].line > total.line);
        total.line = insights.lines[i].line;
        total.instructions += insights.lines[i].instructions;
        total.sectors_requested += insights.lines[i].sectors_requested;
        total.sectors_needed += insights.lines[i].sectors_needed;
        total.bank_conflicts += insights.lines[i].bank_conflicts;
    }
    return total;
}

static void launch(const char *kernel, struct launch_shape shape, uint32_t n)
{
    assert_ran(&rig,
               rig_launch(&rig, kernel, shape, (uint64_t[]){input.address, output.address, n}));
}

static void launches_add_up_until_they_are_taken(void **state)
{
    (void)state;
    launch("relu", shape_of(1, 32), 32);
    struct line_profile one_warp = take_totals();
    assert_in_range(one_warp.instructions, 10, 30);

    launch("relu", shape_of(4, 64), 256);
    launch("relu", shape_of(1, 64), 64);
    assert_int_equal(take_totals().instructions, 10 * one_warp.instructions);
    assert_int_equal(take_totals().instructions, 0);
}

static void a_coalesced_access_needs_all_of_its_sectors(void **state)
{
    (void)state;
    launch("relu", shape_of(4, 256), 1001);
    struct line_profile total = take_totals();
    assert_int_equal(total.sectors_requested, 2 * 126);
    assert_int_equal(total.sectors_needed, 2 * 126);
}

/* One warp, of 16 rows and 2 columns, with k from 0 to 63. */
static void a_strided_access_requests_a_sector_for_each_row(void **state)
{
    (void)state;
    assert_ran(&rig,
               rig_launch(&rig, "matmul_strided", (struct launch_shape){{1, 1, 1}, {16, 2, 1}},
                          (uint64_t[]){input.address, input.address, output.address, 64}));
    struct line_profile total = take_totals();
    assert_int_equal(total.sectors_requested, 64 * (16 + 1) + 16);
    assert_int_equal(total.sectors_needed, 64 * (2 + 1) + 4);
}

/* Each of 8 warps makes 34 accesses. */
static void bank_conflicts_follow_the_stride(void **state)
{
    const uint32_t extra_passes[][2] = {{1, 0}, {2, 1}, {8, 7}, {32, 31}, {33, 0}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(extra_passes); i++) {
        launch("shared_strided", shape_of(1, 256), extra_passes[i][0]);
        assert_int_equal(take_totals().bank_conflicts, 8 * 34 * extra_passes[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(launches_add_up_until_they_are_taken),
        cmocka_unit_test(a_coalesced_access_needs_all_of_its_sectors),
        cmocka_unit_test(a_strided_access_requests_a_sector_for_each_row),
        cmocka_unit_test(bank_conflicts_follow_the_stride),
    };

    return cmocka_run_group_tests(tests, open_rig, close_rig);
}
