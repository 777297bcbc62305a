/* A new fastest time changes everyone's points, so a ranking is summed from all the bests of its
 * device. That is too much work for each request, and the order is kept until a board changes. */
#include "server/standings/ranking.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/store/models.h"
#include "server/store/scores.h"

#include <inttypes.h>
#include <pthread.h>

#define KEPT_ORDERS 8

/* The boards that count, given the device as ?1, library_versions as ?2 and the model as ?3. */
#define FROM_COUNTED                                                                      \
    " FROM json_each(?2) AS offered CROSS JOIN boards"                                    \
    " ON boards.problem = offered.key AND boards.device = ?1 AND version = offered.value" \
    " AND boards.model = ?3"

struct place {
    int64_t user_id;
    int64_t latest; /* of the submissions that count */
    int tenths;
    int solved;
    int firsts;
};

struct order {
    char *boards; /* their ids, which differ between viewers; NULL while unused */
    char *stamps;
    struct place *places;
    size_t count;
};

static struct {
    pthread_mutex_t lock;
    struct order orders[KEPT_ORDERS];
    size_t next_replaced;
} kept = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Whole tenths of a point, so that the figure shown is the figure that is sorted. */
static int tenths_of(const struct scores *scores, double score)
{
    double share = score > 0 && scores->count > 0 ? scores->bests[0].score / score : 1;

    return (int)(10 * (SOLVED_POINTS + SPEED_POINTS * share) + 1e-9);
}

/* Until the order is sorted, a user's id is the index of their place. */
static void add_points(struct order *order, const struct scores *scores)
{
    for (size_t i = 0; i < scores->count; i++) {
        const struct best *best = &scores->bests[i];

        for (; order->count <= (size_t)best->user_id; order->count++)
            order->places = xgrow(order->places, order->count, sizeof *order->places);

        struct place *place = &order->places[best->user_id];
        place->user_id = best->user_id;
        place->tenths += tenths_of(scores, best->score);
        place->solved++;
        place->firsts += i == 0;
        if (best->submission > place->latest)
            place->latest = best->submission;
    }
}

static int by_points(const void *one, const void *other)
{
    const struct place *left = one;
    const struct place *right = other;

    if (left->tenths != right->tenths)
        return right->tenths - left->tenths;
    return (left->latest > right->latest) - (left->latest < right->latest);
}

static bool make_order(struct store *store, const cJSON *boards, struct order *out,
                       struct error *err)
{
    struct order order = {.places = xcalloc(1, sizeof *order.places), .count = 1};
    const cJSON *board;

    cJSON_ArrayForEach (board, boards) {
        AUTO_SCORES const struct scores *scores = NULL;

        if (!scores_take(store, board, &scores, err)) {
            free(order.places);
            return false;
        }
        add_points(&order, scores);
    }

    qsort(order.places, order.count, sizeof *order.places, by_points);
    while (order.count > 0 && order.places[order.count - 1].solved == 0)
        order.count--;
    *out = order;
    return true;
}

static char *join_column(const cJSON *rows, const char *column)
{
    struct text text = {0};
    const cJSON *row;

    cJSON_ArrayForEach (row, rows)
        text_format(&text, "%" PRId64 " ", row_integer(row, column));
    return text_take(&text);
}

/* The caller holds the lock for as long as it uses the order. */
static bool find_order(const struct ranking_scope *scope, const struct order **out,
                       struct error *err)
{
    AUTO_FREE char *versions = library_versions(scope->library);
    AUTO_JSON cJSON *rows = NULL;
    struct order *slot = NULL;
    struct order fresh;

    if (!store_read(scope->store, "SELECT boards.id, stamp" FROM_COUNTED,
                    VALUES(TEXT(scope->device), TEXT(versions), TEXT(scope->model)), &rows, err))
        return false;

    AUTO_FREE char *boards = join_column(rows, "id");
    AUTO_FREE char *stamps = join_column(rows, "stamp");
    for (size_t i = 0; i < KEPT_ORDERS; i++) {
        if (kept.orders[i].boards && string_equal(kept.orders[i].boards, boards))
            slot = &kept.orders[i];
    }

