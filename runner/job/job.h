/* One grading: what goes in, and what is heard of it on the way. docs/results.md has the result. */
#pragma once

#include "runner/core/sizes.h"

struct problem;

struct job {
    const struct problem *problem;
    const char *source;    /* from source_decode */
    const char *file_name; /* from source_display_name */
    bool wants_profile;    /* even from a GPU, which takes a second run, on the emulator */
    bool wants_ptx;
    bool wants_sass;

    /* NULL to grade in full. Otherwise a run, which gets no score: on these sizes, or on the
     * examples if there are none. */
    const struct sizes *run;

    /* From library_sibling. A source that fails is tried on it too, for a hint. */
    const struct problem *sibling;

    /* For a source that is the problem's reference: also tests the problem's tests, and adds
     * `check` to the result. */
    bool wants_check;

    /* For the emulator's follow-up of a GPU, which has run its larger cases itself. Not in the
     * JSON. */
    bool skips_larger;
};

/* A job as self-contained JSON, for another process or machine. */
cJSON *job_to_json(const struct job *job);

/* The job borrows from the JSON, and owns its problems and its run until job_release. */
bool job_from_json(const cJSON *json, struct job *out, struct error *err);
void job_release(struct job *job);

struct progress {
    char stage[16];     /* "compiling", "waiting", "testing", "timing", "explaining", "checking" */
    char case_name[64]; /* empty while compiling */
    int done;           /* cases, or ranked sizes, finished in this stage */
    int total;
};

/* {"stage", "case", "done", "total"}, and back from JSON that may be anything. */
cJSON *progress_to_json(const struct progress *progress);
struct progress progress_from_json(const cJSON *json);

struct progress_listener {
    void (*report)(void *context, const struct progress *progress); /* may be NULL */
    void *context;
};

void progress_report(struct progress_listener listener, const char *stage, const char *case_name,
                     int done, int total);

/* Passes progress on under another stage's name. The listener lasts as long as the relay. */
struct progress_relay {
    struct progress_listener to;
    const char *stage;
};

struct progress_listener progress_relay(struct progress_relay *relay);
