/* IANA time zones, read from the system's zoneinfo. Unlike localtime's, they are no state of the
 * process, so each thread may use its own. Instants are Unix seconds. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#define DAY_SECONDS 86400

struct zone;

/* Takes "UTC" or an Area/Place name, in any letter case. Anything else is an ERROR_INPUT, even
 * "EST", which the system knows as a zone that never has summer time. */
bool zone_load(const char *name, struct zone **out, struct error *err);
void zone_free(struct zone **zone);

#define AUTO_ZONE __attribute__((cleanup(zone_free)))

const char *zone_name(const struct zone *zone);

/* "UTC" and the system's zones in order, then NULL; for names_free. */
char **zone_names(void);

/* How many seconds the zone's clocks are ahead of UTC at that instant. */
int zone_offset(const struct zone *zone, int64_t instant);
