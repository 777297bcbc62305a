#include "base/zip.h"

#include "base/memory.h"

#include <string.h>
#include <zip.h>

#define PLAIN_FILE_MODE 0100644U

static bool open_archive(struct archive *archive, struct error *err)
{
    archive->buffer = zip_source_buffer_create(NULL, 0, 0, NULL);
    archive->zip = zip_open_from_source(archive->buffer, ZIP_TRUNCATE, NULL);
    if (!archive->zip)
        return fail_system(err, "cannot start an archive");

    /* Closing the archive would otherwise free the buffer that it is written to. */
    zip_source_keep(archive->buffer);
    return true;
}

bool archive_add(struct archive *archive, const char *path, const char *contents, int64_t modified,
                 struct error *err)
{
    archive->total += strlen(contents);
    if (archive->total > GIB)
        return fail_input(err, "an archive holds at most 1 GiB");
    if (!archive->zip && !open_archive(archive, err))
        return false;

    zip_t *zip = archive->zip;
    zip_source_t *source = zip_source_buffer(zip, xstrdup(contents), strlen(contents), true);
    zip_int64_t index = zip_file_add(zip, path, source, 0);

    if (index < 0)
        zip_source_free(source);
    if (index < 0 || zip_file_set_mtime(zip, index, modified, 0) != 0 ||
        zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, PLAIN_FILE_MODE << 16) != 0)
        return fail_system(err, "cannot add %s to an archive: %s", path, zip_strerror(zip));
    return true;
}

bool archive_finish(struct archive *archive, struct text *out, struct error *err)
{
    char block[16 * KIB];
    zip_int64_t length = -1;

    if (zip_close(archive->zip) != 0)
        return fail_system(err, "cannot write an archive: %s", zip_strerror(archive->zip));
    archive->zip = NULL;

    if (zip_source_open(archive->buffer) == 0) {
        while ((length = zip_source_read(archive->buffer, block, sizeof block)) > 0)
            text_add_bytes(out, block, (size_t)length);
    }
    return length == 0 || fail_system(err, "cannot read an archive back");
}

void archive_free(struct archive *archive)
{
    zip_discard(archive->zip);
    zip_source_free(archive->buffer);
}
