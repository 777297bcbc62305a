#include "base/zone_time.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#define END_OF_9999 253402300799

static struct label format_clock(const char *format, int64_t clock)
{
    time_t time = clock;
    struct label label = {0};
    struct tm parts;

    if (gmtime_r(&time, &parts))
        strftime(label.text, sizeof label.text, format, &parts);
    return label;
}

static struct label offset_label(int offset)
{
    struct label label;

    snprintf(label.text, sizeof label.text, "%c%02d:%02d", offset < 0 ? '-' : '+',
             abs(offset) / 3600, abs(offset) / 60 % 60);
    return label;
}

struct label time_stamp(int64_t instant)
{
    return format_clock("%Y-%m-%dT%H:%M:%S.000Z", instant);
}

int64_t time_from_stamp(const char *stamp)
{
    struct tm parts = {0};

    return strptime(stamp, "%Y-%m-%dT%H:%M:%S", &parts) ? timegm(&parts) : 0;
}

/* Gives what follows the date and the time, or NULL if they are malformed. */
static const char *read_clock(const char *typed, struct tm *parts)
{
    const char *next = strptime(typed, "%Y-%m-%d", parts);

    if (!next || !*next || !strchr("Tt ", *next) || parts->tm_year < 70)
        return NULL;

    next = strptime(next + 1, "%H:%M", parts);
    if (next && *next == ':')
        next = strptime(next, ":%S", parts);
    if (next && *next == '.')
        next += 1 + strspn(next + 1, "0123456789");
    return next ? next + strspn(next, " ") : NULL;
}

/* The instant at which the zone's clocks show `clock`, which counts as if it were UTC. */
static bool find_instant(const struct zone *zone, int64_t clock, int64_t *out, struct error *err)
{
    int before = zone_offset(zone, clock - DAY_SECONDS);
    int after = zone_offset(zone, clock + DAY_SECONDS);
    bool fits_before = zone_offset(zone, clock - before) == before;
    bool fits_after = zone_offset(zone, clock - after) == after;
    struct label shown = format_clock("%Y-%m-%d %H:%M", clock);

    if (!fits_before && !fits_after)
        return fail_input(err,
                          "%s does not exist in %s, where the clocks go forward then: choose "
                          "another time, such as %s",
                          shown.text, zone_name(zone),
                          format_clock("%Y-%m-%d %H:%M", clock + after - before).text);
    if (fits_before && fits_after && before != after)
        return fail_input(err,
                          "%s comes twice in %s, where the clocks go back then: write %s%s for "
                          "the first or %s%s for the second",
                          shown.text, zone_name(zone), shown.text, offset_label(before).text,
                          shown.text, offset_label(after).text);

    *out = clock - (fits_before ? before : after);
    return true;
}

bool time_parse(const struct zone *zone, const char *typed, int second, int64_t *out,
                struct error *err)
{
    struct tm parts = {.tm_sec = second};
    struct tm offset = {0};
    const char *rest = read_clock(typed, &parts);
    const char *end = rest && *rest ? strptime(rest, "%z", &offset) : rest;

    if (!end || *end)
        return fail_input(err, "\"%.40s\" is not a date and a 24-hour time like 2026-01-31 23:59",
                          typed);

    int day = parts.tm_mday;
    int64_t clock = timegm(&parts);
    if (parts.tm_mday != day)
        return fail_input(err, "\"%.40s\" is on a day that its month does not have", typed);

    int64_t instant = clock - offset.tm_gmtoff;
    if (!*rest && !find_instant(zone, clock, &instant, err))
        return false;

    /* Stamps are compared as text, and what time_as_typed writes must be read back. */
    int64_t shown = instant + zone_offset(zone, instant);
    if (shown < 0 || shown > END_OF_9999 || instant > END_OF_9999)
        return fail_input(err, "\"%.40s\" is too near or past the limits, which are 1970 and 9999",
                          typed);

    *out = instant;
    return true;
}

struct label time_as_typed(const struct zone *zone, int64_t instant, int second)
{
    int offset = zone_offset(zone, instant);
    int64_t clock = instant + offset;
    struct error ambiguous;
    struct label label;
    int64_t same;

    snprintf(
        label.text, sizeof label.text, "%s%s",
        format_clock(clock % 60 == second ? "%Y-%m-%dT%H:%M" : "%Y-%m-%dT%H:%M:%S", clock).text,
        find_instant(zone, clock, &same, &ambiguous) ? "" : offset_label(offset).text);
    return label;
}

struct label time_label(const struct zone *zone, int64_t instant)
{
    return format_clock("%a %-d %b %Y, %H:%M", instant + zone_offset(zone, instant));
}
