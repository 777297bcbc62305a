/* What depends on the order of atomics or of lanes, and which cure a race is given. The kernels are
 * in litmus.cu. */
#include "tests/unit/emulator/fixture.h"
#include "tests/unit/emulator/options.h"

#define THREADS 64
#define GRID shape_of(3, THREADS)
#define BLOCK shape_of(1, THREADS)

/* The thread that meets thread 0. */
enum {
    SAME_WARP = 1,
    SAME_BLOCK = 32,
    OTHER_BLOCK = THREADS,
};

#define ORDER(label, other_label) \
    ((struct expected_note){NOTE_ATOMIC_ORDER, label, other_label, "what an atomic returns"})
#define NO_ORDER ((struct expected_note){NOTE_ATOMIC_ORDER})

static void a_result_that_depends_on_an_order_is_suspected(void **state)
{
    const struct trial trials[] = {
        {"take_tickets", 0, 0, ORDER("ticket", "ticket")},
        {"count_then_take", OTHER_BLOCK, 0, ORDER("ticket after a count", "count before a ticket")},
        {"count_then_take", SAME_BLOCK, 0, ORDER("ticket after a count", "count before a ticket")},
        {"count_then_take", SAME_BLOCK, SYNC_BLOCK, NO_ORDER},
        {"shared_tickets", SAME_BLOCK, 0, ORDER("shared ticket", "shared ticket")},
        {"shared_tickets", 0, 0, NO_ORDER},
        {"add_add", OTHER_BLOCK, 0, NO_ORDER},
    };

    (void)state;
    assert_trials(trials, COUNT_OF(trials), GRID);
}

static uint32_t total(enum variation variation, const char *kernel, int n, int options)
{
    fixture_begin_call(variation);
    fixture_launch(kernel, n == OTHER_BLOCK ? GRID : BLOCK, n, options);
    return element_of(&fixture.flags, 0);
}

static void an_update_made_of_two_atomics_can_be_lost(void **state)
{
    const struct {
        const char *kernel;
        int n;
    } cases[] = {
        {"look_then_exchange", OTHER_BLOCK},
        {"look_then_exchange", SAME_BLOCK},
        {"shared_look_then_exchange", SAME_BLOCK},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(total(VARIATION_NONE, cases[i].kernel, cases[i].n, 0), 2);
        emulator_take_insights(fixture.rig.emulator, &fixture.insights);
        assert_true(fixture.insights.note_count > 0);
        assert_int_equal(fixture.insights.notes[0].kind, NOTE_POSSIBLE_RACE);
        assert_int_equal(total(VARIATION_STALE_READS, cases[i].kernel, cases[i].n, 0), 1);

        for (enum variation variation = VARIATION_NONE; variation < VARIATION_COUNT; variation++)
            assert_int_equal(total(variation, cases[i].kernel, cases[i].n, 1), 2);
    }
}

static void an_atomic_that_would_have_made_a_change_is_never_stale(void **state)
{
    (void)state;
    total(VARIATION_STALE_READS, "overwrite_then_raise", OTHER_BLOCK, 9);
    assert_int_equal(element_of(&fixture.output, 0), 9);
}

static void a_mask_orders_only_the_lanes_that_it_names(void **state)
{
    const struct expected_note race = {NOTE_RACE, "read after groups", "write before groups",
                                       "whose mask names both"};
    const struct {
        int reader;
        uint32_t first;
        uint32_t second;
        struct expected_note expected;
    } cases[] = {
        {16, 0x0000ffff, 0, race},
        {15, 0x0000ffff},
        {16, 0xffffffff},
        {16, 0x0000ffff, 0xffffffff},
        {16, 0x0000ffff, 0xffff0000, race},
        {16, 0x0000ffff, 0x00018000},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_FREE char *what = xformat("masks %zu", i);

        fixture_begin_call(VARIATION_NONE);
        *(uint32_t *)fixture.flags.host = cases[i].second;
        fixture_launch("meet_in_groups", shape_of(1, 32), cases[i].reader, (int)cases[i].first);
        assert_warning(what, cases[i].expected);
    }
}

static bool advises(const char *kernel, int n, const char *words)
{
    total(VARIATION_NONE, kernel, n, 0);
    emulator_take_insights(fixture.rig.emulator, &fixture.insights);
    assert_true(fixture.insights.note_count > 0);
    return strstr(fixture.insights.notes[0].message, words) != NULL;
}

static void only_a_line_that_adds_to_the_word_is_told_to_use_an_atomic(void **state)
{
    (void)state;
    assert_true(advises("add_plainly", SAME_WARP, "atomicAdd"));
    assert_true(advises("add_plainly", SAME_BLOCK, "atomicAdd"));
    assert_true(advises("add_beside_atomic", SAME_BLOCK, "atomicAdd"));
    assert_false(advises("clear_then_add", SAME_BLOCK, "atomicAdd"));
    assert_false(advises("add_then_read", OTHER_BLOCK, "atomicAdd"));
    assert_false(advises("tree_without_barriers", 8, "atomicAdd"));
    assert_true(advises("tree_without_barriers", 8, "between the steps"));
}

static void stores_to_a_spare_word_are_only_suspected(void **state)
{
    const struct trial trials[] = {
        {"store_to_spare_word", 5, 0, {NOTE_POSSIBLE_RACE, "spare word", "spare word", "flags[0]"}},
        {"all_write_their_number", 0, 0, {NOTE_RACE, "contested", "contested", "output[0]"}},
    };

    (void)state;
    assert_trials(trials, COUNT_OF(trials), GRID);
}

static int open_fixture(void **state)
{
    (void)state;
    fixture_open("LITMUS_PTX", "LITMUS_SOURCE");
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_that_depends_on_an_order_is_suspected),
        cmocka_unit_test(an_update_made_of_two_atomics_can_be_lost),
        cmocka_unit_test(an_atomic_that_would_have_made_a_change_is_never_stale),
        cmocka_unit_test(a_mask_orders_only_the_lanes_that_it_names),
        cmocka_unit_test(only_a_line_that_adds_to_the_word_is_told_to_use_an_atomic),
        cmocka_unit_test(stores_to_a_spare_word_are_only_suspected),
    };

    return cmocka_run_group_tests(tests, open_fixture, fixture_close);
}
