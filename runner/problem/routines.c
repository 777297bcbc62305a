/* Reads the keys that name a generator or a checker. */
#include "runner/problem/spec.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define NAME_LIMIT 64
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static bool check_name(const struct problem *problem, const struct tree *node, struct error *err)
{
    const char *name = node->text ? node->text : "";
    size_t length = strlen(name);

    if (length == 0 || length > NAME_LIMIT || isdigit((unsigned char)name[0]) ||
        strspn(name, NAME_CHARACTERS) != length || string_equal(name, "solve") ||
        string_equal(name, "true"))
        return fail_in(err, problem, node,
                       "%s is the name of a function in the reference file, as in `%s: %s`",
                       node->key, node->key,
                       string_equal(node->key, "checker") ? "check" : "generate");
    return true;
}

bool spec_parse_checker(struct problem *problem, struct error *err)
{
    const struct tree *node = tree_member(problem->document, "checker");

    if (node && !check_name(problem, node, err))
        return false;

    problem->routines.names[ROUTINE_CHECKER] = node ? node->text : NULL;
    return true;
}

bool spec_parse_generator(struct problem *problem, const struct tree *node, enum routine *out,
                          struct error *err)
{
    *out = ROUTINE_SOLVE;
    if (!node || (node->text && string_equal(node->text, "none")))
        return true;
    if (!check_name(problem, node, err))
        return false;

    for (*out = ROUTINE_FIRST_GENERATOR; *out < ROUTINE_LIMIT; ++*out) {
        const char **name = &problem->routines.names[*out];

        if (!*name || string_equal(*name, node->text)) {
            *name = node->text;
            return true;
        }
    }
    return fail_in(err, problem, node, "a problem has at most %d generators", GENERATOR_LIMIT);
}

/* The node whose text this very string is. */
static const struct tree *owner_of(const struct tree *node, const char *text)
{
    const struct tree *found = node->text == text ? node : NULL;

    for (size_t i = 0; !found && i < node->count; i++)
        found = owner_of(node->children[i], text);
    return found;
}

static bool has_word(const char *source, const char *word)
{
    for (const char *at = source; (at = strstr(at, word)); at++) {
        if ((at == source || !strchr(NAME_CHARACTERS, at[-1])) &&
            strspn(at, NAME_CHARACTERS) == strlen(word))
            return true;
    }
    return false;
}

bool spec_check_routines(const struct problem *problem, struct error *err)
{
    for (int routine = 0; routine < ROUTINE_LIMIT; routine++) {
        const char *name = problem->routines.names[routine];
        const struct tree *node = name ? owner_of(problem->document, name) : NULL;

        if (node && !has_word(problem->reference, name))
            return fail_in(err, problem, node,
                           "the reference file has no function called %s; write it there, or mend "
                           "the name of this %s",
                           name, node->key);
    }
    return true;
}
