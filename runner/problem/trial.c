/* A problem cut down for a run: to its examples, or to sizes that a user chose. */
#include "runner/problem/spec.h"

#include "base/memory.h"
#include "base/text.h"
#include "runner/problem/layout.h"

#include <stdio.h>

/* A reference is known to work only within the sizes that its author tried. */
static bool set_scalar(const struct problem *problem, enum device_kind kind,
                       const struct named_size *size, struct problem_case *chosen,
                       struct error *err)
{
    int index = signature_find(&problem->signature, size->name);
    double least = INFINITY;
    double most = -INFINITY;

    if (index < 0 || problem->signature.parameters[index].is_pointer) {
        AUTO_FREE char *example = case_sizes_text(problem, spec_first_ranked(problem, kind));

        return fail_input(err, "%s has no size called \"%.40s\"; its sizes are as in \"%s\"",
                          problem->id, size->name, example);
    }

    for (size_t i = 0; i < problem->case_count; i++) {
        if (problem->cases[i].runs_on[kind] && !problem->cases[i].hidden) {
            least = fmin(least, problem->cases[i].arguments[index].scalar);
            most = fmax(most, problem->cases[i].arguments[index].scalar);
        }
    }

    enum element_type type = problem->signature.parameters[index].type;
    double value = size->value;
    if (!(value >= least && value <= most) || !element_can_hold(type, value))
        return fail_input(err, "%s must be a %snumber from %.15g to %.15g on this device",
                          size->name, element_is_float(type) ? "" : "whole ", least, most);

    chosen->arguments[index].scalar = value;
    return true;
}

static bool choose_sizes(const struct problem *problem, enum device_kind kind,
                         const struct sizes *sizes, struct problem_case *chosen, struct error *err)
{
    const struct tree *unmet;

    *chosen = *spec_first_ranked(problem, kind);
    snprintf(chosen->name, sizeof chosen->name, "your sizes");
    for (size_t i = 0; i < sizes->count; i++) {
        if (!set_scalar(problem, kind, &sizes->items[i], chosen, err))
            return false;
    }
    if (spec_find_unmet(problem, chosen, &unmet, err) && unmet)
        return fail_input(err, "those sizes do not suit %s, which needs %s", problem->id,
                          unmet->text);
    if (!spec_rework_case(problem, chosen, err))
        return fail_input(err, "those sizes do not suit %s", problem->id);

    uint64_t bytes = layout_of_case(problem, chosen).total_bytes;
    if (bytes > layout_largest(problem, kind))
        return fail_input(err, "those sizes need %s of buffers, and a run of %s may have %s",
                          bytes_label(bytes).text, problem->id,
                          bytes_label(layout_largest(problem, kind)).text);

    chosen->runs_on[DEVICE_CPU] = bytes <= layout_largest(problem, DEVICE_CPU);
    return true;
}

/* Without examples, the first open case that the device has stands in. */
static void add_examples(const struct problem *whole, enum device_kind kind, struct problem *trial)
{
    for (size_t i = 0; i < whole->case_count; i++) {
        if (whole->cases[i].example && whole->cases[i].runs_on[kind])
            trial->cases[trial->case_count++] = whole->cases[i];
    }
    for (size_t i = 0; trial->case_count == 0; i++) {
        if (whole->cases[i].runs_on[kind] && !whole->cases[i].hidden)
            trial->cases[trial->case_count++] = whole->cases[i];
    }
}

bool spec_trial(const struct problem *whole, enum device_kind kind, const struct sizes *sizes,
                struct problem *out, struct error *err)
{
    struct problem_case chosen;

    if (sizes->count > 0 && !choose_sizes(whole, kind, sizes, &chosen, err))
        return false;

    *out = *whole;
    out->cases = xcalloc(whole->case_count + 2, sizeof *out->cases);
    out->case_count = 0;
    if (sizes->count == 0) {
        add_examples(whole, kind, out);
        return true;
    }

    /* Checked as a case, and then timed. */
    out->cases[0] = out->cases[1] = chosen;
    out->cases[0].ranked = false;
    out->case_count = 2;
    return true;
}

bool problem_check_run(const struct problem *problem, enum device_kind kind,
                       const struct sizes *sizes, struct error *err)
{
    struct problem trial;

    if (!spec_trial(problem, kind, sizes, &trial, err))
        return false;
    free(trial.cases);
    return true;
}
