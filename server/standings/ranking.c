/* A new fastest time changes everyone's points, so a ranking is summed from all the bests of its
 * device. That is too much work for each request, and the order is kept until a result arrives. */
#include "server/standings/ranking.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"

#include <pthread.h>
#include <stdio.h>

#define KEPT_ORDERS 8

/* An order of many bests outlasts new results for a while, or a busy judge would spend its time
 * making it. */
#define MANY_BESTS 5000
#define GRACE_SECONDS 10

#define QUOTE(number) #number
#define AS_SQL(number) QUOTE(number)

#define SPEED_PART AS_SQL(SPEED_POINTS) " * iif(best.score > 0, fastest / best.score, 1)"

/* Whole tenths of a point, so that the figure shown is the figure that is sorted. */
#define TENTHS " CAST(10 * (" AS_SQL(SOLVED_POINTS) " + " SPEED_PART ") + 1e-9 AS INTEGER)"

/* The boards that count, given the device as ?1 and library_versions as ?2. */
#define WITH_COUNTED                                                          \
    "WITH counted AS MATERIALIZED (SELECT id, problem, unit,"                 \
    "  (SELECT min(score) FROM bests WHERE board_id = boards.id) AS fastest," \
    "  (SELECT submission_id FROM bests WHERE board_id = boards.id"           \
    "   ORDER BY score, submission_id LIMIT 1) AS winner"                     \
    "  FROM boards WHERE device = ?1"                                         \
    "  AND (problem, version) IN (SELECT key, value FROM json_each(?2)))"

struct place {
    int64_t user_id;
    int64_t tenths;
    int64_t solved;
    int64_t firsts;
    char user[USER_NAME_LIMIT + 1];
};

struct order {
    char *key;        /* the device and the problems' versions; NULL while unused */
    int64_t finished; /* how many gradings and rejudges had ended when it was made */
    double grace_end;
    struct place *places;
    size_t count;
};

/* A process serves one store. */
static struct {
    pthread_mutex_t lock;
    struct order orders[KEPT_ORDERS];
    size_t next_replaced;
} kept = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool count_finished(struct store *store, int64_t *out, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    if (!store_read_one(store,
                        "SELECT (SELECT max(id) FROM submissions)"
                        " - (SELECT count(*) FROM submissions WHERE status = 'queued')"
                        " - (SELECT count(*) FROM submissions WHERE status = 'running')"
                        " + (SELECT count(closed_at) FROM rejudges) AS count",
                        NULL, &row, err))
        return false;

    *out = row_integer(row, "count");
    return true;
}

static bool make_order(const struct ranking_scope *scope, struct order *out, struct error *err)
{
    AUTO_FREE char *problems = library_versions(scope->library);
    AUTO_JSON cJSON *rows = NULL;
    int64_t best_count = 0;
    const cJSON *row;

    if (!store_read(scope->store,
                    WITH_COUNTED
                    " SELECT user_id, (SELECT name FROM users WHERE id = user_id) AS user,"
                    " sum(" TENTHS ") AS tenths, count(*) AS solved,"
                    " sum(submission_id = winner) AS firsts"
                    " FROM counted CROSS JOIN bests AS best ON board_id = counted.id"
                    " GROUP BY user_id ORDER BY tenths DESC, max(submission_id)",
                    VALUES(TEXT(scope->device), TEXT(problems)), &rows, err))
        return false;

    *out = (struct order){0};
    out->places = xcalloc((size_t)cJSON_GetArraySize(rows) + 1, sizeof *out->places);
    cJSON_ArrayForEach (row, rows) {
        struct place *place = &out->places[out->count++];

        place->user_id = row_integer(row, "user_id");
        place->tenths = row_integer(row, "tenths");
        place->solved = row_integer(row, "solved");
        place->firsts = row_integer(row, "firsts");
        snprintf(place->user, sizeof place->user, "%s", json_string(row, "user", ""));
        best_count += place->solved;
    }

    if (best_count > MANY_BESTS)
        out->grace_end = clock_seconds() + GRACE_SECONDS;
    return true;
}

/* The caller holds the lock for as long as it uses the order. */
static bool find_order(const struct ranking_scope *scope, const struct order **out,
                       struct error *err)
{
    static const struct order empty = {0};
    AUTO_FREE char *versions = library_versions(scope->library);
    AUTO_FREE char *key = xformat("%s%s", versions, scope->device);
    struct order *slot = NULL;
    struct order fresh;
    int64_t finished;

    for (size_t i = 0; i < KEPT_ORDERS; i++) {
        if (kept.orders[i].key && string_equal(kept.orders[i].key, key))
            slot = &kept.orders[i];
    }
    if (!count_finished(scope->store, &finished, err))
        return false;
    if (slot && (slot->finished == finished || clock_seconds() < slot->grace_end)) {
        *out = slot;
        return true;
    }
    if (!make_order(scope, &fresh, err))
        return false;

    /* Anyone can ask for a device that does not exist, which must not push out one that does. */
    if (fresh.count == 0) {
        free(fresh.places);
        *out = &empty;
        return true;
    }

