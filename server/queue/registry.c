#include "server/queue/registry.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "server/queue/task.h"

#include <stdatomic.h>
#include <stdio.h>

/* Bounds on what the broker can make the server remember. */
#define TYPE_LIMIT 64
#define WORKER_RECORD_LIMIT 4096

#define NOTE_SECONDS 3600

struct type {
    struct device device;
    double next_note; /* when the store should next hear that it is in use */
};

struct worker_record {
    struct worker_status status;
    bool is_remote;
    double heard;
};

struct registry {
    struct store *store;
    struct activity *activity;
    _Atomic(const struct device *) usual;
    atomic_bool usual_is_fixed;
    bool emulator_may_serve;

    pthread_mutex_t lock;
    struct type types[TYPE_LIMIT];
    atomic_size_t type_count; /* those below it can be read without the lock */
    struct worker_record *records;
    size_t record_count;
};

static const struct device stand_in = {.kind = DEVICE_GPU, .name = "GPU"};

struct registry *registry_create(struct store *store, struct activity *activity)
{
    struct registry *registry = xcalloc(1, sizeof *registry);

    registry->store = store;
    registry->activity = activity;
    registry->usual = &stand_in;
    pthread_mutex_init(&registry->lock, NULL);
    return registry;
}

void registry_free(struct registry *registry)
{
    pthread_mutex_destroy(&registry->lock);
    free(registry->records);
    free(registry);
}

static struct device device_named(const char *name)
{
    struct device device = {.kind = DEVICE_GPU};

    snprintf(device.name, sizeof device.name, "%s", name);
    return string_equal(name, EMULATOR_DEVICE_NAME) ? device_emulator("") : device;
}

/* With the lock held, or before there are threads. NULL if there is no room for another. */
static struct type *offer(struct registry *registry, const char *name)
{
    for (size_t i = 0; i < registry->type_count; i++) {
        if (string_equal(registry->types[i].device.name, name))
            return &registry->types[i];
    }
    if (!name[0] || registry->type_count == TYPE_LIMIT)
        return NULL;

    struct type *type = &registry->types[registry->type_count];
    type->device = device_named(name);
    registry->type_count++;

    bool is_gpu = type->device.kind == DEVICE_GPU;
    if (!registry->usual_is_fixed && (is_gpu || registry->emulator_may_serve)) {
        registry->usual = &type->device;
        registry->usual_is_fixed = is_gpu;
    }
    return type;
}

void registry_fix_usual(struct registry *registry, const struct device *device)
{
    registry->types[0].device = *device;
    registry->type_count = 1;
    registry->usual = &registry->types[0].device;
    registry->usual_is_fixed = true;
}

void registry_wish_usual(struct registry *registry, const char *wish)
{
    struct device named = device_named(string_equal(wish, "cpu") ? EMULATOR_DEVICE_NAME : wish);

    registry->emulator_may_serve = string_equal(wish, "auto");
    if (!registry->emulator_may_serve && !string_equal(wish, "gpu"))
        registry_fix_usual(registry, &named);
}

bool registry_recall(struct registry *registry, struct error *err)
{
    AUTO_FREE const char **names = NULL;
    size_t count;

    if (!store_query(registry->store,
                     "SELECT name FROM devices WHERE seen_at > date('now', '-30 days') ORDER BY id",
                     NULL, into_names(&names, &count), err))
        return false;

    for (size_t i = 0; i < count; i++)
        offer(registry, names[i]);
    return true;
}

const struct device *registry_usual(struct registry *registry)
{
    return registry->usual;
}

bool registry_stays_usual(struct registry *registry, const struct device *device)
{
    return registry->usual_is_fixed && registry->usual == device;
}

const struct device *registry_device_at(struct registry *registry, size_t index)
{
    return index < registry->type_count ? &registry->types[index].device : NULL;
}

bool registry_find_device(struct registry *registry, const char *name, const struct device **out,
                          struct error *err)
{
    const struct device *device = registry_usual(registry);
    AUTO_TEXT struct text names = {0};

    for (size_t i = 0; device; device = registry_device_at(registry, i++)) {
        if (device != &stand_in && (string_equal(name, device->name) ||
                                    string_equal(name, device_kind_name(device->kind)))) {
            *out = device;
            return true;
        }
        if (i > 0)
            text_format(&names, "%s\"%s\"", names.length ? ", " : "", device->name);
    }
    return fail_input(err, "the device \"%.60s\" is not on offer; this server has %s", name,
                      names.length ? text_string(&names) : "had no worker yet");
}

static bool takes_jobs(const struct worker_status *status)
{
    return status->state <= WORKER_BUSY;
}

static void log_worker(enum log_level level, const char *event, const struct worker_status *status)
{
    cJSON *fields = cJSON_CreateObject();

    json_add_string(fields, "worker", status->name);
    json_add_string(fields, "device", status->device);
    if (status->state == WORKER_FAULTY)
        json_add_string(fields, "trouble", status->trouble);
    log_event(level, event, fields);
}

