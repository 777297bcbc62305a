#include "cli/bench/entrants.h"

#include "base/text.h"
#include "cli/local/local.h"
#include "runner/core/source.h"

#define REFERENCE "reference"

/* One file that tells its problem is enough, so that relu.cu can meet faster.cu. */
static bool find_problem(const struct invocation *invocation, const struct library *library,
                         struct entrants *entrants, struct error *err)
{
    const char *teller = NULL;

    for (size_t i = 0; i < entrants->count; i++) {
        const struct problem *problem;

        if (!local_problem(invocation, library, entrants->paths[i], &problem, err))
            continue;
        if (teller && problem != entrants->problem)
            return fail_input(
                err, "%s looks like a solution of %s, and %s of %s; say which with -p", teller,
                problem_id(entrants->problem), entrants->paths[i], problem_id(problem));

        teller = entrants->paths[i];
        entrants->problem = problem;
    }
    return teller != NULL;
}

static bool add_file(struct entrants *entrants, const char *path, struct error *err)
{
    if (!source_read(path, &entrants->sources[entrants->count], err))
        return false;

    entrants->paths[entrants->count++] = path;
    return true;
}

static bool choose_baseline(const struct invocation *invocation, struct entrants *entrants,
                            struct error *err)
{
    const char *wanted = option_value(invocation, OPTION_BASELINE,
                                      entrants->count > 1 ? invocation->operand : REFERENCE);

    while (entrants->baseline < entrants->count &&
           !string_equal(entrants->paths[entrants->baseline], wanted))
        entrants->baseline++;
    if (entrants->baseline < entrants->count)
        return true;

    if (!string_equal(wanted, REFERENCE))
        return add_file(entrants, wanted, err) ||
               fail_within(err, "--baseline is a file or `" REFERENCE "`");

    entrants->sources[entrants->count++] = xstrdup(problem_reference(entrants->problem));
    return true;
}

bool entrants_gather(const struct invocation *invocation, const struct library *library,
                     struct entrants *entrants, struct error *err)
{
    const struct option_values *files = &invocation->operands;

    if (files->count > ENTRANT_LIMIT)
        return fail_input(err, "%zu files are too many to compare; give at most %d", files->count,
                          ENTRANT_LIMIT);

    for (size_t i = 0; i < files->count; i++) {
        if (!add_file(entrants, files->items[i], err))
            return false;
    }
    return find_problem(invocation, library, entrants, err) &&
           choose_baseline(invocation, entrants, err);
}

void entrants_free(struct entrants *entrants)
{
    for (size_t i = 0; i < entrants->count; i++)
        free(entrants->sources[i]);
}