    if (!slot || !string_equal(slot->stamps, stamps)) {
        if (!make_order(scope->store, rows, &fresh, err))
            return false;
        if (!slot)
            slot = &kept.orders[kept.next_replaced++ % KEPT_ORDERS];

        free(slot->boards);
        free(slot->stamps);
        free(slot->places);
        *slot = (struct order){xstrdup(boards), xstrdup(stamps), fresh.places, fresh.count};
    }
    *out = slot;
    return true;
}

/* Its "user" is an id, until add_name. */
static cJSON *make_entry(const struct order *order, size_t index)
{
    const struct place *place = &order->places[index];
    cJSON *entry = cJSON_CreateObject();

    json_add_number(entry, "rank", (double)index + 1);
    json_add_number(entry, "user", (double)place->user_id);
    json_add_number(entry, "points", (double)place->tenths / 10);
    json_add_number(entry, "solved", place->solved);
    json_add_number(entry, "firsts", place->firsts);
    return entry;
}

/* The entry may be null. */
static bool add_name(struct store *store, cJSON *entry, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    if (!cJSON_IsObject(entry))
        return true;
    if (!store_read_one(store, "SELECT name FROM users WHERE id = ?1",
                        VALUES(INTEGER(row_integer(entry, "user"))), &row, err))
        return false;

    json_set_string(entry, "user", json_string(row, "name", ""));
    return true;
}

/* Hands over a ranking or a profile, once its entries have their names; or frees it. */
static bool finish(struct store *store, cJSON *answer, const char *single, cJSON **out,
                   struct error *err)
{
    bool named = add_name(store, cJSON_GetObjectItemCaseSensitive(answer, single), err);
    cJSON *entry;

    cJSON_ArrayForEach (entry, json_member(answer, "entries"))
        named = named && add_name(store, entry, err);

    if (named)
        *out = answer;
    else
        cJSON_Delete(answer);
    return named;
}

static cJSON *find_entry(const struct order *order, int64_t user_id)
{
    for (size_t i = 0; i < order->count; i++) {
        if (order->places[i].user_id == user_id)
            return make_entry(order, i);
    }
    return cJSON_CreateNull();
}

/* What a ranking and a profile both start with. `boards` are rows of a device and a model, in order
 * of device. */
static bool make_heading(const struct ranking_scope *scope, const cJSON *boards, cJSON **out,
                         struct error *err)
{
    cJSON *heading = cJSON_CreateObject();
    const char *listed = "";
    bool due = false;
    const cJSON *row;

    json_add_string(heading, "device", scope->device);

    cJSON *names = cJSON_AddArrayToObject(heading, "devices");
    cJSON_ArrayForEach (row, boards) {
        const char *device = json_string(row, "device", "");

        if (!string_equal(device, listed))
            cJSON_AddItemToArray(names, cJSON_CreateString(device));
        listed = device;
    }

    json_add_string(heading, "model", scope->model[0] ? scope->model : NULL);
    models_add_earlier(heading, scope->model[0] ? boards : NULL);
    if (json_member(heading, "earlier_models")->child &&
        !outdated_in_library(scope->store, scope->library, &due, err)) {
        cJSON_Delete(heading);
        return false;
    }
    cJSON_AddBoolToObject(heading, "rejudge_due", due);

    json_add_number(heading, "problems", (double)library_count(scope->library));
    json_add_number(heading, "withheld", scope->withheld);
    *out = heading;
    return true;
}

