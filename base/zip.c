#include "base/zip.h"

#include "base/memory.h"

#include <string.h>
#include <time.h>
#include <zlib.h>

#define FORMAT_VERSION 20
#define MADE_ON_UNIX (3 << 8)
#define PLAIN_FILE_MODE 0100644U

/* zlib's stream is the deflated data that ZIP wants, between these. */
#define ZLIB_HEADER 2
#define ZLIB_TRAILER 4

static void add_number(struct text *text, uint64_t number, int bytes)
{
    for (int i = 0; i < bytes; i++)
        text_add_char(text, (char)(number >> 8 * i));
}

static uint32_t dos_time(int64_t seconds)
{
    time_t time = seconds;
    struct tm parts;

    if (!gmtime_r(&time, &parts) || parts.tm_year < 80)
        parts = (struct tm){.tm_year = 80, .tm_mday = 1};
    return (uint32_t)(parts.tm_year - 80) << 25 | (parts.tm_mon + 1) << 21 | parts.tm_mday << 16 |
           parts.tm_hour << 11 | parts.tm_min << 5 | parts.tm_sec / 2;
}

static void add_to_directory(struct zip *zip, const struct text *description, const char *path)
{
    text_add(&zip->directory, "PK\x01\x02");
    add_number(&zip->directory, MADE_ON_UNIX | FORMAT_VERSION, 2);
    text_add_bytes(&zip->directory, description->data, description->length);
    add_number(&zip->directory, 0, 6); /* no comment, the first disk, no internal attributes */
    add_number(&zip->directory, PLAIN_FILE_MODE << 16, 4);
    add_number(&zip->directory, zip->bytes.length, 4);
    text_add(&zip->directory, path);
    zip->count++;
}

bool zip_add(struct zip *zip, const char *path, const char *contents, int64_t modified,
             struct error *err)
{
    size_t length = strlen(contents);
    uLongf packed_length = compressBound(length);
    AUTO_FREE Bytef *packed = xcalloc(packed_length, 1);
    AUTO_TEXT struct text description = {0};

    if (zip->count == UINT16_MAX || zip->bytes.length + length > GIB)
        return fail_input(err, "an archive holds at most 65,535 files and 1 GiB");
    if (compress(packed, &packed_length, (const Bytef *)contents, length) != Z_OK)
        return fail_system(err, "cannot compress %s", path);
    packed_length -= ZLIB_HEADER + ZLIB_TRAILER;

    add_number(&description, FORMAT_VERSION, 2);
    add_number(&description, 0, 2); /* no flags */
    add_number(&description, Z_DEFLATED, 2);
    add_number(&description, dos_time(modified), 4);
    add_number(&description, crc32_z(0, (const Bytef *)contents, length), 4);
    add_number(&description, packed_length, 4);
    add_number(&description, length, 4);
    add_number(&description, strlen(path), 2);
    add_number(&description, 0, 2); /* no extra fields */
    add_to_directory(zip, &description, path);

    text_add(&zip->bytes, "PK\x03\x04");
    text_add_bytes(&zip->bytes, description.data, description.length);
    text_add(&zip->bytes, path);
    text_add_bytes(&zip->bytes, packed + ZLIB_HEADER, packed_length);
    return true;
}

void zip_finish(struct zip *zip)
{
    size_t start = zip->bytes.length;

    text_add_bytes(&zip->bytes, text_string(&zip->directory), zip->directory.length);
    text_add(&zip->bytes, "PK\x05\x06");
    add_number(&zip->bytes, 0, 4); /* all on the first disk */
    add_number(&zip->bytes, zip->count, 2);
    add_number(&zip->bytes, zip->count, 2);
    add_number(&zip->bytes, zip->directory.length, 4);
    add_number(&zip->bytes, start, 4);
    add_number(&zip->bytes, 0, 2); /* no comment */
}

void zip_free(struct zip *zip)
{
    text_free(&zip->bytes);
    text_free(&zip->directory);
}
