/* Ties SASS to the lines of the user's file, by the comments that nvdisasm puts in it. */
#pragma once

#include "runner/core/result.h"

/* The functions that hold code of the user's, from the output of `nvdisasm -c -gi`. Sets *cut if
 * there is more than a listing holds. */
struct code sass_read(const char *disassembly, bool *cut);
