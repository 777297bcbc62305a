#include "tests/unit/unit.h"

#include "base/memory.h"
#include "runner/core/occupancy.h"

static const struct multiprocessor_limits h100 = {2048, 32, 65536, 228 * KIB, 1024};

TEST(the_tightest_limit_is_named)
{
    static const struct {
        uint32_t registers;
        uint32_t threads;
        uint32_t dynamic_bytes;
        struct residency expected;
    } cases[] = {
        {32, 256, 0, {8, OCCUPANCY_BY_THREADS}},
        {16, 768, 0, {2, OCCUPANCY_BY_THREADS}},
        {0, 32, 0, {32, OCCUPANCY_BY_BLOCKS}},
        {33, 256, 0, {6, OCCUPANCY_BY_REGISTERS}},
        {65, 1024, 0, {0, OCCUPANCY_BY_REGISTERS}},
        {32, 128, 56 * KIB, {4, OCCUPANCY_BY_SHARED_MEMORY}},
        {32, 128, 56 * KIB + 1, {3, OCCUPANCY_BY_SHARED_MEMORY}},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct kernel_info info = {.registers = cases[i].registers};
        struct residency found =
            occupancy_residency(&h100, &info, cases[i].threads, cases[i].dynamic_bytes);

        assert_int_equal(found.blocks, cases[i].expected.blocks);
        assert_int_equal(found.limit, cases[i].expected.limit);
    }
}

TEST(a_small_grid_fills_part_of_the_card)
{
    struct kernel_info info = {.registers = 64, .static_shared_bytes = 100};
    struct launch_row row;

    occupancy_describe(&h100, 132, &info, &(struct launch_shape){{66, 2, 1}, {16, 16, 1}, 28},
                       &row);
    assert_true(row.occupancy == 0.125 && row.occupancy_limit == OCCUPANCY_BY_GRID);
    assert_true(row.registers == 64 && row.shared_bytes == 128 && row.shape.grid[1] == 2);

    occupancy_describe(&h100, 132, &info, &(struct launch_shape){{528, 1, 1}, {256, 1, 1}}, &row);
    assert_true(row.occupancy == 0.5 && row.occupancy_limit == OCCUPANCY_BY_REGISTERS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_limit_is_named),
        cmocka_unit_test(a_small_grid_fills_part_of_the_card),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
