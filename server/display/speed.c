#include "server/display/speed.h"

#include "base/memory.h"
#include "server/display/display.h"
#include "server/display/labels.h"

static char *describe_rates(const cJSON *figures)
{
    static const struct {
        const char *key;
        const char *unit;
    } rates[] = {{"gb_per_s", "GB/s"}, {"gflop_per_s", "GFLOP/s"}};
    struct text text = {0};

    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        double rate = json_number(figures, rates[i].key, 0);

        if (rate > 0)
            text_format(&text, "%s%s %s", text.length ? ", " : "", rate_label(rate).text,
                        rates[i].unit);
    }
    return text_take(&text);
}

static char *describe_share(const cJSON *figures)
{
    double share = json_number(figures, "share_of_limit", 0);
    bool by_memory = json_string_is(figures, "bound", "memory");

    if (share <= 0)
        return xstrdup("");
    return xformat("%s of its %s", percent_label(share).text,
                   by_memory ? "copy bandwidth" : "fp32 rate");
}

/* With what a timing and an estimate have in common. */
static cJSON *add_row(cJSON *rows, const cJSON *figures)
{
    cJSON *row = json_append_object(rows);

    display_add(row, "sizes", display_sizes(json_member(figures, "sizes")));
    display_add(row, "rates", describe_rates(figures));
    display_add(row, "share", describe_share(figures));
    return row;
}

static void add_timings(cJSON *view, const cJSON *result)
{
    cJSON *rows = cJSON_AddArrayToObject(view, "timings");
    const cJSON *timing;

    cJSON_ArrayForEach (timing, json_member(result, "timings")) {
        cJSON *row = add_row(rows, timing);

        json_add_string(row, "median", duration_label(json_number(timing, "median_us", 0)).text);
        display_add(row, "spread",
                    xformat("%s to %s", duration_label(json_number(timing, "p20_us", 0)).text,
                            duration_label(json_number(timing, "p80_us", 0)).text));
        json_add_string(row, "rounds", whole_label(json_number(timing, "rounds", 0)).text);
    }
}

char *speed_caveat(const cJSON *estimate)
{
    double error = json_number(estimate, "median_error", 0);

    if (error <= 0)
        return xstrdup("Modelled, not measured. The model's error is not known.");
    return xformat("Modelled, not measured. Half of such estimates are within %s of the real time.",
                   percent_label(error).text);
}

static char *describe_time(const cJSON *estimate)
{
    return xformat("about %s", rough_duration_label(json_number(estimate, "us", 0)).text);
}

static void add_estimates(cJSON *view, const cJSON *result)
{
    cJSON *rows = cJSON_AddArrayToObject(view, "estimates");
    const cJSON *last = NULL;
    const cJSON *entry;

    cJSON_ArrayForEach (entry, json_member(result, "modelled")) {
        if (!cJSON_IsObject(json_member(entry, "estimate")))
            continue;

        last = json_member(entry, "estimate");
        display_add(add_row(rows, last), "time", describe_time(last));
    }
    if (!last)
        return;

    cJSON *estimate = cJSON_AddObjectToObject(view, "estimate");
    display_add(estimate, "time", describe_time(last));
    json_add_string(estimate, "device", json_string(last, "device", ""));
    display_add(estimate, "sizes", display_sizes(json_member(last, "sizes")));
    display_add(estimate, "caveat", speed_caveat(last));
}

void speed_add(cJSON *view, const cJSON *result)
{
    add_timings(view, result);
    add_estimates(view, result);
}
