/* Allocation that aborts when memory runs out. Bound any size that a user controls first. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

/* Zeroed memory for count items. */
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));

/* Resizes to count items; new ones are not zeroed. */
void *xrealloc(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for items[count], and zeroes it, in an array that only this function has sized:
 *     list = xgrow(list, count, sizeof *list);
 *     list[count++] = item; */
void *xgrow(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xstrndup(const char *text, size_t length) __attribute__((returns_nonnull));
char *xformat(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

static inline size_t round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

static inline void memory_cleanup(void *pointer)
{
    free(*(void **)pointer);
}

/* Frees the variable's value when it leaves scope. */
#define AUTO_FREE __attribute__((cleanup(memory_cleanup)))
