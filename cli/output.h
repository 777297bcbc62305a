/* Files that a command makes for the user. */
#pragma once

#include "base/error.h"

/* Finds out, without touching the file, whether output_write could make it. */
bool output_check(const char *path, struct error *err);

/* Replaces the file at once, with the permissions that the umask gives. */
bool output_write(const char *path, const char *contents, struct error *err);
