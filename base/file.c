#include "base/file.h"

#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_reading(const char *path, struct error *err)
{
    error_set_errno(err, "cannot read %s", path);
    err->kind = ERROR_INPUT;
    return false;
}

static bool read_all(int descriptor, const char *path, size_t limit, struct text *out,
                     struct error *err)
{
    char chunk[16 * KIB];

    for (size_t total = 0;;) {
        ssize_t count = read(descriptor, chunk, sizeof chunk);

        if (count == 0)
            return true;
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return fail_reading(path, err);

        total += (size_t)count;
        if (total > limit)
            return fail_input(err, "%s is larger than the limit of %s", path,
                              bytes_label(limit).text);
        text_add_bytes(out, chunk, (size_t)count);
    }
}

bool file_read(const char *path, size_t limit, struct text *out, struct error *err)
{
    AUTO_CLOSE int descriptor = open(path, O_RDONLY | O_CLOEXEC);

    if (descriptor < 0)
        return fail_reading(path, err);
    return read_all(descriptor, path, limit, out, err);
}

bool file_read_untrusted(const char *path, size_t limit, struct text *out, struct error *err)
{
    AUTO_CLOSE int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;

    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return fail_reading(path, err);
    if (!S_ISREG(status.st_mode))
        return fail_input(err, "%s is not a regular file", path);
    return read_all(descriptor, path, limit, out, err);
}

bool file_write(const char *path, const void *bytes, size_t length, mode_t mode, struct error *err)
{
    AUTO_FREE char *temporary = xformat("%s.XXXXXX", path);
    AUTO_CLOSE int descriptor = mkostemp(temporary, O_CLOEXEC);

    if (descriptor < 0)
        return fail_errno(err, "cannot write %s", path);

    if (!descriptor_write(descriptor, bytes, length) || fchmod(descriptor, mode) != 0 ||
        rename(temporary, path) != 0) {
        error_set_errno(err, "cannot write %s", path);
        unlink(temporary);
        return false;
    }
    return true;
}

bool file_rename_new(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return true;

    /* NFS does not know the flag. */
    return errno == EINVAL && link(from, to) == 0 && unlink(from) == 0;
}

bool file_sync(const char *path, struct error *err)
{
    AUTO_CLOSE int descriptor = open(path, O_RDONLY | O_CLOEXEC);

    return (descriptor >= 0 && fsync(descriptor) == 0) || fail_errno(err, "cannot write %s", path);
}

bool file_try_lock(const char *path, int *out, struct error *err)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);

    if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
        descriptor_close(&descriptor);
        return fail_errno(err, "cannot lock %s", path);
    }

    *out = descriptor;
    return true;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool directory_exists(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool directory_create(const char *path, mode_t mode, struct error *err)
{
    AUTO_FREE char *partial = xformat("%s/", path);

    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(partial, mode) != 0 && errno != EEXIST)
            return fail_errno(err, "cannot create the folder %s", partial);
        *slash = '/';
    }
    if (!directory_exists(path))
        return fail_input(err, "%s is not a folder", path);
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    remove(path);
    return 0;
}

void directory_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

bool directory_list(const char *path, char ***names, struct error *err)
{
    DIR *directory = opendir(path);
    char **list = NULL;
    size_t count = 0;

    if (!directory)
        return fail_reading(path, err);

    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (entry->d_name[0] == '.')
            continue;
        list = xgrow(list, count, sizeof *list);
        list[count++] = xstrdup(entry->d_name);
    }
    closedir(directory);

    *names = xgrow(list, count, sizeof *list);
    qsort(*names, count, sizeof **names, string_compare);
    return true;
}

void names_free(char ***names)
{
    for (char **name = *names; name && *name; name++)
        free(*name);
    free(*names);
    *names = NULL;
}

bool descriptor_read(int descriptor, void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t count = read(descriptor, (char *)bytes + done, length - done);

        if (count == 0)
            errno = 0;
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool descriptor_write(int descriptor, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t count = write(descriptor, (const char *)bytes + done, length - done);

        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool descriptor_holding(const struct text *contents, int *out, struct error *err)
{
    int file = memfd_create("contents", MFD_CLOEXEC);

    if (file < 0 || !descriptor_write(file, contents->data, contents->length) ||
        lseek(file, 0, SEEK_SET) != 0) {
        descriptor_close(&file);
        return fail_errno(err, "cannot make a file in memory");
    }

    *out = file;
    return true;
}

bool descriptor_is_ready(int descriptor, int milliseconds)
{
    struct pollfd watched = {descriptor, POLLIN, 0};

    return TEMP_FAILURE_RETRY(poll(&watched, 1, milliseconds)) == 1;
}

void descriptor_close(int *descriptor)
{
    int number = errno;

    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
    errno = number;
}
