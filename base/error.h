/* Why a call failed, in words for the person who can mend it. Libraries fill one and never log. */
#pragma once

#include <stdbool.h>

enum error_kind {
    ERROR_INPUT,  /* the caller's file, argument or request is at fault */
    ERROR_SYSTEM, /* the judge, the machine or the network is */
    ERROR_FULL,   /* a disk has no room: the same call will work once it has */
};

struct error {
    enum error_kind kind;
    char message[1024];
};

/* Replaces the error. The arguments may include err->message, to add context to it. */
void error_set(struct error *err, enum error_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A system error that ends in ": " and the text for errno, which is preserved. It is an
 * ERROR_FULL if errno says so. */
void error_set_errno(struct error *err, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

bool errno_means_full(int number);

static inline bool error_result(void)
{
    return false;
}

/* For `return fail_input(err, ...)`. Macros, so that analysers can see the result is false. */
#define fail_input(err, ...) (error_set(err, ERROR_INPUT, __VA_ARGS__), error_result())
#define fail_system(err, ...) (error_set(err, ERROR_SYSTEM, __VA_ARGS__), error_result())
#define fail_errno(err, ...) (error_set_errno(err, __VA_ARGS__), error_result())

/* Puts "CONTEXT: " before the message and keeps its kind. */
#define fail_within(err, format, ...) \
    (error_set(err, (err)->kind, format ": %s", ##__VA_ARGS__, (err)->message), error_result())
