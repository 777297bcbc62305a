/* The warnings that the mistakes of hazards.cu get, and the silence of their right twins. */
#include "tests/unit/emulator/fixture.h"

#define THREADS 64
#define BLOCK shape_of(1, THREADS)

enum {
    RIGHT,
    WRONG,
};

static void check(const struct trial *trials, size_t count)
{
    assert_trials(trials, count, BLOCK);
    assert_unvarying(trials, count, BLOCK);
}

#define UNSET(label, words) ((struct expected_note){NOTE_UNINITIALIZED, label, NULL, words})

static void an_unset_value_is_followed_to_where_it_matters(void **state)
{
    const struct trial trials[] = {
        {"sums_from_unset", 3, RIGHT},
        {"sums_from_unset", 3, WRONG,
         UNSET("summing", "uses a variable that was never set, and the value goes into output on")},
        {"sets_in_some_lanes", 40, RIGHT},
        {"sets_in_some_lanes", 40, WRONG, UNSET("unset lanes", "Thread (40, 0, 0)")},
        {"indexes_by_unset", 63, RIGHT},
        {"indexes_by_unset", 63, WRONG, UNSET("unset index", "goes into an address")},
        {"adds_unset", 0, RIGHT},
        {"adds_unset", 0, WRONG, UNSET("unset addend", "goes into an atomic")},
        {"masks_unset_away", 0, RIGHT},
        {"masks_unset_away", 0, WRONG, UNSET("masked", "goes into output")},
        {"shuffles_unset", 0, RIGHT},
        {"shuffles_unset", 0, WRONG, UNSET("shuffled", "goes into output")},
        {"shares_unset", 5, RIGHT},
        {"shares_unset", 5, WRONG, UNSET("through shared memory", "Thread (37, 0, 0)")},
        {"reads_local_array", 7, RIGHT},
        {"reads_local_array", 7, WRONG,
         UNSET("local element", "Thread (7, 0, 0) of block (0, 0, 0) reads an element of a local")},
        {"passes_unset", 0, RIGHT},
        {"passes_unset", 0, WRONG, UNSET("in the callee", "goes into output on line")},
        {"gets_unset_back", 1, RIGHT},
        {"gets_unset_back", 1, WRONG, UNSET("in the caller", "goes into output")},
        {"multiplies_into_unset", 1, RIGHT},
        {"multiplies_into_unset",
         1,
         WRONG,
         {NOTE_POSSIBLY_UNINITIALIZED, "product", NULL, "with fill_fragment"}},
    };

    (void)state;
    check(trials, COUNT_OF(trials));
}

#define EARLY(label, other_label) \
    ((struct expected_note){NOTE_POSSIBLE_RACE, label, other_label, "has not been waited for"})

static void a_copy_must_be_committed_and_waited_for(void **state)
{
    const struct trial trials[] = {
        {"forgets_to_wait", 0, RIGHT},
        {"forgets_to_wait", 0, WRONG, EARLY("read with no wait", "unawaited copy")},
        {"forgets_to_commit", 0, RIGHT},
        {"forgets_to_commit", 0, WRONG, EARLY("read with no commit", "uncommitted copy")},
        {"forgets_to_commit", 1, WRONG},
        {"keeps_newest_group", 0, RIGHT},
        {"keeps_newest_group", 0, WRONG, EARLY("read of a stage", "newest copy")},
        {"keeps_newest_group", 1, WRONG},
        {"reads_copy_of_another", 0, RIGHT},
        {"reads_copy_of_another",
         0,
         WRONG,
         {NOTE_RACE, "read with no barrier", "copy of another", "Put __syncthreads()"}},
    };

    (void)state;
    check(trials, COUNT_OF(trials));
}

static uint32_t first_output(const char *kernel, int n, int is_wrong)
{
    fixture_begin_call(VARIATION_NONE);
    fixture_launch(kernel, BLOCK, n, is_wrong);
    return element_of(&fixture.output, 0);
}

