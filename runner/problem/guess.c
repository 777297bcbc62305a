/* Tells a problem from the name of a file or of its folder. */
#include "runner/problem/library.h"

#include "base/memory.h"
#include "base/paths.h"
#include "base/text.h"

#include <ctype.h>
#include <glib.h>
#include <regex.h>
#include <string.h>

#define LISTED_ID_LIMIT 8

/* What Canvas, Blackboard and Moodle put before the name that a student gave a file. */
#define DOWNLOAD_PREFIX "_[0-9]{3,}_[0-9]{3,}_|_attempt_[-0-9]+_|_assignsubmission_file_"

/* Whether a word of the name starts at `at`: "myGPUSort_v2" has my, GPU, Sort, v and 2. */
static bool starts_word(const char *name, size_t at)
{
    unsigned char before = at ? (unsigned char)name[at - 1] : '\0';
    unsigned char here = (unsigned char)name[at];

    return !isalnum(before) || !isalnum(here) || !isdigit(before) != !isdigit(here) ||
           (isupper(here) && (islower(before) || islower((unsigned char)name[at + 1])));
}

/* Where the id ends if the name spells it from `at`, whatever the case and punctuation; or 0. */
static size_t match_from(const char *name, size_t at, const char *id)
{
    for (; *id; id++) {
        if (!isalnum((unsigned char)*id))
            continue;
        while (name[at] && !isalnum((unsigned char)name[at]))
            at++;
        if (tolower((unsigned char)name[at]) != tolower((unsigned char)*id))
            return 0;
        at++;
    }
    return starts_word(name, at) ? at : 0;
}

struct span {
    size_t start;
    size_t end; /* 0 for no match */
};

static struct span find_id(const char *name, const char *id)
{
    for (size_t at = 0; name[at]; at++) {
        bool may_start = isalnum((unsigned char)name[at]) && starts_word(name, at);
        size_t end = may_start ? match_from(name, at, id) : 0;

        if (end)
            return (struct span){at, end};
    }
    return (struct span){0};
}

/* Lists the ids that the name holds. One inside another's (relu in leaky-relu) does not count. */
static size_t find_candidates(const char *name, const char *const *ids, size_t count,
                              size_t *candidates)
{
    AUTO_FREE struct span *spans = xcalloc(count, sizeof *spans);
    size_t found = 0;

    for (size_t i = 0; i < count; i++)
        spans[i] = find_id(name, ids[i]);

    for (size_t i = 0; i < count; i++) {
        bool counts = spans[i].end > 0;

        for (size_t j = 0; counts && j < count; j++) {
            bool inside = spans[j].start <= spans[i].start && spans[j].end >= spans[i].end;
            bool same = spans[j].start == spans[i].start && spans[j].end == spans[i].end;

            counts = same ? j >= i || !string_equal(ids[i], ids[j]) : !inside;
        }
        if (counts)
            candidates[found++] = i;
    }
    return found;
}

const char *problem_suggest(const char *typed, const char *const *ids, size_t count)
{
    AUTO_FREE size_t *candidates = xcalloc(count, sizeof *candidates);
    AUTO_FREE char *lower = g_ascii_strdown(typed, -1);
    const char *begun = NULL;
    size_t begun_count = 0;

    if (find_candidates(typed, ids, count, candidates) == 1)
        return ids[candidates[0]];

    for (size_t i = 0; lower[0] && i < count; i++) {
        if (string_starts_with(ids[i], lower)) {
            begun = ids[i];
            begun_count++;
        }
    }
    return begun_count == 1 ? begun : string_closest(lower, ids, count);
}

/* The student's own part of a downloaded file's name; all of any other name. */
static const char *given_name(const char *name)
{
    regex_t prefix;
    regmatch_t match;

    if (regcomp(&prefix, DOWNLOAD_PREFIX, REG_EXTENDED) != 0)
        return name;

    bool found = regexec(&prefix, name, 1, &match, 0) == 0;
    regfree(&prefix);
    return found ? name + match.rm_eo : name;
}

static bool fail_guessing(const char *path, const char *nearest, const char *const *choices,
                          size_t count, struct error *err)
{
    AUTO_FREE char *listed = string_join(choices, count, ", ");
    AUTO_FREE char *lead =
        nearest ? xformat("did you mean \"%s\"? Choose", nearest) : xstrdup("choose");

    if (count > LISTED_ID_LIMIT)
        return fail_input(err,
                          "cannot tell which problem %s is for; %s one with -p (`judge problems` "
                          "lists them)",
                          path, lead);
    return fail_input(err, "cannot tell which problem %s is for; %s one with -p: %s", path, lead,
                      listed);
}

bool problem_guess(const char *path, const char *const *ids, size_t count, size_t *index,
                   struct error *err)
{
    AUTO_FREE size_t *candidates = xcalloc(count, sizeof *candidates);
    AUTO_FREE char *stem = path_stem(path);
    AUTO_FREE char *parent = path_parent(path);
    AUTO_FREE char *folder = realpath(parent, NULL);
    const char *names[] = {given_name(stem), stem, path_name(folder ? folder : parent)};
    size_t found = 0;

    for (size_t i = 0; i < COUNT_OF(names) && found == 0; i++)
        found = find_candidates(names[i], ids, count, candidates);
    if (found == 0)
        return fail_guessing(path, problem_suggest(names[0], ids, count), ids, count, err);
    if (found == 1) {
        *index = candidates[0];
        return true;
    }

    AUTO_FREE const char **choices = xcalloc(found, sizeof *choices);
    for (size_t i = 0; i < found; i++)
        choices[i] = ids[candidates[i]];
    return fail_guessing(path, NULL, choices, found, err);
}
