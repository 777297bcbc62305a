/* Which accesses to global memory race, and what each variation makes of those that do. The
 * kernels are in litmus.cu. */
#include "tests/unit/emulator/fixture.h"
#include "tests/unit/emulator/options.h"

#define BLOCKS 3
#define THREADS 64
#define GRID shape_of(BLOCKS, THREADS)

/* The thread that meets thread 0. */
enum {
    SAME_THREAD = 0,
    SAME_WARP = 1,
    SAME_BLOCK = 32,
    OTHER_BLOCK = THREADS,
};

#define RACE(label, other_label, words) \
    ((struct expected_note){NOTE_RACE, label, other_label, words})

static void check(const struct trial *trials, size_t count)
{
    assert_trials(trials, count, GRID);
    assert_unvarying(trials, count, GRID);
}

static void a_barrier_orders_only_those_who_meet_at_it(void **state)
{
    const struct trial trials[] = {
        {"write_write", SAME_THREAD},
        {"write_write", SAME_WARP, 0, RACE("second write", "first write", "need not run in step")},
        {"write_write", SAME_WARP, SYNC_WARP},
        {"write_write", SAME_BLOCK, SYNC_WARP,
         RACE(
             "second write", "first write",
             "Thread (32, 0, 0) of block (0, 0, 0) writes data[0], which thread (0, 0, 0) writes")},
        {"write_write", SAME_BLOCK, SYNC_BLOCK},
        {"write_write", OTHER_BLOCK, SYNC_BLOCK,
         RACE("second write", "first write",
              "Thread (0, 0, 0) of block (1, 0, 0) writes data[0], which thread (0, 0, 0) of block "
              "(0, 0, 0) writes")},

        {"write_read", SAME_WARP, 0,
         RACE("read after a write", "write before a read", "__syncwarp()")},
        {"write_read", SAME_WARP, SYNC_WARP},
        {"write_read", SAME_BLOCK, FENCE,
         RACE("read after a write", "write before a read", "Put __syncthreads() between")},
        {"write_read", SAME_BLOCK, SYNC_BLOCK},
        {"write_read", OTHER_BLOCK, SYNC_BLOCK | FENCE,
         RACE("read after a write", "write before a read", "a second launch")},

        {"read_write", SAME_WARP, 0,
         RACE("write after a read", "read before a write", "which thread (0, 0, 0) reads")},
        {"read_write", SAME_WARP, SYNC_WARP},
        {"read_write", SAME_BLOCK, 0,
         RACE("write after a read", "read before a write", "Put __syncthreads() between")},
        {"read_write", SAME_BLOCK, SYNC_BLOCK},
        {"read_write", OTHER_BLOCK, SYNC_BLOCK,
         RACE("write after a read", "read before a write", "Blocks run in any order")},
    };

    (void)state;
    check(trials, COUNT_OF(trials));
}

static void harmless_meetings_are_no_races(void **state)
{
    const struct trial trials[] = {
        {"read_read", SAME_WARP},
        {"read_read", OTHER_BLOCK},
        {"all_write_alike", 7},
        {"all_write_their_number", 0, 0, RACE("contested", "contested", "an element of its own")},
        {"volatile_pair", SAME_WARP},
        {"volatile_pair", SAME_BLOCK, 0, RACE("volatile read", "volatile write", "reads data[0]")},
    };

    (void)state;
    check(trials, COUNT_OF(trials));
}

static void atomics_are_safe_only_from_each_other_and_within_their_scope(void **state)
{
    const struct trial trials[] = {
        {"add_plainly", OTHER_BLOCK, 0, RACE("plain sum", "plain sum", "use atomicAdd")},
        {"overwrite_if_larger", OTHER_BLOCK, 0,
         RACE("look before an overwrite", "overwrite", "atomicMax")},
        {"add_add", SAME_WARP},
        {"add_add", OTHER_BLOCK},
        {"add_add", SAME_BLOCK, BLOCK_ATOMIC},
        {"add_add", OTHER_BLOCK, BLOCK_ATOMIC,
         RACE("narrow atomic", "wide atomic", "An atomic of block scope")},

        /* The plain access is the one marked, whichever came first. */
        {"clear_then_add", SAME_WARP, 0,
         RACE("clearing", "adding to the cleared", "only from other atomics")},
        {"clear_then_add", SAME_WARP, SYNC_WARP},
        {"clear_then_add", SAME_BLOCK, 0,
         RACE("clearing", "adding to the cleared", "only from other atomics")},
        {"clear_then_add", SAME_BLOCK, SYNC_BLOCK},
        {"clear_then_add", OTHER_BLOCK, SYNC_BLOCK,
         RACE("clearing", "adding to the cleared", "before the launch, with cudaMemset")},
        {"add_then_read", SAME_BLOCK, 0,
         RACE("reading the total", "adding to the total", "atomically updates")},
        {"add_then_read", SAME_BLOCK, SYNC_BLOCK},
        {"add_then_read", OTHER_BLOCK, SYNC_BLOCK,
         RACE("reading the total", "adding to the total", "only when the launch ends")},
    };

    (void)state;
    check(trials, COUNT_OF(trials));
}

