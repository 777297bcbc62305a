#include "runner/compile/cache.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#define CACHE_LIMIT GIB
#define FILE_LIMIT (64 * MIB)
#define NEARLY_FULL (32 * MIB)
#define WORKING_ROOM (64 * MIB)    /* enough that a usual compile leaves more than NEARLY_FULL */
#define BYTES_PER_FILE (512 * KIB) /* to ask for free inodes in proportion */
#define KEY_BYTES 20

/* Entries this young may be about to be opened. */
#define GRACE_SECONDS 60

struct entry_use {
    char *path;
    time_t used;
    uint64_t bytes;
};

static bool is_past_grace(const struct stat *status)
{
    return time(NULL) - status->st_mtime > GRACE_SECONDS;
}

void scratch_remove_abandoned(void)
{
    AUTO_FREE char *root = path_user_folder(FOLDER_CACHE);
    AUTO_FREE char *folder = xformat("%s/scratch", root);
    AUTO_NAMES char **names = NULL;
    struct error ignored;

    if (!directory_list(folder, &names, &ignored))
        return;

    for (char **name = names; *name; name++) {
        AUTO_FREE char *path = xformat("%s/%s", folder, *name);
        AUTO_CLOSE int lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

        if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
            directory_remove(path);
    }
}

bool cache_open(struct cache *out, struct error *err)
{
    AUTO_FREE char *root = path_user_folder(FOLDER_CACHE);
    AUTO_FREE char *entries = xformat("%s/compiled", root);
    AUTO_FREE char *scratch = xformat("%s/scratch", root);

    if (!directory_create(entries, 0700, err) || !directory_create(scratch, 0700, err))
        return fail_system(err, "%s; set XDG_CACHE_HOME to a folder that you can write",
                           err->message);
    if (sodium_init() < 0)
        return fail_system(err, "cannot start libsodium");

    scratch_remove_abandoned();
    out->root = realpath(root, NULL);
    return out->root || fail_errno(err, "cannot use %s", root);
}

void cache_close(struct cache *cache)
{
    free(cache->root);
    cache->root = NULL;
}

char *cache_entry(const struct cache *cache, const char *const *parts)
{
    crypto_generichash_state state;
    unsigned char hash[KEY_BYTES];
    char key[2 * KEY_BYTES + 1];

    /* Each part is hashed with its NUL, so that no two lists run together in the same way. */
    crypto_generichash_init(&state, NULL, 0, sizeof hash);
    for (; *parts; parts++)
        crypto_generichash_update(&state, (const unsigned char *)*parts, strlen(*parts) + 1);
    crypto_generichash_final(&state, hash, sizeof hash);

    sodium_bin2hex(key, sizeof key, hash, sizeof hash);
    return xformat("%s/compiled/%s", cache->root, key);
}

bool cache_has(const char *entry)
{
    return utimensat(AT_FDCWD, entry, NULL, 0) == 0;
}

bool cache_read(const char *entry, const char *name, size_t limit, struct text *out,
                struct error *err)
{
    AUTO_FREE char *path = xformat("%s/%s", entry, name);

    text_free(out);
    return file_read(path, limit, out, err);
}

bool scratch_create(const struct cache *cache, struct scratch *out, struct error *err)
{
    AUTO_FREE char *parent = xformat("%s/scratch", cache->root);

    if (!directory_create(parent, 0700, err))
        return false;

    /* Until it is locked, another judge may take it for abandoned and remove it. */
    for (;;) {
        AUTO_FREE char *path = xformat("%s/XXXXXX", parent);

        if (!mkdtemp(path))
            return fail_errno(err, "cannot create a folder in %s", parent);

        int lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (lock < 0 && errno != ENOENT)
            return fail_errno(err, "cannot open %s", path);

        TEMP_FAILURE_RETRY(flock(lock, LOCK_EX));
        if (directory_exists(path)) {
            *out = (struct scratch){xstrdup(path), lock};
            return true;
        }
        descriptor_close(&lock);
    }
}

static bool write_below(const char *folder, const char *name, const char *bytes, size_t length,
                        mode_t mode, struct error *err)
{
    AUTO_FREE char *path = xformat("%s/%s", folder, name);
    AUTO_FREE char *parent = path_parent(path);

    return directory_create(parent, 0700, err) && file_write(path, bytes, length, mode, err);
}

bool scratch_write(const struct scratch *scratch, const char *name, const char *bytes,
                   size_t length, struct error *err)
{
    return write_below(scratch->path, name, bytes, length, 0600, err);
}

