/* The files that students handed in, as a course's web site packs them. */
#pragma once

#include "base/error.h"

#include <stddef.h>

struct handed_in {
    char *path;
    const char *name; /* the part of the path below the folder, for people */
};

/* Gives the sources below the folder, in order of path. The array and each path are the caller's to
 * free. Warns of archives and of likely sources under other endings, which would otherwise be
 * missed in silence. None at all is an error. */
bool handed_in_find(const char *folder, struct handed_in **out, size_t *count, struct error *err);

/* As source_read, but refuses what could keep it waiting, such as a FIFO. */
bool handed_in_read(const char *path, char **out, struct error *err);
