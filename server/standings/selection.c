#include "server/standings/selection.h"

#include "base/memory.h"
#include "server/store/models.h"

const char *selection_asked(const struct request *request, const char *name)
{
    const char *asked = request_query(request, name);

    return asked && asked[0] ? asked : NULL;
}

struct selection selection_on_device(const struct request *request, const char *device)
{
    const char *asked = selection_asked(request, "model");
    bool emulated = string_equal(device, EMULATOR_DEVICE_NAME);

    return (struct selection){device, asked && emulated ? asked : model_current(device), emulated};
}

struct selection selection_of_query(const struct request *request)
{
    const struct device *own = queue_device(request->site->queue);
    const char *device = selection_asked(request, "device");

    if (!device || string_equal(device, device_kind_name(own->kind)))
        device = own->name;
    else if (string_equal(device, device_kind_name(DEVICE_CPU)))
        device = EMULATOR_DEVICE_NAME;
    return selection_on_device(request, device);
}

void selection_free(struct selection *selection)
{
    free(selection->devices);
    free(selection->earlier_models);
    free(selection->boards);
}

static void add_once(const char ***names, size_t *count, const char *name)
{
    for (size_t i = 0; i < *count; i++) {
        if (string_equal((*names)[i], name))
            return;
    }
    *names = xgrow(*names, *count, sizeof **names);
    (*names)[(*count)++] = name;
}

void selection_add_boards(struct selection *selection, const struct board *boards, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct board_key *key = &boards[i].key;

        add_once(&selection->devices, &selection->device_count, key->device);
        if (string_equal(key->device, selection->device) && model_is_outdated(key->model))
            add_once(&selection->earlier_models, &selection->earlier_model_count, key->model);
    }
}

bool selection_read_boards(struct selection *selection, struct store *store, const char *sql,
                           const struct value *values, struct error *err)
{
    size_t count;

    if (!store_query(store, sql, values, into_rows(board_fields, &selection->boards, &count), err))
        return false;

    selection_add_boards(selection, selection->boards, count);
    return true;
}

void json_add_model(cJSON *json, const char *model)
{
    json_add_string(json, "model", model[0] ? model : NULL);
}

static void add_names(cJSON *json, const char *key, const char *const *names, size_t count)
{
    cJSON *array = cJSON_AddArrayToObject(json, key);

    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateString(names[i]));
}

void selection_add_devices(cJSON *json, const struct selection *selection)
{
    add_names(json, "devices", selection->devices, selection->device_count);
}

void selection_add_earlier_models(cJSON *json, const struct selection *selection)
{
    add_names(json, "earlier_models", selection->earlier_models, selection->earlier_model_count);
    cJSON_AddBoolToObject(json, "rejudge_due", selection->rejudge_due);
}

bool resource_offset(const struct request *request, int64_t *out, struct error *err)
{
    *out = 0;
    return request_query_integer(request, "offset", 0, INT32_MAX, out, err);
}
