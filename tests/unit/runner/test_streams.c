/* Which commands follow which, and the order in which a backlog gives them back. */
#include "base/memory.h"
#include "runner/executor/backlog.h"
#include "tests/unit/unit.h"

enum {
    DEFAULT,
    BLOCKING,
    LAST_BLOCKING = FIRST_NON_BLOCKING_STREAM - 1,
    NON_BLOCKING,
    LAST_NON_BLOCKING = STREAM_LIMIT - 1,
};

static struct stream_order order;
static struct backlog backlog;

static struct stream_position launch(uint32_t stream)
{
    return stream_order_add(&order, &(struct command){COMMAND_LAUNCH, stream});
}

static void issue(enum command_kind kind, uint32_t stream, uint32_t event)
{
    stream_order_follow(&order, &(struct command){kind, stream, .events.first = event});
}

static bool follows(struct stream_position later, struct stream_position earlier)
{
    return later.clock[earlier.stream] >= earlier.clock[earlier.stream];
}

TEST(the_default_stream_and_the_blocking_ones_wait_for_each_other)
{
    static const struct {
        uint32_t first;
        uint32_t second;
        bool is_ordered;
    } cases[] = {
        {DEFAULT, DEFAULT, true},           {BLOCKING, BLOCKING, true},
        {NON_BLOCKING, NON_BLOCKING, true}, {DEFAULT, BLOCKING, true},
        {BLOCKING, DEFAULT, true},          {DEFAULT, LAST_BLOCKING, true},
        {LAST_BLOCKING, DEFAULT, true},     {BLOCKING, LAST_BLOCKING, false},
        {DEFAULT, NON_BLOCKING, false},     {NON_BLOCKING, DEFAULT, false},
        {BLOCKING, NON_BLOCKING, false},    {NON_BLOCKING, LAST_NON_BLOCKING, false},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stream_order_begin_call(&order);
        struct stream_position first = launch(cases[i].first);
        struct stream_position second = launch(cases[i].second);

        assert_int_equal(follows(second, first), cases[i].is_ordered);
        assert_false(follows(first, second));
    }
}

TEST(any_command_of_the_default_stream_joins_the_blocking_ones)
{
    stream_order_begin_call(&order);
    struct stream_position first = launch(BLOCKING);
    launch(DEFAULT);
    assert_true(follows(launch(LAST_BLOCKING), first));

    struct stream_position second = launch(BLOCKING);
    issue(COMMAND_RECORD_EVENT, DEFAULT, 0);
    assert_true(follows(launch(LAST_BLOCKING), second));
    assert_false(follows(launch(NON_BLOCKING), first));
}

TEST(an_event_stands_for_what_came_before_it_was_recorded)
{
    stream_order_begin_call(&order);
    struct stream_position before = launch(BLOCKING);
    issue(COMMAND_RECORD_EVENT, BLOCKING, 7);
    struct stream_position after = launch(BLOCKING);
    assert_false(follows(launch(NON_BLOCKING), before));

    /* Recording it again does not change a wait that has been asked for. */
    issue(COMMAND_WAIT_EVENT, NON_BLOCKING, 7);
    issue(COMMAND_RECORD_EVENT, BLOCKING, 7);
    assert_true(follows(launch(NON_BLOCKING), before));
    assert_false(follows(launch(NON_BLOCKING), after));
    assert_false(follows(launch(LAST_NON_BLOCKING), before));

    issue(COMMAND_WAIT_EVENT, NON_BLOCKING, 7);
    assert_true(follows(launch(NON_BLOCKING), after));
}

TEST(waits_pass_through_a_stream_with_no_work)
{
    stream_order_begin_call(&order);
    struct stream_position first = launch(BLOCKING);

    issue(COMMAND_RECORD_EVENT, BLOCKING, 0);
    issue(COMMAND_WAIT_EVENT, NON_BLOCKING, 0);
    issue(COMMAND_RECORD_EVENT, NON_BLOCKING, 1);
    issue(COMMAND_WAIT_EVENT, LAST_NON_BLOCKING, 1);
    assert_true(follows(launch(LAST_NON_BLOCKING), first));
}

TEST(every_stream_follows_what_the_host_has_waited_for)
{
    static const struct {
        struct command wait;
        bool covers_blocking;
        bool covers_non_blocking;
    } cases[] = {
        {{COMMAND_SYNCHRONIZE_DEVICE}, true, true},
        {{COMMAND_SYNCHRONIZE_STREAM, DEFAULT}, true, false},
        {{COMMAND_SYNCHRONIZE_STREAM, BLOCKING}, true, false},
        {{COMMAND_SYNCHRONIZE_STREAM, LAST_BLOCKING}, false, false},
        {{COMMAND_SYNCHRONIZE_STREAM, NON_BLOCKING}, false, true},
        {{COMMAND_SYNCHRONIZE_EVENT, .events.first = 3}, false, true},
        {{COMMAND_COPY_TO_HOST, DEFAULT}, true, false},
        {{COMMAND_COPY_TO_HOST, NON_BLOCKING}, false, true},
        {{COMMAND_COPY_TO_HOST, NON_BLOCKING, .memory.is_asynchronous = true}, false, false},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stream_order_begin_call(&order);
        struct stream_position blocking = launch(BLOCKING);
        struct stream_position non_blocking = launch(NON_BLOCKING);

        issue(COMMAND_RECORD_EVENT, NON_BLOCKING, 3);
        if (cases[i].wait.kind == COMMAND_COPY_TO_HOST)
            stream_order_add(&order, &cases[i].wait);
        else
            stream_order_follow(&order, &cases[i].wait);

        struct stream_position next = launch(LAST_NON_BLOCKING);
        assert_int_equal(follows(next, blocking), cases[i].covers_blocking);
        assert_int_equal(follows(next, non_blocking), cases[i].covers_non_blocking);
    }
}

