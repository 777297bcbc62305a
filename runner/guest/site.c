/* Tells where in the host code the runtime has been called from. */
#include "runner/guest/runtime.h"

#include <unwind.h>

/* Further than this below the stack's top, the code is running on a stack of its own. */
#define LARGEST_STACK (64ULL << 20)

/* What a frame pointer points to. */
struct frame {
    const struct frame *caller;
    uintptr_t return_address;
};

struct unwinding {
    struct host_site *site;
    int depth;
};

extern void *judge_stack_top __asm__("__libc_stack_end");

/* Only the live part of the stack is read, as a library's function may keep no frame pointer. */
void judge_locate(struct host_site *site)
{
    const struct frame *frame = __builtin_frame_address(0);
    uintptr_t top = (uintptr_t)judge_stack_top - sizeof *frame;

    *site = (struct host_site){0};
    if (top - (uintptr_t)frame > LARGEST_STACK)
        return;

    for (int depth = 0; depth < HOST_SITE_DEPTH; depth++) {
        uintptr_t next = (uintptr_t)frame->caller;

        if (next <= (uintptr_t)frame || next > top)
            return;
        frame = frame->caller;
        site->frames[depth] = (uint32_t)frame->return_address - 1;
    }
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *state)
{
    struct unwinding *unwinding = state;
    int was_interrupted;
    uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);

    /* The frames so far were a signal handler's. */
    if (was_interrupted) {
        *unwinding->site = (struct host_site){0};
        unwinding->depth = 0;
    }

    unwinding->site->frames[unwinding->depth++] = (uint32_t)address - !was_interrupted;
    return unwinding->depth < HOST_SITE_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void judge_unwind(struct host_site *site)
{
    *site = (struct host_site){0};
    _Unwind_Backtrace(add_frame, &(struct unwinding){.site = site});
}
