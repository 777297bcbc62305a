/* The warnings and hints that the kernels of explained.cu get, and those that they do not. */
#include "runner/core/fill_kind.h"
#include "tests/unit/emulator/check.h"

#define ELEMENTS (1 << 18)
#define THREADS 128
#define UNEVEN_COUNT 300

static struct rig rig;
static char *ptx;
static struct buffer input;
static struct buffer output;
static struct buffer scratch;
static struct insights insights;

static int open_rig(void **state)
{
    uint64_t random = 1;

    (void)state;
    ptx = rig_read(getenv("EXPLAINED_PTX"));
    assert_ran(&rig, rig_open_with(&rig, ptx, (struct emulator_options){"explained.cu"}));
    input = rig_buffer(&rig, "input", REGION_INPUT, ELEMENTS, sizeof(float));
    output = rig_buffer(&rig, "output", REGION_OUTPUT, ELEMENTS, sizeof(float));
    scratch = rig_buffer(&rig, "scratch", REGION_SCRATCH, ELEMENTS, sizeof(float));

    for (int i = 0; i < ELEMENTS; i++)
        ((float *)input.host)[i] = next_random_float(&random);
    return 0;
}

static int close_rig(void **state)
{
    (void)state;
    rig_close(&rig);
    free(ptx);
    return 0;
}

static uint32_t line_of(const char *label)
{
    return label ? labelled_line(getenv("EXPLAINED_SOURCE"), label) : 0;
}

static void launch(const char *kernel, struct launch_shape shape, uint32_t n)
{
    for (int i = 0; i < ELEMENTS; i++) {
        ((uint32_t *)output.host)[i] = POISON_WORD;
        ((uint32_t *)scratch.host)[i] = POISON_WORD;
    }
    assert_ran(&rig, rig_launch(&rig, kernel, shape,
                                (uint64_t[]){input.address, output.address, scratch.address, n}));
}

struct expectation {
    const char *kernel;
    enum note_kind kind;
    const char *label; /* of its line; NULL for any */
    const char *other_label;
    const char *words;
};

static void assert_only_note(const struct expectation *expected)
{
    const struct note *note = &insights.notes[0];

    emulator_take_insights(rig.emulator, &insights);
    if (insights.note_count == 2 && insights.notes[1].kind == NOTE_ATOMIC_ORDER)
        insights.note_count--;
    if (insights.note_count != 1 || note->kind != expected->kind ||
        (expected->label && note->line != line_of(expected->label)) || note->line == 0 ||
        note->other_line != line_of(expected->other_label) ||
        !strstr(note->message, expected->words))
        fail_msg("%s has %u notes; the first, of lines %u and %u, is \"%s\"", expected->kernel,
                 insights.note_count, note->line, note->other_line, note->message);
}

static void assert_silence(const char *kernel)
{
    emulator_take_insights(rig.emulator, &insights);
    if (insights.note_count > 0)
        fail_msg("%s, line %u: %s", kernel, insights.notes[0].line, insights.notes[0].message);
}

static const struct expectation mistakes[] = {
    {"read_too_early", NOTE_RACE, "early read", "early write",
     "Thread (32, 0, 0) of block (0, 0, 0) reads 4 bytes at offset 0 of tile, which thread "
     "(0, 0, 0) writes on line"},
    {"overwrite_too_early", NOTE_RACE, "tile in use", "refill", "at the end of the loop's body"},
    {"all_write_one_word", NOTE_POSSIBLE_RACE, "contested", "contested",
     "writes 4 bytes at offset 0 of last, which thread (0, 0, 0) writes on the same line"},
    {"trusts_lockstep", NOTE_RACE, "lane read", "lane write", "__syncwarp()"},
    {"counts_before_clearing", NOTE_RACE, "clearing", "counting", "atomically updates"},
    {"barrier_of_others", NOTE_RACE, "second half", "first half", "Thread (64, 0, 0)"},
    {"reduces_unwritten_tail", NOTE_UNINITIALIZED, "tail", NULL,
     "of tile, which nothing has written yet, and the value goes into output on line"},
    {"shuffles_unwritten_sums", NOTE_UNINITIALIZED, "missing warps", NULL, "of of_warp"},
    {"accumulates_into_output", NOTE_UNINITIALIZED, "accumulate", NULL,
     "reads output[0], which nothing has written yet, and the value goes into output. An output"},
    {"adds_to_fresh_scratch", NOTE_UNINITIALIZED, "fresh scratch", NULL,
     "atomically updates scratch[1], which nothing has written yet. cudaMalloc"},
    {"counts_in_fresh_shared", NOTE_UNINITIALIZED, "fresh shared", NULL, "Shared memory starts"},
    {"reads_from_next_array", NOTE_UNINITIALIZED, "stray read", NULL,
     "reads 4 bytes at offset 512 of first, which is outside that array"},
    {"branches_on_scratch", NOTE_POSSIBLY_UNINITIALIZED, "flag", NULL, "goes into a condition"},
};

static void each_mistake_gets_one_warning(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        launch(mistakes[i].kernel, shape_of(1, THREADS), UNEVEN_COUNT);
        launch(mistakes[i].kernel, shape_of(1, THREADS), UNEVEN_COUNT);
        assert_only_note(&mistakes[i]);
        assert_silence("the next call");
    }
}

