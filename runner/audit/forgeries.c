/* Tests the tests: has the referee forge wrong answers, and sees which cases refuse them. */
#include "runner/audit/forgery_findings.h"
#include "runner/grading/reference.h"
#include "runner/problem/layout.h"

/* The referee holds four copies of an output in ordinary memory. */
#define LARGEST_CASE (2 * GIB)

/* Two seeds can give nearly the same statistic by chance, but hardly this many times running. */
#define RANKED_TRIES 3

struct trial {
    struct reference reference;
    struct tried_forgery *forgeries;
    size_t count;
    struct fault fault;
};

static bool half_is_good_enough(const struct problem *problem)
{
    for (size_t i = 0; i < problem->signature.count; i++) {
        if (element_is_narrow_float(problem->signature.parameters[i].type))
            return true;
    }
    return tree_member(problem->document, "precision") != NULL;
}

static void add_forgery(struct trial *trial, enum forgery_kind kind, size_t output, size_t input)
{
    trial->forgeries = xgrow(trial->forgeries, trial->count, sizeof *trial->forgeries);
    trial->forgeries[trial->count++].forgery = (struct forgery){kind, output, input};
}

static void plan_output(struct trial *trial, size_t output)
{
    const struct problem *problem = trial->reference.problem;
    const struct parameter *parameters = problem->signature.parameters;
    enum element_type type = parameters[output].type;

    add_forgery(trial, FORGERY_UNWRITTEN, output, output);
    add_forgery(trial, FORGERY_ZEROS, output, output);
    for (size_t i = 0; i < problem->signature.count; i++) {
        if (parameters[i].is_pointer && parameters[i].is_const && parameters[i].type == type)
            add_forgery(trial, FORGERY_COPY, output, i);
    }
    add_forgery(trial, FORGERY_OTHER_SEED, output, output);
    add_forgery(trial, FORGERY_LAST_ELEMENT, output, output);
    if (element_is_float(type) && !half_is_good_enough(problem))
        add_forgery(trial, FORGERY_HALF, output, output);
}

static bool fits(const struct tried_forgery *tried, const struct problem_case *test_case)
{
    return test_case->arguments[tried->forgery.input].elements >=
           test_case->arguments[tried->forgery.output].elements;
}

/* It needs no work, so a solution could give it only when timed. */
static bool is_a_shortcut(const struct tried_forgery *tried)
{
    return tried->forgery.kind <= FORGERY_OTHER_SEED;
}

static bool answer(struct trial *trial, const struct problem_case *test_case)
{
    return reference_answer(&trial->reference, test_case, false, &trial->fault) &&
           referee_remember(trial->reference.processes->referee, &trial->fault);
}

/* False is a failure of the reference's or the judge's. */
static bool try_forgery(struct trial *trial, const struct problem_case *test_case,
                        struct tried_forgery *tried, bool *passes_though_wrong)
{
    struct fault verdict = {0};
    struct mismatch mismatch;
    bool throttled;
    bool differs;

    *passes_though_wrong = false;
    if (!referee_forge(trial->reference.processes->referee, &tried->forgery, &differs,
                       &trial->fault))
        return false;
    if (test_case->is_probe)
        tried->wrong_elsewhere = differs;
    if (test_case->is_probe || !differs)
        return true;

    tried->differed = true;
    *passes_though_wrong =
        reference_judge(&trial->reference, test_case, &mismatch, &throttled, &verdict);
    tried->refused |= !*passes_though_wrong;
    if (verdict.kind == FAULT_JUDGE || trial->reference.processes->suspect)
        trial->fault = verdict;
    return trial->fault.kind == FAULT_NONE;
}

static bool is_wanted(const struct tried_forgery *tried, const struct problem_case *test_case)
{
    if (!fits(tried, test_case))
        return false;
    if (test_case->is_probe)
        return is_a_shortcut(tried) && !tried->differed;
    return !tried->refused || (test_case->ranked && is_a_shortcut(tried));
}

/* Only one that passes is tried again. */
static bool try_case(struct trial *trial, const struct problem_case *test_case)
{
    AUTO_FREE bool *open = xcalloc(trial->count, sizeof *open);
    bool any_open = false;

    for (size_t i = 0; i < trial->count; i++)
        any_open |= open[i] = is_wanted(&trial->forgeries[i], test_case);
    if (any_open && !answer(trial, test_case))
        return false;

    for (int tries = test_case->ranked ? RANKED_TRIES : 1; any_open && tries > 0; tries--) {
        if (!answer(trial, test_case))
            return false;

        any_open = false;
        for (size_t i = 0; i < trial->count; i++) {
            if (open[i] && !try_forgery(trial, test_case, &trial->forgeries[i], &open[i]))
                return false;
            any_open |= open[i];
        }
    }

    for (size_t i = 0; test_case->ranked && i < trial->count; i++)
        trial->forgeries[i].passes_when_timed |= open[i] && is_a_shortcut(&trial->forgeries[i]);
    return true;
}

/* A forgery that was right in every case is either right, as a copy is for a copying problem, or
 * never put to the test, as a copy is for a ReLU of positive numbers. Other inputs tell which. They
 * may be more than the reference can take, and then nothing is learnt. */
static void probe(struct trial *trial, enum device_kind kind)
{
    const struct problem *problem = trial->reference.problem;
    struct problem_case test_case = *spec_first_ranked(problem, kind);

    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *one = &problem->cases[i];

        if (one->runs_on[kind] && case_elements(one) >= 64 &&
            case_elements(one) < case_elements(&test_case))
            test_case = *one;
    }

    test_case.is_probe = true;
    test_case.ranked = false;
    test_case.generator = ROUTINE_SOLVE;
    try_case(trial, &test_case);
}

void audit_forgeries(struct audit *audit)
{
    const struct problem *problem = audit->problem;
    enum device_kind kind = audit->processes->compiler->device.kind;
    struct trial trial = {{audit->processes, problem, .for_author = true}};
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
        audit_word_forgeries(audit, trial.forgeries, trial.count);
    } else {
        audit_find(audit, "reference", SEVERITY_ERROR, "While wrong answers were tried: %s",
                   trial.fault.message);
        audit->judge_failed = trial.fault.kind == FAULT_JUDGE;
    }
    audit->processes->suspect |= trial.fault.kind != FAULT_NONE;
    free(trial.forgeries);
}
