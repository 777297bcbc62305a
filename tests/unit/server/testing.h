/* cmocka, after the headers that it needs, and JSON literals. */
#pragma once

#include "base/json.h"
#include "base/memory.h"
#include "base/text.h"
#include "runner/core/result.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* Single quotes stand for double ones. */
static inline cJSON *json_literal(const char *literal)
{
    AUTO_FREE char *text = string_replace(literal, "'", "\"");
    cJSON *value = NULL;
    struct error err;

    assert_true(json_parse(text, strlen(text), &value, &err));
    return value;
}

static inline struct result *result_literal(const char *literal)
{
    AUTO_JSON cJSON *json = json_literal(literal);
    struct result *result = NULL;
    struct error err;

    assert_true(result_from_json(json, &result, &err));
    return result;
}

/* Frees `actual`. */
static inline void assert_made(char *actual, const char *expected)
{
    assert_string_equal(actual, expected);
    free(actual);
}
