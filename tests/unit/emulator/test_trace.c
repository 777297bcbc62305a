/* What emulator_trace says of an element of the output, after kernels of hazards.cu. */
#include "tests/unit/emulator/fixture.h"

#define THREADS 64
#define WHOLE_GRID shape_of(FIXTURE_ELEMENTS / THREADS, THREADS)
#define NONE_SKIPPED (-1)
#define ROW 64

/* Gives the tasks to come a site to be known by. */
static void call_from(uint32_t site)
{
    emulator_enter(fixture.rig.emulator, &(struct stream_position){.site = {{site}}});
}

static void trace(uint32_t index)
{
    emulator_trace(fixture.rig.emulator, fixture.output.address + index * sizeof(int),
                   &fixture.insights);
}

static void assert_store(uint32_t index, const char *label, const char *words)
{
    trace(index);
    assert_note("a store", (struct expected_note){NOTE_WRONG_VALUE, label, NULL, words});
}

static void assert_task(uint32_t index, enum note_kind kind, uint32_t site, const char *words)
{
    trace(index);
    assert_note("a task", (struct expected_note){kind, .words = words});
    assert_int_equal(fixture.insights.notes[0].site.frames[0], site);
}

static void the_last_store_is_named_with_its_thread(void **state)
{
    (void)state;
    for (enum variation variation = VARIATION_NONE; variation < VARIATION_COUNT; variation++) {
        fixture_begin_call(variation);
        fixture_launch("fills", WHOLE_GRID, NONE_SKIPPED, 0);
        fixture_launch("fills_rows", (struct launch_shape){{4, 2, 1}, {16, 4, 1}}, ROW, 0);

        assert_store(6 * ROW + 17, "filling rows",
                     "Thread (1, 2, 0) of block (1, 1, 0) was the last to write output[401]");
        assert_store(8 * ROW + 3, "filling",
                     "Thread (3, 0, 0) of block (8, 0, 0) was the last to write output[515], the "
                     "first wrong element. The kernel is fills.");
    }
}

static void an_atomic_is_named_until_a_store_follows_it(void **state)
{
    (void)state;
    fixture_begin_call(VARIATION_NONE);
    fixture_memset(&fixture.output, 0, 4);
    fixture_launch("counts", shape_of(2, THREADS), 0, 0);
    assert_store(1, "counting", "was the last to update output[1]");

    fixture_launch("counts", shape_of(2, THREADS), 1, 0);
    assert_store(1, "counting", "Thread (61, 0, 0) of block (1, 0, 0) was the last to update");

    fixture_launch("fills", WHOLE_GRID, NONE_SKIPPED, 0);
    assert_store(1, "filling", "was the last to write output[1]");
}

static void a_transfer_is_named_where_it_came_last(void **state)
{
    (void)state;
    fixture_begin_call(VARIATION_NONE);
    fixture_launch("fills", WHOLE_GRID, NONE_SKIPPED, 0);
    call_from(1);
    fixture_memset(&fixture.output, 0, 20);
    call_from(2);
    fixture_copy(&fixture.output, &fixture.data, 10);

    assert_task(9, NOTE_WRONG_VALUE, 2, "This copy was the last to write output[9]");
    assert_task(10, NOTE_WRONG_VALUE, 1, "This cudaMemset was the last to write output[10]");
    assert_task(19, NOTE_WRONG_VALUE, 1, "This cudaMemset was the last to write output[19]");
    assert_store(20, "filling", "output[20]");
}

static void a_grid_that_is_too_small_is_told_so(void **state)
{
    (void)state;
    for (int is_cleared = 0; is_cleared < 2; is_cleared++) {
        fixture_begin_call(VARIATION_NONE);
        if (is_cleared)
            fixture_memset(&fixture.output, 0, FIXTURE_ELEMENTS);
        call_from(1);
        fixture_launch("fills", shape_of(3, THREADS), NONE_SKIPPED, 0);

        /* A later launch that writes elsewhere is not the one to blame. */
        call_from(2);
        fixture_launch("adds_unset", shape_of(1, 1), 0, 0);
        assert_task(3 * THREADS, NOTE_UNWRITTEN, 1,
                    "This launch of fills never wrote output[192]: its 192 threads wrote 192 of "
                    "the 4,096 elements. The grid is too small: the output stops");
    }
}

static void a_grid_of_two_dimensions_can_be_too_small(void **state)
{
    (void)state;
    fixture_begin_call(VARIATION_NONE);
    fixture_launch("fills_rows", (struct launch_shape){{3, 4, 1}, {16, 16, 1}}, ROW, 0);
    assert_task(48, NOTE_UNWRITTEN, 0, "The grid is too small along x");

    fixture_begin_call(VARIATION_NONE);
    fixture_launch("fills_rows", (struct launch_shape){{4, 3, 1}, {16, 16, 1}}, ROW, 0);
    assert_task(48 * ROW, NOTE_UNWRITTEN, 0,
                "3,072 of the 4,096 elements. The grid is too small along y");
}

