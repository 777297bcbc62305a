#include "tests/unit/emulator/fixture.h"

#include "runner/core/fill_kind.h"

struct fixture fixture;

/* The emulator keeps pointers into it. */
static char *ptx;

void fixture_open(const char *ptx_variable, const char *source_variable)
{
    struct rig *rig = &fixture.rig;

    fixture.source = getenv(source_variable);
    ptx = rig_read(getenv(ptx_variable));
    assert_ran(rig, rig_open_with(rig, ptx, (struct emulator_options){basename(fixture.source)}));

    fixture.data = rig_buffer(rig, "data", REGION_OUTPUT, FIXTURE_ELEMENTS, sizeof(int));
    fixture.flags = rig_buffer(rig, "flags", REGION_SCRATCH, FIXTURE_ELEMENTS, sizeof(int));
    fixture.output = rig_buffer(rig, "output", REGION_OUTPUT, FIXTURE_ELEMENTS, sizeof(int));
}

int fixture_close(void **state)
{
    (void)state;
    rig_close(&fixture.rig);
    free(ptx);
    return 0;
}

void fixture_begin_call(enum variation variation)
{
    for (uint32_t i = 0; i < FIXTURE_ELEMENTS; i++) {
        ((uint32_t *)fixture.data.host)[i] = FIRST_DATUM + i;
        ((uint32_t *)fixture.flags.host)[i] = 0;
        ((uint32_t *)fixture.output.host)[i] = POISON_WORD;
    }

    fixture.rig.fault = (struct fault){0};
    fixture.rig.meter.steps_left = EMULATOR_STEPS_PER_SECOND / 10;
    emulator_take_insights(fixture.rig.emulator, &fixture.insights);
    emulator_begin_call(fixture.rig.emulator, variation, false);
}

bool fixture_try_launch(const char *kernel, struct launch_shape shape, int n, int options)
{
    uint64_t arguments[] = {fixture.data.address, fixture.flags.address, fixture.output.address, n,
                            options};

    return rig_launch(&fixture.rig, kernel, shape, arguments);
}

void fixture_launch(const char *kernel, struct launch_shape shape, int n, int options)
{
    assert_ran(&fixture.rig, fixture_try_launch(kernel, shape, n, options));
}

void fixture_memset(const struct buffer *buffer, unsigned char value, size_t elements)
{
    struct transfer transfer = {EMULATOR_MEMSET, buffer->address, .bytes = elements * sizeof(int),
                                .value = value};

    emulator_note_transfer(fixture.rig.emulator, &transfer);
    memset(buffer->host, value, transfer.bytes);
}

void fixture_copy(const struct buffer *to, const struct buffer *from, size_t elements)
{
    struct transfer transfer = {EMULATOR_COPY_ON_DEVICE, to->address, from->address,
                                elements * sizeof(int), from->host};

    emulator_note_transfer(fixture.rig.emulator, &transfer);
    memcpy(to->host, from->host, transfer.bytes);
}

uint32_t fixture_line(const char *label)
{
    return label ? labelled_line(fixture.source, label) : 0;
}

/* Gives whether the notes are as expected, and prints them if they are not. */
static bool check_notes(const char *what, struct expected_note expected)
{
    const struct insights *insights = &fixture.insights;
    uint32_t line = fixture_line(expected.label);
    uint32_t other_line = fixture_line(expected.other_label);
    uint32_t count = 0;
    bool is_found = !expected.words;

    for (uint32_t i = 0; i < insights->note_count; i++) {
        const struct note *note = &insights->notes[i];

        count += !note_is_hint(note->kind) &&
                 (note->kind != NOTE_ATOMIC_ORDER || expected.kind == NOTE_ATOMIC_ORDER);
        is_found =
            is_found || (note->kind == expected.kind && note->line == line &&
                         note->other_line == other_line && strstr(note->message, expected.words));
    }
    if (is_found && count == (expected.words != NULL))
        return true;

    print_error("%s: expected kind %u, lines %u and %u, \"%s\"\n", what, expected.kind, line,
                other_line, expected.words ? expected.words : "no note");
    for (const struct note *note = insights->notes; note < insights->notes + insights->note_count;
         note++)
        print_error("    got kind %u, lines %u and %u, \"%s\"\n", note->kind, note->line,
                    note->other_line, note->message);
    return false;
}

void assert_note(const char *what, struct expected_note expected)
{
    assert_true(check_notes(what, expected));
}

void assert_warning(const char *what, struct expected_note expected)
{
    emulator_take_insights(fixture.rig.emulator, &fixture.insights);
    assert_note(what, expected);
}

void assert_no_warning(const char *what)
{
    assert_warning(what, (struct expected_note){0});
}

static bool run_trial(const struct trial *trial, struct launch_shape shape,
                      enum variation variation)
{
    AUTO_FREE char *what =
        xformat("%s(%d, %#x) in variation %u", trial->kernel, trial->n, trial->options, variation);

    fixture_begin_call(variation);
    fixture_launch(trial->kernel, shape, trial->n, trial->options);
    emulator_take_insights(fixture.rig.emulator, &fixture.insights);
    return check_notes(what, trial->expected);
}

void assert_trials(const struct trial *trials, size_t count, struct launch_shape shape)
{
    size_t failures = 0;

    for (size_t i = 0; i < count; i++)
        failures += !run_trial(&trials[i], shape, VARIATION_NONE);
    assert_int_equal(failures, 0);
}

static void assert_one_output(const struct trial *trial, struct launch_shape shape)
{
    static uint32_t usual[FIXTURE_ELEMENTS];

    for (enum variation variation = VARIATION_NONE; variation < VARIATION_COUNT; variation++) {
        assert_true(run_trial(trial, shape, variation));
        if (variation == VARIATION_NONE)
            memcpy(usual, fixture.output.host, sizeof usual);
        else if (memcmp(usual, fixture.output.host, sizeof usual) != 0)
            fail_msg("%s(%d, %#x) has another output in variation %u", trial->kernel, trial->n,
                     trial->options, variation);
    }
}

void assert_unvarying(const struct trial *trials, size_t count, struct launch_shape shape)
{
    size_t right = 0;

    for (size_t i = 0; i < count; i++) {
        if (!trials[i].expected.words) {
            assert_one_output(&trials[i], shape);
            right++;
        }
    }
    assert_true(right > 0);
}
