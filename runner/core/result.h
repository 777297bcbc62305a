/* The result of one grading. docs/results.md says what each member means.
 *
 * A result owns all that it points to, and its lists are sized by xgrow. A string or a struct is
 * NULL only where a comment says that it may be. */
#pragma once

#include "runner/core/device.h"
#include "runner/core/insights.h"
#include "runner/core/sizes.h"
#include "runner/core/verdict.h"

enum score_unit {
    SCORE_MICROSECONDS, /* measured on a GPU */
    SCORE_CYCLES,       /* modelled by the emulator */
    SCORE_UNIT_COUNT,
};

/* The name of each, and then NULL. */
extern const char *const score_unit_names[];

struct score {
    double value;
    enum score_unit unit;
};

/* The most that a card can do. Zeros if that is not known. */
struct card_limits {
    double gb_per_s;
    double gflop_per_s;
};

struct result_device {
    enum device_kind kind;
    char *name;
    char *model;    /* the emulator's timing model; NULL for a GPU, and for the first model */
    char *fallback; /* why no GPU was used; or NULL */
    char *driver;   /* of a GPU that has been opened; otherwise NULL */
    struct card_limits limits;
};

struct wrong_element {
    uint64_t *index; /* in each dimension */
    size_t dimensions;
    double expected;
    double actual;
    bool unwritten;
};

struct wrong_map {
    uint64_t shape[2]; /* in elements */
    uint64_t cell[2];
    char **rows; /* with a character for each cell */
    size_t row_count;
};

enum pattern_kind {
    PATTERN_NONE,
    PATTERN_TRANSPOSED,
    PATTERN_SHIFTED,
    PATTERN_REVERSED,
    PATTERN_FACTOR,
    PATTERN_OFFSET,
    PATTERN_FIRST_ONLY,
    PATTERN_LAST_ONLY,
    PATTERN_KIND_COUNT,
};

enum shift_unit {
    SHIFT_ELEMENT,
    SHIFT_ROW,
    SHIFT_UNIT_COUNT,
};

/* Its kind says which of the other members it has. */
struct pattern {
    enum pattern_kind kind;

    double shift; /* 1 if each value stands one place too late, -1 if too early */
    enum shift_unit shift_unit;

    double factor; /* actual over expected */
    double offset; /* actual minus expected */

    /* The part that is right: rows and columns of a corner, or 0 and the length of a run. */
    uint64_t extent[2];
    bool has_whole_rows; /* not in the JSON */
};

struct result_mismatch {
    char *buffer;
    uint64_t wrong;
    uint64_t total;
    uint64_t unwritten;
    struct wrong_element *first;
    size_t first_count;
    struct wrong_map *map;   /* or NULL */
    struct pattern *pattern; /* or NULL */
};

struct result_case {
    char *name;
    enum verdict verdict;
    bool hidden; /* then nothing below is known, or written */
    struct sizes sizes;
    double run_ms;
    bool ranked;
    struct result_mismatch *mismatch; /* or NULL */
};

enum severity {
    SEVERITY_OK,   /* only of a check's finding */
    SEVERITY_HINT, /* only of a diagnostic */
    SEVERITY_WARNING,
    SEVERITY_ERROR,
    SEVERITY_COUNT,
};

struct diagnostic {
    char *kind;
    enum severity severity;
    uint32_t line; /* these two are 0 if unknown */
    uint32_t other_line;
    char *message;
    bool has_saving;
    double saves_us;
    char *device; /* that found it, if that is not the result's; otherwise NULL */
};

/* The problem's work over a time. A figure is 0 if the problem does not declare that work. */
struct throughput {
    double gb_per_s;
    double gflop_per_s;
    double limit_us;
    double share_of_limit;
    enum bound bound; /* BOUND_MEMORY, BOUND_COMPUTE or BOUND_UNKNOWN */
};

struct result_timing {
    struct sizes sizes;
    double median_us;
    double p20_us;
    double p80_us;
    uint64_t rounds;
    struct throughput throughput;
    bool noisy;
    bool throttled;
};

struct estimate {
    char device[128];
    struct sizes sizes;
    double us;
    double median_error;
    struct throughput throughput;
    struct card_limits limits;
};

struct modelled_size {
    struct sizes sizes;
    double cycles;
    bool has_limit;
    double limit_cycles;
    struct estimate *estimate; /* NULL under the first timing model */
};

