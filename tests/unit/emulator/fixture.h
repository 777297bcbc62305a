/* Runs small kernels a call at a time, and checks the notes that they get.
 *
 * Every kernel takes (int *data, int *flags, int *output, int n, int options). A call starts with
 * data[i] = FIRST_DATUM + i, the flags at 0 and the output poisoned. */
#pragma once

#include "tests/unit/emulator/check.h"

#define FIXTURE_ELEMENTS 4096
#define FIRST_DATUM 1000

struct fixture {
    struct rig rig;
    const char *source; /* the path of the kernels */
    struct buffer data;
    struct buffer flags;
    struct buffer output;
    struct insights insights; /* as last taken */
};

extern struct fixture fixture;

/* Takes the names of the environment variables that hold the two paths. */
void fixture_open(const char *ptx_variable, const char *source_variable);
int fixture_close(void **state);

void fixture_begin_call(enum variation variation);
bool fixture_try_launch(const char *kernel, struct launch_shape shape, int n, int options);
void fixture_launch(const char *kernel, struct launch_shape shape, int n, int options);

/* These two note the transfer, and carry it out. */
void fixture_memset(const struct buffer *buffer, unsigned char value, size_t elements);
void fixture_copy(const struct buffer *to, const struct buffer *from, size_t elements);

/* The line whose comment is the label, or 0 for NULL. */
uint32_t fixture_line(const char *label);

static inline uint32_t element_of(const struct buffer *buffer, size_t index)
{
    return ((const uint32_t *)buffer->host)[index];
}

struct expected_note {
    enum note_kind kind;
    const char *label; /* of its line; NULL for none */
    const char *other_label;
    const char *words; /* NULL if there must be no note */
};

/* Checks that fixture.insights has this note and no other, hints on speed aside. A note on the
 * order of atomics counts only if that is the kind expected. `what` names the case in a failure. */
void assert_note(const char *what, struct expected_note expected);

/* These two take the insights first. */
void assert_warning(const char *what, struct expected_note expected);
void assert_no_warning(const char *what);

/* A launch that has a call to itself. */
struct trial {
    const char *kernel;
    int n;
    int options;
    struct expected_note expected;
};

void assert_trials(const struct trial *trials, size_t count, struct launch_shape shape);

/* Checks that each trial that expects no note gives one output, and no note, in every variation. */
void assert_unvarying(const struct trial *trials, size_t count, struct launch_shape shape);
