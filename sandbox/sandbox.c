#include "sandbox/sandbox.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "sandbox/bubblewrap.h"
#include "sandbox/capture.h"
#include "sandbox/cgroup.h"
#include "sandbox/landlock.h"
#include "sandbox/reaper.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* The child's descriptors above the program's own. None of them reaches the program. */
enum {
    CHILD_FILTER = SANDBOX_FIRST_CHANNEL + SANDBOX_CHANNEL_LIMIT,
    CHILD_STATUS,
    CHILD_FAILURE,
    CHILD_DESCRIPTORS,
};

struct sandbox {
    enum sandbox_method method;
    pid_t leader;
    pid_t program; /* once asked for */
    int end;       /* a pidfd */
    int status;    /* bubblewrap's reports */
    struct cgroup cgroup;
};

static bool set_limit(int resource, uint64_t value, struct error *err)
{
    struct rlimit limit;

    if (getrlimit(resource, &limit) != 0)
        return fail_errno(err, "cannot read a resource limit");

    if (value < limit.rlim_max)
        limit.rlim_max = value;
    limit.rlim_cur = limit.rlim_max;
    if (setrlimit(resource, &limit) != 0)
        return fail_errno(err, "cannot set a resource limit");
    return true;
}

static bool apply_limits(const struct sandbox_limits *limits, struct error *err)
{
    /* RLIMIT_NPROC counts all of the user's tasks, so those that exist already are added. */
    struct sysinfo machine = {0};
    sysinfo(&machine);

    const struct {
        int resource;
        uint64_t value;
    } optional[] = {
        {RLIMIT_AS, limits->address_space_bytes},
        {RLIMIT_DATA, limits->data_bytes},
        {RLIMIT_STACK, limits->stack_bytes},
        {RLIMIT_CPU, limits->cpu_seconds},
        {RLIMIT_NPROC, limits->processes ? limits->processes + machine.procs : 0},
    };

    for (size_t i = 0; i < COUNT_OF(optional); i++) {
        if (optional[i].value && !set_limit(optional[i].resource, optional[i].value, err))
            return false;
    }
    return set_limit(RLIMIT_FSIZE, limits->file_bytes, err) && set_limit(RLIMIT_CORE, 0, err);
}

/* Makes sources[i] descriptor i, leaving it closed for -1, and closes all the others. */
static bool arrange_descriptors(int sources[CHILD_DESCRIPTORS], struct error *err)
{
    for (int i = 0; i < CHILD_DESCRIPTORS; i++) {
        if (sources[i] < 0)
            continue;

        int moved = fcntl(sources[i], F_DUPFD, CHILD_DESCRIPTORS);
        if (moved < 0)
            return fail_errno(err, "cannot pass a descriptor");
        sources[i] = moved;
    }

    for (int i = 0; i < CHILD_DESCRIPTORS; i++) {
        if (sources[i] < 0)
            close(i);
        else if (dup2(sources[i], i) < 0)
            return fail_errno(err, "cannot pass a descriptor");
    }

    sources[CHILD_FAILURE] = CHILD_FAILURE;
    fcntl(CHILD_FAILURE, F_SETFD, FD_CLOEXEC);
    closefrom(CHILD_DESCRIPTORS);
    return true;
}

static void reset_signals(void)
{
    sigset_t none;

    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* With no_new_privs, not even root's execve brings a capability back. */
static bool drop_privileges(struct error *err)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};

    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || syscall(SYS_capset, &header, none) != 0)
        return fail_errno(err, "cannot drop privileges");
    return true;
}

/* Returns only on failure. */
static void run_under_landlock(const struct sandbox_spec *spec, char *const *environment,
                               struct error *err)
{
    close(CHILD_STATUS);
    if (chdir(spec->directory ? spec->directory : "/") != 0) {
        error_set_errno(err, "cannot enter the working folder");
        return;
    }
    if (!drop_privileges(err) || !landlock_confine(spec->view, err) ||
        !filter_install(CHILD_FILTER, err))
        return;

    execve(spec->arguments[0], (char *const *)spec->arguments, environment);
    error_set_errno(err, "cannot run %s", spec->arguments[0]);
}

/* Returns only on failure. */
static void run_child(const struct sandbox_host *host, const struct sandbox_spec *spec,
                      const struct cgroup *cgroup, int sources[CHILD_DESCRIPTORS],
                      struct error *err)
{
    static char *const empty[] = {NULL};
    char *const *environment = spec->environment ? (char *const *)spec->environment : empty;

    setsid();
    reaper_watch(getpid());
    reset_signals();
    if (!cgroup_join(cgroup, err) || !arrange_descriptors(sources, err))
        return;

    /* Built first: the limits may leave this process no room to allocate. */
    char **command = bubblewrap_command(host->bubblewrap, spec, CHILD_FILTER, CHILD_STATUS);
    if (!apply_limits(&spec->limits, err))
        return;

    if (host->method == SANDBOX_LANDLOCK) {
        run_under_landlock(spec, environment, err);
        return;
    }
    execve(command[0], command, environment);
    error_set_errno(err, "cannot run %s", command[0]);
}

static bool fork_child(const struct sandbox_host *host, const struct sandbox_spec *spec,
                       struct sandbox *sandbox, int filter, int status, struct error *err)
{
    AUTO_CLOSE int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    int failure[2];

