/* From a GPU's survey to the rows of a result. */
#include "tests/unit/unit.h"

#include "base/memory.h"
#include "runner/grading/attribution.h"

#include <math.h>
#include <string.h>

static const struct card card = {
    .bytes_per_second = 1e12,
    .flops_per_second = 1e13,
    .launch_us = 2,
    .blocks_per_second = 1e9,
};

static struct survey survey;
static struct launch_row rows[SURVEY_LIMIT];

static struct surveyed_kernel kernel(uint64_t count, double us)
{
    return (struct surveyed_kernel){{"k", count, .occupancy = 1, .us = us}, (double)count};
}

static void assert_row(size_t index, double us, double share)
{
    assert_float_equal(rows[index].us, us, 1e-3);
    assert_float_equal(rows[index].share, share, 1e-5);
}

TEST(the_cost_of_the_events_is_taken_off_each_launch)
{
    survey = (struct survey){2, {kernel(300, 300 * (2 + 3)), kernel(1, 303)}, 1, 103};
    attribution_divide(&survey, &(struct timed_call){1000}, &card, rows);

    assert_row(0, 600, 0.6);
    assert_row(1, 300, 0.3);
}

TEST(kernels_that_overlap_share_the_time)
{
    survey = (struct survey){2, {kernel(1, 906), kernel(1, 306)}};
    attribution_divide(&survey, &(struct timed_call){900}, &card, rows);

    assert_row(0, 675, 0.75);
    assert_row(1, 225, 0.25);
}

TEST(only_host_code_leaves_time_over)
{
    survey = (struct survey){1, {kernel(1, 80)}};
    attribution_divide(&survey, &(struct timed_call){100}, &card, rows);
    assert_row(0, 100, 1);

    attribution_divide(&survey, &(struct timed_call){100, .includes_host_time = true}, &card, rows);
    assert_row(0, 80, 0.8);
}

TEST(declared_work_bounds_only_a_kernel_that_must_have_done_it)
{
    static const struct {
        struct timed_call call;
        enum bound bound;
    } cases[] = {
        {{400, 3.5e8, 1e9}, BOUND_MEMORY},
        {{400, 3.0e8, 3.5e9}, BOUND_COMPUTE},
        {{400, 1e8, 3.5e9, .may_use_tensor_cores = true}, BOUND_UNKNOWN},
        {{400, 2.6e8, 1e9}, BOUND_UNKNOWN}, /* the shorter kernel may have moved much of it */
        {{400, 9e8, 9e9}, BOUND_UNKNOWN},   /* neither can have done so much */
        {{400}, BOUND_UNKNOWN},
    };

    survey = (struct survey){2, {kernel(1, 100), kernel(1, 300)}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        attribution_divide(&survey, &cases[i].call, &card, rows);
        assert_int_equal(rows[0].bound, BOUND_UNKNOWN);
        assert_int_equal(rows[1].bound, cases[i].bound);
    }
}

TEST(short_launches_many_blocks_and_few_threads_are_bounds)
{
    survey = (struct survey){4, {kernel(50, 100), kernel(1, 100), kernel(1, 100), kernel(10, 100)}};
    survey.kernels[0].row.occupancy = survey.kernels[2].row.occupancy = 0.01;
    survey.kernels[1].blocks = 90000;
    attribution_divide(&survey, &(struct timed_call){400}, &card, rows);

    assert_int_equal(rows[0].bound, BOUND_LAUNCH);
    assert_int_equal(rows[1].bound, BOUND_LAUNCH);
    assert_int_equal(rows[2].bound, BOUND_LATENCY);
    assert_int_equal(rows[3].bound, BOUND_UNKNOWN);
}

TEST(a_survey_that_makes_no_sense_is_refused)
{
    struct surveyed_kernel bad[] = {kernel(0, 1), kernel(1, NAN), kernel(1, -1),
                                    kernel(1, 1), kernel(1, 1),   kernel(1, 1)};

    bad[3].row.occupancy_limit = OCCUPANCY_LIMIT_COUNT;
    bad[4].row.kernel[0] = '\033';
    memset(bad[5].row.kernel, 'k', sizeof bad[5].row.kernel);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(attribution_accepts(&(struct survey){2, {kernel(1, 1), bad[i]}}));

    assert_false(attribution_accepts(&(struct survey){SURVEY_LIMIT + 1}));
    assert_true(attribution_accepts(&(struct survey){1, {kernel(1, 1)}}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cost_of_the_events_is_taken_off_each_launch),
        cmocka_unit_test(kernels_that_overlap_share_the_time),
        cmocka_unit_test(only_host_code_leaves_time_over),
        cmocka_unit_test(declared_work_bounds_only_a_kernel_that_must_have_done_it),
        cmocka_unit_test(short_launches_many_blocks_and_few_threads_are_bounds),
        cmocka_unit_test(a_survey_that_makes_no_sense_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
