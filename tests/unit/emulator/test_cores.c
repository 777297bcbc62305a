/* The kernels of spread.cu on several cores, against the same on one. */
#include "tests/unit/emulator/check.h"

#include <errno.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#define BLOCKS 400
#define THREADS 64
#define ELEMENTS (2 * BLOCKS * THREADS)
#define AMPLE_STEPS (10 * EMULATOR_STEPS_PER_SECOND)

static const unsigned core_counts[] = {2, 5};
static const unsigned traced_blocks[] = {0, 201, 202, 209, 210, BLOCKS - 1};
static char *ptx;

/* The linker sends the emulator's calls here, so that the tests know that threads did run. */
static unsigned threads_started;
static bool refuses_threads;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
typeof(pthread_create) __real_pthread_create;
typeof(pthread_create) __wrap_pthread_create;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument)
{
    threads_started++;
    return refuses_threads ? EAGAIN : __real_pthread_create(thread, attributes, start, argument);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

struct trial {
    const char *kernel;
    uint32_t n;
    uint64_t steps;
    struct launch_shape shape;
};

/* All that can be seen of a launch. */
struct outcome {
    uint32_t output[ELEMENTS];
    char printed[8 * BLOCKS];
    struct emulator_meter meter;
    struct fault fault;
    struct insights insights;
    struct note traces[BLOCKS]; /* of the first element of each traced block */
};

static struct outcome expected;
static struct outcome actual;

static struct note trace(const struct rig *rig, const struct buffer *buffer, size_t index)
{
    static struct insights insights;

    emulator_trace(rig->emulator, buffer->address + index * sizeof(uint32_t), &insights);
    assert_int_equal(insights.note_count, 1);
    return insights.notes[0];
}

static void run(const struct trial *trial, unsigned cores, struct outcome *outcome)
{
    struct rig rig;
    uint64_t random = 1;

    assert_ran(&rig,
               rig_open_with(&rig, ptx, (struct emulator_options){"spread.cu", .threads = cores}));
    struct buffer input = rig_buffer(&rig, "input", REGION_INPUT, ELEMENTS, sizeof(uint32_t));
    struct buffer output = rig_buffer(&rig, "output", REGION_OUTPUT, ELEMENTS, sizeof(uint32_t));
    for (int i = 0; i < ELEMENTS; i++) {
        ((uint32_t *)input.host)[i] = next_random(&random);

        /* Pages that repeat one word are saved in a way of their own. */
        ((uint32_t *)output.host)[i] = i / 2048 % 2 ? next_random(&random) : 0x12345678;
    }

    threads_started = 0;
    rig.meter.steps_left = trial->steps;
    bool succeeded = rig_launch(&rig, trial->kernel, trial->shape,
                                (uint64_t[]){input.address, output.address, trial->n});
    assert_int_equal(succeeded, rig.fault.kind == FAULT_NONE);

    memcpy(outcome->output, output.host, sizeof outcome->output);
    snprintf(outcome->printed, sizeof outcome->printed, "%s", rig_printed(&rig));
    outcome->meter = rig.meter;
    outcome->fault = rig.fault;
    emulator_take_insights(rig.emulator, &outcome->insights);
    for (size_t i = 0; i < COUNT_OF(traced_blocks); i++)
        outcome->traces[traced_blocks[i]] = trace(&rig, &output, traced_blocks[i] * THREADS);
    rig_close(&rig);
}

static void assert_same_insights(const struct insights *one, const struct insights *other)
{
    assert_int_equal(one->line_count, other->line_count);
    assert_memory_equal(one->lines, other->lines, sizeof one->lines);
    assert_int_equal(one->note_count, other->note_count);
    for (uint32_t i = 0; i < one->note_count; i++) {
        assert_int_equal(one->notes[i].kind, other->notes[i].kind);
        assert_int_equal(one->notes[i].line, other->notes[i].line);
        assert_int_equal(one->notes[i].other_line, other->notes[i].other_line);
        assert_string_equal(one->notes[i].message, other->notes[i].message);
    }
}

static void compare_shaped(struct trial trial)
{
    run(&trial, 1, &expected);
    assert_int_equal(threads_started, 0);

    for (size_t i = 0; i < COUNT_OF(core_counts); i++) {
        run(&trial, core_counts[i], &actual);
        assert_true(threads_started > 0);
        assert_string_equal(actual.fault.message, expected.fault.message);
        assert_int_equal(actual.fault.line, expected.fault.line);
        assert_string_equal(actual.printed, expected.printed);
        assert_int_equal(actual.meter.steps_left, expected.meter.steps_left);
        assert_true(actual.meter.us == expected.meter.us);
        assert_true(memcmp(actual.output, expected.output, sizeof actual.output) == 0);
        assert_same_insights(&actual.insights, &expected.insights);
        for (size_t j = 0; j < BLOCKS; j++) {
            assert_string_equal(actual.traces[j].message, expected.traces[j].message);
            assert_int_equal(actual.traces[j].line, expected.traces[j].line);
        }
    }
}

static void compare(const char *kernel, uint32_t n, uint64_t steps)
{
    compare_shaped((struct trial){kernel, n, steps, shape_of(BLOCKS, THREADS)});
}

static void independent_blocks_give_the_same_counts(void **state)
{
    (void)state;
    compare_shaped(
        (struct trial){"independent_mixture", 0, AMPLE_STEPS, {{20, 20, 1}, {THREADS, 1, 1}}});
    assert_int_equal(expected.fault.kind, FAULT_NONE);
    assert_true(expected.insights.line_count > 0);
}

static void warnings_are_those_of_the_first_blocks(void **state)
{
    (void)state;
    compare("independent_races", 201, AMPLE_STEPS);
    assert_int_equal(expected.insights.note_count, 4);
    assert_non_null(strstr(expected.insights.notes[0].message, "block (201, 0, 0)"));
    assert_non_null(strstr(expected.insights.notes[3].message, "block (210, 0, 0)"));
}

static void assert_says(const struct note *note, enum note_kind kind, const char *words)
{
    if (note->kind != kind || !strstr(note->message, words))
        fail_msg("note %u, \"%s\", where %u with \"%s\" was due", note->kind, note->message, kind,
                 words);
}

static void global_races_are_those_of_the_first_blocks(void **state)
{
    (void)state;
    compare("independent_global_races", 201, AMPLE_STEPS);
    assert_int_equal(expected.insights.note_count, 2);
    assert_says(&expected.insights.notes[0], NOTE_RACE, "(33, 0, 0) of block (201, 0, 0) writes");
    assert_says(&expected.insights.notes[1], NOTE_RACE, "(32, 0, 0) of block (210, 0, 0) writes");
    assert_says(&expected.traces[209], NOTE_WRONG_VALUE, "(0, 0, 0) of block (209, 0, 0)");
    assert_says(&expected.traces[210], NOTE_WRONG_VALUE, "(32, 0, 0) of block (210, 0, 0)");
}

/* Cores run ahead of the block that stops their round, and what they did there must not count. */
static void a_round_that_is_undone_leaves_no_history(void **state)
{
    (void)state;
    compare("independent_faults", 201, AMPLE_STEPS);
    assert_says(&expected.traces[201], NOTE_WRONG_VALUE, "block (201, 0, 0)");
    assert_says(&expected.traces[202], NOTE_UNWRITTEN, "never wrote output[12928]");

    compare("takes_tickets", 201, AMPLE_STEPS);
    assert_int_equal(expected.insights.note_count, 1);
    assert_says(&expected.insights.notes[0], NOTE_ATOMIC_ORDER, "of block (201, 0, 0)");
    assert_says(&expected.traces[0], NOTE_WRONG_VALUE, "block (399, 0, 0) was the last to update");
}

static void the_fault_is_that_of_the_first_block(void **state)
{
    (void)state;
    compare("independent_faults", 201, AMPLE_STEPS);
    assert_non_null(strstr(expected.fault.message, "block (201, 0, 0) writes output[-202]"));
}

static void the_budget_runs_out_at_the_same_step(void **state)
{
    (void)state;
    compare("independent_endless", BLOCKS, AMPLE_STEPS);
    uint64_t needed = AMPLE_STEPS - expected.meter.steps_left;

    compare("independent_endless", BLOCKS, needed);
    assert_int_equal(expected.fault.kind, FAULT_NONE);
    compare("independent_endless", BLOCKS, needed - needed / BLOCKS);
    assert_int_equal(expected.fault.kind, FAULT_TIME);
    compare("independent_endless", BLOCKS, needed / 2);
    assert_int_equal(expected.fault.kind, FAULT_TIME);
    compare("independent_endless", 201, 2 * needed);
    assert_non_null(strstr(expected.fault.message, "block (201, 0, 0) was still running"));
}

static void atomics_flags_and_printing_keep_their_order(void **state)
{
    (void)state;
    compare("takes_tickets", 201, AMPLE_STEPS);
    assert_int_equal(expected.fault.kind, FAULT_NONE);
    compare("waits_for_the_last", 201, AMPLE_STEPS);
    assert_int_equal(expected.fault.kind, FAULT_NONE);
    compare("prints", BLOCKS - 3, AMPLE_STEPS);
    assert_string_equal(expected.printed, "397 398 399 ");
}

/* The cores do race here, before their work is thrown away. */
static void blocks_that_meet_in_memory_keep_their_order(void **state)
{
    const char *kernels[] = {"chained", "reads_ahead", "overwrites", "shares_words"};

    (void)state;
#ifdef __SANITIZE_THREAD__
    skip();
#endif
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        compare(kernels[i], 1, AMPLE_STEPS);
        compare(kernels[i], 201, AMPLE_STEPS);
        assert_int_equal(expected.fault.kind, FAULT_NONE);
    }
}