/* Some file systems have no count of files, and give 0 for it. */
static bool lacks_room(const char *path, uint64_t bytes)
{
    struct statvfs space;

    return statvfs(path, &space) == 0 && space.f_blocks > 0 &&
           ((uint64_t)space.f_bavail * space.f_frsize < bytes ||
            (space.f_files > 0 && space.f_favail < bytes / BYTES_PER_FILE));
}

bool scratch_is_full(const struct scratch *scratch)
{
    return lacks_room(scratch->path, NEARLY_FULL);
}

void scratch_remove(struct scratch *scratch)
{
    if (!scratch->path)
        return;

    directory_remove(scratch->path);
    descriptor_close(&scratch->lock);
    free(scratch->path);
    scratch->path = NULL;
}

static uint64_t folder_bytes(const char *folder)
{
    AUTO_NAMES char **names = NULL;
    struct error ignored;
    uint64_t bytes = 0;

    directory_list(folder, &names, &ignored);
    for (char **name = names; name && *name; name++) {
        AUTO_FREE char *path = xformat("%s/%s", folder, *name);
        struct stat status;

        bytes += stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
    }
    return bytes;
}

static int oldest_first(const void *left, const void *right)
{
    time_t left_used = ((const struct entry_use *)left)->used;
    time_t right_used = ((const struct entry_use *)right)->used;

    return (left_used > right_used) - (left_used < right_used);
}

/* Moved first, so that no other judge finds half of an entry. That takes no room on a full disk. */
static void evict(const struct cache *cache, const char *entry)
{
    AUTO_FREE char *bin = xformat("%s/scratch/%s", cache->root, path_name(entry));

    if (rename(entry, bin) == 0)
        directory_remove(bin);
}

void cache_trim(const struct cache *cache)
{
    AUTO_FREE char *folder = xformat("%s/compiled", cache->root);
    AUTO_NAMES char **names = NULL;
    AUTO_FREE struct entry_use *uses = NULL;
    struct error ignored;
    size_t count = 0;
    uint64_t total = 0;
    bool needs_room = true;

    directory_list(folder, &names, &ignored);
    for (; names && names[count]; count++) {
        char *path = xformat("%s/%s", folder, names[count]);
        struct stat status = {0};

        stat(path, &status);
        uses = xgrow(uses, count, sizeof *uses);
        uses[count] = (struct entry_use){path, status.st_mtime, folder_bytes(path)};
        total += uses[count].bytes;
    }
    if (!uses)
        return;

    qsort(uses, count, sizeof *uses, oldest_first);
    for (size_t i = 0; i < count; i++) {
        struct stat status;

        needs_room = needs_room && (total > CACHE_LIMIT || lacks_room(folder, WORKING_ROOM));
        if (needs_room && stat(uses[i].path, &status) == 0 && is_past_grace(&status)) {
            evict(cache, uses[i].path);
            total -= uses[i].bytes;
        }
        free(uses[i].path);
    }
}

bool cache_make_room(const struct cache *cache, struct error *err)
{
    if (lacks_room(cache->root, WORKING_ROOM))
        cache_trim(cache);
    if (!lacks_room(cache->root, WORKING_ROOM))
        return true;

    error_set(err, ERROR_FULL, "the disk of %s is full: compiling needs %s free", cache->root,
              bytes_label(WORKING_ROOM).text);
    return false;
}

bool cache_store(const struct cache *cache, const char *entry, const struct scratch *scratch,
                 const char *const *names, struct error *err)
{
    AUTO_FREE char *entries = path_parent(entry);
    AUTO_SCRATCH struct scratch staged = {0};

    if (!directory_create(entries, 0700, err) || !scratch_create(cache, &staged, err))
        return false;

    for (; *names; names += 2) {
        AUTO_FREE char *path = xformat("%s/%s", scratch->path, names[0]);
        AUTO_TEXT struct text bytes = {0};

        if (!file_read_untrusted(path, FILE_LIMIT, &bytes, err) ||
            !write_below(staged.path, names[1], text_string(&bytes), bytes.length, 0700, err))
            return false;
    }

    /* Another judge may have built the same entry meanwhile, which serves as well. */
    if (rename(staged.path, entry) != 0 && errno != ENOTEMPTY && errno != EEXIST)
        return fail_errno(err, "cannot add to the cache in %s", entries);
    return true;
}