TEST(an_event_of_an_earlier_call_orders_nothing)
{
    stream_order_begin_call(&order);
    launch(BLOCKING);
    issue(COMMAND_RECORD_EVENT, BLOCKING, EVENT_LIMIT - 1);
    issue(COMMAND_RECORD_EVENT, BLOCKING, 0);
    issue(COMMAND_SYNCHRONIZE_DEVICE, DEFAULT, 0);

    stream_order_begin_call(&order);
    struct stream_position first = launch(BLOCKING);
    issue(COMMAND_WAIT_EVENT, NON_BLOCKING, EVENT_LIMIT - 1);
    assert_int_equal(first.clock[BLOCKING], 1);
    assert_false(follows(launch(NON_BLOCKING), first));
}

/* Holds back a launch whose payload is its name. */
static void hold(uint32_t stream, char name)
{
    struct operation operation = {{COMMAND_LAUNCH, stream, sizeof name}, .payload = &name};
    struct stream_position position = stream_order_add(&order, &operation.command);

    backlog_add(&backlog, &operation, &position);
}

static void assert_taken(const uint32_t *clock, const char *expected)
{
    AUTO_TEXT struct text names = {0};
    struct held_operation held;

    while (backlog_take(&backlog, clock, &held)) {
        text_add_char(&names, *(const char *)held.operation.payload);
        free((void *)held.operation.payload);
    }
    assert_string_equal(text_string(&names), expected);
}

TEST(a_backlog_runs_the_latest_stream_first_and_each_in_order)
{
    stream_order_begin_call(&order);
    hold(BLOCKING, 'a');
    hold(LAST_BLOCKING, 'b');
    hold(BLOCKING, 'c');
    hold(LAST_BLOCKING, 'd');
    hold(DEFAULT, 'e');
    hold(BLOCKING, 'f');
    hold(NON_BLOCKING, 'g');

    assert_taken(order.issued.streams, "gbdacef");
    assert_int_equal(backlog.count, 0);
    assert_int_equal(backlog.payload_bytes, 0);
}

TEST(a_backlog_keeps_what_nothing_has_waited_for)
{
    stream_order_begin_call(&order);
    hold(BLOCKING, 'a');
    issue(COMMAND_RECORD_EVENT, BLOCKING, 0);
    hold(BLOCKING, 'b');
    issue(COMMAND_WAIT_EVENT, NON_BLOCKING, 0);
    hold(NON_BLOCKING, 'c');
    hold(LAST_NON_BLOCKING, 'd');
    assert_taken(order.host.streams, "");

    issue(COMMAND_SYNCHRONIZE_STREAM, NON_BLOCKING, 0);
    assert_taken(order.host.streams, "ac");
    issue(COMMAND_SYNCHRONIZE_DEVICE, DEFAULT, 0);
    assert_taken(order.host.streams, "db");
}

TEST(a_backlog_is_full_by_its_count_or_its_bytes)
{
    char names[BACKLOG_LIMIT + 1] = {0};

    stream_order_begin_call(&order);
    for (int i = 0; i < BACKLOG_LIMIT; i++) {
        assert_false(backlog_is_full(&backlog));
        names[i] = 'a' + i % 26;
        hold(DEFAULT, names[i]);
    }
    assert_true(backlog_is_full(&backlog));
    assert_taken(order.issued.streams, names);

    AUTO_FREE char *payload = xcalloc(65 * MIB, 1);
    struct operation copy = {{COMMAND_COPY_TO_DEVICE, DEFAULT, 65 * MIB}, .payload = payload};
    struct stream_position position = stream_order_add(&order, &copy.command);

    payload[0] = 'z';
    backlog_add(&backlog, &copy, &position);
    assert_true(backlog_is_full(&backlog));
    assert_taken(order.issued.streams, "z");
    assert_false(backlog_is_full(&backlog));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_stream_and_the_blocking_ones_wait_for_each_other),
        cmocka_unit_test(any_command_of_the_default_stream_joins_the_blocking_ones),
        cmocka_unit_test(an_event_stands_for_what_came_before_it_was_recorded),
        cmocka_unit_test(waits_pass_through_a_stream_with_no_work),
        cmocka_unit_test(every_stream_follows_what_the_host_has_waited_for),
        cmocka_unit_test(an_event_of_an_earlier_call_orders_nothing),
        cmocka_unit_test(a_backlog_runs_the_latest_stream_first_and_each_in_order),
        cmocka_unit_test(a_backlog_keeps_what_nothing_has_waited_for),
        cmocka_unit_test(a_backlog_is_full_by_its_count_or_its_bytes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
