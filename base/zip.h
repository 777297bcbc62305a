/* A ZIP archive, written in memory. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Starts as {0}. */
struct zip {
    struct text bytes;
    struct text directory;
    size_t count;
};

/* `path` is stored as it is, so the caller must make it safe. `modified` is in Unix seconds. More
 * than 65,535 files or 1 GiB is an ERROR_INPUT. */
bool zip_add(struct zip *zip, const char *path, const char *contents, int64_t modified,
             struct error *err);

/* Completes `bytes`. Nothing may be added afterwards. */
void zip_finish(struct zip *zip);
void zip_free(struct zip *zip);

#define AUTO_ZIP __attribute__((cleanup(zip_free)))