static void a_flag_hands_on_what_a_fence_of_its_scope_came_after(void **state)
{
    const char *cure = "the first access, __threadfence()";
    const struct trial trials[] = {
        {"pass_message", SAME_BLOCK, 0, RACE("receipt", "message", cure)},
        {"pass_message", SAME_BLOCK, BLOCK_FENCE},
        {"pass_message", SAME_BLOCK, FENCE},
        {"pass_message", OTHER_BLOCK, 0, RACE("receipt", "message", cure)},
        {"pass_message", OTHER_BLOCK, BLOCK_FENCE, RACE("receipt", "message", cure)},
        {"pass_message", OTHER_BLOCK, FENCE},

        {"write_after_fence", SAME_BLOCK, 0},
        {"write_after_fence", SAME_BLOCK, 1, RACE("either word", "afterthought", "data[1]")},
        {"write_after_fence", OTHER_BLOCK, 0},
        {"write_after_fence", OTHER_BLOCK, 1, RACE("either word", "afterthought", "data[1]")},

        {"release_acquire", SAME_BLOCK, 0, RACE("acquired", "released", cure)},
        {"release_acquire", SAME_BLOCK, BLOCK_RELEASE},
        {"release_acquire", OTHER_BLOCK, 0, RACE("acquired", "released", cure)},
        {"release_acquire", OTHER_BLOCK, RELEASE},

        {"relay", OTHER_BLOCK, FENCE | RELAY_FENCE},
        {"relay", OTHER_BLOCK, FENCE, RACE("end of the chain", "start of the chain", cure)},
        {"relay", OTHER_BLOCK, RELAY_FENCE,
         RACE("end of the chain", "start of the chain", "of block (2, 0, 0) reads data[0]")},

        /* The first step stays within a block, so a fence of that scope does for it. */
        {"relay", SAME_BLOCK, BLOCK_FENCE | RELAY_FENCE},
        {"relay", SAME_BLOCK, BLOCK_FENCE, RACE("end of the chain", "start of the chain", cure)},
    };

    (void)state;
    check(trials, COUNT_OF(trials));
}

static void the_block_that_counts_last_may_gather_and_reset(void **state)
{
    const struct trial trials[] = {
        {"last_block_sums", SAME_THREAD, FENCE},
        {"last_block_sums", SAME_THREAD, 0, RACE("gathering", "part", "__threadfence()")},
        {"last_block_sums", SAME_THREAD, BLOCK_FENCE, RACE("gathering", "part", "__threadfence()")},
        {"last_block_sums", SAME_BLOCK, SYNC_BLOCK | FENCE},
        {"last_block_sums", SAME_BLOCK, FENCE, RACE("gathering", "part", "thread (32, 0, 0)")},
        {"highest_block_resets", 0, 0, RACE("early reset", "counting", "writes flags[0]")},
    };

    (void)state;
    check(trials, COUNT_OF(trials));
}

static void a_lock_needs_both_of_its_fences(void **state)
{
    const struct expected_note unfenced = RACE("critical", "critical", "a lock orders nothing");
    const struct trial trials[] = {
        {"locked_sum", OTHER_BLOCK, ENTRY_FENCE | FENCE},
        {"locked_sum", OTHER_BLOCK, ENTRY_FENCE, unfenced},
        {"locked_sum", OTHER_BLOCK, FENCE, unfenced},
        {"locked_sum", OTHER_BLOCK, ENTRY_FENCE | BLOCK_FENCE, unfenced},
        {"locked_sum", OTHER_BLOCK, ENTRY_BLOCK_FENCE | FENCE, unfenced},
        {"locked_sum", SAME_BLOCK, ENTRY_BLOCK_FENCE | BLOCK_FENCE},
        {"locked_sum", SAME_BLOCK, ENTRY_BLOCK_FENCE, unfenced},
        {"locked_sum", SAME_BLOCK, BLOCK_FENCE, unfenced},
        {"locked_sum", SAME_WARP, ENTRY_FENCE | FENCE},
        {"choose_lock", OTHER_BLOCK, 0},
        {"choose_lock", OTHER_BLOCK, 1,
         RACE("under either lock", "under either lock", "the same lock")},
    };

    (void)state;
    check(trials, COUNT_OF(trials));
}