static void blocks_that_overlap_are_not_blamed_on_the_grid(void **state)
{
    const struct {
        int along_x;
        int along_y;
        uint32_t gap;
        const char *words;
    } cases[] = {
        {0, THREADS, 2 * THREADS, "elements. Blocks along x wrote the same elements over again"},
        {1, THREADS + 2, 2 * THREADS + 4, "Check that the index uses blockIdx.x"},
        {THREADS, 0, 3 * THREADS, "Check that the index uses blockIdx.y"},
        {THREADS, 3 * THREADS, 6 * THREADS, "The grid is too small"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fixture_begin_call(VARIATION_NONE);
        fixture_launch("fills_spaced", (struct launch_shape){{3, 2, 1}, {THREADS, 1, 1}},
                       cases[i].along_x, cases[i].along_y);
        assert_task(cases[i].gap, NOTE_UNWRITTEN, 0, cases[i].words);
    }
}

static void a_thread_that_loops_is_not_told_to(void **state)
{
    (void)state;
    fixture_begin_call(VARIATION_NONE);
    fixture_launch("fills_in_steps", shape_of(2, THREADS), FIXTURE_ELEMENTS, 0);
    assert_task(2 * THREADS, NOTE_UNWRITTEN, 0, "Check the step and the bound of the loop");
}

static void an_element_of_a_matrix_is_named_by_row_and_column(void **state)
{
    struct region *output = region_find(&fixture.rig.memory, fixture.output.address, 1);

    (void)state;
    output->dimensions = 3;
    memcpy(output->shape, (uint64_t[]){16, 4, ROW}, 3 * sizeof *output->shape);
    fixture_begin_call(VARIATION_NONE);
    fixture_launch("fills", WHOLE_GRID, NONE_SKIPPED, 0);
    assert_store(6 * ROW + 17, "filling", "write output[1][2][17],");
    output->dimensions = 0;
}

static void a_skipped_store_is_not_blamed_on_the_grid(void **state)
{
    const struct {
        int skipped;
        const char *words;
    } cases[] = {
        {0, "wrote 4,095 of the 4,096 elements. It wrote later ones, so look for a branch"},
        {THREADS, "It wrote later ones, so look for a branch"},
        {FIXTURE_ELEMENTS - 1, "There is a thread for each, so look for a branch"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fixture_begin_call(VARIATION_NONE);
        call_from(1);
        fixture_launch("fills", WHOLE_GRID, cases[i].skipped, 0);
        assert_task(cases[i].skipped, NOTE_UNWRITTEN, 1, cases[i].words);
    }
}

static void an_untouched_output_is_blamed_on_the_last_launch(void **state)
{
    (void)state;
    fixture_begin_call(VARIATION_NONE);
    fixture_launch("fills", WHOLE_GRID, NONE_SKIPPED, 0);

    /* The call before is forgotten. */
    fixture_begin_call(VARIATION_NONE);
    trace(0);
    assert_int_equal(fixture.insights.note_count, 0);

    for (uint32_t site = 1; site <= 2; site++) {
        call_from(site);
        fixture_launch("adds_unset", shape_of(1, 1), 0, 0);
    }
    assert_task(0, NOTE_UNWRITTEN, 2, "never wrote output[0], and no kernel wrote any of output");
}

static void nothing_is_said_without_evidence(void **state)
{
    (void)state;
    fixture_begin_call(VARIATION_NONE);
    fixture_launch("fills", WHOLE_GRID, NONE_SKIPPED, 0);
    trace(FIXTURE_ELEMENTS);
    assert_int_equal(fixture.insights.note_count, 0);

    /* So many transfers that the launch is forgotten. */
    for (int i = 0; i < 100000; i++)
        fixture_memset(&fixture.flags, 0, 1);
    fixture_launch("adds_unset", shape_of(1, 1), 0, 0);
    trace(0);
    assert_int_equal(fixture.insights.note_count, 0);

    emulator_begin_call(fixture.rig.emulator, VARIATION_NONE, true);
    fixture_launch("fills", WHOLE_GRID, NONE_SKIPPED, 0);
    trace(0);
    assert_int_equal(fixture.insights.note_count, 0);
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
        cmocka_unit_test(the_last_store_is_named_with_its_thread),
        cmocka_unit_test(an_atomic_is_named_until_a_store_follows_it),
        cmocka_unit_test(a_transfer_is_named_where_it_came_last),
        cmocka_unit_test(a_grid_that_is_too_small_is_told_so),
        cmocka_unit_test(a_grid_of_two_dimensions_can_be_too_small),
        cmocka_unit_test(blocks_that_overlap_are_not_blamed_on_the_grid),
        cmocka_unit_test(a_thread_that_loops_is_not_told_to),
        cmocka_unit_test(an_element_of_a_matrix_is_named_by_row_and_column),
        cmocka_unit_test(a_skipped_store_is_not_blamed_on_the_grid),
        cmocka_unit_test(an_untouched_output_is_blamed_on_the_last_launch),
        cmocka_unit_test(nothing_is_said_without_evidence),
    };

    return cmocka_run_group_tests(tests, open_fixture, fixture_close);
}
