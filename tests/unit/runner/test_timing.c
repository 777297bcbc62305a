#include "tests/unit/unit.h"

#include "base/memory.h"
#include "runner/grading/timing.h"

#include <math.h>

static struct timed_round honest(double us)
{
    return (struct timed_round){us, us, us + 100, us + 200};
}

/* `slow` of them take `gap_us` longer than the others' `us`. */
static struct timing of_two_groups(size_t count, size_t slow, double us, double gap_us)
{
    struct timed_round rounds[MOST_ROUNDS];

    for (size_t i = 0; i < count; i++)
        rounds[i] = honest(i < slow ? us + gap_us : us);
    return timing_summarize(rounds, count);
}

TEST(one_tiny_time_does_not_move_the_median)
{
    const struct timed_round rounds[] = {
        honest(100), honest(102), honest(0.001), honest(101), honest(103), honest(104),
    };
    struct timing timing = timing_summarize(rounds, COUNT_OF(rounds));

    assert_true(timing.median_us == 101.5 && timing.p20_us == 100 && timing.p80_us == 103);
    assert_false(timing.doubted);
    assert_true(of_two_groups(50, 12, 100, -99.9).median_us == 100);
}

TEST(the_median_does_not_jump_between_two_groups)
{
    double fewer_slow = of_two_groups(100, 48, 7, 1).median_us;
    double more_slow = of_two_groups(100, 52, 7, 1).median_us;

    assert_float_equal(fewer_slow, 7.46, 1e-5);
    assert_float_equal(more_slow, 7.54, 1e-5);
}

TEST(times_that_the_wall_clock_denies_are_replaced)
{
    const struct timed_round forged[][1] = {
        {{5, 5, 50000, 50100}}, {{0, 0, 200, 300}},     {{-5, -5, 200, 300}},
        {{NAN, NAN, 200, 300}}, {{400, 400, 200, 300}}, {{150, 2, 200, 300}},
    };
    const double expected[] = {50000, 300, 300, 300, 300, 150};

    for (size_t i = 0; i < COUNT_OF(forged); i++) {
        struct timing timing = timing_summarize(forged[i], 1);

        assert_true(timing.doubted && timing.median_us == expected[i]);
    }
}

TEST(noise_and_throttling_are_flagged)
{
    struct timed_round rounds[] = {honest(100), honest(100), honest(100)};

    assert_false(of_two_groups(50, 25, 100, 1).noisy);
    assert_false(of_two_groups(50, 25, 3, 0.5).noisy);
    assert_true(of_two_groups(50, 25, 100, 10).noisy);

    assert_false(timing_summarize(rounds, COUNT_OF(rounds)).throttled);
    rounds[1].throttled = true;
    assert_true(timing_summarize(rounds, COUNT_OF(rounds)).throttled);
}

static bool wants_more(size_t rounds, double gap_us, double seconds)
{
    struct timing timing = of_two_groups(rounds, rounds / 2, 100, gap_us);

    return timing_wants_more(&timing, seconds);
}

TEST(rounds_go_on_while_they_are_cheap_or_unsteady)
{
    assert_true(wants_more(4, 0, INFINITY));
    assert_false(wants_more(5, 0, INFINITY));
    assert_true(wants_more(49, 0, 0.01));
    assert_false(wants_more(50, 0, 0.01));
    assert_true(wants_more(50, 10, 0.01));
    assert_false(wants_more(50, 10, 5));
    assert_false(wants_more(MOST_ROUNDS, 10, 0.01));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_tiny_time_does_not_move_the_median),
        cmocka_unit_test(the_median_does_not_jump_between_two_groups),
        cmocka_unit_test(times_that_the_wall_clock_denies_are_replaced),
        cmocka_unit_test(noise_and_throttling_are_flagged),
        cmocka_unit_test(rounds_go_on_while_they_are_cheap_or_unsteady),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
