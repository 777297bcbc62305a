/* Collects what confined programs print, and bounds it. */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct capture {
    int reader;
    int writer;       /* for sandbox_spec.output */
    struct text text; /* the first `keep` bytes */
    size_t keep;
    size_t allowed; /* more than this is a flood */
    size_t counted; /* towards a flood */
    bool cut;       /* some of the output is not in `text` */
};

bool capture_open(struct capture *capture, size_t keep, size_t allowed, struct error *err);

/* Forgets what was collected and counted. */
void capture_clear(struct capture *capture);

/* Accepts a capture that is still {0}. */
void capture_close(struct capture *capture);

#define AUTO_CAPTURE __attribute__((cleanup(capture_close)))

enum wait_result {
    WAIT_READY,
    WAIT_TIMED_OUT,
    WAIT_FLOODED,
};

/* Collects output until `descriptor` is readable or closed, or a clock_seconds() deadline. */
enum wait_result capture_wait(struct capture *capture, int descriptor, double deadline);
