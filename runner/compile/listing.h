/* Ties PTX to the lines of the user's file, by the .loc directives in it. */
#pragma once

#include "runner/core/result.h"

/* Code as it is being read. Starts as {0}. */
struct listing {
    struct code code;
    bool in_function; /* clear it to begin another */
    int statement_count;
};

void listing_add(struct listing *listing, const char *symbol, uint32_t line, const char *statement);
bool listing_is_full(const struct listing *listing);

/* A whole line, trimmed and with single spaces. It is the caller's to free. */
char *listing_tidy(const char *line, size_t length);

/* The functions that hold code of the user's. */
struct code listing_of_ptx(const char *ptx);

/* These two give 0 if there is no such line. A function without a body has that of its call. */
uint32_t listing_line_of_statement(const char *ptx, uint32_t ptx_line);
uint32_t listing_line_of_function(const char *ptx, const char *symbol);
