/* Looks over the buffers after a call. */
#include "runner/referee/buffers.h"

#include "base/text.h"
#include "runner/referee/mismatch.h"

#include <inttypes.h>

/* One wrong byte in 256 equals the poison by chance; more than one in this many do not. */
#define CHANCE_POISON_RARITY 32

/* One buffer, on the side that is being checked and on the other. */
struct subject {
    const struct engine *engine;
    size_t index;
    const struct parameter *parameter;
    uint64_t count;
    uint64_t address;
    uint64_t other_address;
};

static struct subject subject_of(const struct buffers *buffers,
                                 const struct problem_case *test_case, size_t index, enum side side)
{
    uint64_t offset = layout_of_case(buffers->problem, test_case).offsets[index];

    return (struct subject){
        .engine = buffers->engine,
        .index = index,
        .parameter = &buffers->problem->signature.parameters[index],
        .count = test_case->arguments[index].elements,
        .address = buffers->bases[side] + offset,
        .other_address =
            buffers->bases[side == SIDE_REFERENCE ? SIDE_SUBMISSION : SIDE_REFERENCE] + offset,
    };
}

static bool check_guards(const struct subject *subject, struct fault *finding, struct error *err)
{
    const char *name = subject->parameter->name;
    uint32_t size = element_size(subject->parameter->type);
    struct compare_task task = {
        .count = GUARD_BYTES / size,
        .type = subject->parameter->type,
        .comparison = COMPARE_TO_PATTERN,
        .pattern = guard_pattern(subject->index),
    };
    struct compare_totals before;
    struct compare_totals after;

    if (!subject->engine->compare(subject->address - GUARD_BYTES, 0, &task, &before, err) ||
        !subject->engine->compare(subject->address + subject->count * size, 0, &task, &after, err))
        return false;

    if (before.wrong || after.wrong) {
        int64_t index = after.wrong ? (int64_t)(subject->count + after.first)
                                    : (int64_t)before.first - (int64_t)task.count;

        fault_set(finding, FAULT_OUT_OF_BOUNDS, 0,
                  "A kernel writes %s[%" PRId64 "]; %s has %" PRIu64 " element%s. Check each "
                  "index against the size: the last block often has threads to spare.",
                  name, index, name, subject->count, subject->count == 1 ? "" : "s");
    }
    return true;
}

static bool compare_exactly(const struct subject *subject, struct compare_totals *totals,
                            struct error *err)
{
    struct compare_task task = {
        .count = subject->count,
        .type = subject->parameter->type,
        .comparison = COMPARE_EXACT,
    };

    return subject->engine->compare(subject->address, subject->other_address, &task, totals, err);
}

static bool check_input(const struct subject *subject, struct fault *finding, struct error *err)
{
    const char *name = subject->parameter->name;
    struct compare_totals totals;

    if (!compare_exactly(subject, &totals, err))
        return false;
    if (totals.wrong)
        fault_set(finding, FAULT_CONST_CHANGED, 0,
                  "%s is a const input, but %s of its elements changed, the first being %s[%llu]. "
                  "For working space, use an output or cudaMalloc.",
                  name, count_label(totals.wrong).text, name, totals.first);
    return true;
}

/* That nothing but the outputs was written. */
static bool check_bounds(const struct buffers *buffers, const struct problem_case *test_case,
                         enum side side, struct fault *finding, struct error *err)
{
    for (size_t i = 0; i < buffers->problem->signature.count && !finding->kind; i++) {
        struct subject subject = subject_of(buffers, test_case, i, side);

        if (!subject.parameter->is_pointer)
            continue;
        if (!check_guards(&subject, finding, err))
            return false;
        if (!finding->kind && subject.parameter->is_const && !check_input(&subject, finding, err))
            return false;
    }
    return true;
}

/* No float that was computed equals the poison, but an integer may by chance. */
static bool is_beyond_chance(const struct subject *subject, uint64_t unwritten)
{
    enum element_type type = subject->parameter->type;

    if (element_is_float(type))
        return unwritten > 0;
    if (element_size(type) >= sizeof(uint32_t))
        return unwritten > subject->count / 1000000;
    return unwritten == subject->count && subject->count * element_size(type) >= sizeof(uint32_t);
}

bool buffers_check_reference(const struct buffers *buffers, const struct problem_case *test_case,
                             struct fault *finding, struct error *err)
{
    if (!check_bounds(buffers, test_case, SIDE_REFERENCE, finding, err))
        return false;

    for (size_t i = 0; i < buffers->problem->signature.count && !finding->kind; i++) {
        struct subject subject = subject_of(buffers, test_case, i, SIDE_REFERENCE);
        struct compare_totals changed;

        if (!subject.parameter->is_pointer || test_case->arguments[i].fill.kind != FILL_POISON)
            continue;

        /* The submission's copy is still all poison. */
        if (!compare_exactly(&subject, &changed, err))
            return false;
        if (is_beyond_chance(&subject, subject.count - changed.wrong))
            fault_set(
                finding, FAULT_MISMATCH, 0,
                "It never wrote %s of the %s elements of %s. An output that is written only in "
                "part needs a fill.",
                count_label(subject.count - changed.wrong).text, count_label(subject.count).text,
                subject.parameter->name);
    }
    return true;
}

