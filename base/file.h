/* Whole files and folders. Every descriptor opened here is close-on-exec. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <sys/types.h>

/* Appends a file of at most `limit` bytes to `out`. A missing, unreadable or larger file is an
 * ERROR_INPUT that names it. */
bool file_read(const char *path, size_t limit, struct text *out, struct error *err);

/* As file_read, for a file that a sandbox wrote: refuses symlinks, FIFOs and devices. */
bool file_read_untrusted(const char *path, size_t limit, struct text *out, struct error *err);

/* Replaces the file at once: a reader sees the old contents or the new. */
bool file_write(const char *path, const void *bytes, size_t length, mode_t mode, struct error *err);

/* Renames a file, and fails with errno EEXIST rather than replace another. */
bool file_rename_new(const char *from, const char *to);

/* Waits until a file's contents, or a folder's names, are on the disk. */
bool file_sync(const char *path, struct error *err);

/* Locks a private file, which it creates if need be, until the descriptor is closed or the process
 * ends. Fails with errno EWOULDBLOCK if it is locked already. */
bool file_try_lock(const char *path, int *out, struct error *err);

bool file_exists(const char *path);
bool directory_exists(const char *path);

/* Creates the folder and any missing parents. */
bool directory_create(const char *path, mode_t mode, struct error *err);

/* Removes the folder and all that is in it, without following symlinks. */
void directory_remove(const char *path);

/* The names in a folder in byte order, without those that start with a dot, then NULL. */
bool directory_list(const char *path, char ***names, struct error *err);
void names_free(char ***names);

#define AUTO_NAMES __attribute__((cleanup(names_free)))

/* Moves exactly `length` bytes. False on an error or, with errno 0, at the end of the input. */
bool descriptor_read(int descriptor, void *bytes, size_t length);
bool descriptor_write(int descriptor, const void *bytes, size_t length);

/* A file in memory that holds the text, to pass to another process. It is read from its start. */
bool descriptor_holding(const struct text *contents, int *out, struct error *err);

/* Whether there is something to read, or the far end has closed, within that many milliseconds. */
bool descriptor_is_ready(int descriptor, int milliseconds);

/* Closes it unless it is negative, and sets it to -1. Preserves errno. */
void descriptor_close(int *descriptor);

#define AUTO_CLOSE __attribute__((cleanup(descriptor_close)))
