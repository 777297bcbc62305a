/* Tests the tests: has the referee forge wrong answers, and sees which cases refuse them. */
#include "runner/audit/parts.h"

#include "base/list.h"
#include "runner/grading/reference.h"
#include "runner/problem/layout.h"

/* The referee holds four copies of an output in ordinary memory. */
#define LARGEST_CASE (2 * GIB)

/* Two seeds can give nearly the same statistic by chance, but hardly this many times running. */
#define RANKED_TRIES 3

#define TIGHTEN "Lower `atol` and `rtol` until they are far below the outputs"

static const struct {
    const char *kind;
    const char *title; /* follows the output's name */
    const char *if_tolerated;
    const char *if_never_tested;
} wordings[FORGERY_KIND_COUNT] = {
    [FORGERY_UNWRITTEN] = {"unwritten", "left unwritten",
                           TIGHTEN ", or choose inputs that change it more",
                           "Use a fill whose values need changing"},
    [FORGERY_ZEROS] =
        {"zeros", "all zero",
         "Lower `atol` until it is far below the outputs, and keep `rtol` far below 1",
         "Use a fill that gives other outputs than zero"},
    [FORGERY_COPY] = {"copy", "as a copy of the input",
                      TIGHTEN ", or choose inputs on which the two differ more",
                      "Widen the fill, with negative values for one"},
    [FORGERY_OTHER_SEED] = {"other_seed", "as the answer to another seed's inputs",
                            "Tighten the tolerance, or make the answer vary with random(a, b) in a "
                            "fill's bounds",
                            "Use a random fill, or the answer can be written into a solution"},
    [FORGERY_LAST_ELEMENT] = {"last_element", "wrong in only its last element", TIGHTEN},
    [FORGERY_HALF] = {"half_precision", "rounded to half precision",
                      "Half precision is off by up to 5e-4 of a value: use an `rtol` of 1e-4 or "
                      "less and a small `atol`, or write `precision: half` if it is good enough"},
};

struct tried_forgery {
    struct forgery forgery;
    bool differed;          /* from the right answer, in some case */
    bool refused;           /* by some case */
    bool passes_when_timed; /* at a ranked size, where it is wrong */
    bool wrong_elsewhere;   /* it differed on a probe's inputs */
};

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
    APPEND(trial->forgeries, trial->count)->forgery = (struct forgery){kind, output, input};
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

static char *title_of(const struct problem *problem, const struct forgery *forgery)
{
    const struct parameter *parameters = problem->signature.parameters;
    bool is_copy = forgery->kind == FORGERY_COPY;

    return xformat("`%s` %s%s%s%s", parameters[forgery->output].name, wordings[forgery->kind].title,
                   is_copy ? " `" : "", is_copy ? parameters[forgery->input].name : "",
                   is_copy ? "`" : "");
}

static void word_forgery(struct audit *audit, const struct tried_forgery *tried)
{
    const struct problem *problem = audit->problem;
    AUTO_FREE char *title = title_of(problem, &tried->forgery);
    const char *kind = wordings[tried->forgery.kind].kind;
    const char *remedy = problem->routines.names[ROUTINE_CHECKER]
                             ? "Make the checker stricter; remember that NaN fails every comparison"
                             : wordings[tried->forgery.kind].if_tolerated;

    if (tried->differed && !tried->refused)
        audit_find(audit, kind, SEVERITY_ERROR, "Slips through every case: %s. %s.", title, remedy);
    else if (tried->wrong_elsewhere)
        audit_find(audit, kind, SEVERITY_ERROR,
                   "Slips through every case: %s. It is wrong for other inputs, but right for all "
                   "that the cases have. %s.",
                   title, wordings[tried->forgery.kind].if_never_tested);
    else if (tried->passes_when_timed)
        audit_find(audit, kind, SEVERITY_WARNING,
                   "Slips through at a ranked size, where a solution could skip the work: %s. %s.",
                   title, remedy);
    else if (tried->refused)
        audit_find(audit, kind, SEVERITY_OK, "Refused: %s.", title);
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

    progress_report(audit->listener, "checking", "wrong answers", 0, 1);
    for (size_t i = 0; finished && i < problem->case_count; i++) {
        const struct problem_case *one = &problem->cases[i];

        if (one->runs_on[kind] && layout_of_case(problem, one).bytes <= LARGEST_CASE)
            finished = try_case(&trial, one);
    }

    if (finished) {
        probe(&trial, kind);
        for (size_t i = 0; i < trial.count; i++)
            word_forgery(audit, &trial.forgeries[i]);
    } else {
        audit_find(audit, "reference", SEVERITY_ERROR, "While wrong answers were tried: %s",
                   trial.fault.message);
        audit->judge_failed = trial.fault.kind == FAULT_JUDGE;
    }
    audit->processes->suspect |= trial.fault.kind != FAULT_NONE;
    free(trial.forgeries);
}
