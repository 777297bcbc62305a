/* Reads any text as a time that was typed in each of some awkward zones. */
#include "base/zone_time.h"
#include "tests/fuzz/fuzz.h"

static void read_time(const struct zone *zone, const char *typed)
{
    struct error err;
    int64_t instant;
    int64_t again;

    time_from_stamp(typed);
    if (!time_parse(zone, typed, 59, &instant, &err))
        return;

    /* A deadline must not move by being stored, or by being shown in a form and saved again. */
    REQUIRE(time_from_stamp(time_stamp(instant).text) == instant);
    REQUIRE(time_parse(zone, time_as_typed(zone, instant, 59).text, 59, &again, &err));
    REQUIRE(again == instant);
    REQUIRE(time_label(zone, instant).text[0]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"UTC", "America/New_York", "Australia/Lord_Howe",
                                        "Africa/Monrovia", "Pacific/Apia"};
    static struct zone *zones[COUNT_OF(names)];
    AUTO_FREE char *typed = fuzz_string(data, size);
    struct error err;

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        REQUIRE(zones[i] || zone_load(names[i], &zones[i], &err));
        read_time(zones[i], typed);
    }
    return 0;
}