static void correct_code_gets_no_warning(void **state)
{
    unsigned count = 0;

    (void)state;
    for (const char *at = ptx; (at = strstr(at, ".entry correct_")); at++, count++) {
        const char *start = at + strlen(".entry ");
        AUTO_FREE char *kernel = xstrndup(start, strcspn(start, "("));

        launch(kernel, shape_of(2, THREADS), UNEVEN_COUNT);
        emulator_take_insights(rig.emulator, &insights);
        for (const struct note *note = insights.notes; note < insights.notes + insights.note_count;
             note++) {
            if (!note_is_hint(note->kind) && note->kind != NOTE_ATOMIC_ORDER)
                fail_msg("line %u: %s", note->line, note->message);
        }
    }
    assert_true(count >= 16);
}

static void a_warning_outlives_a_fault(void **state)
{
    (void)state;
    assert_fault(&rig,
                 rig_launch(&rig, "overwrite_too_early", shape_of(1, THREADS),
                            (uint64_t[]){input.address + (ELEMENTS - 4 * THREADS) * sizeof(float),
                                         output.address, 0, ELEMENTS}),
                 FAULT_OUT_OF_BOUNDS, "reads input[262144]");
    assert_only_note(&mistakes[1]);
    assert_true(insights.line_count > 0);
}

static void a_write_into_the_next_shared_array_is_a_fault(void **state)
{
    (void)state;
    assert_fault(&rig,
                 rig_launch(&rig, "writes_into_next_array", shape_of(1, THREADS),
                            (uint64_t[]){input.address, output.address, 0, 0}),
                 FAULT_OUT_OF_BOUNDS,
                 "Thread (64, 0, 0) of block (0, 0, 0) writes 4 bytes at offset 256 of narrow; "
                 "narrow has 256 bytes.");
    assert_int_equal(rig.fault.line, line_of("stray write"));
    assert_silence("writes_into_next_array");
}

/* Starts a ranked call, whose hints are taken at its own size. */
static void begin_ranked(void)
{
    emulator_set_purpose(rig.emulator, CALL_RANKED, &(struct call_sizes){0});
}

static const struct note *find_hint(enum note_kind kind)
{
    emulator_take_insights(rig.emulator, &insights);
    emulator_forecast(rig.emulator, NULL, false, &insights.forecast);
    for (uint32_t i = 0; i < insights.forecast.hint_count; i++) {
        if (insights.forecast.hints[i].kind == kind)
            return &insights.forecast.hints[i];
    }
    return NULL;
}

static void slow_code_gets_a_hint(void **state)
{
    const struct {
        struct launch_shape shape;
        uint32_t n;
        struct expectation expected;
    } cases[] = {
        {shape_of(64, 256),
         0,
         {"divides_in_double", NOTE_DOUBLE_PRECISION, "double", NULL, "1.0f"}},
        {shape_of(1024, 256),
         512,
         {"transposes_directly", NOTE_UNCOALESCED, "scattered", NULL, "not coalesced"}},
        {shape_of(256, 1024),
         0,
         {"transposes_square_tiles", NOTE_BANK_CONFLICT, "column", NULL, "Conflicts are 94% of"}},
        {shape_of(64, 256),
         100,
         {"works_in_one_lane", NOTE_DIVERGENCE, "lonely", NULL, "Warps diverge"}},
        {shape_of(1, 32), ELEMENTS, {"copies", NOTE_FEW_THREADS, .words = "1 block of 32 threads"}},
        {shape_of(ELEMENTS, 1),
         ELEMENTS,
         {"copies", NOTE_FEW_THREADS, .words = "31 lanes of every warp"}},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct expectation *expected = &cases[i].expected;

        begin_ranked();
        launch(expected->kernel, cases[i].shape, cases[i].n);

        const struct note *hint = find_hint(expected->kind);
        if (!hint || hint->line == 0 || !strstr(hint->message, expected->words) ||
            (expected->label && hint->line != line_of(expected->label)))
            fail_msg("%s has the hint \"%s\"", expected->kernel, hint ? hint->message : "");
    }
}

static void quick_code_and_small_matters_get_none(void **state)
{
    (void)state;
    begin_ranked();
    launch("takes_huge_sines", shape_of(64, 256), 0);
    assert_null(find_hint(NOTE_DOUBLE_PRECISION));

    begin_ranked();
    launch("transposes_padded_tiles", shape_of(256, 1024), 0);
    assert_null(find_hint(NOTE_BANK_CONFLICT));

    begin_ranked();
    launch("copies", shape_of(1, 256), 256);
    assert_null(find_hint(NOTE_FEW_THREADS));

    begin_ranked();
    launch("copies", shape_of(1, 32), ELEMENTS);
    launch("transposes_directly", shape_of(16, 256), 64);
    launch("transposes_square_tiles", shape_of(4, 1024), 0);
    assert_non_null(find_hint(NOTE_FEW_THREADS));
    assert_int_equal(insights.forecast.hints[0].kind, NOTE_FEW_THREADS);
    assert_null(find_hint(NOTE_UNCOALESCED));
    assert_null(find_hint(NOTE_BANK_CONFLICT));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_gets_one_warning),
        cmocka_unit_test(correct_code_gets_no_warning),
        cmocka_unit_test(a_warning_outlives_a_fault),
        cmocka_unit_test(a_write_into_the_next_shared_array_is_a_fault),
        cmocka_unit_test(slow_code_gets_a_hint),
        cmocka_unit_test(quick_code_and_small_matters_get_none),
    };

    return cmocka_run_group_tests(tests, open_rig, close_rig);
}
