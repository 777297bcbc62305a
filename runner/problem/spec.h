/* A loaded problem's insides, for the runner. Arrays are indexed by solve's parameters. */
#pragma once

#include "base/yaml_tree.h"
#include "runner/core/device.h"
#include "runner/core/fill_kind.h"
#include "runner/problem/expression.h"
#include "runner/problem/problem.h"
#include "runner/problem/routines.h"
#include "runner/problem/signature.h"

#define DIMENSION_LIMIT 8
#define CASE_LIMIT 256
#define VERSION_LENGTH 12

struct fill {
    enum fill_kind kind;
    const struct tree *node; /* its bounds, its constant or its values */
};

/* One parameter in one case. */
struct argument {
    double scalar;

    struct fill fill;
    uint64_t elements;
    uint64_t shape[DIMENSION_LIMIT];
    size_t dimensions;
};

/* A test case or a ranked size, with every expression that is not random worked out. */
struct problem_case {
    char name[64];
    bool example;
    bool hidden;
    bool ranked;
    bool is_probe; /* not of the file: its inputs are drawn from a wide range, whatever its fills */
    bool runs_on[DEVICE_KIND_COUNT];
    enum routine generator; /* ROUTINE_SOLVE for none */
    struct argument arguments[PARAMETER_LIMIT];
    double atol;
    double rtol;
    double bytes; /* 0 when the problem does not say */
    double flops;
};

/* A solution that declares its verdict. */
struct sample {
    char *name;
    char *source; /* empty if it could not be read */
};

/* Its strings and nodes, but for the first five and the samples, belong to `document`. */
struct problem {
    char *id;
    char *file_name;
    char *yaml;
    char *reference;
    char *par; /* or NULL */
    struct sample *samples;
    size_t sample_count;
    struct tree *document;
    char version[VERSION_LENGTH + 1];

    const char *title;
    const char *statement;
    const char *difficulty; /* or NULL */
    struct signature signature;
    struct routines routines;
    bool is_draft;
    bool has_users_sizes; /* for its ranked ones, which then stand for no others */
    double time_limit;

    struct problem_case *cases; /* the tests, then the ranked sizes */
    size_t case_count;
};

/* For `return fail_in(err, problem, node, ...)`: an error at a line of the problem's file. */
#define fail_in(err, problem, node, ...) fail_at(err, (problem)->file_name, node, __VA_ARGS__)

/* Fills in a problem from its `yaml`. On failure, it is fit only for problem_free. */
bool spec_parse(struct problem *problem, struct error *err);

/* Reads `cases` and `ranked`, once all the rest is known. */
bool spec_parse_cases(struct problem *problem, struct error *err);

bool spec_parse_checker(struct problem *problem, struct error *err);

/* Gives the routine that a `generator` key names. The key may be NULL. */
bool spec_parse_generator(struct problem *problem, const struct tree *node, enum routine *out,
                          struct error *err);

/* Fails if the reference does not so much as name a generator or the checker. */
bool spec_check_routines(const struct problem *problem, struct error *err);

/* The first of `requires` that a case's scalars do not satisfy, or NULL. */
bool spec_find_unmet(const struct problem *problem, const struct problem_case *within,
                     const struct tree **out, struct error *err);

/* `flag` may be NULL, for false. */
bool spec_parse_flag(const struct problem *problem, const struct tree *flag, bool *out,
                     struct error *err);

/* Needs the document and the reference. */
void spec_set_version(struct problem *problem);

/* Reads the fill among a map's keys, if it has one, and leaves `fill` alone if not. */
bool spec_parse_fill(const struct problem *problem, const struct tree *map, struct fill *fill,
                     struct error *err);

/* Fails unless the map has the member and it is of that kind. `example` shows a good one. */
bool spec_require(const struct problem *problem, const struct tree *map, const char *key,
                  enum tree_kind kind, const char *example, struct error *err);

/* Evaluates a node over a case's scalars, or over none if `within` is NULL. `rules` supplies the
 * scope's `draw` and `whole_division`. */
bool spec_evaluate(const struct problem *problem, const struct problem_case *within,
                   const struct tree *node, struct expression_scope rules, double *out,
                   struct error *err);

/* A fill's two bounds (or its constant), with `draw` behind random(). */
bool spec_fill_bounds(const struct problem *problem, const struct problem_case *within,
                      size_t parameter, double (*draw)(void), double bounds[2], struct error *err);

/* One number of a `values` fill. */
bool spec_fill_value(const struct problem *problem, const struct problem_case *within,
                     size_t parameter, size_t index, double *out, struct error *err);

/* In all of its buffers. */
uint64_t case_elements(const struct problem_case *of);

bool cases_have_same_scalars(const struct problem_case *one, const struct problem_case *other);

/* The ranked size of a GPU that one of the emulator's stands for; itself if there is none. */
const struct problem_case *spec_modelled_size(const struct problem *problem,
                                              const struct problem_case *size);

/* How many times the data, or the arithmetic if that grows faster. */
double case_growth(const struct problem_case *from, const struct problem_case *to);

struct sizes case_sizes(const struct problem *problem, const struct problem_case *of);

/* "M = 3, N = 4", the caller's to free. */
char *case_sizes_text(const struct problem *problem, const struct problem_case *of);

/* Works out a case's shapes, tolerances and work again, after its scalars have changed. */
bool spec_rework_case(const struct problem *problem, struct problem_case *changed,
                      struct error *err);

/* The first size that the device ranks on. Every problem has one. */
const struct problem_case *spec_first_ranked(const struct problem *problem, enum device_kind kind);

/* The list of a buffer's dimensions, each an expression. */
const struct tree *spec_shape(const struct problem *problem, size_t parameter);

/* What the buffers would take at a case's scalars, however much that is. */
bool spec_buffer_bytes(const struct problem *problem, const struct problem_case *of, double *out,
                       struct error *err);

/* The problem with `sizes`, in that order, as its ranked sizes on one kind of device. It borrows
 * all from `whole` but its `cases`, which are the caller's to free. */
struct problem spec_resize(const struct problem *whole, enum device_kind kind,
                           const struct problem_case *sizes, size_t count);

/* The problem with only the open cases that the emulator can take, and `extra` unless it is NULL:
 * the smallest first, none ranked, all for either device. It borrows as spec_resize's does. */
struct problem spec_small_cases(const struct problem *whole, const struct problem_case *extra);

/* The problem with only what a job's `run` asks for. It borrows as spec_resize's does. */
bool spec_trial(const struct problem *whole, enum device_kind kind, const struct sizes *sizes,
                struct problem *out, struct error *err);