enum grading_stage {
    GRADING_COMPILE,
    GRADING_WAIT,
    GRADING_LOAD,
    GRADING_TEST,
    GRADING_TIME,
    GRADING_LARGER,
    GRADING_MODEL,
    GRADING_STAGE_COUNT,
};

struct stage_time {
    bool reached;
    double ms;
};

struct result_profile {
    struct sizes sizes;
    struct line_profile *lines;
    size_t line_count;
};

/* Statements of PTX or SASS that belong to one line of the source, or with line 0 to a header. */
struct code_run {
    uint32_t line;
    char **statements;
    size_t statement_count;
};

struct code_function {
    char *name;
    struct code_run *runs;
    size_t run_count;
};

struct code {
    struct code_function *functions;
    size_t function_count;
};

struct result_sass {
    char *architecture;
    struct code code;
    char *message; /* why the code is missing or cut short; or NULL */
};

/* How the emulator's run ended, when one followed a GPU's. */
struct second_opinion {
    enum verdict verdict;
    char *message;
};

struct check_finding {
    char *kind;
    enum severity severity;
    char *message;
};

/* What `judge problem check` has found. */
struct problem_check {
    bool passed;
    struct check_finding *findings;
    size_t finding_count;
};

struct result {
    char *problem;
    enum verdict verdict;
    char *message;
    struct result_device device;
    char *toolkit; /* these two are NULL if no worker took the job */
    char *problem_version;
    char *compiler_output;
    char *printed;
    struct stage_time stages[GRADING_STAGE_COUNT];

    struct result_case *cases;
    size_t case_count;
    struct sizes *left_out;
    size_t left_out_count;
    struct diagnostic *diagnostics;
    size_t diagnostic_count;
    struct result_timing *timings;
    size_t timing_count;
    struct modelled_size *modelled;
    size_t modelled_count;
    struct launch_row *launches;
    size_t launch_count;

    /* Each of these may be NULL. */
    struct score *score;
    struct estimate *estimate;
    struct result_profile *profile;
    struct code *ptx;
    struct result_sass *sass;
    struct second_opinion *emulator;
    struct problem_check *check;

    bool tells_of_sass; /* whether it has `sass_available` */
    bool sass_available;

    uint64_t missing_members; /* that the release which stored it did not have yet */
};

/* A result with no cases and no message yet. */
struct result *result_create(const char *problem_id, const struct device *device);

/* A whole `judge_error` result, for a job that was not graded. */
struct result *result_of_failure(const char *problem_id, const struct device *device,
                                 const char *message);

/* Accepts NULL. */
void result_free(struct result *result);
void result_cleanup(struct result **result);

#define AUTO_RESULT __attribute__((cleanup(result_cleanup)))

/* Once the GPU has been opened. */
void result_set_card(struct result *result, const struct card *card);
struct card_limits card_limits_of(const struct card *card);

/* Takes the message. */
void result_set_message(struct result *result, char *message);

/* Gives the new diagnostic, which lasts until the next is added. Gives NULL and adds nothing if the
 * result has one of this kind and severity on this line, or has enough of them. */
struct diagnostic *result_add_diagnostic(struct result *result, const char *kind,
                                         enum severity severity, uint32_t line,
                                         const char *message);

/* The emulator's timing model, without which its scores cannot be compared; "" for a GPU. */
const char *result_model(const struct result *result);

size_t result_count_warnings(const struct result *result);

/* The first that did not pass, or NULL. */
const struct result_case *result_failed_case(const struct result *result);

void check_add_finding(struct problem_check *check, const char *kind, enum severity severity,
                       const char *message);

void code_free(struct code *code);

/* The reader takes what any release has stored, and the writer gives the same members back. Reading
 * fails only without a known verdict, or for a score that is no number of a known unit. */
bool result_from_json(const cJSON *json, struct result **out, struct error *err);
cJSON *result_to_json(const struct result *result);

/* The same, from text and to one line of text that is the caller's to free. */
bool result_parse(const char *text, struct result **out, struct error *err);
char *result_print(const struct result *result);

/* {"value", "unit"}. Reading gives false for anything else, such as null. */
bool score_from_json(const cJSON *json, struct score *out);
cJSON *score_to_json(struct score score);

const char *score_unit_name(enum score_unit unit); /* "us" or "cycles" */
const char *severity_name(enum severity severity); /* "warning" */
const char *bound_name(enum bound bound);          /* "memory"; "" for BOUND_UNKNOWN */

/* For the types that hold parts of a result. */
map_function map_result_device, map_diagnostic, map_timing, map_estimate;
