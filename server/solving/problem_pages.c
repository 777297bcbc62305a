/* One problem, with its form. */
#include "base/memory.h"
#include "base/utf8.h"
#include "runner/problem/description.h"
#include "server/display/display.h"
#include "server/http/markdown.h"
#include "server/http/page.h"
#include "server/solving/handlers.h"
#include "server/solving/resources.h"

#include <string.h>

static void add_examples(cJSON *view, const struct description *description)
{
    cJSON *rows = cJSON_AddArrayToObject(view, "examples");

    for (size_t i = 0; i < description->example_count; i++) {
        const struct example *example = &description->examples[i];
        cJSON *row = json_append_object(rows);
        cJSON *inputs = cJSON_AddArrayToObject(row, "inputs");

        display_add(row, "sizes", display_sizes(&example->sizes));
        for (size_t j = 0; j < example->input_count; j++) {
            const struct example_input *input = &example->inputs[j];
            cJSON *entry = json_append_object(inputs);

            json_add_string(entry, "name", input->name);
            display_add(entry, "values", display_values(input->values, input->value_count));
        }
    }
}

static void add_sizes(cJSON *view, const char *key, const struct ranked_sizes *ranked)
{
    cJSON *rows = cJSON_AddArrayToObject(view, key);

    for (size_t i = 0; i < ranked->count; i++)
        display_add(json_append_object(rows), "sizes", display_sizes(&ranked->items[i]));
}

/* For the usual device, and for the other kind if that is on offer too. */
static void add_ranked_sizes(cJSON *view, const struct description *description,
                             struct queue *queue)
{
    const struct device *usual = queue_device(queue);
    bool emulated = usual->kind == DEVICE_CPU;
    const struct device *other;
    struct error not_offered;

    add_sizes(view, "ranked", &description->ranked[usual->kind]);
    if (!registry_find_device(queue_registry(queue), emulated ? "gpu" : "cpu", &other,
                              &not_offered))
        return;

    json_add_string(view, "other_kind", emulated ? "a GPU" : "the emulator");
    add_sizes(view, "other_ranked", &description->ranked[other->kind]);
}

static void add_devices(cJSON *view, struct request *request)
{
    const char *chosen = form_string(&request->form, "device");
    cJSON *choices = cJSON_AddArrayToObject(view, "devices");
    struct offered_device offered;
    size_t count = 0;

    for (; queue_offered_device(request->site->queue, count, &offered); count++) {
        cJSON *choice = offered_device_to_json(&offered);

        cJSON_AddBoolToObject(choice, "chosen",
                              chosen[0] ? string_equal(chosen, offered.device->name)
                                        : offered.is_usual);
        cJSON_AddBoolToObject(choice, "unserved", offered.workers == 0);
        cJSON_AddItemToArray(choices, choice);
    }
    cJSON_AddBoolToObject(view, "has_choice", count > 1);
}

bool page_problem(struct request *request, struct error *err)
{
    const struct form_field *typed = form_field(&request->form, "source");
    const struct problem *problem;

    if (!resource_problem(request, request->parameter, &problem, err))
        return false;

    AUTO_JSON cJSON *view = page_view(request, problem_title(problem));
    AUTO_DESCRIPTION struct description description = problem_describe(problem);
    AUTO_FREE char *statement = markdown_to_html(description.statement);

    json_add(view, "problem", description_to_json(&description));
    cJSON_AddRawToObject(view, "statement", statement);
    add_examples(view, &description);
    add_devices(view, request);
    add_ranked_sizes(view, &description, request->site->queue);

    json_add_string(view, "own_sizes", form_string(&request->form, "sizes"));
    cJSON_AddBoolToObject(view, "may_send", request->user.id || request->error);
    cJSON_AddBoolToObject(view, "has_tex", strstr(statement, "<x-equation") != NULL);
    if (typed)
        display_add(view, "source", utf8_repair(text_string(&typed->value), typed->value.length));
    else
        json_add_string(view, "source", description.starter);
    return page_respond(request, "problem", view, err);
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
    return resource_submit(request, &upload, &id, err) &&
           respond_redirect_to_id(request, "/submissions/", id, "");
}
