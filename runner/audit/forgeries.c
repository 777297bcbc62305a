/* Tests the tests: has the referee forge wrong answers, and sees which cases refuse them. */
#include "runner/audit/attempts.h"
#include "runner/grading/reference.h"
#include "runner/problem/layout.h"

/* The referee holds four copies of an output in ordinary memory. */
#define LARGEST_CASE (2 * GIB)

/* Two seeds can give nearly the same statistic by chance, but hardly this many times running. */
#define RANKED_TRIES 3

struct trial {
    struct reference reference;
    struct attempt *attempts;
    size_t count;
    struct fault fault;
};

static bool half_is_good_enough(const struct problem *problem)
{
    for (size_t i = 0; i < problem->signature.count; i++) {
        if (problem->signature.parameters[i].type == ELEMENT_F16)
            return true;
    }
    return tree_member(problem->document, "precision") != NULL;
}

static void add_attempt(struct trial *trial, enum forgery_kind kind, size_t output, size_t input)
{
    trial->attempts = xgrow(trial->attempts, trial->count, sizeof *trial->attempts);
    trial->attempts[trial->count++].forgery = (struct forgery){kind, output, input};
}

static void plan_output(struct trial *trial, size_t output)
{
    const struct problem *problem = trial->reference.problem;
    const struct parameter *parameters = problem->signature.parameters;
    enum element_type type = parameters[output].type;

    add_attempt(trial, FORGERY_UNWRITTEN, output, output);
    add_attempt(trial, FORGERY_ZEROS, output, output);
    for (size_t i = 0; i < problem->signature.count; i++) {
        if (parameters[i].is_pointer && parameters[i].is_const && parameters[i].type == type)
            add_attempt(trial, FORGERY_COPY, output, i);
    }
    add_attempt(trial, FORGERY_OTHER_SEED, output, output);
    add_attempt(trial, FORGERY_LAST_ELEMENT, output, output);
    if (element_is_float(type) && !half_is_good_enough(problem))
        add_attempt(trial, FORGERY_HALF, output, output);
}

static bool fits(const struct attempt *attempt, const struct problem_case *round)
{
    return round->arguments[attempt->forgery.input].elements >=
           round->arguments[attempt->forgery.output].elements;
}

/* It needs no work, so a solution could give it only when timed. */
static bool is_a_shortcut(const struct attempt *attempt)
{
    return attempt->forgery.kind <= FORGERY_OTHER_SEED;
}

static bool answer(struct trial *trial, const struct problem_case *round)
{
    return reference_answer(&trial->reference, round, false, &trial->fault) &&
           referee_remember(trial->reference.crew->referee, &trial->fault);
}

/* False is a failure of the reference's or the judge's. */
static bool try_forgery(struct trial *trial, const struct problem_case *round,
                        struct attempt *attempt, bool *passes_though_wrong)
{
    struct fault verdict = {0};
    struct mismatch mismatch;
    bool throttled;
    bool differs;

    *passes_though_wrong = false;
    if (!referee_forge(trial->reference.crew->referee, &attempt->forgery, &differs, &trial->fault))
        return false;
    if (round->is_probe)
        attempt->wrong_elsewhere = differs;
    if (round->is_probe || !differs)
        return true;

    attempt->differed = true;
    *passes_though_wrong =
        reference_judge(&trial->reference, round, &mismatch, &throttled, &verdict);
    attempt->refused |= !*passes_though_wrong;
    if (verdict.kind == FAULT_JUDGE || trial->reference.crew->suspect)
        trial->fault = verdict;
    return trial->fault.kind == FAULT_NONE;
}

static bool is_wanted(const struct attempt *attempt, const struct problem_case *round)
{
    if (!fits(attempt, round))
        return false;
    if (round->is_probe)
        return is_a_shortcut(attempt) && !attempt->differed;
    return !attempt->refused || (round->ranked && is_a_shortcut(attempt));
}

/* Only one that passes is tried again. */
static bool try_case(struct trial *trial, const struct problem_case *round)
{
    AUTO_FREE bool *open = xcalloc(trial->count, sizeof *open);
    bool any_open = false;

    for (size_t i = 0; i < trial->count; i++)
        any_open |= open[i] = is_wanted(&trial->attempts[i], round);
    if (any_open && !answer(trial, round))
        return false;

    for (int tries = round->ranked ? RANKED_TRIES : 1; any_open && tries > 0; tries--) {
        if (!answer(trial, round))
            return false;

        any_open = false;
        for (size_t i = 0; i < trial->count; i++) {
            if (open[i] && !try_forgery(trial, round, &trial->attempts[i], &open[i]))
                return false;
            any_open |= open[i];
        }
    }

    for (size_t i = 0; round->ranked && i < trial->count; i++)
        trial->attempts[i].passes_when_timed |= open[i] && is_a_shortcut(&trial->attempts[i]);
    return true;
}

/* A forgery that was right in every case is either right, as a copy is for a copying problem, or
 * never put to the test, as a copy is for a ReLU of positive numbers. Other inputs tell which. They
 * may be more than the reference can take, and then nothing is learnt. */
static void probe(struct trial *trial, enum device_kind kind)
{
    const struct problem *problem = trial->reference.problem;
    struct problem_case round = *spec_first_ranked(problem, kind);

    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *one = &problem->cases[i];

        if (one->runs_on[kind] && case_elements(one) >= 64 &&
            case_elements(one) < case_elements(&round))
            round = *one;
    }

    round.is_probe = true;
    round.ranked = false;
    round.generator = ROUTINE_SOLVE;
    try_case(trial, &round);
}

void audit_forgeries(struct audit *audit)
{
    const struct problem *problem = audit->problem;
    enum device_kind kind = audit->crew->compiler->device.kind;
    struct trial trial = {{audit->crew, problem, .for_author = true}};
    bool finished = true;

    for (size_t i = 0; i < problem->signature.count; i++) {
        if (parameter_is_output(&problem->signature.parameters[i]))
            plan_output(&trial, i);
    }

    audit_report(audit, "wrong answers", 0, 1);
    for (size_t i = 0; finished && i < problem->case_count; i++) {
        const struct problem_case *one = &problem->cases[i];

        if (one->runs_on[kind] && layout_of_case(problem, one).bytes <= LARGEST_CASE)
            finished = try_case(&trial, one);
    }

    if (finished) {
        probe(&trial, kind);
        audit_word_attempts(audit, trial.attempts, trial.count);
    } else {
        audit_find(audit, "reference", SEVERITY_ERROR, "While wrong answers were tried: %s",
                   trial.fault.message);
        audit->judge_failed = trial.fault.kind == FAULT_JUDGE;
    }
    audit->crew->suspect |= trial.fault.kind != FAULT_NONE;
    free(trial.attempts);
}
