/* Every command, with its options and examples. Parsing, help, the man page and completion all read
 * this one table. */
#pragma once

#include "cli/command/invocation.h"

#define EXAMPLE_LIMIT 3

struct command {
    const char *name;    /* one word or two */
    const char *operand; /* NULL if it takes none; ends in "..." if it takes several */
    uint64_t options;
    bool (*run)(struct invocation *invocation, struct error *err);
    const char *summary;
    const char *examples[EXAMPLE_LIMIT + 1]; /* at least one, then NULL */
    const char *details;                     /* lines of at most 80 columns, or NULL */
    const char *heading;                     /* on the first command of each group */
};

size_t catalogue_count(void);
const struct command *catalogue_at(size_t index);

/* Finds the command that the first word or two name, and steps past them. An error offers the
 * nearest. */
bool catalogue_find(char ***cursor, const struct command **out, struct error *err);
