#include "runner/grading/host_lines.h"

#include "base/clock.h"
#include "base/memory.h"
#include "runner/compile/entry.h"

#include <stdio.h>
#include <string.h>

#define SECONDS_FOR_A_PROGRAM 5.0
#define LISTING_BYTES MIB

/* nvcc launches through functions with this in their names. They are called by the kernel's
 * stand-in on the host, which has the line of the kernel's definition. */
#define STUB_MARK "__device_stub_"

/* Lists each frame, inlined ones too and the innermost first, as a line with its function and a
 * line with FILE:LINE. */
static bool list_frames(const struct toolkit *toolkit, const char *program,
                        const struct host_site *site, double seconds, struct capture *listing)
{
    enum {
        FIRST_ADDRESS = 7
    };
    const char *arguments[FIRST_ADDRESS + HOST_SITE_DEPTH + 1] = {
        "/usr/bin/env", "addr2line", "--functions", "--inlines", "--basenames", "-e", program,
    };
    char addresses[HOST_SITE_DEPTH][16];
    struct sandbox_outcome outcome;
    struct sandbox *sandbox;
    struct error ignored;

    for (int i = 0; i < HOST_SITE_DEPTH && site->frames[i]; i++) {
        snprintf(addresses[i], sizeof addresses[i], "0x%x", site->frames[i]);
        arguments[FIRST_ADDRESS + i] = addresses[i];
    }

    return capture_open(listing, LISTING_BYTES, LISTING_BYTES, &ignored) &&
           toolkit_start(toolkit, &(struct tool_run){arguments, .readable = program}, listing,
                         &sandbox, &ignored) &&
           sandbox_await(sandbox, seconds, listing, &outcome, &ignored);
}

static uint32_t choose_line(const char *listing)
{
    AUTO_FREE char *copy = xstrdup(listing);
    bool after_stub = false;
    char *rest = copy;

    while (rest) {
        const char *function = strsep(&rest, "\n");
        const char *place = strsep(&rest, "\n");
        bool is_stub = strstr(function, STUB_MARK) != NULL;

        if (!is_stub && !after_stub && place && string_starts_with(place, SUBMISSION_FILE ":"))
            return (uint32_t)strtoul(place + strlen(SUBMISSION_FILE ":"), NULL, 10);
        after_stub = is_stub;
    }
    return 0;
}

uint32_t host_lines_find(struct host_lines *lines, const struct toolkit *toolkit,
                         const char *program, const struct host_site *site)
{
    double seconds_left = SECONDS_FOR_A_PROGRAM - lines->seconds_spent;

    for (size_t i = 0; i < lines->count; i++) {
        if (memcmp(&lines->known[i].site, site, sizeof *site) == 0)
            return lines->known[i].line;
    }
    if (!site->frames[0] || lines->count == HOST_LINE_LIMIT || seconds_left <= 0)
        return 0;

    AUTO_CAPTURE struct capture listing = {0};
    double started = clock_seconds();
    bool listed = list_frames(toolkit, program, site, seconds_left, &listing);

    lines->seconds_spent += clock_seconds() - started;
    lines->known[lines->count].site = *site;
    lines->known[lines->count].line = listed ? choose_line(text_string(&listing.text)) : 0;
    return lines->known[lines->count++].line;
}
