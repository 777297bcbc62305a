/* A new fastest time changes everyone's points, so a ranking is summed from all the bests of its
 * device. That is too much work for each request, and the order is kept until a board changes. */
#include "server/standings/ranking.h"

#include "base/memory.h"
#include "server/solving/resources.h"
#include "server/store/models.h"

#include <inttypes.h>
#include <pthread.h>

#define KEPT_ORDERS 8

/* The boards that count, given the device as ?1, library_versions as ?2 and the model as ?3. */
#define FROM_COUNTED                                                                      \
    " FROM json_each(?2) AS offered CROSS JOIN boards"                                    \
    " ON boards.problem = offered.key AND boards.device = ?1 AND version = offered.value" \
    " AND boards.model = ?3"

/* A whole ranking. Its entries have no names. */
struct order {
    char *boards; /* their ids, which differ between viewers; NULL while unused */
    char *stamps;
    struct ranking_entry *entries;
    size_t count;
};

static struct {
    pthread_mutex_t lock;
    struct order orders[KEPT_ORDERS];
    size_t next_replaced;
} kept = {.lock = PTHREAD_MUTEX_INITIALIZER};

static const struct row_field best_fields[] = {
    FIELD(struct profile_best, board.id),
    FIELD(struct profile_best, board.stamp),
    FIELD(struct profile_best, board.key.problem),
    FIELD(struct profile_best, entry.score.value),
    CHOICE_FIELD(struct profile_best, entry.score.unit, score_unit_names),
    FIELD(struct profile_best, entry.submission),
    FIELD(struct profile_best, entry.created_at),
    {0},
};

/* Whole tenths of a point, so that the figure shown is the figure that is sorted. */
static int tenths_of(const struct scores *scores, double score)
{
    double share = score > 0 && scores->count > 0 ? scores->bests[0].score / score : 1;

    return (int)(10 * (SOLVED_POINTS + SPEED_POINTS * share) + 1e-9);
}

/* Until the order is sorted, a user's id is the index of their entry. */
static void add_points(struct order *order, const struct scores *scores)
{
    for (size_t i = 0; i < scores->count; i++) {
        const struct best *best = &scores->bests[i];

        for (; order->count <= (size_t)best->user_id; order->count++)
            order->entries = xgrow(order->entries, order->count, sizeof *order->entries);

        struct ranking_entry *entry = &order->entries[best->user_id];
        entry->user_id = best->user_id;
        entry->tenths += tenths_of(scores, best->score);
        entry->solved++;
        entry->firsts += i == 0;
        if (best->submission > entry->latest)
            entry->latest = best->submission;
    }
}

static int by_points(const void *one, const void *other)
{
    const struct ranking_entry *left = one;
    const struct ranking_entry *right = other;

    if (left->tenths != right->tenths)
        return right->tenths - left->tenths;
    return (left->latest > right->latest) - (left->latest < right->latest);
}

static bool make_order(struct store *store, const struct board *boards, size_t count,
                       struct order *out, struct error *err)
{
    struct order order = {.entries = xcalloc(1, sizeof *order.entries), .count = 1};

    for (size_t i = 0; i < count; i++) {
        AUTO_SCORES const struct scores *scores = NULL;

        if (!scores_take(store, boards[i].id, boards[i].stamp, &scores, err)) {
            free(order.entries);
            return false;
        }
        add_points(&order, scores);
    }

    qsort(order.entries, order.count, sizeof *order.entries, by_points);
    while (order.count > 0 && order.entries[order.count - 1].solved == 0)
        order.count--;
    for (size_t i = 0; i < order.count; i++)
        order.entries[i].rank = (int64_t)i + 1;
    *out = order;
    return true;
}

/* The caller holds the lock for as long as it uses the order. */
static bool find_order(struct store *store, const struct board *boards, size_t count,
                       const struct order **out, struct error *err)
{
    AUTO_TEXT struct text ids = {0};
    AUTO_TEXT struct text stamps = {0};
    struct order *slot = NULL;
    struct order fresh;

    for (size_t i = 0; i < count; i++) {
        text_format(&ids, "%" PRId64 " ", boards[i].id);
        text_format(&stamps, "%" PRId64 " ", boards[i].stamp);
    }
    for (size_t i = 0; i < KEPT_ORDERS; i++) {
        if (kept.orders[i].boards && string_equal(kept.orders[i].boards, text_string(&ids)))
            slot = &kept.orders[i];
    }

    if (!slot || !string_equal(slot->stamps, text_string(&stamps))) {
        if (!make_order(store, boards, count, &fresh, err))
            return false;
        if (!slot)
            slot = &kept.orders[kept.next_replaced++ % KEPT_ORDERS];

        free(slot->boards);
        free(slot->stamps);
        free(slot->entries);
        *slot = (struct order){text_take(&ids), text_take(&stamps), fresh.entries, fresh.count};
    }
    *out = slot;
    return true;
}

