/* The values of a case's scalars. */
#include "runner/problem/spec.h"

#include "base/text.h"

_Static_assert(SIZES_LIMIT >= PARAMETER_LIMIT, "every scalar has room");

struct sizes case_sizes(const struct problem *problem, const struct problem_case *of)
{
    struct sizes sizes = {0};

    for (size_t i = 0; i < problem->signature.count; i++) {
        const struct parameter *parameter = &problem->signature.parameters[i];

        if (!parameter->is_pointer)
            sizes_add(&sizes, parameter->name, of->arguments[i].scalar);
    }
    return sizes;
}

char *case_sizes_text(const struct problem *problem, const struct problem_case *of)
{
    struct sizes sizes = case_sizes(problem, of);
    struct text text = {0};

    for (size_t i = 0; i < sizes.count; i++)
        text_format(&text, "%s%s = %.15g", i ? ", " : "", sizes.items[i].name,
                    sizes.items[i].value);
    return text_take(&text);
}
