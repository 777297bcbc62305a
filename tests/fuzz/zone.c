/* Takes any text as the name of a time zone. */
#include "base/zone.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *name = fuzz_string(data, size);
    AUTO_ZONE struct zone *zone = NULL;
    struct error err;

    if (zone_load(name, &zone, &err))
        REQUIRE(!strstr(zone_name(zone), "..") && abs(zone_offset(zone, INT32_MAX)) < DAY_SECONDS);
    else
        REQUIRE(err.kind == ERROR_INPUT);
    return 0;
}