static void copy_page(const struct order *order, size_t limit, int64_t own_id, struct ranking *out)
{
    out->total = order->count;
    out->entries = xcalloc(limit, sizeof *out->entries);

    for (size_t i = (size_t)out->offset; i < order->count && out->entry_count < limit; i++)
        out->entries[out->entry_count++] = order->entries[i];
    for (size_t i = 0; i < order->count && !out->own.rank; i++) {
        if (order->entries[i].user_id == own_id)
            out->own = order->entries[i];
    }
}

static bool read_name(struct store *store, struct ranking_entry *entry, struct error *err)
{
    return store_query(store, "SELECT name FROM users WHERE id = ?1",
                       VALUES(INTEGER(entry->user_id)), into_text(&entry->user), err);
}

/* Sets the selection and the problems that count. */
static bool begin(struct request *request, struct ranking *out, struct error *err)
{
    out->selection = selection_of_query(request);
    out->library = library_view(request->library);
    if (!privacy_drop_problems(request->site->store, &request->user, out->library, err))
        return false;

    out->withheld = library_count(request->library) - library_count(out->library);
    return true;
}

/* The rest, once the selection has its choices. `versions` are the library's. */
static bool finish(struct store *store, const char *versions, size_t limit, int64_t own_id,
                   struct ranking *out, struct error *err)
{
    struct selection *selection = &out->selection;
    AUTO_FREE struct board *boards = NULL;
    const struct order *order;
    size_t count;

    if ((selection->earlier_model_count > 0 &&
         !outdated_in_library(store, out->library, &selection->rejudge_due, err)) ||
        !store_query(store, "SELECT boards.id, stamp" FROM_COUNTED,
                     VALUES(TEXT(selection->device), TEXT(versions), TEXT(selection->model)),
                     into_rows(board_fields, &boards, &count), err))
        return false;

    pthread_mutex_lock(&kept.lock);
    bool succeeded = find_order(store, boards, count, &order, err);
    if (succeeded)
        copy_page(order, limit, own_id, out);
    pthread_mutex_unlock(&kept.lock);

    for (size_t i = 0; succeeded && i < out->entry_count; i++)
        succeeded = read_name(store, &out->entries[i], err);
    return succeeded && (!out->own.rank || read_name(store, &out->own, err));
}

bool ranking_read(struct request *request, int64_t limit, struct ranking *out, struct error *err)
{
    struct store *store = request->site->store;

    if (!resource_offset(request, &out->offset, err) || !begin(request, out, err))
        return false;

    AUTO_FREE char *versions = library_versions(out->library);
    return selection_read_boards(&out->selection, store,
                                 "SELECT DISTINCT device, model FROM boards ORDER BY device, model",
                                 NULL, err) &&
           finish(store, versions, (size_t)limit, request->user.id, out, err);
}

void ranking_free(struct ranking *ranking)
{
    for (size_t i = 0; i < ranking->entry_count; i++)
        free(ranking->entries[i].user);
    free(ranking->entries);
    free(ranking->own.user);
    library_free(ranking->library);
    selection_free(&ranking->selection);
}

static bool read_bests(struct store *store, const char *versions, struct user_profile *out,
                       struct error *err)
{
    const struct selection *selection = &out->ranking.selection;

    if (!store_query(store,
                     "SELECT boards.id, stamp, boards.problem, unit, best.score AS value,"
                     " submission_id AS submission, created_at" FROM_COUNTED
                     " CROSS JOIN bests AS best ON board_id = boards.id AND best.user_id = ?4"
                     " CROSS JOIN submissions ON submissions.id = submission_id"
                     " ORDER BY (SELECT min(score) FROM bests WHERE board_id = boards.id)"
                     " / best.score DESC NULLS FIRST, boards.problem",
                     VALUES(TEXT(selection->device), TEXT(versions), TEXT(selection->model),
                            INTEGER(out->user.id)),
                     into_rows(best_fields, &out->bests, &out->best_count), err))
        return false;