static void races_between_blocks_are_found_on_any_cores(void **state)
{
    const struct {
        const char *kernel;
        const char *words;
    } cases[] = {
        {"chained", "(201, 0, 0) reads output[12800], which thread (0, 0, 0) of block (200, 0, 0)"},
        {"reads_ahead", "(206, 0, 0) writes output[13184], which thread (0, 0, 0) of block (201, "},
        {"overwrites", "(201, 0, 0) writes output[0], which thread (0, 0, 0) of block (0, 0, 0)"},
    };

    (void)state;
#ifdef __SANITIZE_THREAD__
    skip();
#endif
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        compare(cases[i].kernel, 201, AMPLE_STEPS);
        assert_says(&expected.insights.notes[0], NOTE_RACE, cases[i].words);
    }
}

static void a_launch_does_without_threads_that_it_cannot_have(void **state)
{
    (void)state;
    refuses_threads = true;
    compare("independent_mixture", 0, AMPLE_STEPS);
    refuses_threads = false;
    assert_int_equal(actual.fault.kind, FAULT_NONE);
}

static void a_small_launch_starts_no_thread(void **state)
{
    (void)state;
    run(&(struct trial){"independent_count", 7, AMPLE_STEPS, shape_of(64, 256)}, 8, &actual);
    assert_int_equal(actual.output[0], 7);
    assert_int_equal(threads_started, 0);
}

