/* Instants (Unix seconds) as text: as the store keeps them, and as people in a zone write them. */
#pragma once

#include "base/zone.h"

/* "2026-01-31T09:30:00.000Z", and back without the milliseconds; 0 if it is malformed. */
struct label time_stamp(int64_t instant);
int64_t time_from_stamp(const char *stamp);

/* Reads "2026-01-31 09:30", with a space or a T, on the zone's clocks. Seconds may follow, and are
 * `second` if they do not. So may an offset (Z, +01:00), which overrides the zone. A time that the
 * zone's clocks skip, or show twice, is an ERROR_INPUT that says what to write instead. */
bool time_parse(const struct zone *zone, const char *typed, int second, int64_t *out,
                struct error *err);

/* The shortest text that time_parse reads back as this instant. */
struct label time_as_typed(const struct zone *zone, int64_t instant, int second);

/* "Sat 31 Jan 2026, 09:30" */
struct label time_label(const struct zone *zone, int64_t instant);