    for (size_t i = 0; i < out->best_count; i++) {
        struct profile_best *best = &out->bests[i];
        AUTO_SCORES const struct scores *scores = NULL;

        if (!scores_take(store, best->board.id, best->board.stamp, &scores, err))
            return false;

        board_entry_rank(&best->entry, scores);
        best->board.total = (int64_t)scores->count;
        best->tenths = tenths_of(scores, best->entry.score.value);
    }
    return true;
}

bool profile_read(struct request *request, struct user_profile *out, struct error *err)
{
    struct store *store = request->site->store;
    struct ranking *ranking = &out->ranking;

    if (!begin(request, ranking, err) || !user_find(store, request->parameter, &out->user, err))
        return false;

    AUTO_FREE char *versions = library_versions(ranking->library);
    if (!selection_read_boards(
            &ranking->selection, store,
            "SELECT DISTINCT device, model FROM boards"
            " CROSS JOIN bests ON board_id = boards.id AND user_id = ?1"
            " WHERE problem IN (SELECT key FROM json_each(?2)) ORDER BY device, model",
            VALUES(INTEGER(out->user.id), TEXT(versions)), err))
        return false;

    /* An account that is on no board is not public, and neither is the fact that it exists. */
    if (!out->user.id ||
        (ranking->selection.device_count == 0 && !resource_may_see(request, out->user.name)))
        return fail_request(request, MHD_HTTP_NOT_FOUND, err, "no leaderboard has a user \"%.64s\"",
                            request->parameter);

    return read_bests(store, versions, out, err) &&
           finish(store, versions, 0, out->user.id, ranking, err);
}

void profile_free(struct user_profile *profile)
{
    ranking_free(&profile->ranking);
    free(profile->bests);
}

cJSON *ranking_entry_to_json(const struct ranking_entry *entry)
{
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "rank", (double)entry->rank);
    json_add_string(json, "user", entry->user);
    json_add_number(json, "points", entry->tenths / 10.0);
    json_add_number(json, "solved", entry->solved);
    json_add_number(json, "firsts", entry->firsts);
    return json;
}

/* What a ranking and a profile both start with. */
static cJSON *heading_to_json(const struct ranking *ranking)
{
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "device", ranking->selection.device);
    selection_add_devices(json, &ranking->selection);
    json_add_model(json, ranking->selection.model);
    selection_add_earlier_models(json, &ranking->selection);
    json_add_number(json, "problems", (double)library_count(ranking->library));
    json_add_number(json, "withheld", (double)ranking->withheld);
    json_add_number(json, "total", (double)ranking->total);
    return json;
}

cJSON *ranking_to_json(const struct ranking *ranking)
{
    cJSON *json = heading_to_json(ranking);
    cJSON *entries = cJSON_AddArrayToObject(json, "entries");

    for (size_t i = 0; i < ranking->entry_count; i++)
        cJSON_AddItemToArray(entries, ranking_entry_to_json(&ranking->entries[i]));
    json_add(json, "own", ranking->own.rank ? ranking_entry_to_json(&ranking->own) : NULL);
    return json;
}

cJSON *profile_best_to_json(const struct profile_best *best)
{
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "problem", best->board.key.problem);
    json_add_number(json, "rank", (double)best->entry.rank);
    json_add_number(json, "total", (double)best->board.total);
    json_add_number(json, "submission", (double)best->entry.submission);
    json_add_string(json, "created_at", best->entry.created_at);
    json_add_number(json, "points", best->tenths / 10.0);
    json_add(json, "score", score_to_json(best->entry.score));
    return json;
}

cJSON *profile_to_json(const struct user_profile *profile)
{
    const struct ranking_entry *overall = &profile->ranking.own;
    cJSON *json = heading_to_json(&profile->ranking);

    json_add_string(json, "user", profile->user.name);
    json_add(json, "overall", overall->rank ? ranking_entry_to_json(overall) : NULL);

    cJSON *bests = cJSON_AddArrayToObject(json, "bests");
    for (size_t i = 0; i < profile->best_count; i++)
        cJSON_AddItemToArray(bests, profile_best_to_json(&profile->bests[i]));
    return json;
}
