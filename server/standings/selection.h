/* The device and the timing model whose scores a request asks for, and the others that it could. */
#pragma once

#include "server/http/request.h"
#include "server/store/leaderboard.h"

struct selection {
    const char *device;
    const char *model; /* "" for a GPU */
    bool emulated;

    /* The choices: devices that have scores, and this device's outdated models that do. */
    const char **devices;
    size_t device_count;
    const char **earlier_models;
    size_t earlier_model_count;
    bool rejudge_due;

    struct board *boards; /* from selection_read_boards; they hold the choices' names */
};

/* By the query's `device` and `model`, which default to the server's own and the present one. It
 * has no choices yet. */
struct selection selection_of_query(const struct request *request);

/* The same, whatever the query's `device` is. */
struct selection selection_on_device(const struct request *request, const char *device);

void selection_free(struct selection *selection);

#define AUTO_SELECTION __attribute__((cleanup(selection_free)))

/* Adds the boards' devices and models to the choices, and borrows their names. */
void selection_add_boards(struct selection *selection, const struct board *boards, size_t count);

/* Likewise, once, from a query for the columns device and model. */
bool selection_read_boards(struct selection *selection, struct store *store, const char *sql,
                           const struct value *values, struct error *err);

/* These add the API's "model"; "devices"; and "earlier_models" with "rejudge_due". */
void json_add_model(cJSON *json, const char *model);
void selection_add_devices(cJSON *json, const struct selection *selection);
void selection_add_earlier_models(cJSON *json, const struct selection *selection);

/* The query's `offset`, or 0. */
bool resource_offset(const struct request *request, int64_t *out, struct error *err);

/* The query's argument; NULL if it is missing or empty. */
const char *selection_asked(const struct request *request, const char *name);
