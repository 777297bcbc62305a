/* One problem, with its form. */
#include "base/memory.h"
#include "base/utf8.h"
#include "server/display/display.h"
#include "server/http/markdown.h"
#include "server/http/page.h"
#include "server/solving/handlers.h"
#include "server/solving/resources.h"

#include <string.h>

static void add_examples(cJSON *view, const cJSON *description)
{
    cJSON *rows = cJSON_AddArrayToObject(view, "examples");
    const cJSON *example;

    cJSON_ArrayForEach (example, json_member(description, "examples")) {
        cJSON *row = json_append_object(rows);
        cJSON *inputs = cJSON_AddArrayToObject(row, "inputs");
        struct sizes sizes = sizes_from_json(json_member(example, "sizes"));
        const cJSON *values;

        display_add(row, "sizes", display_sizes(&sizes));
        cJSON_ArrayForEach (values, json_member(example, "inputs")) {
            cJSON *input = json_append_object(inputs);

            json_add_string(input, "name", values->string);
            display_add(input, "values", display_values(values));
        }
    }
}

static void add_sizes_for(cJSON *rows, const cJSON *description, const struct device *device)
{
    const cJSON *by_device = json_member(description, "ranked");
    const cJSON *ranked;

    cJSON_ArrayForEach (ranked, json_member(by_device, device_kind_name(device->kind))) {
        struct sizes sizes = sizes_from_json(ranked);

        display_add(json_append_object(rows), "sizes", display_sizes(&sizes));
    }
}

/* For the usual device, and for the other kind if that is on offer too. */
static void add_ranked_sizes(cJSON *view, const cJSON *description, struct queue *queue)
{
    const struct device *usual = queue_device(queue);
    bool emulated = usual->kind == DEVICE_CPU;
    const struct device *other;
    struct error not_offered;

    add_sizes_for(cJSON_AddArrayToObject(view, "ranked"), description, usual);
    if (!queue_find_device(queue, emulated ? "gpu" : "cpu", &other, &not_offered))
        return;

    json_add_string(view, "other_kind", emulated ? "a GPU" : "the emulator");
    add_sizes_for(cJSON_AddArrayToObject(view, "other_ranked"), description, other);
}

static void add_devices(cJSON *view, struct request *request)
{
    const char *chosen = form_string(&request->form, "device");
    cJSON *devices = queue_devices(request->site->queue);
    cJSON *device;

    cJSON_ArrayForEach (device, devices) {
        cJSON_AddBoolToObject(device, "chosen",
                              chosen[0] ? string_equal(chosen, json_string(device, "name", ""))
                                        : json_is_true(device, "usual"));
        cJSON_AddBoolToObject(device, "unserved", json_number(device, "workers", 0) == 0);
    }
    cJSON_AddBoolToObject(view, "has_choice", cJSON_GetArraySize(devices) > 1);
    cJSON_AddItemToObject(view, "devices", devices);
}

bool page_problem_with_error(struct request *request, const char *message, struct error *err)
{
    const struct form_field *typed = form_field(&request->form, "source");
    const struct problem *problem;

    if (!resource_problem(request, request->parameter, &problem, err))
        return false;

    AUTO_JSON cJSON *view = page_view(request, problem_title(problem), message);
    cJSON *description = problem_describe(problem);
    AUTO_FREE char *statement = markdown_to_html(json_string(description, "statement", ""));

    cJSON_AddItemToObject(view, "problem", description);
    cJSON_AddRawToObject(view, "statement", statement);
    add_examples(view, description);
    add_devices(view, request);
    add_ranked_sizes(view, description, request->site->queue);

    json_add_string(view, "own_sizes", form_string(&request->form, "sizes"));
    cJSON_AddBoolToObject(view, "may_send", request->user.id || message);
    cJSON_AddBoolToObject(view, "has_tex", strstr(statement, "<x-equation") != NULL);
    if (typed)
        display_add(view, "source", utf8_repair(text_string(&typed->value), typed->value.length));
    else
        json_add_string(view, "source", json_string(description, "starter", ""));
    return page_respond(request, "problem", view, err);
}

bool page_problem(struct request *request, struct error *err)
{
    return page_problem_with_error(request, NULL, err);
}

/* Browsers send each line break of a text area as CR LF. */
static void add_typed_source(struct text *source, const struct text *typed)
{
    for (size_t at = 0; at < typed->length; at++) {
        if (typed->data[at] != '\r' || typed->data[at + 1] != '\n')
            text_add_char(source, typed->data[at]);
    }
}

bool page_submit(struct request *request, struct error *err)
{
    const struct form_field *file = form_field(&request->form, "file");
    const struct form_field *typed = form_field(&request->form, "source");
    struct upload upload = {.problem = request->parameter,
                            .device = form_string(&request->form, "device")};
    AUTO_TEXT struct text source = {0};
    struct sizes sizes;
    int64_t id;

    if (string_equal(form_string(&request->form, "action"), "run")) {
        upload.run = &sizes;
        if (!sizes_parse(form_string(&request->form, "sizes"), &sizes, err))
            return false;
    }

    if (file && file->file_name) {
        upload.file_name = file->file_name;
        text_add_bytes(&source, text_string(&file->value), file->value.length);
    } else if (typed) {
        add_typed_source(&source, &typed->value);
    }

    upload.bytes = text_string(&source);
    upload.length = source.length;
    if (!resource_submit(request, &upload, &id, err))
        return false;

    return respond_redirect_to_id(request, "/submissions/", id, "");
}