static void accesses_race_only_where_their_bytes_overlap(void **state)
{
    const struct trial trials[] = {
        {"byte_byte", OTHER_BLOCK, 0},
        {"byte_byte", OTHER_BLOCK, 1, RACE("second byte", "first byte", "1 byte at offset 1")},
        {"byte_byte", OTHER_BLOCK, 2},
        {"short_byte", OTHER_BLOCK, 1},
        {"short_byte", OTHER_BLOCK, 3, RACE("byte of a half", "upper half", "1 byte at offset 3")},
        {"short_byte", OTHER_BLOCK, 4},
        {"vector_word", OTHER_BLOCK, 3, RACE("word of a vector", "vector write", "data[3]")},
        {"vector_word", OTHER_BLOCK, 4},
        {"word_vector", OTHER_BLOCK, 3, RACE("vector read", "word write", "data[3]")},
        {"word_vector", OTHER_BLOCK, 4},
        {"long_word", OTHER_BLOCK, 1, RACE("word of a long", "long atomic", "data[1]")},
        {"long_word", OTHER_BLOCK, 2},
        {"own_bytes"},
    };

    (void)state;
    check(trials, COUNT_OF(trials));
}

static void a_repeated_store_spares_only_those_who_may_have_made_it(void **state)
{
    const struct expected_note race = RACE("read of an echo", "echoed write", "reads data[0]");
    const struct trial trials[] = {
        {"echo_then_read", SAME_WARP, 32},
        {"echo_then_read", SAME_BLOCK, 32, race},
        {"echo_then_read", SAME_BLOCK, THREADS},
        {"echo_then_read", OTHER_BLOCK, THREADS, race},
        {"echo_then_read", OTHER_BLOCK, BLOCKS * THREADS},
        {"shared_echo_then_read", SAME_WARP, 32},
        {"shared_echo_then_read", SAME_BLOCK, 32,
         RACE("read of a shared echo", "shared echo", "of cell")},
        {"shared_echo_then_read", SAME_BLOCK, THREADS},
    };

    (void)state;
    check(trials, COUNT_OF(trials));
}

static void what_depends_on_an_order_is_suspected(void **state)
{
    const struct trial trials[] = {
        {"count_in_volatile", 1},
        {"count_in_volatile",
         0,
         0,
         {NOTE_POSSIBLE_RACE, "volatile count", "volatile count", "atomicAdd"}},
        {"shared_count_in_volatile", 1},
        {"shared_count_in_volatile",
         0,
         0,
         {NOTE_POSSIBLE_RACE, "shared volatile count", "shared volatile count", "atomicAdd"}},
        {"fetch_total", SAME_BLOCK, SYNC_BLOCK},
        {"fetch_total",
         OTHER_BLOCK,
         FENCE,
         {NOTE_POSSIBLE_RACE, "fetch", "addition before a fetch", "use a total after"}},
        {"exchange_then_add", SAME_BLOCK, SYNC_BLOCK},
        {"exchange_then_add",
         OTHER_BLOCK,
         SYNC_BLOCK,
         {NOTE_POSSIBLE_RACE, "blind exchange", "addition beside an exchange", "in any order"}},
        {"swap_after_look", OTHER_BLOCK, 1},
        {"await_real", SAME_BLOCK},
        {"await_real", OTHER_BLOCK},
        {"claim_then_gather"},
    };

    (void)state;
    check(trials, COUNT_OF(trials));
}

static void only_a_wait_for_a_later_block_is_unsupported(void **state)
{
    (void)state;
    fixture_begin_call(VARIATION_NONE);
    fixture_launch("await_other_block", GRID, 0, OTHER_BLOCK);

    fixture_begin_call(VARIATION_NONE);
    fixture_launch("await_other_block", GRID, SAME_BLOCK, 0);

    fixture_begin_call(VARIATION_NONE);
    fixture.rig.meter.steps_left = EMULATOR_STEPS_PER_SECOND;
    assert_fault(&fixture.rig, fixture_try_launch("await_other_block", GRID, OTHER_BLOCK, 0),
                 FAULT_UNSUPPORTED, "waits for a later block");
    assert_int_equal(fixture.rig.fault.line, fixture_line("endless wait"));
}

