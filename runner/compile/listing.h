/* Ties PTX to the lines of the user's file, by the .loc directives in it. */
#pragma once

#include "base/json.h"

#include <stdint.h>

/* Functions, each in stretches of statements that belong to one line of the source. */
struct listing {
    const char *key; /* of a stretch's statements */
    cJSON *functions;
    cJSON *stretches; /* of the current function; set it to NULL to begin another */
    cJSON *statements;
    uint32_t line;
    int count;
};

void listing_add(struct listing *listing, const char *symbol, uint32_t line, const char *statement);
bool listing_is_full(const struct listing *listing);

/* A whole line, trimmed and with single spaces. It is the caller's to free. */
char *listing_tidy(const char *line, size_t length);

/* The functions that hold code of the user's, as docs/results.md describes `ptx`. */
cJSON *listing_json(const char *ptx);

/* These two give 0 if there is no such line. A function without a body has that of its call. */
uint32_t listing_line_of_statement(const char *ptx, uint32_t ptx_line);
uint32_t listing_line_of_function(const char *ptx, const char *symbol);
