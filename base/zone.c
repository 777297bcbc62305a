#include "base/zone.h"

#include "base/file.h"
#include "base/memory.h"

#include <ctype.h>
#include <glib.h>
#include <pthread.h>
#include <string.h>

#define ZONE_TABLE "/usr/share/zoneinfo/zone.tab"

struct zone {
    char *name;
    GTimeZone *rules;
};

/* GLib also takes paths, offsets and POSIX rules. With a capital and no dot, a name stays in
 * tzdata's folder and out of its leap-second copies; with a slash and no comma, it is no rule. */
static bool is_place(const char *name)
{
    return isupper((unsigned char)name[0]) && strchr(name, '/') && !strpbrk(name, ".,") &&
           !strstr(name, "//");
}

/* Loaded zones are kept, since GLib works out a thousand years of changes for each. */
static GTimeZone *rules_of(const char *name)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static GHashTable *loaded;

    pthread_mutex_lock(&lock);
    if (!loaded)
        loaded = g_hash_table_new(g_str_hash, g_str_equal);

    GTimeZone *rules = g_hash_table_lookup(loaded, name);
    if (!rules && (rules = g_time_zone_new_identifier(name)))
        g_hash_table_insert(loaded, xstrdup(name), rules);
    pthread_mutex_unlock(&lock);
    return rules;
}

static bool load_exactly(const char *name, struct zone **out)
{
    GTimeZone *rules = string_equal(name, "UTC") || is_place(name) ? rules_of(name) : NULL;

    if (!rules)
        return false;

    *out = xcalloc(1, sizeof **out);
    **out = (struct zone){xstrdup(name), rules};
    return true;
}

bool zone_load(const char *name, struct zone **out, struct error *err)
{
    if (load_exactly(name, out))
        return true;

    AUTO_FREE char *shortened = xstrndup(name, 64);
    AUTO_FREE char *typed = string_replace(shortened, " ", "_");
    AUTO_NAMES char **names = zone_names();
    const char *meant = NULL;
    size_t count = 0;

    for (; names[count]; count++) {
        const char *place = strrchr(names[count], '/');

        if (strcasecmp(names[count], typed) == 0 && load_exactly(names[count], out))
            return true;
        if (place && strcasecmp(place + 1, typed) == 0)
            meant = names[count];
    }
    if (count == 1)
        return fail_input(err, "this server knows no time zone but UTC: install tzdata there");

    if (!meant && strchr(typed, '/'))
        meant = string_closest(typed, (const char *const *)names, count);
    if (meant)
        return fail_input(err, "unknown time zone \"%s\"; did you mean %s?", shortened, meant);
    return fail_input(err, "unknown time zone \"%s\": use a name like America/New_York, or UTC",
                      shortened);
}

void zone_free(struct zone **zone)
{
    if (!*zone)
        return;

    free((*zone)->name);
    free(*zone);
    *zone = NULL;
}

const char *zone_name(const struct zone *zone)
{
    return zone->name;
}

char **zone_names(void)
{
    AUTO_TEXT struct text table = {0};
    char **names = xgrow(NULL, 0, sizeof *names);
    size_t count = 0;
    struct error missing;

    names[count++] = xstrdup("UTC");
    char *rest = file_read(ZONE_TABLE, MIB, &table, &missing) ? table.data : NULL;

    /* country, position, name, comment */
    while (rest) {
        char *line = strsep(&rest, "\n");

        if (line[0] == '#' || !strsep(&line, "\t") || !strsep(&line, "\t") || !line)
            continue;
        names = xgrow(names, count, sizeof *names);
        names[count++] = xstrndup(line, strcspn(line, "\t"));
    }
    qsort(names + 1, count - 1, sizeof *names, string_compare);
    return xgrow(names, count, sizeof *names);
}

int zone_offset(const struct zone *zone, int64_t instant)
{
    int interval = g_time_zone_find_interval(zone->rules, G_TIME_TYPE_UNIVERSAL, instant);

    return g_time_zone_get_offset(zone->rules, interval);
}
