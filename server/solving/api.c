#include "base/memory.h"
#include "runner/core/source.h"
#include "runner/problem/description.h"
#include "server/http/page.h"
#include "server/solving/handlers.h"
#include "server/solving/resources.h"
#include "server/store/submissions.h"

#include <inttypes.h>
#include <string.h>

#define REQUEST_KEY_LIMIT 64

bool api_health(struct request *request, struct error *err)
{
    const struct device *device = queue_device(request->site->queue);
    cJSON *health = cJSON_CreateObject();

    (void)err;
    json_add_string(health, "status", "ok");
    json_add_string(health, "version", JUDGE_VERSION);

    cJSON *described = cJSON_AddObjectToObject(health, "device");
    json_add_string(described, "kind", device_kind_name(device->kind));
    json_add_string(described, "name", device->name);

    cJSON *devices = cJSON_AddArrayToObject(health, "devices");
    struct offered_device offered;
    for (size_t i = 0; queue_offered_device(request->site->queue, i, &offered); i++)
        cJSON_AddItemToArray(devices, offered_device_to_json(&offered));
    return respond_json(request, health);
}

bool api_problems(struct request *request, struct error *err)
{
    (void)err;
    return respond_json(request, library_list_json(request->library));
}

bool api_problem(struct request *request, struct error *err)
{
    const struct problem *problem;

    if (!resource_problem(request, request->parameter, &problem, err))
        return false;

    AUTO_DESCRIPTION struct description description = problem_describe(problem);
    return respond_json(request, description_to_json(&description));
}

/* Gives NULL for a member that is missing or null. */
static bool read_optional(const cJSON *body, const char *key, const char **out, struct error *err)
{
    const cJSON *member = json_member(body, key);

    *out = cJSON_GetStringValue(member);
    return *out || !member || cJSON_IsNull(member) ||
           fail_input(err, "\"%s\" must be a string", key);
}

/* A run's sizes are an object, or the text that a person typed. The upload borrows `sizes`. */
static bool read_run(const cJSON *run, struct upload *upload, struct sizes *sizes,
                     struct error *err)
{
    upload->run = run && !cJSON_IsNull(run) ? sizes : NULL;
    if (cJSON_IsString(run))
        return sizes_parse(cJSON_GetStringValue(run), sizes, err);
    if (upload->run && !cJSON_IsObject(run))
        return fail_input(err, "\"run\" must be an object of sizes, or {}");

    *sizes = sizes_from_json(run);
    return true;
}

static bool read_upload(const cJSON *body, struct upload *upload, struct sizes *sizes,
                        struct error *err)
{
    upload->problem = json_string(body, "problem", NULL);
    upload->bytes = json_string(body, "source", NULL);
    if (!upload->problem || !upload->bytes)
        return fail_input(err, "the body must be a JSON object with a string \"%s\"",
                          upload->problem ? "source" : "problem");
    if (!read_optional(body, "file_name", &upload->file_name, err) ||
        !read_optional(body, "request_key", &upload->request_key, err) ||
        !read_optional(body, "device", &upload->device, err) ||
        !read_run(json_member(body, "run"), upload, sizes, err))
        return false;

    const cJSON *sass = json_member(body, "sass");
    if (sass && !cJSON_IsNull(sass) && !cJSON_IsBool(sass))
        return fail_input(err, "\"sass\" must be true or false");

    upload->wants_sass = cJSON_IsTrue(sass);
    upload->length = strlen(upload->bytes);
    if (upload->request_key && strlen(upload->request_key) > REQUEST_KEY_LIMIT)
        return fail_input(err, "\"request_key\" is longer than %d bytes", REQUEST_KEY_LIMIT);
    return true;
}

bool api_submit(struct request *request, struct error *err)
{
    AUTO_SUBMISSION_STATE struct submission_state state = {0};
    AUTO_JSON cJSON *body = NULL;
    struct moment moment;
    struct upload upload;
    struct sizes sizes;
    int64_t id;

    if (!json_parse_small(text_string(&request->body), request->body.length, &body, err) ||
        !read_upload(body, &upload, &sizes, err) || !resource_submit(request, &upload, &id, err) ||
        !resource_submission_state(request, id, &state, &moment, err))
        return false;

    respond_stored(request, MHD_HTTP_ACCEPTED, "submissions", id);
    return respond_json(request, submission_state_to_json(&state));
}

static bool is_news(const struct submission_state *state, const char *seen)
{
    return state->stored->status == SUBMISSION_DONE ||
           (seen && !string_equal(state->revision, seen));
}

bool api_submission(struct request *request, struct error *err)
{
    const char *seen = request_query(request, "seen");
    double deadline;
    int64_t id;

    if (!resource_submission_id(request, &id, err) || !resource_deadline(request, &deadline, err))
        return false;

    while (true) {
        AUTO_SUBMISSION_STATE struct submission_state state = {0};
        struct moment moment;

        if (!resource_submission_state(request, id, &state, &moment, err))
            return false;
        if (is_news(&state, seen) || !activity_wait(request->site->activity, id, &moment, deadline))
            return respond_json(request, submission_state_to_json(&state));
    }
}

bool api_source(struct request *request, struct error *err)
{
    AUTO_SUBMISSION struct submission *submission = NULL;
    AUTO_FREE char *source = NULL;
    int64_t id;

    return resource_submission_id(request, &id, err) &&
           resource_find_submission(request, id, &submission, err) &&
           submission_read_source(request->site->store, id, &source, err) &&
           respond(request, "text/plain; charset=utf-8", source, strlen(source));
}

bool api_description(struct request *request, struct error *err)
{
    const struct embedded_file *file = embedded_find(web_files, "openapi.json");

    (void)err;
    return respond(request, "application/json", file->data, file->size);
}

bool api_decode(struct request *request, struct error *err)
{
    AUTO_FREE char *source = NULL;

    return source_decode(text_string(&request->body), request->body.length, &source, err) &&
           respond(request, "text/plain; charset=utf-8", source, strlen(source));
}
