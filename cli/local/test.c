/* `judge test`: grading one source in this process. */
#include "base/error.h"
#include "cli/command/commands.h"
#include "cli/local/gradescope.h"
#include "cli/local/local.h"
#include "cli/terminal/annotate.h"
#include "cli/terminal/report.h"
#include "cli/terminal/terminal.h"
#include "runner/core/source.h"
#include "runner/worker/grader.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file whose saving is waited for. It is polled by its name, which also finds a file that is
 * renamed into place, one behind a link, and one on a network disk. */
struct watch {
    const char *path;
    struct stat seen;
};

#define POLL_MICROSECONDS 100000

/* Call it before reading the file, so that no save is missed. `path` must outlive the watch. */
static bool watch_start(const char *path, struct watch *out, struct error *err)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return fail_input(err, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail_input(err, "cannot watch %s: it is not a regular file", path);

    *out = (struct watch){path, status};
    return true;
}

/* By the time of the last change of status, which an editor cannot set back. */
static bool is_same(const struct stat *left, const struct stat *right)
{
    return left->st_ino == right->st_ino && left->st_size == right->st_size &&
           left->st_ctim.tv_sec == right->st_ctim.tv_sec &&
           left->st_ctim.tv_nsec == right->st_ctim.tv_nsec;
}

/* Returns once the file is another than when it was last seen, and has stopped changing. */
static void watch_await_save(struct watch *watch)
{
    struct stat before = watch->seen;

    for (;;) {
        struct stat now;

        usleep(POLL_MICROSECONDS);

        /* Some editors move the old file away before they write the new one. */
        if (stat(watch->path, &now) != 0)
            continue;

        if (!is_same(&now, &watch->seen) && is_same(&now, &before)) {
            watch->seen = now;
            return;
        }
        before = now;
    }
}

static void print_for_people(const struct result *result, const struct job *job)
{
    report_print(result, job->file_name, job->source);
    if (job->wants_profile)
        annotate_profile(result->profile, job->source);
    if (job->wants_ptx)
        annotate_ptx(result->ptx, job->source);
    if (job->wants_sass)
        annotate_sass(result->sass, job->source);
}

static bool grade_source(struct invocation *invocation, const struct library *library,
                         const struct problem *problem, const char *source,
                         const struct gradescope *gradescope, struct error *err)
{
    AUTO_FREE char *file_name = source_display_name(invocation->operand);
    struct job job = {
        .problem = problem,
        .source = source,
        .file_name = file_name,
        .wants_profile = option_given(invocation, OPTION_PROFILE),
        .wants_ptx = option_given(invocation, OPTION_PTX),
        .wants_sass = option_given(invocation, OPTION_SASS),
        .sibling = library_sibling(library, problem),
    };
    enum device_choice choice;
    struct grader *grader;

    if (!local_device(invocation, &choice, err) || !grader_create(choice, &grader, err))
        return gradescope_fail(gradescope, BLAME_JUDGE, err);

    AUTO_RESULT struct result *result = grader_run(grader, &job, local_progress(NULL));
    grader_destroy(grader);
    status_clear();

    if (option_given(invocation, OPTION_JSON))
        report_print_json(result);
    else
        print_for_people(result, &job);

    invocation->status = report_exit_status(result);
    if (!gradescope_write(gradescope, result, file_name, source, err)) {
        print_warning("%s", err->message);
        invocation->status = EXIT_JUDGE_FAILED;
    }
    return true;
}

/* Ends only by a signal, or when grading or printing cannot go on. */
static bool test_each_save(struct invocation *invocation, struct error *err)
{
    const char *path = invocation->operand;
    AUTO_LIBRARY struct library *library = NULL;
    const struct problem *problem;
    struct watch watch;

    if (option_given(invocation, OPTION_JSON))
        return fail_input(err, "--watch prints many results, so it cannot go with --json");
    if (option_given(invocation, OPTION_GRADESCOPE) || option_given(invocation, OPTION_POINTS))
        return fail_input(err, "--watch cannot go with --gradescope or --points");
    if (!watch_start(path, &watch, err) || !local_library(invocation, &library, err) ||
        !local_problem(invocation, library, path, &problem, err))
        return false;

    for (int run = 2;; run++) {
        AUTO_FREE char *source = NULL;

        /* The next save may mend a file that cannot be read. */
        if (!source_read(path, &source, err))
            print_warning("%s", err->message);
        else if (!grade_source(invocation, library, problem, source, &(struct gradescope){0}, err))
            return false;

        print_note("\nWatching %s for changes; Ctrl-C stops.", path);
        if (ferror(stdout))
            return true;

        watch_await_save(&watch);
        print(STYLE_FAINT, "\n---- %s, run %d ----\n", path, run);
        fflush(stdout);
    }
}

bool command_test(struct invocation *invocation, struct error *err)
{
    const char *path = invocation->operand;
    AUTO_FREE char *source = NULL;
    AUTO_LIBRARY struct library *library = NULL;
    const struct problem *problem;
    struct gradescope gradescope;

    if (option_given(invocation, OPTION_WATCH))
        return test_each_save(invocation, err);

    if (!gradescope_begin(invocation, &gradescope, err))
        return false;
    if (!source_read(path, &source, err))
        return gradescope_fail(&gradescope, BLAME_SUBMISSION, err);
    if (!local_library(invocation, &library, err) ||
        !local_problem(invocation, library, path, &problem, err))
        return gradescope_fail(&gradescope, BLAME_JUDGE, err);

    return grade_source(invocation, library, problem, source, &gradescope, err);
}
