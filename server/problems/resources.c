#include "server/problems/resources.h"

#include "server/courses/course.h"
#include "server/problems/watcher.h"
#include "server/store/revisions.h"

/* Finds the entry with that id, or adds one. */
static struct library_entry *entry_for(struct library_listing *listing,
                                       const struct request *request, const char *id)
{
    for (size_t i = 0; i < listing->count; i++) {
        if (string_equal(listing->entries[i].id, id))
            return &listing->entries[i];
    }

    listing->entries = xgrow(listing->entries, listing->count, sizeof *listing->entries);
    listing->entries[listing->count] = (struct library_entry){
        id, library_get(request->library, id), snapshot_provenance(request->snapshot, id)};
    return &listing->entries[listing->count++];
}

bool resource_library(struct request *request, struct library_listing *out, struct error *err)
{
    struct library_listing listing = {0};
    size_t count;

    if (!revisions_read_latest(request->site->store, &listing.revisions, &count, err))
        return false;

    for (size_t i = 0; i < count; i++) {
        struct library_entry *entry = entry_for(&listing, request, listing.revisions[i].problem);

        if (entry->latest_count++ == 0)
            entry->latest = &listing.revisions[i];
    }
    for (size_t i = 0; i < library_count(request->library); i++)
        entry_for(&listing, request, problem_id(library_at(request->library, i)));

    listing.trouble = watcher_trouble(request->site->watcher);
    *out = listing;
    return true;
}

void library_listing_free(struct library_listing *listing)
{
    free(listing->revisions);
    free(listing->entries);
    free(listing->trouble);
}

bool resource_revision(struct request *request, struct revision **out, bool *is_offered,
                       struct error *err)
{
    return problem_set_read_revision(request->site->problems, request_id(request), out, is_offered,
                                     err) &&
           (*out || fail_request(request, MHD_HTTP_NOT_FOUND, err, "there is no revision \"%.40s\"",
                                 request->parameter));
}

cJSON *revision_to_json(const struct revision *revision)
{
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "id", (double)revision->id);
    json_add_string(json, "problem", revision->problem);
    json_add_string(json, "origin", origin_names[revision->origin]);
    json_add_string(json, "path", revision->path);
    json_add_string(json, "user", revision->user);
    json_add_string(json, "status", revision_status_names[revision->status]);
    json_add_string(json, "version", revision->version);
    json_add_string(json, "error", revision->error);
    json_add_string(json, "created_at", revision->created_at);
    json_add_string(json, "finished_at", revision->finished_at);
    return json;
}

static cJSON *offer_to_json(const struct problem *problem, struct provenance provenance)
{
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "title", problem_title(problem));
    json_add_string(json, "version", problem_version(problem));
    json_add_string(json, "origin", origin_names[provenance.origin]);
    json_add_nonzero(json, "revision", provenance.revision);
    return json;
}

cJSON *library_entry_to_json(const struct library_entry *entry,
                             cJSON *(*write)(const struct revision *revision))
{
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "id", entry->id);
    json_add(json, "offered",
             entry->offered ? offer_to_json(entry->offered, entry->provenance) : NULL);

    cJSON *latest = cJSON_AddArrayToObject(json, "latest");
    for (size_t i = 0; i < entry->latest_count; i++) {
        cJSON *revision = write(&entry->latest[i]);

        cJSON_AddBoolToObject(revision, "offered",
                              entry->latest[i].id == entry->provenance.revision);
        cJSON_AddItemToArray(latest, revision);
    }
    return json;
}

/* Whether a course that the user does not manage has the problem in an assignment. */
static bool is_assigned_elsewhere(struct request *request, const char *id, bool *out,
                                  struct error *err)
{
    return store_query(request->site->store,
                       "SELECT id FROM assignment_problems JOIN assignments ON id = assignment_id"
                       " WHERE problem = ?3 AND NOT " SQL_MANAGES " LIMIT 1",
                       VALUES(STAFF_VALUES(request->user), TEXT(id)), into_bool(out), err);
}

static bool check_may_replace(struct request *request, const char *id, struct error *err)
{
    int64_t offered = snapshot_provenance(request->snapshot, id).revision;
    AUTO_FREE struct revision *revision = NULL;
    bool assigned;

    if (!is_assigned_elsewhere(request, id, &assigned, err) ||
        (assigned && !revision_read(request->site->store, offered, &revision, err)))
        return false;

    const char *pusher = revision ? revision->user : NULL;
    return !assigned || (pusher && string_equal(pusher, request->user.name)) ||
           fail_request(request, MHD_HTTP_FORBIDDEN, err,
                        "%s is assigned in a course that you do not teach, so only an admin%s%s "
                        "may replace it; you can push yours under another id",
                        id, pusher ? " or its pusher " : "", pusher ? pusher : "");
}

bool resource_push(struct request *request, struct problem_texts *sent, int64_t *revision,
                   struct error *err)
{
    if (!texts_check(sent, err) || !check_may_replace(request, sent->id, err))
        return false;

    AUTO_JSON cJSON *packed = texts_to_json(sent);
    struct problem *problem;

    if (!problem_unpack(packed, &problem, err))
        return false;

    AUTO_FREE char *text = json_print(packed);
    struct new_revision pushed = {problem_id(problem), text, problem_version(problem),
                                  .user_id = request->user.id};
    bool stored = revision_add_push(request->site->store, &pushed, revision, err);

    problem_free(problem);
    queue_announce(request->site->queue);
    return stored;
}

bool resource_withdraw(struct request *request, struct error *err)
{
    const struct site *site = request->site;
    bool assigned;
    bool found;

    if (!is_assigned_elsewhere(request, request->parameter, &assigned, err))
        return false;
    if (assigned)
        return fail_request(request, MHD_HTTP_FORBIDDEN, err,
                            "%s is assigned in a course that you do not teach, so only an admin "
                            "may withdraw it",
                            request->parameter);

    if (!revisions_withdraw(site->store, request->parameter, ORIGIN_PUSH, &found, err) ||
        !problem_set_refresh(site->problems, err))
        return false;

    queue_announce(site->queue);
    return found || fail_request(request, MHD_HTTP_NOT_FOUND, err,
                                 "nothing has been pushed as \"%.64s\"; a folder's problem goes "
                                 "when its file does",
                                 request->parameter);
}
