/* Ties PTX to the lines of the user's file, by the .loc directives in it. */
#pragma once

#include "base/json.h"

#include <stdint.h>

/* The functions that hold code of the user's, as docs/results.md describes `ptx`. */
cJSON *listing_json(const char *ptx);

/* These two give 0 if there is no such line. A function without a body has that of its call. */
uint32_t listing_line_of_statement(const char *ptx, uint32_t ptx_line);
uint32_t listing_line_of_function(const char *ptx, const char *symbol);