static long peak_kilobytes(uint32_t blocks)
{
    struct rusage usage;

    run(&(struct trial){"independent_count", blocks - 1, AMPLE_STEPS, shape_of(blocks, 1)}, 2,
        &actual);
    assert_int_equal(actual.output[0], blocks - 1);
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss;
}

/* It comes first, before other tests have raised the peak. */
static void memory_does_not_grow_with_the_grid(void **state)
{
    (void)state;
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip(); /* they hold on to freed memory */
#endif
    long small = peak_kilobytes(1 << 17);
    assert_in_range(peak_kilobytes(1 << 22) - small, 0, 2048);
}

static size_t resident_bytes(void)
{
    AUTO_FREE char *sizes = rig_read("/proc/self/statm");

    return strtoul(sizes + strcspn(sizes, " "), NULL, 10) * sysconf(_SC_PAGESIZE);
}

static void the_history_of_a_written_buffer_is_small_and_is_given_back(void **state)
{
    const size_t bytes = 32 * MIB;
    const size_t count = bytes / sizeof(uint32_t);

    (void)state;
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip();
#endif
    for (unsigned cores = 1; cores <= 2; cores++) {
        struct emulator_options options = {"spread.cu", .threads = cores};
        struct rig rig;

        assert_ran(&rig, rig_open_with(&rig, ptx, options));
        struct buffer output = rig_buffer(&rig, "output", REGION_OUTPUT, count, sizeof(uint32_t));
        memset(output.host, 0xff, bytes);
        size_t before = resident_bytes();

        assert_ran(&rig, rig_launch(&rig, "independent_fill", shape_of(count / 256, 256),
                                    (uint64_t[]){0, output.address, 1}));
        assert_int_equal(trace(&rig, &output, count - 1).kind, NOTE_WRONG_VALUE);
        assert_in_range(resident_bytes(), 0, before + 5 * bytes);

        emulator_begin_call(rig.emulator, VARIATION_NONE, false);
        assert_in_range(resident_bytes(), 0, before + bytes);
        rig_close(&rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_does_not_grow_with_the_grid),
        cmocka_unit_test(the_history_of_a_written_buffer_is_small_and_is_given_back),
        cmocka_unit_test(independent_blocks_give_the_same_counts),
        cmocka_unit_test(warnings_are_those_of_the_first_blocks),
        cmocka_unit_test(global_races_are_those_of_the_first_blocks),
        cmocka_unit_test(a_round_that_is_undone_leaves_no_history),
        cmocka_unit_test(the_fault_is_that_of_the_first_block),
        cmocka_unit_test(the_budget_runs_out_at_the_same_step),
        cmocka_unit_test(atomics_flags_and_printing_keep_their_order),
        cmocka_unit_test(blocks_that_meet_in_memory_keep_their_order),
        cmocka_unit_test(races_between_blocks_are_found_on_any_cores),
        cmocka_unit_test(a_launch_does_without_threads_that_it_cannot_have),
        cmocka_unit_test(a_small_launch_starts_no_thread),
    };

    ptx = rig_read(getenv("SPREAD_PTX"));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(ptx);
    return failures;
}
