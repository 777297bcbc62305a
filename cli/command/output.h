/* Files that a command makes for the user. */
#pragma once

#include "base/error.h"

/* The path that was `given`, with the `usual` name in it if it is a folder or NULL. The caller's to
 * free. */
char *output_choose(const char *given, const char *usual);

/* Finds out, without touching the file, whether output_write could and may make it. A file that is
 * there may be replaced only if it is empty, or `is_ours` knows it as the command's own output. */
bool output_check(const char *path, bool (*is_ours)(const char *contents), struct error *err);

/* Replaces the file at once, with the permissions that the umask gives. */
bool output_write(const char *path, const char *contents, struct error *err);

/* Writes a file that must be new. If it is not, the error ends with `if_taken`. */
bool output_create(const char *path, const char *contents, const char *if_taken, struct error *err);
