#include "base/clock.h"
#include "server/queue/activity.h"
#include "tests/unit/server/testing.h"

#define PATIENCE 60

static void anothers_progress_wakes_nobody_else(void **state)
{
    struct activity *activity = activity_create();

    (void)state;
    activity_begin(activity, 1);
    struct moment own = activity_look(activity, 1);
    struct moment other = activity_look(activity, 2);

    activity_report(activity, 1, &(struct progress){.stage = "cases", .done = 1});
    assert_true(activity_wait(activity, 1, &own, clock_seconds() + PATIENCE));
    assert_false(activity_wait(activity, 2, &other, clock_seconds() + 0.02));
    activity_free(activity);
}

static void a_move_in_the_queue_reaches_every_watcher(void **state)
{
    struct activity *activity = activity_create();
    struct moment queued = activity_look(activity, 2);
    struct moment any = activity_look(activity, 0);

    (void)state;
    activity_begin(activity, 1);
    activity_end(activity, 1);
    assert_true(activity_wait(activity, 0, &any, clock_seconds() + PATIENCE));
    assert_true(activity_wait(activity, 2, &queued, clock_seconds() + PATIENCE));

    activity_stop(activity);
    assert_false(activity_wait(activity, 2, &queued, clock_seconds() + PATIENCE));
    activity_free(activity);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(anothers_progress_wakes_nobody_else),
        cmocka_unit_test(a_move_in_the_queue_reaches_every_watcher),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