bool ranking_read(const struct ranking_scope *scope, int64_t offset, int64_t limit,
                  int64_t viewer_id, cJSON **out, struct error *err)
{
    AUTO_JSON cJSON *boards = NULL;
    const struct order *order;
    cJSON *answer;

    if (!store_read(scope->store,
                    "SELECT DISTINCT device, model FROM boards ORDER BY device, model", NULL,
                    &boards, err) ||
        !make_heading(scope, boards, &answer, err))
        return false;

    pthread_mutex_lock(&kept.lock);
    bool found = find_order(scope, &order, err);
    if (found) {
        json_add_number(answer, "total", (double)order->count);

        cJSON *entries = cJSON_AddArrayToObject(answer, "entries");
        for (size_t i = (size_t)offset; i < order->count && i < (size_t)(offset + limit); i++)
            cJSON_AddItemToArray(entries, make_entry(order, i));
        cJSON_AddItemToObject(answer, "own", find_entry(order, viewer_id));
    }
    pthread_mutex_unlock(&kept.lock);
    if (!found)
        cJSON_Delete(answer);
    return found && finish(scope->store, answer, "own", out, err);
}

/* From a row of read_bests. */
static cJSON *make_best(const cJSON *row, const struct scores *scores)
{
    double value = json_number(row, "score", 0);
    int64_t submission = row_integer(row, "submission");
    cJSON *best = cJSON_CreateObject();

    json_add_string(best, "problem", json_string(row, "problem", ""));
    json_add_number(best, "rank", (double)scores_ahead(scores, value, submission) + 1);
    json_add_number(best, "total", (double)scores->count);
    json_add_number(best, "submission", (double)submission);
    json_add_string(best, "created_at", json_string(row, "created_at", ""));
    json_add_number(best, "points", tenths_of(scores, value) / 10.0);

    cJSON *score = cJSON_AddObjectToObject(best, "score");
    json_add_number(score, "value", value);
    json_add_string(score, "unit", json_string(row, "unit", ""));
    return best;
}

/* Adds them to `bests`, with the most points first. */
static bool read_bests(const struct ranking_scope *scope, int64_t user_id, cJSON *bests,
                       struct error *err)
{
    AUTO_FREE char *problems = library_versions(scope->library);
    AUTO_JSON cJSON *rows = NULL;
    const cJSON *row;

    if (!store_read(
            scope->store,
            "SELECT boards.id, stamp, boards.problem, unit, best.score,"
            " submission_id AS submission, created_at" FROM_COUNTED
            " CROSS JOIN bests AS best ON board_id = boards.id AND best.user_id = ?4"
            " CROSS JOIN submissions ON submissions.id = submission_id"
            " ORDER BY (SELECT min(score) FROM bests WHERE board_id = boards.id)"
            " / best.score DESC NULLS FIRST, boards.problem",
            VALUES(TEXT(scope->device), TEXT(problems), TEXT(scope->model), INTEGER(user_id)),
            &rows, err))
        return false;

    cJSON_ArrayForEach (row, rows) {
        AUTO_SCORES const struct scores *scores = NULL;

        if (!scores_take(scope->store, row, &scores, err))
            return false;
        cJSON_AddItemToArray(bests, make_best(row, scores));
    }
    return true;
}

bool ranking_read_profile(const struct ranking_scope *scope, const struct user *user, cJSON **out,
                          struct error *err)
{
    AUTO_FREE char *problems = library_versions(scope->library);
    AUTO_JSON cJSON *boards = NULL;
    AUTO_JSON cJSON *bests = cJSON_CreateArray();
    const struct order *order;
    cJSON *answer;

    if (!store_read(scope->store,
                    "SELECT DISTINCT device, model FROM boards"
                    " CROSS JOIN bests ON board_id = boards.id AND user_id = ?1"
                    " WHERE problem IN (SELECT key FROM json_each(?2)) ORDER BY device, model",
                    VALUES(INTEGER(user->id), TEXT(problems)), &boards, err) ||
        !read_bests(scope, user->id, bests, err) || !make_heading(scope, boards, &answer, err))
        return false;

    pthread_mutex_lock(&kept.lock);
    bool found = find_order(scope, &order, err);
    if (found) {
        json_add_number(answer, "total", (double)order->count);
        json_add_string(answer, "user", user->name);
        cJSON_AddItemToObject(answer, "overall", find_entry(order, user->id));
        json_move_into(answer, "bests", &bests);
    }
    pthread_mutex_unlock(&kept.lock);
    if (!found)
        cJSON_Delete(answer);
    return found && finish(scope->store, answer, "overall", out, err);
}