static void a_copy_arrives_only_when_it_is_waited_for(void **state)
{
    (void)state;
    assert_int_equal(first_output("forgets_to_wait", 0, RIGHT), FIRST_DATUM);
    assert_int_equal(first_output("forgets_to_wait", 0, WRONG), 0);
    assert_int_equal(first_output("forgets_to_commit", 0, WRONG), 0);
    assert_int_equal(first_output("forgets_to_commit", 1, WRONG), FIRST_DATUM);
    assert_int_equal(first_output("keeps_newest_group", 0, RIGHT), FIRST_DATUM);
    assert_int_equal(first_output("keeps_newest_group", 0, WRONG), 0);
    assert_int_equal(first_output("keeps_newest_group", 1, WRONG), FIRST_DATUM + THREADS);
}

static void a_short_copy_is_filled_up_with_zeros(void **state)
{
    (void)state;
    for (int bytes = 0; bytes <= 16; bytes++) {
        unsigned char expected[16] = {0};

        fixture_begin_call(VARIATION_NONE);
        memset(fixture.data.host, 0x55, 2 * sizeof expected);
        memset(expected, 0x55, bytes);

        fixture_launch("copies_short", shape_of(1, 1), bytes, RIGHT);
        assert_memory_equal(fixture.output.host, expected, sizeof expected);
        assert_no_warning("a short copy");
    }
}

static void no_copy_is_lost_however_many_are_pending(void **state)
{
    (void)state;
    fixture_begin_call(VARIATION_NONE);
    fixture_launch("copies_many", shape_of(1, 1), 1000, RIGHT);
    assert_memory_equal(fixture.output.host, fixture.data.host, 1000 * sizeof(int));
    assert_no_warning("many copies");
}

#define BARRIER(label, other_label, words) \
    ((struct expected_note){NOTE_BARRIER, label, other_label, words})

static void all_who_have_not_returned_must_meet_at_one_barrier(void **state)
{
    const struct trial trials[] = {
        {"skips_barrier", 32, RIGHT},
        {"skips_barrier", 32, WRONG, BARRIER("partial barrier", NULL, "(32, 0, 0) went past")},
        {"skips_barrier", 10, WRONG, BARRIER("partial barrier", NULL, "(10, 0, 0) went past")},
        {"stores_and_returns", 10},
        {"returns_early", 32},
        {"returns_early", 10},
        {"returns_early", 40},
        {"splits_barrier", 32, RIGHT},
        {"splits_barrier", 0, RIGHT},
        {"splits_barrier", 32, WRONG,
         BARRIER("one barrier", "another barrier", "while thread (32, 0, 0) waits at the one on")},
    };

    (void)state;
    check(trials, COUNT_OF(trials));
}

static void a_mask_must_name_the_lanes_that_take_part(void **state)
{
    const struct trial trials[] = {
        {"omits_caller", 0, RIGHT},
        {"omits_caller", 0, WRONG,
         BARRIER("narrow mask", NULL,
                 "is lane 16 of its warp, and calls a warp-wide instruction with the mask "
                 "0x0000ffff")},
        {"names_waiting_lanes", 0, RIGHT},
        {"names_waiting_lanes", 0, WRONG,
         BARRIER("wide mask", NULL, "for lane 16, which its mask names")},
        {"shuffles_from_exited", 20, RIGHT},
        {"shuffles_from_exited", 32, WRONG},
        {"shuffles_from_exited",
         20,
         WRONG,
         {NOTE_ABSENT_LANE, "absent lane", NULL,
          "Thread (19, 0, 0) of block (0, 0, 0) gets a value that a shuffle took from a lane"}},
    };

    (void)state;
    check(trials, COUNT_OF(trials));
}

