#include "runner/model/hints.h"

#include "base/memory.h"
#include "runner/model/remedies.h"

#include <math.h>
#include <stdio.h>

/* Of the call's time. Less than this is within the model's error. */
#define LEAST_SAVING 0.08
#define LEAST_SAVING_US 0.5

#define HINT_LIMIT (FORECAST_HINT_LIMIT - 1)

static void add_amount(struct text *text, double saved_us, double call_us, bool is_cut_short)
{
    double percent = fmin(100 * saved_us / call_us, 99);

    if (is_cut_short)
        text_format(text, " By the model, that would save about %.0f%% of the time.", percent);
    else if (saved_us < LEAST_SAVING_US)
        text_add(text, " The modelled card is quick at this, so the estimate would hardly change.");
    else
        text_format(text, " By the model, that would save about %.*f %s, or %.0f%% of the time.",
                    saved_us < 10 || (saved_us >= 1e3 && saved_us < 1e4),
                    saved_us < 1e3 ? saved_us : saved_us / 1e3, saved_us < 1e3 ? "µs" : "ms",
                    percent);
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

void hints_list(const struct card_model *card, const struct projection *projection,
                const struct kernel_time *times, bool is_cut_short, struct forecast *out)
{
    double least = fmax(LEAST_SAVING * out->us, LEAST_SAVING_US);

    for (uint32_t kernel = 0; kernel < projection->work->kernel_count; kernel++) {
        const struct grown_launch *launch = &times[kernel].costliest;

        for (const struct remedy *remedy = remedies;
             remedy < remedies + remedy_count && times[kernel].us >= least && launch->kernel->parts;
             remedy++) {
            AUTO_TEXT struct text text = {0};

            if (!remedy->advise(card, &times[kernel], &text))
                continue;

            /* Most cards are far slower at doubles than the modelled one. */
            struct what_if what_if = {kernel, remedy->change};
            double saved = fmax(out->us - estimate_us(card, projection, &what_if, NULL), 0);
            if (saved < least && remedy->kind != NOTE_DOUBLE_PRECISION)
                continue;

            struct note hint = {remedy->kind, line_of(remedy, launch), .saves_us = saved};
            add_amount(&text, saved, out->us, is_cut_short);
            snprintf(hint.message, sizeof hint.message, "%s", text_string(&text));
            insert(out, &hint);
        }
    }
    for (uint32_t i = 0; is_cut_short && i < out->hint_count; i++)
        out->hints[i].saves_us = NAN;
}
