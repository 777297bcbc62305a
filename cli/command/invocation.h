/* One run of a command: what was typed, and the exit status that it earns. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum exit_status {
    EXIT_DONE = 0,
    EXIT_REJECTED = 1, /* a verdict other than accepted, or a failed check */
    EXIT_BAD_INPUT = 2,
    EXIT_JUDGE_FAILED = 3,
};

enum option {
    OPTION_PROBLEM,
    OPTION_FILTER,
    OPTION_DEVICE,
    OPTION_OFFERED_DEVICE,
    OPTION_BOARD,
    OPTION_VERSION,
    OPTION_MODEL,
    OPTION_OF_PROBLEM,
    OPTION_OF_USER,
    OPTION_OF_ASSIGNMENT,
    OPTION_PROBLEMS,
    OPTION_SERVER,
    OPTION_NO_WAIT,
    OPTION_WAIT,
    OPTION_WATCH,
    OPTION_USER,
    OPTION_WITH_TOKEN,
    OPTION_LIMIT,
    OPTION_BEFORE,
    OPTION_STARTER,
    OPTION_DATA,
    OPTION_LISTEN,
    OPTION_WORKERS,
    OPTION_WORKER_TIMEOUT,
    OPTION_NATS,
    OPTION_NATS_CREDENTIALS,
    OPTION_NATS_CA,
    OPTION_NATS_CERT,
    OPTION_NATS_KEY,
    OPTION_USER_QUEUE,
    OPTION_USER_HOURLY,
    OPTION_TLS_CERT,
    OPTION_TLS_KEY,
    OPTION_LOG_FORMAT,
    OPTION_SIGN_UP,
    OPTION_JOIN_CODE,
    OPTION_USER_HEADER,
    OPTION_TRUSTED_PROXY,
    OPTION_CONFIG,
    OPTION_ROLE,
    OPTION_SIGNATURE,
    OPTION_FOLDER,
    OPTION_GRADESCOPE,
    OPTION_POINTS,
    OPTION_CSV,
    OPTION_JOBS,
    OPTION_PROFILE,
    OPTION_PTX,
    OPTION_SASS,
    OPTION_SWEEP,
    OPTION_BASELINE,
    OPTION_PREFIX,
    OPTION_TORCH,
    OPTION_MODULE,
    OPTION_NVCC_FLAG,
    OPTION_BUILD_DIR,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_COUNT,
};

/* A set of options is a mask: WITH(DEVICE) | WITH(JSON). */
#define WITH(name) (UINT64_C(1) << OPTION_##name)

_Static_assert(OPTION_COUNT <= 64, "a set of options has one bit for each");

struct option_spec {
    const char *name;
    char letter;       /* 0 if it has none */
    const char *value; /* NULL for a switch */
    const char *help;
};

const struct option_spec *option_spec(enum option option);
bool option_is_in(uint64_t set, enum option option);

struct option_values {
    char **items;
    size_t count;
};

struct invocation {
    const char *operand; /* the first, or NULL */
    struct option_values operands;
    struct option_values options[OPTION_COUNT];
    enum exit_status status; /* for the command to set */
};

/* Reads the words after the command's name: options from `allowed`, before or after the
 * operands. It reads on after a mistake, so that --json and --help still count. */
bool invocation_parse(struct invocation *invocation, uint64_t allowed, char **words,
                      struct error *err);
void invocation_free(struct invocation *invocation);

bool option_given(const struct invocation *invocation, enum option option);

/* The last value given. */
const char *option_value(const struct invocation *invocation, enum option option,
                         const char *fallback);

/* A whole number from 1 to `maximum`; `*out` stays as it is if the option was not given. */
bool option_count(const struct invocation *invocation, enum option option, int maximum, int *out,
                  struct error *err);

void option_add(struct invocation *invocation, enum option option, const char *value);

/* The option of `allowed` with this long name; an error offers the nearest. */
bool option_find(const char *name, uint64_t allowed, enum option *out, struct error *err);
