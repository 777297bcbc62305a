/* A benchmark's three files: PREFIX.csv, PREFIX.json and PREFIX.svg. */
#pragma once

#include "cli/bench/summary.h"

/* Fails if one cannot be written, or would replace anything but an earlier benchmark's. */
bool files_check(const char *prefix, struct error *err);

/* Whether any is there. */
bool files_exist(const char *prefix);

bool files_write(const char *prefix, const struct summary *summary, struct error *err);