    if (!slot)
        slot = &kept.orders[kept.next_replaced++ % KEPT_ORDERS];
    free(slot->key);
    free(slot->places);
    *slot = fresh;
    slot->key = xstrdup(key);
    slot->finished = finished;
    *out = slot;
    return true;
}

static cJSON *make_entry(const struct order *order, size_t index)
{
    const struct place *place = &order->places[index];
    cJSON *entry = cJSON_CreateObject();

    json_add_number(entry, "rank", (double)index + 1);
    json_add_string(entry, "user", place->user);
    json_add_number(entry, "points", (double)place->tenths / 10);
    json_add_number(entry, "solved", (double)place->solved);
    json_add_number(entry, "firsts", (double)place->firsts);
    return entry;
}

static cJSON *find_entry(const struct order *order, int64_t user_id)
{
    for (size_t i = 0; i < order->count; i++) {
        if (order->places[i].user_id == user_id)
            return make_entry(order, i);
    }
    return cJSON_CreateNull();
}

/* What a ranking and a profile both start with. `devices` are rows. */
static cJSON *make_heading(const struct ranking_scope *scope, const struct order *order,
                           const cJSON *devices)
{
    cJSON *heading = cJSON_CreateObject();
    const cJSON *row;

    json_add_string(heading, "device", scope->device);

    cJSON *names = cJSON_AddArrayToObject(heading, "devices");
    cJSON_ArrayForEach (row, devices)
        cJSON_AddItemToArray(names, cJSON_CreateString(json_string(row, "device", "")));

    json_add_number(heading, "problems", (double)library_count(scope->library));
    json_add_number(heading, "withheld", scope->withheld);
    json_add_number(heading, "total", (double)order->count);
    return heading;
}

bool ranking_read(const struct ranking_scope *scope, int64_t offset, int64_t limit,
                  int64_t viewer_id, cJSON **out, struct error *err)
{
    AUTO_JSON cJSON *devices = NULL;
    const struct order *order;

    if (!store_read(scope->store, "SELECT DISTINCT device FROM boards ORDER BY device", NULL,
                    &devices, err))
        return false;

    pthread_mutex_lock(&kept.lock);
    bool found = find_order(scope, &order, err);
    if (found) {
        *out = make_heading(scope, order, devices);

        cJSON *entries = cJSON_AddArrayToObject(*out, "entries");
        for (size_t i = (size_t)offset; i < order->count && i < (size_t)(offset + limit); i++)
            cJSON_AddItemToArray(entries, make_entry(order, i));
        cJSON_AddItemToObject(*out, "own", find_entry(order, viewer_id));
    }
    pthread_mutex_unlock(&kept.lock);
    return found;
}

static bool read_bests(const struct ranking_scope *scope, int64_t user_id, cJSON **out,
                       struct error *err)
{
    AUTO_FREE char *problems = library_versions(scope->library);
    cJSON *row;

    if (!store_read(scope->store,
                    WITH_COUNTED
                    " SELECT counted.problem,"
                    " (SELECT count(*) + 1 FROM bests WHERE board_id = counted.id"
                    "  AND (score, submission_id) < (best.score, best.submission_id)) AS rank,"
                    " (SELECT count(*) FROM bests WHERE board_id = counted.id) AS total,"
                    " submission_id AS submission, created_at," TENTHS " / 10.0 AS points,"
                    " best.score AS value, unit"
                    " FROM counted CROSS JOIN bests AS best"
                    " ON board_id = counted.id AND best.user_id = ?3"
                    " JOIN submissions ON submissions.id = submission_id"
                    " ORDER BY points DESC, counted.problem",
                    VALUES(TEXT(scope->device), TEXT(problems), INTEGER(user_id)), out, err))
        return false;

    cJSON_ArrayForEach (row, *out) {
        cJSON *score = cJSON_AddObjectToObject(row, "score");

        cJSON_AddItemToObject(score, "value", cJSON_DetachItemFromObject(row, "value"));
        cJSON_AddItemToObject(score, "unit", cJSON_DetachItemFromObject(row, "unit"));
    }
    return true;
}

bool ranking_read_profile(const struct ranking_scope *scope, const struct user *user, cJSON **out,
                          struct error *err)
{
    AUTO_FREE char *problems = library_versions(scope->library);
    AUTO_JSON cJSON *devices = NULL;
    AUTO_JSON cJSON *bests = NULL;
    const struct order *order;

    if (!store_read(scope->store,
                    "SELECT DISTINCT device FROM boards"
                    " CROSS JOIN bests ON board_id = boards.id AND user_id = ?1"
                    " WHERE problem IN (SELECT key FROM json_each(?2)) ORDER BY device",
                    VALUES(INTEGER(user->id), TEXT(problems)), &devices, err) ||
        !read_bests(scope, user->id, &bests, err))
        return false;

    pthread_mutex_lock(&kept.lock);
    bool found = find_order(scope, &order, err);
    if (found) {
        *out = make_heading(scope, order, devices);
        json_add_string(*out, "user", user->name);
        cJSON_AddItemToObject(*out, "overall", find_entry(order, user->id));
        cJSON_AddItemToObject(*out, "bests", bests);
        bests = NULL;
    }
    pthread_mutex_unlock(&kept.lock);
    return found;
}
