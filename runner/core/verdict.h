/* The words that results are made of. Their names are part of the JSON interface. */
#pragma once

enum verdict {
    VERDICT_ACCEPTED,
    VERDICT_WRONG_ANSWER,
    VERDICT_COMPILE_ERROR,
    VERDICT_RUNTIME_ERROR,
    VERDICT_TIME_LIMIT,
    VERDICT_MEMORY_LIMIT,
    VERDICT_OUTPUT_LIMIT,
    VERDICT_UNSUPPORTED,
    VERDICT_JUDGE_ERROR,
    VERDICT_COUNT,
};

/* "wrong_answer" */
const char *verdict_name(enum verdict verdict);

/* "Wrong answer" for "wrong_answer"; a name that this release does not know is its own title. */
const char *verdict_title(const char *name);