static void a_fault_names_an_overflow_only_if_that_was_its_cause(void **state)
{
    const struct rig *rig = &fixture.rig;

    (void)state;
    fixture_begin_call(VARIATION_NONE);
    assert_fault(rig, fixture_try_launch("overflows_index", shape_of(3, 1), 1 << 30, WRONG),
                 FAULT_OUT_OF_BOUNDS, "2,147,483,648, which overflows a 32-bit integer");
    assert_non_null(strstr(rig->fault.message, "block (2, 0, 0)"));
    assert_int_equal(rig->fault.line, fixture_line("overflowing product"));

    fixture_begin_call(VARIATION_NONE);
    assert_fault(rig, fixture_try_launch("strays_beside_a_hash", BLOCK, FIXTURE_ELEMENTS, WRONG),
                 FAULT_OUT_OF_BOUNDS, "reads data[4");
    assert_null(strstr(rig->fault.message, "overflow"));
    assert_int_equal(rig->fault.line, fixture_line("access by a hash"));
}

static void an_unsigned_index_below_zero_is_named_with_its_own_array(void **state)
{
    const struct rig *rig = &fixture.rig;

    (void)state;
    fixture_begin_call(VARIATION_NONE);
    fixture_launch("looks_behind", BLOCK, 1, RIGHT);
    assert_fault(rig, fixture_try_launch("looks_behind", BLOCK, 1, WRONG), FAULT_OUT_OF_BOUNDS,
                 "reads data[4294967295]; data has 4096 elements. The index is what -1 wraps");
    assert_int_equal(rig->fault.line, fixture_line("unsigned difference"));

    fixture_begin_call(VARIATION_NONE);
    assert_fault(rig, fixture_try_launch("looks_behind", BLOCK, 1 << 30, WRONG),
                 FAULT_OUT_OF_BOUNDS, "reads ");
    assert_null(strstr(rig->fault.message, "wraps"));
}

static void an_overflow_with_no_fault_is_looked_for_only_on_request(void **state)
{
    (void)state;
    fixture_begin_call(VARIATION_NONE);
    fixture_launch("overflows_condition", shape_of(3, 1), 1 << 30, WRONG);
    assert_no_warning("a usual call");

    fixture_begin_call(VARIATION_OVERFLOWS);
    fixture_launch("overflows_condition", shape_of(3, 1), (1 << 30) - 1, RIGHT);
    assert_no_warning("a product that fits");

    fixture_begin_call(VARIATION_OVERFLOWS);
    fixture_launch("overflows_data", BLOCK, 1 << 30, RIGHT);
    assert_no_warning("a product of data, which is no index");

    fixture_begin_call(VARIATION_OVERFLOWS);
    fixture_launch("overflows_condition", shape_of(3, 1), 1 << 30, WRONG);
    assert_warning("a product that does not fit",
                   (struct expected_note){NOTE_OVERFLOW, "overflowing test", NULL,
                                          "block (2, 0, 0) computes 2,147,483,648"});
}

static int open_fixture(void **state)
{
    (void)state;
    fixture_open("HAZARDS_PTX", "HAZARDS_SOURCE");
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unset_value_is_followed_to_where_it_matters),
        cmocka_unit_test(a_copy_must_be_committed_and_waited_for),
        cmocka_unit_test(a_copy_arrives_only_when_it_is_waited_for),
        cmocka_unit_test(a_short_copy_is_filled_up_with_zeros),
        cmocka_unit_test(no_copy_is_lost_however_many_are_pending),
        cmocka_unit_test(all_who_have_not_returned_must_meet_at_one_barrier),
        cmocka_unit_test(a_mask_must_name_the_lanes_that_take_part),
        cmocka_unit_test(a_fault_names_an_overflow_only_if_that_was_its_cause),
        cmocka_unit_test(an_unsigned_index_below_zero_is_named_with_its_own_array),
        cmocka_unit_test(an_overflow_with_no_fault_is_looked_for_only_on_request),
    };

    return cmocka_run_group_tests(tests, open_fixture, fixture_close);
}