static void trusted_code_is_not_checked(void **state)
{
    (void)state;
    fixture_begin_call(VARIATION_NONE);
    emulator_begin_call(fixture.rig.emulator, VARIATION_NONE, true);
    fixture_launch("write_read", GRID, OTHER_BLOCK, 0);
    assert_no_warning("a trusted call");
    assert_int_equal(element_of(&fixture.output, 0), 1);
}

/* Runs a call of one launch, and gives the first element of the buffer. */
static uint32_t outcome(enum variation variation, const char *kernel, int n, int options,
                        const struct buffer *buffer)
{
    fixture_begin_call(variation);
    fixture_launch(kernel, string_starts_with(kernel, "shared") ? shape_of(1, THREADS) : GRID, n,
                   options);
    return element_of(buffer, 0);
}

static void a_racing_access_can_act_as_if_it_came_first(void **state)
{
    const struct {
        const char *kernel;
        int n;
        int options;
        const struct buffer *buffer;
        uint32_t usual;
        uint32_t varied;
    } cases[] = {
        {"write_read", SAME_WARP, 0, &fixture.output, 1, FIRST_DATUM},
        {"write_read", SAME_BLOCK, 0, &fixture.output, 1, FIRST_DATUM},
        {"write_read", OTHER_BLOCK, 0, &fixture.output, 1, FIRST_DATUM},
        {"pass_message", OTHER_BLOCK, 0, &fixture.output, 1, FIRST_DATUM},
        {"add_then_read", OTHER_BLOCK, 0, &fixture.output, FIRST_DATUM + 5, FIRST_DATUM},
        {"short_byte", OTHER_BLOCK, 3, &fixture.output, 1, 0},
        {"vector_word", OTHER_BLOCK, 3, &fixture.output, 4, FIRST_DATUM + 3},
        {"write_write", OTHER_BLOCK, 0, &fixture.data, 2, 1},
        {"clear_then_add", OTHER_BLOCK, 0, &fixture.data, 5, 0},
        {"add_plainly", OTHER_BLOCK, 0, &fixture.data, FIRST_DATUM + 2, FIRST_DATUM + 1},
        {"locked_sum", OTHER_BLOCK, ENTRY_FENCE, &fixture.data, FIRST_DATUM + 2, FIRST_DATUM + 1},
        {"echo_then_read", OTHER_BLOCK, THREADS, &fixture.output, 5, FIRST_DATUM},
        {"swap_after_look", OTHER_BLOCK, 0, &fixture.data, FIRST_DATUM + 2, FIRST_DATUM + 1},
        {"shared_write_read", SAME_BLOCK, 0, &fixture.output, 1, 7},
        {"shared_write_write", SAME_BLOCK, 0, &fixture.output, 2, 1},
        {"shared_clear_then_add", SAME_BLOCK, 0, &fixture.output, 5, 0},

        /* What is ordered stays as it is, and so does a lock that cards keep in order. */
        {"write_write", SAME_BLOCK, SYNC_BLOCK, &fixture.data, 2, 2},
        {"clear_then_add", SAME_BLOCK, SYNC_BLOCK, &fixture.data, 5, 5},
        {"add_add", OTHER_BLOCK, 0, &fixture.data, FIRST_DATUM + 12, FIRST_DATUM + 12},
        {"locked_sum", OTHER_BLOCK, FENCE, &fixture.data, FIRST_DATUM + 2, FIRST_DATUM + 2},
        {"shared_write_read", SAME_BLOCK, SYNC_BLOCK, &fixture.output, 1, 1},
        {"shared_write_write", SAME_BLOCK, SYNC_BLOCK, &fixture.output, 2, 2},
        {"shared_clear_then_add", SAME_BLOCK, SYNC_BLOCK, &fixture.output, 5, 5},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t usual =
            outcome(VARIATION_NONE, cases[i].kernel, cases[i].n, cases[i].options, cases[i].buffer);
        uint32_t varied = outcome(VARIATION_STALE_READS, cases[i].kernel, cases[i].n,
                                  cases[i].options, cases[i].buffer);

        if (usual != cases[i].usual || varied != cases[i].varied)
            fail_msg("%s(%d, %#x) gives %u and then %u", cases[i].kernel, cases[i].n,
                     cases[i].options, usual, varied);
    }
}

