/* A ZIP archive, written in memory by libzip. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Starts as {0}. */
struct archive {
    struct zip *zip;
    struct zip_source *buffer;
    size_t total; /* of the files' lengths */
};

/* `path` is stored as it is, so the caller must make it safe. `modified` is in Unix seconds. More
 * than 1 GiB in all is an ERROR_INPUT. */
bool archive_add(struct archive *archive, const char *path, const char *contents, int64_t modified,
                 struct error *err);

/* Appends the bytes of an archive that has at least one file. Nothing may be added afterwards. */
bool archive_finish(struct archive *archive, struct text *out, struct error *err);
void archive_free(struct archive *archive);

#define AUTO_ARCHIVE __attribute__((cleanup(archive_free)))
