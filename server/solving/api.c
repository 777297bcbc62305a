#include "base/memory.h"
#include "runner/core/source.h"
#include "server/display/display.h"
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
    AUTO_JSON cJSON *health = cJSON_CreateObject();

    (void)err;
    json_add_string(health, "status", "ok");
    json_add_string(health, "version", JUDGE_VERSION);

    cJSON *described = cJSON_AddObjectToObject(health, "device");
    json_add_string(described, "kind", device_kind_name(device->kind));
    json_add_string(described, "name", device->name);
    cJSON_AddItemToObject(health, "devices", queue_devices(request->site->queue));
    return respond_json(request, health);
}

bool api_problems(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *problems = display_problems(request->library);

    (void)err;
    return respond_json(request, problems);
}

bool api_problem(struct request *request, struct error *err)
{
    const struct problem *problem;

    if (!resource_problem(request, request->parameter, &problem, err))
        return false;

    AUTO_JSON cJSON *description = problem_describe(problem);
    return respond_json(request, description);
}

/* Leaves *out NULL for a member that is missing or null. */
static bool read_optional(const cJSON *body, const char *key, int type, const cJSON **out,
                          struct error *err)
{
    const cJSON *member = json_member(body, key);

    *out = cJSON_IsNull(member) ? NULL : member;
    if (*out && member->type != type)
        return fail_input(err, "\"%s\" must be %s", key,
                          type == cJSON_String ? "a string" : "an object of sizes, or {}");
    return true;
}

static bool read_upload(const cJSON *body, struct upload *upload, struct sizes *sizes,
                        struct error *err)
{
    const cJSON *run;
    const cJSON *file_name;
    const cJSON *key;
    const cJSON *device;

    upload->problem = json_string(body, "problem", NULL);
    upload->bytes = json_string(body, "source", NULL);
    if (!upload->problem || !upload->bytes)
        return fail_input(err, "the body must be a JSON object with a string \"%s\"",
                          upload->problem ? "source" : "problem");
    if (!read_optional(body, "file_name", cJSON_String, &file_name, err) ||
        !read_optional(body, "request_key", cJSON_String, &key, err) ||
        !read_optional(body, "device", cJSON_String, &device, err) ||
        !read_optional(body, "run", cJSON_Object, &run, err))
        return false;

    const cJSON *sass = json_member(body, "sass");
    if (sass && !cJSON_IsNull(sass) && !cJSON_IsBool(sass))
        return fail_input(err, "\"sass\" must be true or false");

    *sizes = sizes_from_json(run);
    upload->run = run ? sizes : NULL;
    upload->wants_sass = cJSON_IsTrue(sass);
    upload->length = strlen(upload->bytes);
    upload->file_name = cJSON_GetStringValue(file_name);
    upload->device = cJSON_GetStringValue(device);
    upload->request_key = cJSON_GetStringValue(key);
    if (key && strlen(upload->request_key) > REQUEST_KEY_LIMIT)
        return fail_input(err, "\"request_key\" is longer than %d bytes", REQUEST_KEY_LIMIT);
    return true;
}

bool api_submit(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *body = NULL;
    AUTO_JSON cJSON *submission = NULL;
    struct moment moment;
    struct upload upload;
    struct sizes sizes;
    int64_t id;

    if (!json_parse_small(text_string(&request->body), request->body.length, &body, err) ||
        !read_upload(body, &upload, &sizes, err) || !resource_submit(request, &upload, &id, err) ||
        !resource_submission(request, id, &submission, &moment, err))
        return false;

    request->response.status = MHD_HTTP_ACCEPTED;
    request->response.location = xformat("/api/submissions/%" PRId64, id);
    return respond_json(request, submission);
}

static bool is_news(const cJSON *submission, const char *seen)
{
    return json_string_is(submission, "status", "done") ||
           (seen && !json_string_is(submission, "revision", seen));
}

bool api_submission(struct request *request, struct error *err)
{
    const char *seen = request_query(request, "seen");
    double deadline;
    int64_t id;

    if (!resource_submission_id(request, &id, err) || !resource_deadline(request, &deadline, err))
        return false;

    while (true) {
        AUTO_JSON cJSON *submission = NULL;
        struct moment moment;

        if (!resource_submission(request, id, &submission, &moment, err))
            return false;
        if (is_news(submission, seen) ||
            !activity_wait(request->site->activity, id, &moment, deadline))
            return respond_json(request, submission);
    }
}

bool api_source(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *submission = NULL;
    AUTO_FREE char *source = NULL;
    struct moment moment;
    int64_t id;

    return resource_submission_id(request, &id, err) &&
           resource_submission(request, id, &submission, &moment, err) &&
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
