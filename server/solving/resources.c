#include "server/solving/resources.h"

#include "base/clock.h"
#include "base/memory.h"
#include "runner/core/source.h"

#include <inttypes.h>

#define LONGEST_WAIT_SECONDS 30

bool resource_deadline(const struct request *request, double *out, struct error *err)
{
    int64_t wait = 0;

    if (!request_query_integer(request, "wait", 0, INT32_MAX, &wait, err))
        return false;

    *out = clock_seconds() + (double)(wait < LONGEST_WAIT_SECONDS ? wait : LONGEST_WAIT_SECONDS);
    return true;
}

bool resource_problem(struct request *request, const char *id, const struct problem **out,
                      struct error *err)
{
    return library_find(request->library, id, out, err) || fail_status(request, MHD_HTTP_NOT_FOUND);
}

bool resource_submission_id(struct request *request, int64_t *out, struct error *err)
{
    return string_to_integer(request->parameter, 1, INT64_MAX, out) ||
           fail_request(request, MHD_HTTP_NOT_FOUND, err, "there is no submission \"%.40s\"",
                        request->parameter);
}

/* A sentence if no worker takes that device's jobs; otherwise NULL. */
static char *explain_no_worker(struct queue *queue, const char *wanted)
{
    const struct device *device = queue_device(queue);
    struct error withdrawn;

    if ((!wanted[0] || registry_find_device(queue_registry(queue), wanted, &device, &withdrawn)) &&
        queue_has_worker(queue, device))
        return NULL;
    return xformat("No worker for the %s is running. This will be graded when one is.",
                   wanted[0] ? wanted : device->name);
}

static void set_progress(struct submission_state *state, struct queue *queue,
                         const struct progress *progress)
{
    const struct submission *stored = state->stored;

    if (stored->status == SUBMISSION_RUNNING && progress->stage[0]) {
        state->progress = *progress;
        state->revision = xformat("%s-%d", progress->stage, progress->done);
        return;
    }

    if (stored->status != SUBMISSION_DONE)
        state->no_worker = explain_no_worker(queue, stored->wanted_device);
    state->revision = xformat(
        "%s-%" PRId64, state->no_worker ? "unserved" : submission_status_names[stored->status],
        stored->queue_position);
}

bool resource_find_submission(struct request *request, int64_t id, struct submission **out,
                              struct error *err)
{
    if (!submission_read(request->site->store, id, out, err))
        return false;
    if (!*out)
        return fail_request(request, MHD_HTTP_NOT_FOUND, err, "there is no submission %" PRId64,
                            id);
    if (resource_may_see(request, (*out)->user))
        return true;

    submission_free(out);
    return fail_request(request, MHD_HTTP_FORBIDDEN, err,
                        "only its owner and the staff may see submission %" PRId64, id);
}

bool resource_submission_state(struct request *request, int64_t id, struct submission_state *out,
                               struct moment *moment, struct error *err)
{
    *moment = activity_look(request->site->activity, id);
    if (!resource_find_submission(request, id, &out->stored, err))
        return false;

    set_progress(out, request->site->queue, &moment->progress);
    return !out->stored->result || !out->stored->result->score ||
           standing_of_submission(request->site->store, id, &request->user, &out->standing, err);
}

bool resource_may_see(const struct request *request, const char *owner)
{
    return request->user.role >= ROLE_INSTRUCTOR || string_equal(owner, request->user.name);
}

bool resource_submit(struct request *request, const struct upload *upload, int64_t *id,
                     struct error *err)
{
    const struct device *device = queue_device(request->site->queue);
    bool chooses = upload->device && upload->device[0];
    AUTO_FREE char *source = NULL;
    const struct problem *problem;

    if (!resource_problem(request, upload->problem, &problem, err))
        return false;
    if (!source_decode(upload->bytes, upload->length, &source, err))
        return fail_status(request, upload->length > SOURCE_LIMIT ? MHD_HTTP_CONTENT_TOO_LARGE
                                                                  : MHD_HTTP_BAD_REQUEST);

    if (chooses &&
        !registry_find_device(queue_registry(request->site->queue), upload->device, &device, err))
        return false;
    if (upload->run && !problem_check_run(problem, device->kind, upload->run, err))
        return false;

    bool is_usual = !chooses || registry_stays_usual(queue_registry(request->site->queue), device);
    AUTO_FREE char *file_name = source_display_name(upload->file_name);
    struct new_submission submission = {
        problem_id(problem),  file_name,           source,
        upload->run,          upload->request_key, is_usual ? NULL : device->name,
        request->site->quota, upload->wants_sass};
    struct receipt receipt;

    if (!submission_add(request->site->store, &request->user, &submission, &receipt, err)) {
        request->response.retry_after = receipt.retry_after;
        if (err->kind == ERROR_INPUT)
            return fail_status(request, receipt.retry_after ? MHD_HTTP_TOO_MANY_REQUESTS
                                                            : MHD_HTTP_CONFLICT);

        error_set(err, err->kind, "the submission could not be stored: %s", err->message);
        return fail_status(request, MHD_HTTP_SERVICE_UNAVAILABLE);
    }

    *id = receipt.id;
    queue_announce(request->site->queue);
    return true;
}