static bool add_sample(const struct subject *subject, uint64_t index, struct mismatch *mismatch,
                       struct error *err)
{
    enum element_type type = subject->parameter->type;
    uint32_t size = element_size(type);
    uint64_t actual = 0;
    uint64_t expected = 0;

    if (!subject->engine->read(&actual, subject->address + index * size, size, err) ||
        !subject->engine->read(&expected, subject->other_address + index * size, size, err))
        return false;

    mismatch->samples[mismatch->sample_count++] = (struct mismatch_sample){
        .index = index,
        .expected = element_to_number(type, expected),
        .actual = element_to_number(type, actual),
        .unwritten = actual == pattern_element(POISON_WORD, size, index),
    };
    return true;
}

/* An output that has a fill holds the poison only if it was copied there from unset memory, and a
 * narrow integer now and then equals it by chance. */
static void discount_false_poison(const struct subject *subject, const struct argument *buffer,
                                  struct mismatch *mismatch)
{
    enum element_type type = subject->parameter->type;
    bool is_by_chance = element_size(type) < sizeof(uint32_t) && !element_is_float(type) &&
                        mismatch->unwritten * CHANCE_POISON_RARITY < mismatch->wrong;

    if (buffer->fill.kind == FILL_POISON && !is_by_chance)
        return;

    mismatch->not_a_number += element_is_float(type) ? mismatch->unwritten : 0;
    mismatch->unwritten = 0;
    for (size_t i = 0; i < mismatch->sample_count; i++)
        mismatch->samples[i].unwritten = false;
}

static bool study_output(const struct subject *subject, const struct argument *buffer,
                         const struct compare_task *task, struct mismatch *mismatch,
                         struct error *err)
{
    const uint64_t addresses[SIDE_COUNT] = {subject->address, subject->other_address};
    struct wrong_output output = {
        .engine = subject->engine,
        .actual = subject->address,
        .expected = subject->other_address,
        .buffer = buffer,
        .type = subject->parameter->type,
        .atol = task->atol,
        .rtol = task->rtol,
        .wrong = mismatch->wrong,
    };

    discount_false_poison(subject, buffer, mismatch);
    return buffers_draw_map(subject->engine, addresses, buffer, task, mismatch, err) &&
           pattern_find(&output, &mismatch->pattern, err);
}

static bool check_output(const struct subject *subject, const struct problem_case *test_case,
                         struct mismatch *mismatch, struct error *err)
{
    struct compare_task task = {
        .count = subject->count,
        .type = subject->parameter->type,
        .comparison = COMPARE_CLOSE,
        .pattern = POISON_WORD,
        .atol = test_case->atol,
        .rtol = test_case->rtol,
    };
    struct compare_totals totals;

    if (!subject->engine->compare(subject->address, subject->other_address, &task, &totals, err))
        return false;

    *mismatch =
        (struct mismatch){subject->index, totals.wrong, totals.unwritten, totals.not_a_number};
    while (totals.wrong && mismatch->sample_count < MISMATCH_SAMPLES) {
        task.start = totals.first + 1;
        if (!add_sample(subject, totals.first, mismatch, err) ||
            !subject->engine->compare(subject->address, subject->other_address, &task, &totals,
                                      err))
            return false;
    }

    return mismatch->wrong == 0 ||
           study_output(subject, &test_case->arguments[subject->index], &task, mismatch, err);
}

static bool hand_to_checker(const struct buffers *buffers, const struct problem_case *test_case,
                            struct error *err)
{
    struct layout layout = layout_of_case(buffers->problem, test_case);

    for (size_t i = 0; i < buffers->problem->signature.count; i++) {
        if (layout.answers[i] && layout.sizes[i] &&
            !buffers->engine->copy(buffers->bases[SIDE_REFERENCE] + layout.answers[i],
                                   buffers->bases[SIDE_SUBMISSION] + layout.offsets[i],
                                   layout.sizes[i], err))
            return false;
    }
    return buffers->engine->wait(err);
}

bool buffers_read_complaint(const struct buffers *buffers, const struct problem_case *test_case,
                            struct fault *finding, struct error *err)
{
    uint64_t offset = layout_of_case(buffers->problem, test_case).complaint;
    char complaint[COMPLAINT_BYTES] = "";

    if (!buffers->engine->read(complaint, buffers->bases[SIDE_REFERENCE] + offset,
                               sizeof complaint - 1, err))
        return false;
    if (complaint[0])
        fault_set(finding, FAULT_MISMATCH, 0, "The checker refuses the answer: %s", complaint);
    return true;
}

bool buffers_check(const struct buffers *buffers, const struct problem_case *test_case,
                   struct mismatch *mismatch, struct fault *finding, struct error *err)
{
    if (!check_bounds(buffers, test_case, SIDE_SUBMISSION, finding, err))
        return false;
    if (buffers->problem->routines.names[ROUTINE_CHECKER])
        return hand_to_checker(buffers, test_case, err);

    for (size_t i = 0; i < buffers->problem->signature.count && !finding->kind; i++) {
        struct subject subject = subject_of(buffers, test_case, i, SIDE_SUBMISSION);

        if (!parameter_is_output(subject.parameter))
            continue;
        if (!check_output(&subject, test_case, mismatch, err))
            return false;
        if (mismatch->wrong)
            mismatch_explain(buffers->problem, test_case, mismatch, finding);
    }
    return true;
}