static void only_the_racing_word_of_a_vector_is_stale(void **state)
{
    const uint32_t usual[] = {FIRST_DATUM, FIRST_DATUM + 1, 1, FIRST_DATUM + 3};

    (void)state;
    outcome(VARIATION_NONE, "word_vector", OTHER_BLOCK, 2, &fixture.output);
    assert_memory_equal(fixture.output.host, usual, sizeof usual);

    outcome(VARIATION_STALE_READS, "word_vector", OTHER_BLOCK, 2, &fixture.output);
    for (uint32_t i = 0; i < COUNT_OF(usual); i++)
        assert_int_equal(element_of(&fixture.output, i), FIRST_DATUM + i);
}

static void blocks_warps_and_lanes_can_go_in_reverse(void **state)
{
    const uint32_t rising[] = {0, 32, 64, 96, 128, 160};
    const uint32_t falling[] = {160, 128, 96, 64, 32, 0};
    uint32_t winners[2];

    (void)state;
    outcome(VARIATION_NONE, "take_tickets", 0, 0, &fixture.output);
    assert_memory_equal(fixture.output.host, rising, sizeof rising);
    outcome(VARIATION_REVERSED, "take_tickets", 0, 0, &fixture.output);
    assert_memory_equal(fixture.output.host, falling, sizeof falling);

    assert_int_equal(outcome(VARIATION_NONE, "read_write", OTHER_BLOCK, 0, &fixture.output),
                     FIRST_DATUM);
    assert_int_equal(outcome(VARIATION_REVERSED, "read_write", OTHER_BLOCK, 0, &fixture.output), 1);
    assert_warning("reversed blocks", RACE("read before a write", "write after a read",
                                           "Thread (0, 0, 0) of block (0, 0, 0) reads data[0], "
                                           "which thread (0, 0, 0) of block (1, 0, 0) writes"));

    /* Of lanes that store to one place, those at the two ends each win once. */
    for (int i = 0; i < 2; i++) {
        fixture_begin_call(i ? VARIATION_REVERSED : VARIATION_NONE);
        fixture_launch("all_write_their_number", shape_of(1, 32), 0, 0);
        winners[i] = element_of(&fixture.output, 0);
    }
    assert_int_equal(1U << winners[0] | 1U << winners[1], 0x80000001);
}

static void what_was_never_set_holds_the_garbage_of_the_variation(void **state)
{
    static const uint32_t garbage[VARIATION_COUNT] = {
        [VARIATION_NONE] = GARBAGE_LARGE,
        [VARIATION_STALE_READS] = GARBAGE_LARGE,
        [VARIATION_REVERSED] = GARBAGE_LARGE,
        [VARIATION_OTHER_GARBAGE] = GARBAGE_NAN,
        [VARIATION_NEGATIVE_GARBAGE] = GARBAGE_NEGATIVE,
        [VARIATION_ZERO_GARBAGE] = 0,
        [VARIATION_ABSENT_LANES] = GARBAGE_LARGE,
        [VARIATION_OVERFLOWS] = GARBAGE_LARGE,
    };

    (void)state;
    for (enum variation variation = VARIATION_NONE; variation < VARIATION_COUNT; variation++) {
        fixture_begin_call(variation);
        fixture_launch("show_garbage", shape_of(1, 1), 0, 1);

        /* A register, shared memory and a local array. */
        for (int i = 0; i < 3; i++)
            assert_int_equal(element_of(&fixture.output, i), garbage[variation]);
    }
}

static void the_end_of_a_launch_orders_its_blocks(void **state)
{
    (void)state;
    for (enum variation variation = VARIATION_NONE; variation < VARIATION_COUNT; variation++) {
        fixture_begin_call(variation);
        fixture_launch("produce", shape_of(2, THREADS), 1, 0);
        fixture_launch("consume", shape_of(2, THREADS), OTHER_BLOCK, 0);
        fixture_launch("produce", shape_of(2, THREADS), 2, 0);
        assert_no_warning("three launches");
        assert_int_equal(element_of(&fixture.output, 0), 1 + OTHER_BLOCK);
    }
}

/* Stream 1 or 2, after that many of the tasks of each. The site tells the two apart. */
static void enter(uint32_t stream, uint32_t of_first, uint32_t of_second)
{
    emulator_enter(fixture.rig.emulator,
                   &(struct stream_position){stream, {0, of_first, of_second}, {{100 + stream}}});
}

