/* What went wrong in a submission's run, as plain data that can cross between processes. */
#pragma once

#include "base/error.h"
#include "runner/core/host_site.h"
#include "runner/core/verdict.h"

#include <stdint.h>

/* Each kind has a verdict and a diagnostic name: see fault.c. */
enum fault_kind {
    FAULT_NONE,
    FAULT_OUT_OF_BOUNDS, /* also use after free, and a null or host pointer in a kernel */
    FAULT_MISALIGNED,
    FAULT_BARRIER,       /* a barrier or a warp-wide instruction that can never complete */
    FAULT_TRAP,          /* a failed assert, a trap, a device stack overflow */
    FAULT_LAUNCH,        /* a launch that the device refuses */
    FAULT_RUNTIME_CALL,  /* a runtime call with arguments that cannot work */
    FAULT_CRASH,         /* the host code died or exited */
    FAULT_FORBIDDEN,     /* the host code reached for files, the network or processes */
    FAULT_CONST_CHANGED, /* a write to a const input */
    FAULT_MISMATCH,
    FAULT_COMPILE,
    FAULT_TIME,
    FAULT_MEMORY,
    FAULT_OUTPUT,
    FAULT_UNSUPPORTED,
    FAULT_JUDGE, /* ours, not the submission's */
    FAULT_KIND_COUNT,
};

struct fault {
    uint32_t kind;      /* enum fault_kind */
    uint32_t line;      /* in the user's file; 0 if unknown */
    char message[1000]; /* whole sentences: what happened, and what to try */

    /* The host code that caused it, from which the worker works out `line`. */
    struct host_site site;
};

/* Replaces the fault. The arguments may include fault->message. */
void fault_set(struct fault *fault, enum fault_kind kind, uint32_t line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* For `return fail_fault(fault, kind, ...)`, where no line is known. */
#define fail_fault(fault, kind, ...) (fault_set(fault, kind, 0, __VA_ARGS__), error_result())

/* For an error of the judge's own. `what` begins the message, as in "The referee failed". */
static inline bool fail_judge(struct fault *fault, const char *what, const struct error *err)
{
    return fail_fault(fault, FAULT_JUDGE, "%s: %s.", what, err->message);
}

/* Makes a fault that an untrusted process sent safe to use. */
void fault_sanitize(struct fault *fault);

enum verdict fault_verdict(const struct fault *fault);
const char *fault_diagnostic_kind(const struct fault *fault);

/* The emulator has less time and memory than a GPU, and lacks some of its instructions. */
static inline bool fault_is_beyond_the_emulator(const struct fault *fault)
{
    return fault->kind == FAULT_TIME || fault->kind == FAULT_MEMORY ||
           fault->kind == FAULT_UNSUPPORTED;
}
