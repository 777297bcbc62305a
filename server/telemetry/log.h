/* The log of a server or a worker: one line for each event, on standard error. Any thread may
 * write. Never give it a token, a password, a source, or a path or URL that could hold a secret. */
#pragma once

#include "base/json.h"

enum log_level {
    LEVEL_INFO,
    LEVEL_WARNING,
    LEVEL_ERROR,
};

/* "text", the default, or "json". Before any thread starts. */
bool log_set_format(const char *name, struct error *err);

/* Whether standard output, too, is likely to be kept where others can read it: it is systemd's
 * journal, or the format is JSON. */
bool log_is_collected(void);

/* Takes `fields`, an object of strings and numbers. */
void log_event(enum log_level level, const char *event, cJSON *fields);

/* An event whose only field is its "message". */
void log_message(enum log_level level, const char *event, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
