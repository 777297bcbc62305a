#include "cli/scaffold/files.h"

#include "base/embedded.h"
#include "base/memory.h"

extern const struct embedded_file cli_files[];

char *scaffold_fill(const char *name, const struct blank *blanks, size_t count)
{
    char *filled = xstrdup(embedded_find(cli_files, name)->data);

    for (size_t i = 0; i < count; i++) {
        AUTO_FREE char *before = filled;

        filled = string_replace(before, blanks[i].mark, blanks[i].text);
    }
    return filled;
}
