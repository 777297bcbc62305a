#include "runner/audit/forgery_findings.h"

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

void audit_word_forgeries(struct audit *audit, const struct tried_forgery *forgeries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        word_forgery(audit, &forgeries[i]);
}
