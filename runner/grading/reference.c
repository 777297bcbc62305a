#include "runner/grading/reference.h"

static const char *routine_title(enum routine routine)
{
    if (routine == ROUTINE_SOLVE)
        return "reference kernel";
    return routine == ROUTINE_CHECKER ? "checker" : "generator";
}

static void word_for_author(const struct reference *reference, const struct problem_case *round,
                            enum routine routine, struct fault *fault)
{
    AUTO_FREE char *sizes = round ? case_sizes_text(reference->problem, round) : NULL;

    if (round)
        fault_set(fault, fault->kind, fault->line, "The %s fails in \"%s\"%s%s: %s",
                  routine_title(routine), round->name, *sizes ? ", with " : "", sizes,
                  fault->message);
    else if (fault->kind == FAULT_COMPILE)
        fault_set(fault, fault->kind, fault->line,
                  "The judge cannot call the generator or the checker: %s. A generator takes "
                  "solve's parameters, without const, and an unsigned long long seed. A checker "
                  "takes solve's and then each expected output, and returns const char*.",
                  fault->message);
}

bool fail_reference(const struct reference *reference, const struct problem_case *round,
                    enum routine routine, struct fault *fault)
{
    reference->crew->suspect = reference->crew->has_turn;
    if (fault->kind == FAULT_JUDGE)
        return false;

    if (reference->for_author) {
        word_for_author(reference, round, routine, fault);
        return false;
    }

    /* The fault's own words could quote the reference, or a hidden case. */
    return fail_fault(fault, FAULT_JUDGE,
                      "The %s of %s %s. Tell the problem's author, whom `judge problem check` will "
                      "show why.",
                      routine_title(routine), reference->problem->id,
                      fault->kind == FAULT_COMPILE ? "does not compile" : "failed");
}

static bool call(const struct reference *reference, const struct problem_case *round,
                 enum routine routine, struct fault *fault)
{
    const struct problem *problem = reference->problem;

    return instance_call_routine(reference->crew->instances[SIDE_REFERENCE], problem, round,
                                 routine, fmax(problem->time_limit, REFERENCE_SECONDS), fault) ||
           fail_reference(reference, round, routine, fault);
}

bool reference_deal(const struct reference *reference, const struct problem_case *round,
                    struct fault *fault)
{
    struct referee *referee = reference->crew->referee;

    if (!referee_deal(referee, round, fault))
        return false;
    return round->generator == ROUTINE_SOLVE ||
           (call(reference, round, round->generator, fault) && referee_mirror(referee, fault));
}

bool reference_answer(const struct reference *reference, const struct problem_case *round,
                      bool checked, struct fault *fault)
{
    struct referee *referee = reference->crew->referee;

    if (!reference_deal(reference, round, fault) || !call(reference, round, ROUTINE_SOLVE, fault))
        return false;
    return !checked || referee_check_reference(referee, fault) ||
           fail_reference(reference, round, ROUTINE_SOLVE, fault);
}

bool reference_judge(const struct reference *reference, const struct problem_case *round,
                     struct mismatch *mismatch, bool *throttled, struct fault *fault)
{
    struct referee *referee = reference->crew->referee;

    if (!referee_check(referee, mismatch, throttled, fault))
        return false;
    return !reference->problem->routines.names[ROUTINE_CHECKER] ||
           (call(reference, round, ROUTINE_CHECKER, fault) && referee_hear_checker(referee, fault));
}
