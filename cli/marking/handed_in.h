/* The files that students handed in, as a course's web site packs them. */
#pragma once

#include "base/json.h"

/* Gives an array of {"file", "path"} for the sources below the folder, in order of path. "file" is
 * for people, and starts below the folder; "path" keeps the bytes that "file" has to repair. Warns
 * of archives and of likely sources under other endings, which would otherwise be missed in
 * silence. None at all is an error. */
bool handed_in_find(const char *folder, cJSON **out, struct error *err);

/* As source_read, but refuses what could keep it waiting, such as a FIFO. */
bool handed_in_read(const char *path, char **out, struct error *err);
