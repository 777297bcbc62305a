/* What the fuzz targets share. */
#pragma once

#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The input up to its first NUL, the caller's to free. */
static inline char *fuzz_string(const uint8_t *data, size_t size)
{
    return xstrndup(size ? (const char *)data : "", size);
}

/* A promise of the code under test. The fuzzer keeps an input that breaks one. */
#define REQUIRE(condition) \
    ((condition)           \
         ? (void)0         \
         : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), abort()))
