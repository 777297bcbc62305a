/* The sandbox's view, filters and limits, by each method, through a probe program. */
#include "tests/unit/unit.h"

#include "base/file.h"
#include "base/memory.h"
#include "sandbox/capture.h"
#include "sandbox/cgroup.h"
#include "sandbox/sandbox.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORKED 0
#define REFUSED 1
#define SKIPPED_STATUS 77

static struct sandbox_host host;
static char *probe;
static char folder[] = "/tmp/judge-unit-XXXXXX";

static const struct sandbox_limits usual = {.file_bytes = 4 * MIB};

static struct sandbox_outcome run(enum filter_kind filter, struct sandbox_limits limits,
                                  double seconds, const char *action, const char *subject)
{
    AUTO_FREE char *readable = xformat("%s/readable", folder);
    AUTO_FREE char *writable = xformat("%s/writable", folder);
    AUTO_CAPTURE struct capture output = {0};
    AUTO_VIEW struct file_view view = {0};
    struct sandbox_outcome outcome;
    struct error err;

    file_view_add(&view, probe, VIEW_READ);
    file_view_add(&view, readable, VIEW_READ);
    file_view_add(&view, writable, VIEW_WRITE);

    struct sandbox_spec spec = {
        .arguments = (const char *const[]){probe, action, subject, NULL},
        .directory = writable,
        .view = &view,
        .filter = filter,
        .limits = limits,
    };
    assert_true(capture_open(&output, KIB, 64 * KIB, &err));
    if (!sandbox_run(&host, &spec, seconds, &output, &outcome, &err))
        fail_msg("%s", err.message);
    return outcome;
}

static int status_of(enum filter_kind filter, const char *action, const char *subject)
{
    return run(filter, usual, 60, action, subject).exit.status;
}

TEST(only_the_view_is_reachable)
{
    assert_int_equal(status_of(FILTER_TOOLS, "read", "../readable/file"), WORKED);
    assert_int_equal(status_of(FILTER_TOOLS, "write", "new"), WORKED);
    assert_int_equal(status_of(FILTER_TOOLS, "read", "../hidden/file"), REFUSED);
    assert_int_equal(status_of(FILTER_TOOLS, "write", "../readable/file"), REFUSED);
    assert_int_equal(status_of(FILTER_TOOLS, "write", "../new"), REFUSED);
}

TEST(filters_refuse_the_network_and_other_processes)
{
    static const enum filter_kind filters[] = {FILTER_TOOLS, FILTER_SERVICE};
    AUTO_FREE char *self = xformat("%d", getpid());

    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        assert_int_equal(status_of(filters[i], "socket", ""), REFUSED);
        assert_int_equal(status_of(filters[i], "signal", self), REFUSED);
        assert_int_equal(status_of(filters[i], "unshare", ""), REFUSED);
        assert_int_equal(status_of(filters[i], "leave-group", ""), REFUSED);
    }
    assert_int_equal(status_of(FILTER_SERVICE, "fork", "1"), REFUSED);
    assert_int_equal(status_of(FILTER_COMPUTE, "take", "1"), WORKED);
    assert_int_equal(status_of(FILTER_COMPUTE, "read", "../readable/file"), 128 + SIGSYS);
    assert_int_equal(status_of(FILTER_COMPUTE, "unshare", ""), 128 + SIGSYS);
}

TEST(time_output_memory_and_files_are_limited)
{
    struct sandbox_limits small = {.address_space_bytes = 64 * MIB};

    assert_true(run(FILTER_COMPUTE, usual, 0.1, "wait", "").timed_out);
    assert_true(run(FILTER_COMPUTE, usual, 60, "flood", "").flooded);
    assert_int_equal(run(FILTER_COMPUTE, small, 60, "take", "16").exit.status, WORKED);
    assert_int_equal(run(FILTER_COMPUTE, small, 60, "take", "128").exit.status, REFUSED);
    assert_int_equal(status_of(FILTER_TOOLS, "fill", "4"), WORKED);
    assert_int_equal(status_of(FILTER_TOOLS, "fill", "5"), REFUSED);
}

TEST(nothing_outlives_the_sandbox)
{
    assert_int_equal(status_of(FILTER_TOOLS, "fork", "5"), WORKED);

    /* We are the reaper of any orphan, so one that lived on would be our child. */
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    assert_int_equal(errno, ECHILD);
}

TEST(a_cgroup_limits_processes_and_total_memory)
{
    struct sandbox_limits limits = {.total_memory_bytes = 64 * MIB, .processes = 16};
    struct cgroup cgroup;

    cgroup_create(&cgroup, MIB, 1);
    bool available = cgroup.memory && cgroup.tasks;
    cgroup_remove(&cgroup);
    if (!available)
        skip();

    assert_int_equal(run(FILTER_TOOLS, limits, 60, "fork", "8").exit.status, WORKED);
    assert_int_equal(run(FILTER_TOOLS, limits, 60, "fork", "32").exit.status, REFUSED);
    assert_false(run(FILTER_TOOLS, limits, 60, "take", "16").exit.out_of_memory);
    assert_true(run(FILTER_TOOLS, limits, 60, "take", "256").exit.out_of_memory);
}

static bool lay_out_files(struct error *err)
{
    return mkdtemp(folder) && chdir(folder) == 0 && directory_create("readable", 0700, err) &&
           directory_create("writable", 0700, err) && directory_create("hidden", 0700, err) &&
           file_write("readable/file", "x", 1, 0600, err) &&
           file_write("hidden/file", "x", 1, 0600, err);
}

/* usage: test_sandbox PROBE, with JUDGE_SANDBOX set */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_view_is_reachable),
        cmocka_unit_test(filters_refuse_the_network_and_other_processes),
        cmocka_unit_test(time_output_memory_and_files_are_limited),
        cmocka_unit_test(nothing_outlives_the_sandbox),
        cmocka_unit_test(a_cgroup_limits_processes_and_total_memory),
    };
    struct error err;

    if (!sandbox_detect(&host, &err)) {
        print_message("%s\n", err.message);
        return SKIPPED_STATUS;
    }

    probe = argc == 2 ? realpath(argv[1], NULL) : NULL;
    if (!probe || !lay_out_files(&err))
        return EXIT_FAILURE;

    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    directory_remove(folder);
    return failures;
}
