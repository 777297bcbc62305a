/* Turns the ways in which host code can die into exit statuses that say which it was. */
#include "runner/guest/runtime.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NULL_PAGES 0x10000
#define NEAR_THE_STACK (64ULL << 30)

#ifdef __x86_64__
#define SECOND_ARGUMENT(context) ((context)->uc_mcontext.gregs[REG_RSI])
#define RESULT(context) ((context)->uc_mcontext.gregs[REG_RAX])
#define INSTRUCTION(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define FLAGS(context) ((context)->uc_mcontext.gregs[REG_EFL])
#define STEP_FLAG 0x100 /* traps after one instruction */
#else
#define SECOND_ARGUMENT(context) ((context)->uc_mcontext.regs[1])
#define RESULT(context) ((context)->uc_mcontext.regs[0])
#define INSTRUCTION(context) ((context)->uc_mcontext.pc)
#define FLAGS(context) ((context)->uc_mcontext.pstate)
#define STEP_FLAG 0 /* a program cannot step itself */
#endif

/* libc looks for these by itself, in assert, strerror or localtime, and does without them. */
static const char *const optional_files[] = {
    "/usr/share/locale",       "/usr/lib/locale", "/usr/share/zoneinfo", "/etc/localtime",
    "/sys/devices/system/cpu", "/proc/stat",      "/proc/self/maps",
};

static uintptr_t stack_top;
static char handler_stack[64 * 1024];

/* Unwinding may itself crash or run out of memory, and so come back here. The first status stands,
 * with the frames that had been found. */
static _Noreturn void end_with(int status)
{
    static struct host_site site;
    static volatile int first_status = -1;

    if (first_status < 0) {
        first_status = status;
        judge_unwind(&site);
    }
    judge_send_last(&site);
    _exit(first_status);
}

void judge_stop(enum guest_exit reason)
{
    end_with((int)reason);
}

static enum guest_exit explain_access(const siginfo_t *info)
{
    uintptr_t address = (uintptr_t)info->si_addr;

    /* The kernel gives no address for one that the processor cannot form. */
    if (info->si_code == SI_KERNEL)
        return GUEST_TOUCHED_BAD_MEMORY;
    if (judge_is_device_address(info->si_addr))
        return GUEST_TOUCHED_DEVICE_MEMORY;
    if (address < NULL_PAGES)
        return GUEST_TOUCHED_NULL;
    if (address < stack_top && stack_top - address < NEAR_THE_STACK)
        return GUEST_OVERFLOWED_STACK;
    return GUEST_TOUCHED_BAD_MEMORY;
}

/* For the calls that FILTER_COMPUTE traps. */
static enum guest_exit explain_system_call(int number)
{
    switch (number) {
    case SYS_socket:
    case SYS_socketpair:
    case SYS_connect:
        return GUEST_USED_NETWORK;
#ifdef SYS_fork
    case SYS_fork:
    case SYS_vfork:
    case SYS_pipe:
#endif
    case SYS_clone:
    case SYS_clone3:
    case SYS_pipe2:
        return GUEST_STARTED_PROCESS;
    case SYS_kill:
    case SYS_tgkill:
        return GUEST_SENT_SIGNAL;
    default:
        return GUEST_USED_FILES;
    }
}

static bool opens_optional_file(int number, const ucontext_t *context)
{
    const char *path = (const char *)SECOND_ARGUMENT(context); // NOLINT(performance-no-int-to-ptr)

    for (size_t i = 0; number == SYS_openat && i < sizeof optional_files / sizeof *optional_files;
         i++) {
        if (strncmp(path, optional_files[i], strlen(optional_files[i])) == 0)
            return true;
    }
    return false;
}

/* A fault on a guard of pinned memory is no failure: the instruction is let through. */
static bool passes_guard(int number, const void *address, ucontext_t *context)
{
    static bool is_stepping;

    if (number == SIGTRAP && is_stepping) {
        FLAGS(context) &= ~STEP_FLAG;
        is_stepping = false;
        judge_resume_guards();
        return true;
    }
    if (number != SIGSEGV ||
        (!judge_is_guarded(address, GUARD_WRITES) && !judge_is_guarded(address, GUARD_ALL_ACCESS)))
        return false;

    is_stepping = judge_touch_guard(address, (uintptr_t)INSTRUCTION(context), STEP_FLAG != 0);
    if (is_stepping) {
        judge_pause_guards();
        FLAGS(context) |= STEP_FLAG;
    }
    return true;
}

static void on_signal(int number, siginfo_t *info, void *interrupted)
{
    ucontext_t *context = interrupted;

    if (passes_guard(number, info->si_addr, context))
        return;

    switch (number) {
    case SIGSYS:
        if (opens_optional_file(info->si_syscall, context)) {
            RESULT(context) = -ENOENT;
            return;
        }
        judge_stop(explain_system_call(info->si_syscall));
    case SIGFPE:
        judge_stop(GUEST_DIVIDED_BY_ZERO);
    case SIGILL:
    case SIGTRAP:
        judge_stop(GUEST_TRAPPED);
    default:
        judge_stop(explain_access(info));
    }
}

/* Keeps a submission's own exit status from being read as one of ours, or as a signal. */
static void on_exit_call(int status, void *unused)
{
    (void)unused;
    fflush(stdout);
    end_with(status >= 0 && status < GUEST_EXIT_FIRST ? status : EXIT_FAILURE);
}

/* 101 runs before the submission's constructors. */
__attribute__((constructor(101))) static void watch_for_failure(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    stack_t stack = {.ss_sp = handler_stack, .ss_size = sizeof handler_stack};

    stack_top = (uintptr_t)__builtin_frame_address(0);
    sigaltstack(&stack, NULL);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);

    on_exit(on_exit_call, NULL);
    setvbuf(stdout, NULL, _IOLBF, 0);
}

/* The link wraps these four, in libc and libstdc++ too. */
void judge_abort(void) __asm__("__wrap_abort");
void *judge_malloc(size_t bytes) __asm__("__wrap_malloc");
void *judge_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *judge_realloc(void *memory, size_t bytes) __asm__("__wrap_realloc");

void *libc_malloc(size_t bytes) __asm__("__real_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *libc_realloc(void *memory, size_t bytes) __asm__("__real_realloc");

void judge_abort(void)
{
    judge_stop(GUEST_ABORTED);
}

/* Few programs check for NULL, and the crash that follows would hide the cause. */
static void *checked(void *memory, bool wanted)
{
    if (!memory && wanted)
        judge_stop(GUEST_OUT_OF_MEMORY);
    return memory;
}

void *judge_malloc(size_t bytes)
{
    return checked(libc_malloc(bytes), bytes > 0);
}

void *judge_calloc(size_t count, size_t size)
{
    return checked(libc_calloc(count, size), count > 0 && size > 0);
}

void *judge_realloc(void *memory, size_t bytes)
{
    return checked(libc_realloc(memory, bytes), bytes > 0);
}
