#include "runner/core/verdict.h"

#include "base/text.h"

static const struct {
    const char *name;
    const char *title;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_ACCEPTED] = {"accepted", "Accepted"},
    [VERDICT_WRONG_ANSWER] = {"wrong_answer", "Wrong answer"},
    [VERDICT_COMPILE_ERROR] = {"compile_error", "Compile error"},
    [VERDICT_RUNTIME_ERROR] = {"runtime_error", "Runtime error"},
    [VERDICT_TIME_LIMIT] = {"time_limit", "Time limit exceeded"},
    [VERDICT_MEMORY_LIMIT] = {"memory_limit", "Memory limit exceeded"},
    [VERDICT_OUTPUT_LIMIT] = {"output_limit", "Output limit exceeded"},
    [VERDICT_UNSUPPORTED] = {"unsupported", "Unsupported"},
    [VERDICT_JUDGE_ERROR] = {"judge_error", "Judge error"},
};

const char *verdict_name(enum verdict verdict)
{
    return verdicts[verdict].name;
}

const char *verdict_title(const char *name)
{
    for (int i = 0; i < VERDICT_COUNT; i++) {
        if (string_equal(verdicts[i].name, name))
            return verdicts[i].title;
    }
    return name;
}