void registry_log_change(const struct worker_status *before, const struct worker_status *now)
{
    if (!before)
        log_worker(LEVEL_INFO, "worker_joined", now);
    if (before && before->state == now->state)
        return;

    if (now->state == WORKER_FAULTY)
        log_worker(LEVEL_ERROR, "worker_faulty", now);
    else if (now->state == WORKER_GONE)
        log_worker(LEVEL_INFO, "worker_left", now);
    else if (before && before->state == WORKER_FAULTY)
        log_worker(LEVEL_INFO, "worker_recovered", now);
}

/* Wakes those who watch a submission, as whether it has a worker may have changed. */
static void stir_watchers(struct registry *registry)
{
    activity_begin(registry->activity, 0);
    activity_end(registry->activity, 0);
}

/* With the lock held. What a worker no longer has in hand has no progress. */
static void pass_on_progress(struct registry *registry, const struct worker_status *before,
                             const struct worker_status *now)
{
    int64_t earlier = task_name_submission(before->ticket);
    int64_t current = task_name_submission(now->ticket);

    if (earlier && earlier != current)
        activity_report(registry->activity, earlier, &(struct progress){0});
    if (current)
        activity_report(registry->activity, current, &now->progress);
}

/* With the lock held. */
static struct worker_record *find_record(struct registry *registry, const char *name,
                                         bool is_remote)
{
    for (size_t i = 0; i < registry->record_count; i++) {
        struct worker_record *record = &registry->records[i];

        if (record->is_remote == is_remote && string_equal(record->status.name, name))
            return record;
    }
    return NULL;
}

/* With the lock held. */
static bool update_record(struct registry *registry, const struct worker_status *status,
                          bool is_remote)
{
    struct worker_record *record = find_record(registry, status->name, is_remote);
    bool is_new = !record;

    if (is_new && (status->state == WORKER_GONE || registry->record_count == WORKER_RECORD_LIMIT))
        return false;
    if (is_new) {
        registry->records = xrealloc(registry->records, registry->record_count + 1, sizeof *record);
        record = &registry->records[registry->record_count++];
        record->status = (struct worker_status){.state = WORKER_GONE};
    }

    struct worker_status before = record->status;
    *record = (struct worker_record){*status, is_remote, clock_seconds()};
    if (status->state == WORKER_GONE)
        *record = registry->records[--registry->record_count];

    registry_log_change(is_new ? NULL : &before, status);
    pass_on_progress(registry, &before, status);
    if (takes_jobs(&before) != takes_jobs(status))
        stir_watchers(registry);
    return before.state != status->state || !string_equal(before.ticket, status->ticket);
}

bool registry_hear(struct registry *registry, const struct worker_status *status, bool is_remote)
{
    struct error tried_again_later;

    pthread_mutex_lock(&registry->lock);
    struct type *type = offer(registry, status->device);
    bool should_note = type && is_remote && clock_seconds() >= type->next_note;

    if (should_note)
        type->next_note = clock_seconds() + NOTE_SECONDS;
    bool has_changed = update_record(registry, status, is_remote);
    pthread_mutex_unlock(&registry->lock);

    if (should_note)
        store_write(registry->store,
                    "INSERT INTO devices (name, kind, seen_at) VALUES (?1, ?2, " SQL_NOW ")"
                    " ON CONFLICT DO UPDATE SET seen_at = excluded.seen_at",
                    VALUES(TEXT(type->device.name), TEXT(device_kind_name(type->device.kind))),
                    &tried_again_later);
    return has_changed;
}

void registry_expire(struct registry *registry, double seconds)
{
    pthread_mutex_lock(&registry->lock);
    for (size_t i = registry->record_count; i-- > 0;) {
        struct worker_record record = registry->records[i];

        if (!record.is_remote || clock_seconds() - record.heard < seconds)
            continue;

        registry->records[i] = registry->records[--registry->record_count];
        log_worker(LEVEL_WARNING, "worker_lost", &record.status);
        pass_on_progress(registry, &record.status, &(struct worker_status){0});
        stir_watchers(registry);
    }
    pthread_mutex_unlock(&registry->lock);
}

struct worker_count registry_count(struct registry *registry, const struct device *device)
{
    struct worker_count count = {0};

    pthread_mutex_lock(&registry->lock);
    for (size_t i = 0; i < registry->record_count; i++) {
        const struct worker_record *record = &registry->records[i];

        if (!takes_jobs(&record->status) || !string_equal(record->status.device, device->name))
            continue;
        count.local += !record->is_remote;
        count.remote += record->is_remote;
        count.remote_idle += record->is_remote && record->status.state == WORKER_IDLE;
    }
    pthread_mutex_unlock(&registry->lock);
    return count;
}

bool registry_is_held(struct registry *registry, const char *ticket)
{
    bool held = false;

    pthread_mutex_lock(&registry->lock);
    for (size_t i = 0; i < registry->record_count && !held; i++)
        held = string_equal(registry->records[i].status.ticket, ticket);
    pthread_mutex_unlock(&registry->lock);
    return held;
}

struct worker_status *registry_workers(struct registry *registry, size_t *count)
{
    pthread_mutex_lock(&registry->lock);
    struct worker_status *workers = xcalloc(registry->record_count + 1, sizeof *workers);

    *count = registry->record_count;
    for (size_t i = 0; i < *count; i++)
        workers[i] = registry->records[i].status;
    pthread_mutex_unlock(&registry->lock);
    return workers;
}
