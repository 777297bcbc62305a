#include "cli/bench/name.h"

#include "base/memory.h"
#include "base/paths.h"
#include "base/utf8.h"

#include <glib.h>

static const char *last_component(const char *path)
{
    return path ? path_name(path) : "reference";
}

/* Also without U+FFFE and U+FFFF, which XML forbids. */
static char *printable_line(const char *name)
{
    char *line = utf8_printable(name);

    for (char *next = line; *next; next++) {
        if (*next == '\n' || *next == '\t')
            *next = ' ';
        if (string_starts_with(next, "\xef\xbf\xbe") || string_starts_with(next, "\xef\xbf\xbf"))
            next[2] = '\xbd';
    }
    return line;
}

static char *name_or_path(const char *const *paths, size_t count, size_t index)
{
    const char *path = paths[index];

    for (size_t i = 0; path && i < count; i++) {
        bool is_another = !paths[i] || !string_equal(paths[i], path);

        if (is_another && string_equal(last_component(paths[i]), last_component(path)))
            return printable_line(path);
    }
    return printable_line(last_component(path));
}

char *name_choose(const char *const *paths, size_t count, size_t index)
{
    AUTO_FREE char *name = name_or_path(paths, count, index);
    int repeats = 0;

    /* Timing a file against itself shows the noise. */
    for (size_t i = 0; i < index; i++) {
        AUTO_FREE char *earlier = name_or_path(paths, count, i);

        repeats += string_equal(earlier, name);
    }
    return repeats ? xformat("%s (%d)", name, repeats + 1) : xstrdup(name);
}

int name_width(const char *name)
{
    return (int)g_utf8_strlen(name, -1);
}

char *name_shorten(const char *name, int width)
{
    int excess = name_width(name) - width;

    if (excess <= 0)
        return xstrdup(name);

    const char *gap = g_utf8_offset_to_pointer(name, width / 2);

    return xformat("%.*s…%s", (int)(gap - name), name, g_utf8_offset_to_pointer(gap, excess + 1));
}
