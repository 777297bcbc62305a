#include "runner/model/hints.h"

#include "base/memory.h"
#include "runner/model/remedies.h"

#include <math.h>
#include <stdio.h>

/* What a change must save to be worth a hint. */
static const struct threshold {
    double share; /* of the call's time */
    double us;
} thresholds[] = {
    [EFFORT_REDESIGN] = {0.08, 1.5},
    [EFFORT_FLAW] = {0.03, 0.2},
    [EFFORT_REPEATED_PASS] = {0.005, 0.2},
};

#define HINT_LIMIT (FORECAST_HINT_LIMIT - 1)

struct hinting {
    const struct card_model *card;
    const struct projection *projection;
    bool is_cut_short;
    struct forecast *out;
};

static bool is_worth_a_hint(enum effort effort, double saved_us, double call_us)
{
    struct threshold least = thresholds[effort];

    return saved_us >= fmax(least.share * call_us, least.us);
}

static void add_time(struct text *text, double us)
{
    double shown = us < 1e3 ? us : us / 1e3;

    if (us >= 1e6)
        text_format(text, "%.3g s", us / 1e6);
    else
        text_format(text, "%.*f %s", shown < 10, shown, us < 1e3 ? "µs" : "ms");
}

static void add_saving(struct text *text, const struct hinting *hinting, double saved_us)
{
    text_add(text, " By the model, that would save about ");
    if (!hinting->is_cut_short) {
        add_time(text, saved_us);
        text_add(text, ", or ");
    }
    text_format(text, "%.0f%% of the time.", fmin(100 * saved_us / hinting->out->us, 99));
}

static double time_with(const struct hinting *hinting, struct what_if what_if)
{
    return estimate_us(hinting->card, hinting->projection, &what_if, NULL);
}

/* Words what a remedy would save once the atomics do not queue. False if that is little too. */
static bool add_later_saving(struct text *text, const struct hinting *hinting, uint32_t kernel,
                             const struct remedy *remedy)
{
    double before = time_with(hinting, (struct what_if){kernel, NULL, true});
    double saved = before - time_with(hinting, (struct what_if){kernel, remedy->change, true});

    text_add(text, " By the model, that would save little while the atomics hold the kernel back, "
                   "and about ");
    add_time(text, saved);
    text_add(text, " once they do not.");
    return is_worth_a_hint(remedy->effort, saved, before) && !hinting->is_cut_short;
}

/* Keeps the hints in order, and drops the least if there are too many. */
static void insert(struct forecast *out, const struct note *hint)
{
    uint32_t at = out->hint_count < HINT_LIMIT ? out->hint_count++ : HINT_LIMIT;

    for (; at > 0 && out->hints[at - 1].saves_us < hint->saves_us; at--)
        out->hints[at] = out->hints[at - 1];
    out->hints[at] = *hint;
}

static uint32_t line_of(const struct remedy *remedy, const struct grown_launch *launch)
{
    uint32_t line = remedy->waste < WASTE_COUNT ? estimate_waste(launch, remedy->waste).line : 0;

    return line ? line : launch->kernel->busiest_line;
}

static void try_remedy(const struct hinting *hinting, const struct kernel_time *time,
                       const struct remedy *remedy)
{
    uint32_t kernel = time->costliest.task->kernel;
    double call_us = hinting->out->us;
    AUTO_TEXT struct text text = {0};

    /* A kernel with no line is a library's, which the user cannot change. */
    if (line_of(remedy, &time->costliest) == 0 || !remedy->advise(hinting->card, time, &text))
        return;

    double saved = fmax(call_us - time_with(hinting, (struct what_if){kernel, remedy->change}), 0);
    if (is_worth_a_hint(remedy->effort, saved, call_us))
        add_saving(&text, hinting, saved);
    else if (remedy->kind == NOTE_DOUBLE_PRECISION)
        text_add(&text,
                 " The modelled card is quick at doubles, so the estimate would change little.");
    else if (time->costliest_time.bound != BOUND_ATOMICS ||
             !add_later_saving(&text, hinting, kernel, remedy))
        return;

    struct note hint = {remedy->kind, line_of(remedy, &time->costliest), .saves_us = saved};
    snprintf(hint.message, sizeof hint.message, "%s", text_string(&text));
    insert(hinting->out, &hint);
}

static void try_keeping_on_device(const struct hinting *hinting)
{
    const struct projection *projection = hinting->projection;
    struct note hint = {NOTE_HOST_COPIES};
    AUTO_TEXT struct text text = {0};

    for (size_t i = 0; i < projection->count; i++) {
        const struct projected_task *task = &projection->tasks[i];

        if (task->kind == TASK_READ_BACK || task->kind == TASK_UPLOAD)
            hint.saves_us += task->repeats * transfer_us(hinting->card, task->kind, task->bytes);
    }
    if (!is_worth_a_hint(EFFORT_REDESIGN, hint.saves_us, hinting->out->us))
        return;

    text_add(&text, "Copies between the host and the GPU are slow, and the GPU waits for them. "
                    "Keep the data on the GPU, and do the host's part of the work in a kernel.");
    add_saving(&text, hinting, hint.saves_us);
    snprintf(hint.message, sizeof hint.message, "%s", text_string(&text));
    insert(hinting->out, &hint);
}

void hints_list(const struct card_model *card, const struct projection *projection,
                const struct kernel_time *times, bool is_cut_short, struct forecast *out)
{
    struct hinting hinting = {card, projection, is_cut_short, out};

    for (const struct kernel_time *time = times; time < times + projection->work->kernel_count;
         time++) {
        if (time->us <= thresholds[EFFORT_FLAW].share * out->us || !time->costliest.kernel->parts)
            continue;
        for (const struct remedy *remedy = thread_remedies; remedy->advise; remedy++)
            try_remedy(&hinting, time, remedy);
        for (const struct remedy *remedy = memory_remedies; remedy->advise; remedy++)
            try_remedy(&hinting, time, remedy);
    }
    try_keeping_on_device(&hinting);
    for (uint32_t i = 0; is_cut_short && i < out->hint_count; i++)
        out->hints[i].saves_us = NAN;
}