    if (nothing < 0 || pipe2(failure, O_CLOEXEC) != 0)
        return fail_errno(err, "cannot make the sandbox's descriptors");

    int sources[CHILD_DESCRIPTORS] = {nothing, spec->output, spec->output};
    for (int i = 0; i < SANDBOX_CHANNEL_LIMIT; i++)
        sources[SANDBOX_FIRST_CHANNEL + i] = i < spec->channel_count ? spec->channels[i] : -1;
    sources[CHILD_FILTER] = filter;
    sources[CHILD_STATUS] = status;
    sources[CHILD_FAILURE] = failure[1];

    pid_t parent = getpid();
    sandbox->leader = fork();
    if (sandbox->leader == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() == parent)
            run_child(host, spec, &sandbox->cgroup, sources, err);
        descriptor_write(sources[CHILD_FAILURE], err, sizeof *err);
        _exit(127);
    }

    AUTO_CLOSE int report = failure[0];
    descriptor_close(&failure[1]);
    if (sandbox->leader < 0)
        return fail_errno(err, "cannot fork");

    /* A successful execve closes the pipe with nothing in it. */
    if (descriptor_read(report, err, sizeof *err))
        return false;

    sandbox->end = (int)syscall(SYS_pidfd_open, sandbox->leader, 0);
    if (sandbox->end < 0)
        return fail_errno(err, "cannot watch a process (Linux 5.3 or later is needed)");
    return true;
}

bool sandbox_start(const struct sandbox_host *host, const struct sandbox_spec *spec,
                   struct sandbox **out, struct error *err)
{
    AUTO_CLOSE int filter = -1;
    int status[2];

    if (!filter_compile(spec->filter, &filter, err))
        return false;
    if (pipe2(status, O_CLOEXEC | O_NONBLOCK) != 0)
        return fail_errno(err, "cannot make a pipe");

    AUTO_CLOSE int status_writer = status[1];
    struct sandbox *sandbox = xcalloc(1, sizeof *sandbox);
    *sandbox = (struct sandbox){.method = host->method, .end = -1, .status = status[0]};
    if (spec->limits.total_memory_bytes)
        cgroup_create(&sandbox->cgroup, spec->limits.total_memory_bytes, spec->limits.processes);

    /* Orphans come to us, so that sandbox_finish can wait for every one of them. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (!fork_child(host, spec, sandbox, filter, status_writer, err)) {
        sandbox_finish(sandbox);
        return fail_within(err, "the sandbox did not start");
    }

    *out = sandbox;
    return true;
}

int sandbox_end_descriptor(const struct sandbox *sandbox)
{
    return sandbox->end;
}

bool sandbox_processor_seconds(struct sandbox *sandbox, double *out, struct error *err)
{
    struct timespec used;
    clockid_t clock = 0;

    if (!sandbox->program)
        sandbox->program = sandbox->method == SANDBOX_LANDLOCK
                               ? sandbox->leader
                               : bubblewrap_program(sandbox->status);

    errno = sandbox->program > 0 ? clock_getcpuclockid(sandbox->program, &clock) : ESRCH;
    if (errno != 0 || clock_gettime(clock, &used) != 0)
        return fail_errno(err, "cannot read a program's processor time");

    *out = (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
    return true;
}

/* Returns the leader's wait status. */
static int kill_group(pid_t leader)
{
    int status = 0;

    kill(-leader, SIGKILL);
    kill(leader, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(leader, &status, 0));
    while (TEMP_FAILURE_RETRY(waitpid(-leader, NULL, 0)) > 0)
        continue;
    return status;
}

struct sandbox_exit sandbox_finish(struct sandbox *sandbox)
{
    struct sandbox_exit result = {0};

    if (!sandbox)
        return result;

    if (sandbox->leader > 0) {
        int status = kill_group(sandbox->leader);

        reaper_forget(sandbox->leader);
        result.started = sandbox->method == SANDBOX_LANDLOCK || WIFSIGNALED(status) ||
                         bubblewrap_ran_program(sandbox->status);
        result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        result.signal = result.status > 128 && result.status < 128 + NSIG ? result.status - 128 : 0;
        result.out_of_memory = cgroup_ran_out_of_memory(&sandbox->cgroup);
    }

    cgroup_remove(&sandbox->cgroup);
    descriptor_close(&sandbox->end);
    descriptor_close(&sandbox->status);
    free(sandbox);
    return result;
}

bool sandbox_await(struct sandbox *sandbox, double seconds, struct capture *output,
                   struct sandbox_outcome *out, struct error *err)
{
    enum wait_result waited = capture_wait(output, sandbox->end, clock_seconds() + seconds);

    out->exit = sandbox_finish(sandbox);
    out->timed_out = waited == WAIT_TIMED_OUT;
    out->flooded = waited == WAIT_FLOODED;

    if (!out->exit.started)
        return fail_system(err, "the sandbox did not start: %s", text_string(&output->text));
    return true;
}

bool sandbox_run(const struct sandbox_host *host, const struct sandbox_spec *spec, double seconds,
                 struct capture *output, struct sandbox_outcome *out, struct error *err)
{
    struct sandbox_spec captured = *spec;
    struct sandbox *sandbox;

    captured.output = output->writer;
    return sandbox_start(host, &captured, &sandbox, err) &&
           sandbox_await(sandbox, seconds, output, out, err);
}
