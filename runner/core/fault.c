#include "runner/core/fault.h"

#include <stdarg.h>
#include <stdio.h>

static const struct {
    enum verdict verdict;
    const char *diagnostic;
} kinds[FAULT_KIND_COUNT] = {
    [FAULT_NONE] = {VERDICT_ACCEPTED, "none"},
    [FAULT_OUT_OF_BOUNDS] = {VERDICT_RUNTIME_ERROR, "out_of_bounds"},
    [FAULT_MISALIGNED] = {VERDICT_RUNTIME_ERROR, "misaligned"},
    [FAULT_BARRIER] = {VERDICT_RUNTIME_ERROR, "barrier"},
    [FAULT_TRAP] = {VERDICT_RUNTIME_ERROR, "trap"},
    [FAULT_LAUNCH] = {VERDICT_RUNTIME_ERROR, "launch"},
    [FAULT_RUNTIME_CALL] = {VERDICT_RUNTIME_ERROR, "runtime_call"},
    [FAULT_CRASH] = {VERDICT_RUNTIME_ERROR, "crash"},
    [FAULT_FORBIDDEN] = {VERDICT_RUNTIME_ERROR, "forbidden"},
    [FAULT_CONST_CHANGED] = {VERDICT_WRONG_ANSWER, "input_changed"},
    [FAULT_MISMATCH] = {VERDICT_WRONG_ANSWER, "mismatch"},
    [FAULT_COMPILE] = {VERDICT_COMPILE_ERROR, "compile"},
    [FAULT_TIME] = {VERDICT_TIME_LIMIT, "time_limit"},
    [FAULT_MEMORY] = {VERDICT_MEMORY_LIMIT, "memory_limit"},
    [FAULT_OUTPUT] = {VERDICT_OUTPUT_LIMIT, "output_limit"},
    [FAULT_UNSUPPORTED] = {VERDICT_UNSUPPORTED, "unsupported"},
    [FAULT_JUDGE] = {VERDICT_JUDGE_ERROR, "judge"},
};

void fault_set(struct fault *fault, enum fault_kind kind, uint32_t line, const char *format, ...)
{
    struct fault fresh = {.kind = kind, .line = line};
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *fault = fresh;
}

void fault_sanitize(struct fault *fault)
{
    fault->message[sizeof fault->message - 1] = '\0';
    if (fault->kind >= FAULT_KIND_COUNT)
        fault->kind = FAULT_JUDGE;
}

enum verdict fault_verdict(const struct fault *fault)
{
    return kinds[fault->kind].verdict;
}

const char *fault_diagnostic_kind(const struct fault *fault)
{
    return kinds[fault->kind].diagnostic;
}
