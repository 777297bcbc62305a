#include "server/queue/schedule.h"

#include "base/memory.h"
#include "base/text.h"

static char *list_offered(struct registry *registry)
{
    AUTO_JSON cJSON *names = cJSON_CreateArray();
    const struct device *device;

    for (size_t i = 0; (device = registry_device_at(registry, i)); i++)
        cJSON_AddItemToArray(names, cJSON_CreateString(device->name));
    return json_print(names);
}

/* The first three of the order. */
static bool claim_urgent(struct store *store, const struct claimant *claimant,
                         enum claim_kind *kind, struct claim **out, struct error *err)
{
    *kind = CLAIM_CHECK;
    if (claimant->is_usual && !claim_check(store, false, out, err))
        return false;
    if (*out)
        return true;

    *kind = CLAIM_SUBMISSION;
    if (!claim_submission(store, claimant, out, err))
        return false;
    if (*out)
        return true;

    *kind = CLAIM_CHECK;
    return !claimant->is_usual || claim_check(store, true, out, err);
}

/* NULL if none is left. */
static struct task *next_preparation(const struct task_context *context,
                                     const struct device *device, bool is_baseline)
{
    struct snapshot *snapshot = problem_set_take(context->problems);
    struct job job;

    if (is_baseline ? preparations_take_baseline(context->preparations, context->store,
                                                 device->name, snapshot, &job)
                    : preparations_take(context->preparations, device->name, snapshot, &job))
        return task_of_preparation(context, device, &job, snapshot);

    snapshot_release(snapshot);
    return NULL;
}

bool schedule_next(const struct task_context *context, struct registry *registry,
                   const struct device *device, struct task **out, struct error *err)
{
    AUTO_FREE char *offered = list_offered(registry);
    struct claimant claimant = {
        device->name, string_equal(device->name, registry_usual(registry)->name), offered};
    struct claim *claim = NULL;
    enum claim_kind kind;

    if (!claim_urgent(context->store, &claimant, &kind, &claim, err))
        return false;

    *out = claim ? task_of_claim(context, device, kind, claim)
                 : next_preparation(context, device, true);
    if (*out)
        return true;
    if (!claim_regrading(context->store, &claimant, &claim, err))
        return false;

    *out = claim ? task_of_claim(context, device, CLAIM_REGRADING, claim)
                 : next_preparation(context, device, false);
    return true;
}

bool schedule_resume(const struct task_context *context, const char *name,
                     const struct device *device, struct task **out, struct error *err)
{
    struct claim *claim = NULL;
    enum claim_kind kind;
    int64_t id;

    if (task_name_parse(name, &kind, &id) && !claim_by_id(context->store, kind, id, &claim, err))
        return false;

    *out = claim ? task_of_claim(context, device, kind, claim) : NULL;
    return true;
}
