/* A zone's file (TZif, RFC 8536) lists its changes of offset, and ends with a rule for the years
 * after the last. */
#include "base/zone.h"

#include "base/file.h"
#include "base/memory.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

#define ZONE_FOLDER "/usr/share/zoneinfo/"
#define HEADER_SIZE 44
#define TYPE_SIZE 6
#define HOUR 3600

/* "Mmonth.week.weekday", "Jday" (from 1, never February 29) or "day" (from 0); then "/time". */
struct yearly_change {
    char form;
    long month, week, day, time;
};

struct zone {
    char *name;
    struct text file;
    const unsigned char *instants, *type_indexes, *types;
    size_t change_count;

    bool has_rule, has_summer;
    int winter_offset, summer_offset;
    struct yearly_change summer_start, summer_end;
};

static uint64_t big_endian(const unsigned char *bytes, size_t size)
{
    uint64_t number = 0;

    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

static bool skip(char **next, char expected)
{
    if (**next != expected)
        return false;
    ++*next;
    return true;
}

/* "CET" or "<+0330>" */
static bool skip_abbreviation(char **next)
{
    const char *start = *next;

    if (skip(next, '<')) {
        *next += strcspn(*next, ">");
        return skip(next, '>');
    }
    while (isalpha((unsigned char)**next))
        ++*next;
    return *next > start;
}

/* [-]hours[:minutes[:seconds]] */
static int read_duration(char **next)
{
    int sign = skip(next, '-') ? -1 : 1;
    long seconds = strtol(*next, next, 10) * HOUR;

    for (int unit = 60; unit > 0 && skip(next, ':'); unit /= 60)
        seconds += strtol(*next, next, 10) * unit;
    return sign * (int)seconds;
}

static bool read_change(char **next, struct yearly_change *change)
{
    if (!skip(next, ','))
        return false;

    change->form = **next;
    if (skip(next, 'M')) {
        change->month = strtol(*next, next, 10);
        change->week = skip(next, '.') ? strtol(*next, next, 10) : 1;
        skip(next, '.');
    }
    skip(next, 'J');
    change->day = strtol(*next, next, 10);
    change->time = skip(next, '/') ? read_duration(next) : 2 * HOUR;
    return true;
}

/* "\nCET-1CEST,M3.5.0,M10.5.0/3\n", whose offsets count westwards. */
static bool read_rule(struct zone *zone, char *next)
{
    zone->has_rule = skip(&next, '\n') && skip_abbreviation(&next);
    if (!zone->has_rule)
        return true;

    zone->winter_offset = -read_duration(&next);
    zone->has_summer = skip_abbreviation(&next);
    if (!zone->has_summer)
        return true;

    zone->summer_offset = *next == ',' ? zone->winter_offset + HOUR : -read_duration(&next);
    return read_change(&next, &zone->summer_start) && read_change(&next, &zone->summer_end);
}

/* Points the zone at the block at *at, whose instants have that size, and steps past it. */
static bool read_block(struct zone *zone, size_t *at, size_t instant_size)
{
    const unsigned char *header = (const unsigned char *)zone->file.data + *at;

    if (zone->file.length - *at < HEADER_SIZE || memcmp(header, "TZif", 4) != 0)
        return false;

    size_t flag_count = big_endian(header + 20, 4) + big_endian(header + 24, 4);
    size_t leap_count = big_endian(header + 28, 4);
    size_t type_count = big_endian(header + 36, 4);

    zone->change_count = big_endian(header + 32, 4);
    *at += HEADER_SIZE + zone->change_count * (instant_size + 1) + type_count * TYPE_SIZE +
           big_endian(header + 40, 4) + leap_count * (instant_size + 4) + flag_count;
    if (*at > zone->file.length || type_count == 0)
        return false;

    zone->instants = header + HEADER_SIZE;
    zone->type_indexes = zone->instants + zone->change_count * instant_size;
    zone->types = zone->type_indexes + zone->change_count;
    for (size_t i = 0; i < zone->change_count; i++) {
        if (zone->type_indexes[i] >= type_count)
            return false;
    }
    return true;
}

static bool read_zone(const char *name, struct zone *zone)
{
    AUTO_FREE char *path = xformat(ZONE_FOLDER "%s", name);
    struct error unknown;
    size_t at = 0;

    if (string_equal(name, "UTC")) {
        zone->has_rule = true;
        return true;
    }

    /* With a capital and no dot, a name stays in the folder, and out of its leap-second copies. */
    return isupper((unsigned char)name[0]) && strchr(name, '/') && !strchr(name, '.') &&
           file_read(path, MIB, &zone->file, &unknown) && zone->file.data &&
           read_block(zone, &at, 4) && read_block(zone, &at, 8) &&
           read_rule(zone, zone->file.data + at);
}

static bool load_exactly(const char *name, struct zone **out)
{
    struct zone *zone = xcalloc(1, sizeof *zone);

    zone->name = xstrdup(name);
    if (!read_zone(name, zone)) {
        zone_free(&zone);
        return false;
    }
    *out = zone;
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
    text_free(&(*zone)->file);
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
    char *rest = file_read(ZONE_FOLDER "zone.tab", MIB, &table, &missing) ? table.data : NULL;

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

/* When it comes in that year, on the clock that it ends. */
static int64_t change_in(const struct yearly_change *change, int year)
{
    struct tm day = {.tm_year = year, .tm_mday = (int)change->day + 1};

    if (change->form == 'J') {
        bool after_february = change->day > 59;

        day.tm_mon = after_february ? 2 : 0;
        day.tm_mday = (int)change->day - (after_february ? 59 : 0);
    } else if (change->form == 'M') {
        /* The first of the seven days in which it falls; week 5 is the month's last. */
        bool is_last = change->week == 5;

        day.tm_mon = (int)change->month - (is_last ? 0 : 1);
        day.tm_mday = is_last ? -6 : 7 * (int)change->week - 6;
        timegm(&day);
        day.tm_mday += ((int)change->day - day.tm_wday + 7) % 7;
    }
    return timegm(&day) + change->time;
}

static int offset_by_rule(const struct zone *zone, int64_t instant)
{
    time_t local = instant + zone->winter_offset;
    struct tm parts;

    if (!zone->has_summer || !gmtime_r(&local, &parts))
        return zone->winter_offset;

    int64_t start = change_in(&zone->summer_start, parts.tm_year) - zone->winter_offset;
    int64_t end = change_in(&zone->summer_end, parts.tm_year) - zone->summer_offset;
    bool is_summer =
        start < end ? instant >= start && instant < end : instant >= start || instant < end;

    return is_summer ? zone->summer_offset : zone->winter_offset;
}

int zone_offset(const struct zone *zone, int64_t instant)
{
    size_t past = zone->change_count;

    while (past > 0 && (int64_t)big_endian(zone->instants + 8 * (past - 1), 8) > instant)
        past--;
    if (past == zone->change_count && zone->has_rule)
        return offset_by_rule(zone, instant);

    size_t type = past > 0 ? zone->type_indexes[past - 1] : 0;
    return (int32_t)big_endian(zone->types + TYPE_SIZE * type, 4);
}
