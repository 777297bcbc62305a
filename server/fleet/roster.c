#include "server/fleet/roster.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "server/store/devices.h"

#include <stdatomic.h>
#include <stdio.h>

/* Bounds on what the broker can make the server remember. */
#define TYPE_LIMIT 64
#define MEMBER_LIMIT 4096

#define NOTE_SECONDS 3600

struct type {
    struct device device;
    double next_note; /* when the store should next hear that it is in use */
};

struct member {
    struct report report;
    bool is_remote;
    double heard;
};

struct roster {
    struct store *store;
    struct activity *activity;
    _Atomic(const struct device *) usual;
    atomic_bool usual_is_fixed;
    bool emulator_may_serve;

    pthread_mutex_t lock;
    struct type types[TYPE_LIMIT];
    atomic_size_t type_count; /* those below it can be read without the lock */
    struct member *members;
    size_t member_count;
};

static const struct device stand_in = {.kind = DEVICE_GPU, .name = "GPU"};

struct roster *roster_create(struct store *store, struct activity *activity)
{
    struct roster *roster = xcalloc(1, sizeof *roster);

    roster->store = store;
    roster->activity = activity;
    roster->usual = &stand_in;
    pthread_mutex_init(&roster->lock, NULL);
    return roster;
}

void roster_free(struct roster *roster)
{
    pthread_mutex_destroy(&roster->lock);
    free(roster->members);
    free(roster);
}

static struct device device_named(const char *name)
{
    struct device device = {.kind = DEVICE_GPU};

    snprintf(device.name, sizeof device.name, "%s", name);
    return string_equal(name, EMULATOR_DEVICE_NAME) ? device_emulator("") : device;
}

/* With the lock held, or before there are threads. NULL if there is no room for another. */
static struct type *offer(struct roster *roster, const char *name)
{
    for (size_t i = 0; i < roster->type_count; i++) {
        if (string_equal(roster->types[i].device.name, name))
            return &roster->types[i];
    }
    if (!name[0] || roster->type_count == TYPE_LIMIT)
        return NULL;

    struct type *type = &roster->types[roster->type_count];
    type->device = device_named(name);
    roster->type_count++;

    bool is_gpu = type->device.kind == DEVICE_GPU;
    if (!roster->usual_is_fixed && (is_gpu || roster->emulator_may_serve)) {
        roster->usual = &type->device;
        roster->usual_is_fixed = is_gpu;
    }
    return type;
}

void roster_fix_usual(struct roster *roster, const struct device *device)
{
    roster->types[0].device = *device;
    roster->type_count = 1;
    roster->usual = &roster->types[0].device;
    roster->usual_is_fixed = true;
}

void roster_wish_usual(struct roster *roster, const char *wish)
{
    struct device named = device_named(string_equal(wish, "cpu") ? EMULATOR_DEVICE_NAME : wish);

    roster->emulator_may_serve = string_equal(wish, "auto");
    if (!roster->emulator_may_serve && !string_equal(wish, "gpu"))
        roster_fix_usual(roster, &named);
}

bool roster_recall(struct roster *roster, struct error *err)
{
    AUTO_JSON cJSON *rows = NULL;
    const cJSON *row;

    if (!devices_read(roster->store, &rows, err))
        return false;

    cJSON_ArrayForEach (row, rows)
        offer(roster, json_string(row, "name", ""));
    return true;
}

const struct device *roster_usual(struct roster *roster)
{
    return roster->usual;
}

bool roster_stays_usual(struct roster *roster, const struct device *device)
{
    return roster->usual_is_fixed && roster->usual == device;
}

const struct device *roster_device_at(struct roster *roster, size_t index)
{
    return index < roster->type_count ? &roster->types[index].device : NULL;
}

bool roster_find_device(struct roster *roster, const char *name, const struct device **out,
                        struct error *err)
{
    const struct device *device = roster_usual(roster);
    AUTO_TEXT struct text names = {0};

