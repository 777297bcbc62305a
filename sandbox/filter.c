#include "sandbox/filter.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#define COMPUTE (1U << FILTER_COMPUTE)
#define SERVICE (1U << FILTER_SERVICE)
#define TOOLS (1U << FILTER_TOOLS)

#define NEW_NAMESPACES                                                                         \
    (CLONE_NEWNS | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | \
     CLONE_NEWCGROUP)

/* The action applies if (argument & mask) == value; always, with a mask of zero. */
struct condition {
    unsigned argument;
    uint64_t mask;
    uint64_t value;
};

static const struct rule {
    unsigned filters;
    uint32_t action;
    const char *calls;
    struct condition condition;
} rules[] = {
    /* execve starts the program itself, and the view decides what else there is to run. */
    {COMPUTE | SERVICE | TOOLS, SCMP_ACT_ALLOW,
     "execve exit exit_group read readv write writev close brk mmap munmap mremap mprotect madvise "
     "arch_prctl set_tid_address set_robust_list rseq futex rt_sigaction rt_sigprocmask "
     "rt_sigreturn sigaltstack restart_syscall getpid gettid getuid geteuid getgid getegid "
     "getrandom clock_gettime clock_getres gettimeofday time times getrusage nanosleep "
     "clock_nanosleep pause sched_yield sched_getaffinity uname sysinfo getrlimit"},

    {COMPUTE, SCMP_ACT_ALLOW, "prlimit64", {2, UINT64_MAX, 0}}, /* reading, not setting */
    {COMPUTE, SCMP_ACT_ERRNO(ENOSYS), "fstat newfstatat statx ioctl lseek readlink readlinkat"},
    {COMPUTE, SCMP_ACT_TRAP,
     "open openat openat2 creat mkdir mkdirat unlink unlinkat rename renameat access faccessat "
     "socket socketpair connect clone clone3 fork vfork pipe pipe2 kill tgkill"},

    {SERVICE | TOOLS, SCMP_ACT_ALLOW,
     "open openat stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 "
     "readlink readlinkat getdents64 getcwd lseek pread64 pwrite64 fcntl dup dup2 dup3 pipe pipe2 "
     "ioctl poll ppoll select pselect6 getppid getpgrp"},
    {SERVICE | TOOLS, SCMP_ACT_ALLOW, "prlimit64", {0, UINT32_MAX, 0}}, /* its own only */

    {SERVICE, SCMP_ACT_ALLOW,
     "sendmsg recvmsg sendto recvfrom bind listen setsockopt getsockopt shutdown eventfd2 "
     "epoll_create1 epoll_ctl epoll_wait epoll_pwait timerfd_create timerfd_settime memfd_create "
     "get_mempolicy set_mempolicy mbind getcpu membarrier sched_getparam sched_getscheduler "
     "sched_get_priority_min sched_get_priority_max"},
    {SERVICE, SCMP_ACT_ALLOW, "clone", {0, CLONE_THREAD, CLONE_THREAD}},
    {SERVICE, SCMP_ACT_ALLOW, "prctl", {0, UINT32_MAX, PR_SET_NAME}},
    /* A GPU driver clears the way for a local socket and listens on it, or will not start. The
     * socket can neither connect nor accept. */
    {SERVICE, SCMP_ACT_ALLOW, "socket", {0, UINT32_MAX, AF_UNIX}},
    {SERVICE, SCMP_ACT_ERRNO(ENOENT), "connect unlink unlinkat"},
    {SERVICE, SCMP_ACT_ERRNO(EACCES), "mkdir mkdirat mknod mknodat symlink symlinkat"},

    {TOOLS, SCMP_ACT_ALLOW,
     "fork vfork wait4 waitid chdir fchdir umask creat mkdir mkdirat rmdir unlink unlinkat rename "
     "renameat renameat2 ftruncate fallocate chmod fchmod fchmodat fadvise64 fsync rt_sigsuspend"},
    {TOOLS, SCMP_ACT_ALLOW, "clone", {0, NEW_NAMESPACES, 0}},
};

static int add_rule(scmp_filter_ctx context, const struct rule *rule)
{
    const struct condition *when = &rule->condition;
    struct scmp_arg_cmp comparison = {when->argument, SCMP_CMP_MASKED_EQ, when->mask, when->value};
    AUTO_FREE char *calls = xstrdup(rule->calls);
    char *rest = calls;

    for (const char *name; (name = strsep(&rest, " "));) {
        int number = seccomp_syscall_resolve_name(name);

        /* Negative for a call that this architecture lacks. */
        if (number < 0)
            continue;

        int result =
            seccomp_rule_add_array(context, rule->action, number, when->mask != 0, &comparison);
        if (result != 0)
            return result;
    }
    return 0;
}

static int export_filter(enum filter_kind kind, int descriptor)
{
    scmp_filter_ctx context =
        seccomp_init(kind == FILTER_COMPUTE ? SCMP_ACT_KILL_PROCESS : SCMP_ACT_ERRNO(ENOSYS));
    if (!context)
        return -EINVAL;

    int result = seccomp_attr_set(context, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
    for (size_t i = 0; i < COUNT_OF(rules) && result == 0; i++) {
        if (rules[i].filters & 1U << kind)
            result = add_rule(context, &rules[i]);
    }
    if (result == 0)
        result = seccomp_export_bpf(context, descriptor);

    seccomp_release(context);
    return result;
}

bool filter_compile(enum filter_kind kind, int *descriptor, struct error *err)
{
    int file = memfd_create("filter", MFD_CLOEXEC);
    if (file < 0)
        return fail_errno(err, "cannot make room for the system call filter");

    int result = export_filter(kind, file);
    if (result != 0) {
        close(file);
        errno = -result;
        return fail_errno(err, "cannot build the system call filter");
    }

    lseek(file, 0, SEEK_SET);
    *descriptor = file;
    return true;
}

bool filter_install(int descriptor, struct error *err)
{
    struct sock_filter instructions[BPF_MAXINSNS];
    ssize_t size = read(descriptor, instructions, sizeof instructions);

    descriptor_close(&descriptor);
    if (size <= 0)
        return fail_errno(err, "cannot read the system call filter");

    struct sock_fprog program = {(unsigned short)(size / sizeof *instructions), instructions};
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
        return fail_errno(err, "cannot install the system call filter");
    return true;
}
