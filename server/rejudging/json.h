/* Rejudges as the API gives them, and as their pages start from. docs/managing.md has the JSON. */
#pragma once

#include "server/store/models.h"
#include "server/store/rejudges.h"

/* Without its "changes". */
cJSON *rejudge_to_json(const struct rejudge *rejudge);

/* `write` gives the JSON of each of its two sides. */
cJSON *change_to_json(const struct rejudge_change *change,
                      cJSON *(*write)(const struct change_side *side));
cJSON *change_side_to_json(const struct change_side *side);

/* For the command line. What they give borrows from the JSON. */
struct rejudge rejudge_from_json(const cJSON *json);
struct rejudge_change change_from_json(const cJSON *json);

/* With an item for each model. */
cJSON *outdated_to_json(const struct outdated_count *counts, size_t count);
