#include "runner/worker/process.h"

#include "base/file.h"
#include "base/message.h"
#include "runner/worker/grader.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Without a request for this long, the worker is idle. */
#define IDLE_MILLISECONDS 20

/* Takes `value`. A send that fails is noticed at the next receive. */
static void send_member(const char *key, cJSON *value)
{
    AUTO_JSON cJSON *message = cJSON_CreateObject();
    struct error ignored;

    cJSON_AddItemToObject(message, key, value);
    message_send_json(WORKER_SOCKET, message, &ignored);
}

static void send_error(const struct error *err)
{
    cJSON *error = cJSON_CreateObject();

    json_add_string(error, "message", err->message);
    json_add_number(error, "kind", err->kind);
    send_member("error", error);
}

static void send_progress(void *context, const struct progress *progress)
{
    (void)context;
    send_member("progress", progress_to_json(progress));
}

static void send_device(const struct device *device)
{
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "kind", device->kind);
    json_add_string(json, "name", device->name);
    json_add_string(json, "architecture", device->architecture);
    json_add_string(json, "fallback", device->fallback);
    json_add_number(json, "memory_bytes", (double)device->memory_bytes);
    json_add_number(json, "visible_count", device->visible_count);
    send_member("result", json);
}

static void serve(struct grader *grader, const cJSON *request)
{
    struct error err;
    struct job job;

    if (!job_from_json(request, &job, &err)) {
        send_error(&err);
        return;
    }

    AUTO_RESULT struct result *result = NULL;
    bool done = grader_make_room(grader, &err);

    if (done && job.source)
        result = grader_grade(grader, &job, (struct progress_listener){send_progress});
    else if (done)
        done = grader_prepare(grader, job.problem, &err);

    /* If the disk filled up meanwhile, the result may say more of that than of the job. */
    if (grader_make_room(grader, &err) && done)
        send_member("result", result ? result_to_json(result) : cJSON_CreateObject());
    else
        send_error(&err);

    grader_tidy(grader);
    job_release(&job);
}

/* Uses the time until a request comes to get ready for it. */
static bool await_request(struct grader *grader, cJSON **request, struct error *err)
{
    while (!descriptor_is_ready(WORKER_SOCKET, IDLE_MILLISECONDS) && !grader_warm_up(grader))
        continue;
    return message_receive_json(WORKER_SOCKET, request, err);
}

static void end_at_once(int signal_number)
{
    (void)signal_number;
    _exit(EXIT_FAILURE);
}

int worker_main(enum device_choice choice)
{
    struct grader *grader;
    struct error err;

    /* The pipe's closing raises SIGIO, which ends us, in the middle of a job too. A death signal
     * would not do: it follows the thread that spawned us, not the process. */
    sigaction(SIGIO, &(struct sigaction){.sa_handler = end_at_once}, NULL);
    fcntl(WORKER_LIFELINE, F_SETOWN, getpid());
    fcntl(WORKER_LIFELINE, F_SETFL, O_ASYNC);

    if (!grader_create(choice, &grader, &err)) {
        send_error(&err);
        return EXIT_FAILURE;
    }
    send_device(grader_device(grader));

    for (cJSON *request; await_request(grader, &request, &err); cJSON_Delete(request))
        serve(grader, request);

    grader_destroy(grader);
    return EXIT_SUCCESS;
}
