#include "runner/worker/client.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/paths.h"
#include "runner/problem/spec.h"
#include "runner/worker/doctor.h"
#include "runner/worker/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Above the worker's own descriptors, so that passing one cannot overwrite the other. */
#define SPARE_DESCRIPTORS 10

/* An idle worker leaves when its socket closes, but must wait for its turn to close the GPU. */
#define LEAVING_MILLISECONDS 30000

/* Once its lifeline closes, a worker ends at once. */
#define ENDING_MILLISECONDS 2000

/* Every step of a grading has a deadline of its own, and those between two reports of progress add
 * up to less than this. */
#define SILENCE_SECONDS 900
#define SILENT_CALLS 20

#define WATCH_MILLISECONDS 250

struct worker {
    pid_t process;
    int socket;
    int lifeline;
    bool busy;
    int timeout;
    double turn_timeout;
    struct device device;
};

static int spawn(const struct worker_settings *settings, int socket, int lifeline, pid_t *process)
{
    AUTO_FREE char *self = path_self();
    AUTO_CLOSE int spare_socket = fcntl(socket, F_DUPFD_CLOEXEC, SPARE_DESCRIPTORS);
    AUTO_CLOSE int spare_lifeline = fcntl(lifeline, F_DUPFD_CLOEXEC, SPARE_DESCRIPTORS);
    const char *arguments[] = {self, "internal", "worker", device_choice_name(settings->device),
                               NULL};
    AUTO_NAMES char **environment = g_get_environ();
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t signals;

    if (settings->card)
        environment = g_environ_setenv(environment, "CUDA_VISIBLE_DEVICES", settings->card, true);

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, spare_socket, WORKER_SOCKET);
    posix_spawn_file_actions_adddup2(&actions, spare_lifeline, WORKER_LIFELINE);
    posix_spawn_file_actions_addclosefrom_np(&actions, WORKER_LIFELINE + 1);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

    /* In a group of its own, Ctrl-C reaches only the owner, which then stops it in good order. */
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETSIGMASK);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    int result =
        posix_spawn(process, self, &actions, &attributes, (char *const *)arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return result;
}

