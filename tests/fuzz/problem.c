/* Reads any text as a problem's YAML, and uses what passes as the server does. */
#include "runner/problem/description.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *yaml = fuzz_string(data, size);
    struct sizes sizes = {0};
    struct problem *problem;
    struct error err = {0};

    if (!problem_parse("fuzzed", yaml, "", &problem, &err)) {
        REQUIRE(err.kind == ERROR_INPUT && err.message[0]);
        return 0;
    }

    AUTO_DESCRIPTION struct description description = problem_describe(problem);
    cJSON_Delete(description_to_json(&description));
    problem_check_run(problem, DEVICE_GPU, &sizes, &err);
    sizes_add(&sizes, "N", 7);
    problem_check_run(problem, DEVICE_CPU, &sizes, &err);
    problem_free(problem);
    return 0;
}