static void produce(void)
{
    fixture_launch("produce", GRID, 1, 0);
}

static void consume(void)
{
    fixture_launch("consume", GRID, 0, 0);
}

static void clear_data(void)
{
    fixture_memset(&fixture.data, 0, THREADS);
}

static void clear_flags(void)
{
    fixture_memset(&fixture.flags, 1, THREADS);
}

static void copy_data_out(void)
{
    fixture_copy(&fixture.flags, &fixture.data, THREADS);
}

static void count(void)
{
    fixture_launch("add_add", GRID, OTHER_BLOCK, 0);
}

static void streams_race_unless_one_waits_for_the_other(void **state)
{
    const struct {
        void (*first)(void);
        void (*second)(void);
        struct expected_note expected;
        uint32_t site;
        uint32_t other_site;
    } cases[] = {
        {produce, consume, RACE("consuming", "producing", "of block (0, 0, 0) of produce writes")},
        {consume, produce, RACE("producing", "consuming", "They are in different streams")},
        {clear_data, consume, RACE("consuming", NULL, "which a cudaMemset writes"), 0, 101},
        {consume, clear_data, RACE(NULL, "consuming", "A cudaMemset writes data[0]"), 102, 0},
        {produce, copy_data_out, RACE(NULL, "producing", "A copy reads data[0]"), 102, 0},
        {copy_data_out, produce, RACE("producing", NULL, "which a copy reads"), 0, 101},
        {clear_data, copy_data_out, RACE(NULL, NULL, "cudaStreamWaitEvent"), 102, 101},
        {consume, copy_data_out},
        {produce, clear_flags},
        {count, count},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_FREE char *what = xformat("pair %zu", i);

        for (uint32_t waits = 0; waits < 2; waits++) {
            fixture_begin_call(VARIATION_NONE);
            enter(1, 1, 0);
            cases[i].first();
            enter(2, waits, 1);
            cases[i].second();

            assert_warning(what, waits ? (struct expected_note){0} : cases[i].expected);
            assert_int_equal(fixture.insights.notes[0].site.frames[0], waits ? 0 : cases[i].site);
            assert_int_equal(fixture.insights.notes[0].other_site.frames[0],
                             waits ? 0 : cases[i].other_site);
        }
    }
}

static void a_wait_covers_only_the_work_before_it(void **state)
{
    (void)state;
    for (uint32_t awaited = 1; awaited <= 2; awaited++) {
        fixture_begin_call(VARIATION_STALE_READS);
        enter(1, 1, 0);
        fixture_launch("produce", GRID, 10, 0);
        enter(1, 2, 0);
        fixture_launch("produce", GRID, 20, 0);
        enter(2, awaited, 1);
        consume();

        assert_int_equal(element_of(&fixture.output, 0), 10 * awaited);
        assert_warning("a wait", awaited == 1 ? RACE("consuming", "producing", "different streams")
                                              : (struct expected_note){0});
    }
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
        cmocka_unit_test(a_barrier_orders_only_those_who_meet_at_it),
        cmocka_unit_test(harmless_meetings_are_no_races),
        cmocka_unit_test(atomics_are_safe_only_from_each_other_and_within_their_scope),
        cmocka_unit_test(a_flag_hands_on_what_a_fence_of_its_scope_came_after),
        cmocka_unit_test(the_block_that_counts_last_may_gather_and_reset),
        cmocka_unit_test(a_lock_needs_both_of_its_fences),
        cmocka_unit_test(accesses_race_only_where_their_bytes_overlap),
        cmocka_unit_test(a_repeated_store_spares_only_those_who_may_have_made_it),
        cmocka_unit_test(what_depends_on_an_order_is_suspected),
        cmocka_unit_test(only_a_wait_for_a_later_block_is_unsupported),
        cmocka_unit_test(trusted_code_is_not_checked),
        cmocka_unit_test(a_racing_access_can_act_as_if_it_came_first),
        cmocka_unit_test(only_the_racing_word_of_a_vector_is_stale),
        cmocka_unit_test(blocks_warps_and_lanes_can_go_in_reverse),
        cmocka_unit_test(what_was_never_set_holds_the_garbage_of_the_variation),
        cmocka_unit_test(the_end_of_a_launch_orders_its_blocks),
        cmocka_unit_test(streams_race_unless_one_waits_for_the_other),
        cmocka_unit_test(a_wait_covers_only_the_work_before_it),
    };

    return cmocka_run_group_tests(tests, open_fixture, fixture_close);
}
