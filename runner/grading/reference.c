#include "runner/grading/reference.h"

static const char *routine_title(enum routine routine)
{
    if (routine == ROUTINE_SOLVE)
        return "reference kernel";
    return routine == ROUTINE_CHECKER ? "checker" : "generator";
}

static void word_for_author(const struct reference *reference, const struct problem_case *test_case,
                            enum routine routine, struct fault *fault)
{
    AUTO_FREE char *sizes = test_case ? case_sizes_text(reference->problem, test_case) : NULL;

    if (test_case)
        fault_set(fault, fault->kind, fault->line, "The %s fails in \"%s\"%s%s: %s",
                  routine_title(routine), test_case->name, *sizes ? ", with " : "", sizes,
                  fault->message);
    else if (fault->kind == FAULT_COMPILE)
        fault_set(fault, fault->kind, fault->line,
                  "The judge cannot call the generator or the checker: %s. A generator takes "
                  "solve's parameters, without const, and an unsigned long long seed. A checker "
                  "takes solve's and then each expected output, and returns const char*.",
                  fault->message);
}

bool fail_reference(const struct reference *reference, const struct problem_case *test_case,
                    enum routine routine, struct fault *fault)
{
    reference->processes->suspect = reference->processes->has_turn;
    if (fault->kind == FAULT_JUDGE)
        return false;

    if (reference->for_author) {
        word_for_author(reference, test_case, routine, fault);
        return false;
    }

    /* The fault's own words could quote the reference, or a hidden case. */
    return fail_fault(fault, FAULT_JUDGE,
                      "The %s of %s %s. Tell the problem's author, whom `judge problem check` will "
                      "show why.",
                      routine_title(routine), reference->problem->id,
                      fault->kind == FAULT_COMPILE ? "does not compile" : "failed");
}

static bool call(const struct reference *reference, const struct problem_case *test_case,
                 enum routine routine, struct fault *fault)
{
    const struct problem *problem = reference->problem;

    return instance_call_routine(reference->processes->instances[SIDE_REFERENCE], problem,
                                 test_case, routine, fmax(problem->time_limit, REFERENCE_SECONDS),
                                 fault) ||
           fail_reference(reference, test_case, routine, fault);
}

bool reference_fill(const struct reference *reference, const struct problem_case *test_case,
                    struct fault *fault)
{
    struct referee *referee = reference->processes->referee;

    if (!referee_fill(referee, test_case, fault))
        return false;
    return test_case->generator == ROUTINE_SOLVE ||
           (call(reference, test_case, test_case->generator, fault) &&
            referee_copy_inputs(referee, fault));
}

bool reference_answer(const struct reference *reference, const struct problem_case *test_case,
                      bool checked, struct fault *fault)
{
    struct referee *referee = reference->processes->referee;

    if (!reference_fill(reference, test_case, fault) ||
        !call(reference, test_case, ROUTINE_SOLVE, fault))
        return false;
    return !checked || referee_check_reference(referee, fault) ||
           fail_reference(reference, test_case, ROUTINE_SOLVE, fault);
}

bool reference_judge(const struct reference *reference, const struct problem_case *test_case,
                     struct mismatch *mismatch, bool *throttled, struct fault *fault)
{
    struct referee *referee = reference->processes->referee;

    if (!referee_check(referee, mismatch, throttled, fault))
        return false;
    return !reference->problem->routines.names[ROUTINE_CHECKER] ||
           (call(reference, test_case, ROUTINE_CHECKER, fault) &&
            referee_read_complaint(referee, fault));
}