static bool launch(struct worker *worker, const struct worker_settings *settings, struct error *err)
{
    int sockets[2];
    int lifeline[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return fail_errno(err, "cannot make a socket pair");
    AUTO_CLOSE int far_socket = sockets[1];
    worker->socket = sockets[0];

    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return fail_errno(err, "cannot make a pipe");
    AUTO_CLOSE int far_lifeline = lifeline[0];
    worker->lifeline = lifeline[1];

    /* A worker that has stopped reading must not hold its owner in a send. */
    struct timeval timeout = {.tv_sec = SILENCE_SECONDS};
    setsockopt(worker->socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);

    errno = spawn(settings, far_socket, far_lifeline, &worker->process);
    return errno == 0 || fail_errno(err, "cannot start a worker");
}

static bool is_stopped(const struct worker *worker)
{
    siginfo_t state = {0};

    return waitid(P_PID, worker->process, &state, WSTOPPED | WNOHANG | WNOWAIT) == 0 &&
           state.si_pid != 0;
}

static bool await_message(const struct worker *worker, double patience, struct error *err)
{
    double started = clock_seconds();
    double last_running = started;

    while (!descriptor_is_ready(worker->socket, WATCH_MILLISECONDS)) {
        double now = clock_seconds();

        if (!is_stopped(worker))
            last_running = now;
        if (now - last_running > worker->timeout || now - started > patience)
            return fail_system(err, "the worker hung, and said nothing for %.0f s", now - started);
    }
    return true;
}

static bool await_answer(struct worker *worker, double patience, struct progress_listener listener,
                         cJSON **result, struct error *err)
{
    struct progress progress = {0};

    for (worker->busy = true;;) {
        AUTO_JSON cJSON *message = NULL;

        /* The wait for a turn on the card is as long as others' work. */
        bool is_waiting = string_equal(progress.stage, "waiting");

        if (!await_message(worker, is_waiting ? worker->turn_timeout : patience, err))
            return false;
        if (!message_receive_json(worker->socket, &message, err))
            return fail_within(err, "the worker ended");

        if (json_member(message, "progress")) {
            progress = progress_from_json(json_member(message, "progress"));
            progress_report(listener, progress.stage, progress.case_name, progress.done,
                            progress.total);
            continue;
        }

        const cJSON *error = json_member(message, "error");
        worker->busy = false;
        if (error) {
            error_set(err, (enum error_kind)json_number(error, "kind", ERROR_SYSTEM), "%s",
                      json_string(error, "message", ""));
            return false;
        }

        *result = cJSON_DetachItemFromObjectCaseSensitive(message, "result");
        return *result || fail_system(err, "the worker sent no result");
    }
}

bool worker_start(const struct worker_settings *settings, struct worker **out, struct error *err)
{
    struct worker *worker = xcalloc(1, sizeof *worker);
    AUTO_JSON cJSON *json = NULL;

    *worker = (struct worker){.socket = -1, .lifeline = -1, .timeout = settings->timeout};
    worker->turn_timeout = settings->turn_timeout > 0 ? settings->turn_timeout : INFINITY;
    if (!launch(worker, settings, err) ||
        !await_answer(worker, SILENCE_SECONDS, (struct progress_listener){0}, &json, err)) {
        worker_stop(worker);
        return false;
    }

    struct device *device = &worker->device;
    device->kind = (enum device_kind)json_number(json, "kind", DEVICE_CPU);
    snprintf(device->name, sizeof device->name, "%s", json_string(json, "name", ""));
    snprintf(device->architecture, sizeof device->architecture, "%s",
             json_string(json, "architecture", ""));
    snprintf(device->fallback, sizeof device->fallback, "%s", json_string(json, "fallback", ""));
    device->memory_bytes = (uint64_t)json_number(json, "memory_bytes", 0);
    device->visible_count = (int)json_number(json, "visible_count", 0);
    *out = worker;
    return true;
}

void worker_stop(struct worker *worker)
{
    if (!worker)
        return;

    descriptor_close(&worker->socket);
    if (worker->process > 0) {
        AUTO_CLOSE int end = (int)syscall(SYS_pidfd_open, worker->process, 0);

        if (!worker->busy)
            descriptor_is_ready(end, LEAVING_MILLISECONDS);
        descriptor_close(&worker->lifeline);
        descriptor_is_ready(end, ENDING_MILLISECONDS);
        kill(worker->process, SIGKILL);

        /* One that is stuck in the driver cannot be killed, and must not hold up its job. */
        bool is_stuck = end >= 0 && !descriptor_is_ready(end, LEAVING_MILLISECONDS);
        TEMP_FAILURE_RETRY(waitpid(worker->process, NULL, is_stuck ? WNOHANG : 0));
    }
    descriptor_close(&worker->lifeline);
    free(worker);
}

const struct device *worker_device(const struct worker *worker)
{
    return &worker->device;
}

bool worker_run(struct worker *worker, const struct job *job, struct progress_listener listener,
                struct result **result, struct error *err)
{
    double patience = SILENCE_SECONDS + SILENT_CALLS * job->problem->time_limit;
    AUTO_JSON cJSON *request = job_to_json(job);
    AUTO_JSON cJSON *answer = NULL;

    if (!message_send_json(worker->socket, request, err))
        return fail_within(err, "the worker ended");
    return await_answer(worker, patience, listener, &answer, err) &&
           (!job->source || result_from_json(answer, result, err));
}

bool worker_test(struct worker *worker, struct error *err)
{
    AUTO_RESULT struct result *result = NULL;
    struct job job;

    if (!doctor_job(&job, err))
        return false;

    bool answered = worker_run(worker, &job, (struct progress_listener){0}, &result, err);
    job_release(&job);
    return answered && doctor_accepts(result, err);
}

void worker_interrupt(struct worker *worker)
{
    shutdown(worker->socket, SHUT_RDWR);
}