    for (size_t i = 0; device; device = roster_device_at(roster, i++)) {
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

bool roster_next_task(struct roster *roster, struct schedule *schedule, const struct device *device,
                      struct task **out, struct error *err)
{
    AUTO_JSON cJSON *names = cJSON_CreateArray();

    for (size_t i = 0; i < roster->type_count; i++)
        cJSON_AddItemToArray(names, cJSON_CreateString(roster->types[i].device.name));

    AUTO_FREE char *offered = json_print(names);
    struct taker taker = {device, string_equal(device->name, roster_usual(roster)->name), offered};
    return schedule_next(schedule, &taker, out, err);
}

static bool takes_jobs(const struct report *report)
{
    return report->state <= WORKER_BUSY;
}

static void log_worker(enum log_level level, const char *event, const struct report *report)
{
    cJSON *fields = cJSON_CreateObject();

    json_add_string(fields, "worker", report->name);
    json_add_string(fields, "device", report->device);
    if (report->state == WORKER_FAULTY)
        json_add_string(fields, "trouble", report->trouble);
    log_event(level, event, fields);
}

void roster_log_change(const struct report *before, const struct report *now)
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
static void stir_watchers(struct roster *roster)
{
    activity_begin(roster->activity, 0);
    activity_end(roster->activity, 0);
}

/* With the lock held. What a worker no longer has in hand has no progress. */
static void pass_on_progress(struct roster *roster, const struct report *before,
                             const struct report *now)
{
    int64_t earlier = task_name_submission(before->ticket);
    int64_t current = task_name_submission(now->ticket);

    if (earlier && earlier != current)
        activity_report(roster->activity, earlier, &(struct progress){0});
    if (current)
        activity_report(roster->activity, current, &now->progress);
}

/* With the lock held. */
static struct member *find_member(struct roster *roster, const char *name, bool is_remote)
{
    for (size_t i = 0; i < roster->member_count; i++) {
        struct member *member = &roster->members[i];

        if (member->is_remote == is_remote && string_equal(member->report.name, name))
            return member;
    }
    return NULL;
}

/* With the lock held. */
static bool update_member(struct roster *roster, const struct report *report, bool is_remote)
{
    struct member *member = find_member(roster, report->name, is_remote);
    bool is_new = !member;

    if (is_new && (report->state == WORKER_GONE || roster->member_count == MEMBER_LIMIT))
        return false;
    if (is_new) {
        roster->members = xrealloc(roster->members, roster->member_count + 1, sizeof *member);
        member = &roster->members[roster->member_count++];
        member->report = (struct report){.state = WORKER_GONE};
    }

    struct report before = member->report;
    *member = (struct member){*report, is_remote, clock_seconds()};
    if (report->state == WORKER_GONE)
        *member = roster->members[--roster->member_count];

    roster_log_change(is_new ? NULL : &before, report);
    pass_on_progress(roster, &before, report);
    if (takes_jobs(&before) != takes_jobs(report))
        stir_watchers(roster);
    return before.state != report->state || !string_equal(before.ticket, report->ticket);
}

bool roster_hear(struct roster *roster, const struct report *report, bool is_remote)
{
    struct error tried_again_later;

    pthread_mutex_lock(&roster->lock);
    struct type *type = offer(roster, report->device);
    bool should_note = type && is_remote && clock_seconds() >= type->next_note;

    if (should_note)
        type->next_note = clock_seconds() + NOTE_SECONDS;
    bool has_changed = update_member(roster, report, is_remote);
    pthread_mutex_unlock(&roster->lock);

    if (should_note)
        device_note(roster->store, type->device.name, device_kind_name(type->device.kind),
                    &tried_again_later);
    return has_changed;
}

void roster_expire(struct roster *roster, double seconds)
{
    pthread_mutex_lock(&roster->lock);
    for (size_t i = roster->member_count; i-- > 0;) {
        struct member member = roster->members[i];

        if (!member.is_remote || clock_seconds() - member.heard < seconds)
            continue;

        roster->members[i] = roster->members[--roster->member_count];
        log_worker(LEVEL_WARNING, "worker_lost", &member.report);
        pass_on_progress(roster, &member.report, &(struct report){0});
        stir_watchers(roster);
    }
    pthread_mutex_unlock(&roster->lock);
}

struct headcount roster_count(struct roster *roster, const struct device *device)
{
    struct headcount count = {0};

    pthread_mutex_lock(&roster->lock);
    for (size_t i = 0; i < roster->member_count; i++) {
        const struct member *member = &roster->members[i];

        if (!takes_jobs(&member->report) || !string_equal(member->report.device, device->name))
            continue;
        count.local += !member->is_remote;
        count.remote += member->is_remote;
        count.remote_idle += member->is_remote && member->report.state == WORKER_IDLE;
    }
    pthread_mutex_unlock(&roster->lock);
    return count;
}

bool roster_is_held(struct roster *roster, const char *ticket)
{
    bool held = false;

    pthread_mutex_lock(&roster->lock);
    for (size_t i = 0; i < roster->member_count && !held; i++)
        held = string_equal(roster->members[i].report.ticket, ticket);
    pthread_mutex_unlock(&roster->lock);
    return held;
}

cJSON *roster_workers(struct roster *roster)
{
    cJSON *workers = cJSON_CreateArray();

    pthread_mutex_lock(&roster->lock);
    for (size_t i = 0; i < roster->member_count; i++) {
        const struct report *report = &roster->members[i].report;
        int64_t submission = task_name_submission(report->ticket);
        cJSON *worker = json_append_object(workers);

        json_add_string(worker, "name", report->name);
        json_add_string(worker, "device", report->device);
        json_add_string(worker, "state", worker_state_name(report->state));
        if (submission)
            json_add_number(worker, "submission", (double)submission);
        if (report->state == WORKER_FAULTY)
            json_add_string(worker, "trouble", report->trouble);
    }
    pthread_mutex_unlock(&roster->lock);
    return workers;
}

cJSON *roster_devices(struct roster *roster)
{
    cJSON *devices = cJSON_CreateArray();

    for (size_t i = 0; i < roster->type_count; i++) {
        const struct device *device = &roster->types[i].device;
        struct headcount count = roster_count(roster, device);
        cJSON *entry = json_append_object(devices);

        json_add_string(entry, "kind", device_kind_name(device->kind));
        json_add_string(entry, "name", device->name);
        cJSON_AddBoolToObject(entry, "usual", device == roster_usual(roster));
        json_add_number(entry, "workers", count.local + count.remote);
    }
    return devices;
}
