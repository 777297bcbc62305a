/* A problem with other cases or ranked sizes than its file's. */
#include "runner/problem/spec.h"

#include "base/memory.h"

#include <string.h>

const struct problem_case *spec_first_ranked(const struct problem *problem, enum device_kind kind)
{
    const struct problem_case *one = problem->cases;

    while (!one->ranked || !one->runs_on[kind])
        one++;
    return one;
}

static size_t count_ranked_after(const struct problem *problem, const struct problem_case *size,
                                 enum device_kind kind)
{
    size_t count = 0;

    while (++size < problem->cases + problem->case_count)
        count += size->ranked && size->runs_on[kind];
    return count;
}

/* The two lists are paired from their ends. */
const struct problem_case *spec_modelled_size(const struct problem *problem,
                                              const struct problem_case *size)
{
    size_t later = count_ranked_after(problem, size, DEVICE_CPU);

    if (problem->has_users_sizes || size->runs_on[DEVICE_GPU])
        return size;

    for (const struct problem_case *one = problem->cases;
         one < problem->cases + problem->case_count; one++) {
        if (one->ranked && one->runs_on[DEVICE_GPU] &&
            count_ranked_after(problem, one, DEVICE_GPU) == later)
            return one;
    }
    return size;
}

const struct tree *spec_shape(const struct problem *problem, size_t parameter)
{
    const struct tree *buffers = tree_member(problem->document, "buffers");

    return tree_member(tree_member(buffers, problem->signature.parameters[parameter].name),
                       "shape");
}

bool spec_buffer_bytes(const struct problem *problem, const struct problem_case *of, double *out,
                       struct error *err)
{
    double total = 0;

    for (size_t i = 0; i < problem->signature.count; i++) {
        if (!problem->signature.parameters[i].is_pointer)
            continue;

        const struct tree *shape = spec_shape(problem, i);
        double bytes = element_size(problem->signature.parameters[i].type);

        for (size_t dimension = 0; dimension < shape->count; dimension++) {
            double extent;

            if (!spec_evaluate(problem, of, shape->children[dimension],
                               (struct expression_scope){.whole_division = true}, &extent, err))
                return false;
            bytes *= fmax(extent, 0);
        }
        total += bytes;
    }

    *out = total;
    return true;
}

struct problem spec_resize(const struct problem *whole, enum device_kind kind,
                           const struct problem_case *sizes, size_t count)
{
    struct problem resized = *whole;

    resized.cases = xcalloc(whole->case_count + count, sizeof *resized.cases);
    resized.case_count = 0;
    resized.has_users_sizes = true;

    /* The other device's sizes stay: the emulator explains a GPU's results at its own. */
    for (size_t i = 0; i < whole->case_count; i++) {
        if (!whole->cases[i].ranked || !whole->cases[i].runs_on[kind])
            resized.cases[resized.case_count++] = whole->cases[i];
    }

    memcpy(resized.cases + resized.case_count, sizes, count * sizeof *sizes);
    resized.case_count += count;
    return resized;
}

double case_growth(const struct problem_case *from, const struct problem_case *to)
{
    double of_data = (double)case_elements(to) / fmax((double)case_elements(from), 1);

    return from->flops > 0 ? fmax(of_data, to->flops / from->flops) : of_data;
}

static int smallest_first(const void *left, const void *right)
{
    uint64_t left_size = case_elements(left);
    uint64_t right_size = case_elements(right);

    return (left_size > right_size) - (left_size < right_size);
}

struct problem spec_small_cases(const struct problem *whole, const struct problem_case *extra)
{
    struct problem small = *whole;

    small.cases = xcalloc(whole->case_count, sizeof *small.cases);
    small.case_count = 0;

    for (size_t i = 0; i < whole->case_count; i++) {
        const struct problem_case *one = &whole->cases[i];

        if (one != extra && (!one->runs_on[DEVICE_CPU] || one->ranked || one->hidden))
            continue;

        struct problem_case *copy = &small.cases[small.case_count++];
        *copy = *one;
        copy->ranked = false;
        copy->runs_on[DEVICE_CPU] = copy->runs_on[DEVICE_GPU] = true;
    }

    qsort(small.cases, small.case_count, sizeof *small.cases, smallest_first);
    return small;
}
