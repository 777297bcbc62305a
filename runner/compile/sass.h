/* Ties SASS to the lines of the user's file, by the comments that nvdisasm puts in it. */
#pragma once

#include "base/json.h"

/* The functions that hold code of the user's, as docs/results.md describes those of `sass`, from
 * the output of `nvdisasm -c -gi`. Sets *cut if there is more than a listing holds. */
cJSON *sass_json(const char *disassembly, bool *cut);
