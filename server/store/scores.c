#include "server/store/scores.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>

/* Beyond either, the board that has gone unread the longest is dropped. */
#define KEPT_BOARDS 512
#define KEPT_BYTES (16 * MIB)

/* The scores come first, so that one can be found from the other. */
struct copy {
    struct scores scores;
    int64_t board_id;
    int64_t stamp;
    uint64_t last_use;
    atomic_size_t holders;
};

const struct scores no_scores;

static struct {
    pthread_mutex_t loading; /* so that a crowd at a changed board reads it once */
    pthread_mutex_t lock;    /* for the rest, and never held for long */
    struct copy *copies[KEPT_BOARDS];
    size_t count;
    size_t bytes;
    uint64_t uses;
} kept = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};

static void release(struct copy *copy)
{
    if (--copy->holders > 0)
        return;

    free(copy->scores.bests);
    free(copy);
}

void scores_release(const struct scores **scores)
{
    if (*scores && *scores != &no_scores)
        release((struct copy *)*scores);
    *scores = NULL;
}

static struct copy *take_kept(int64_t board_id, int64_t stamp)
{
    struct copy *found = NULL;

    pthread_mutex_lock(&kept.lock);
    for (size_t i = 0; i < kept.count && !found; i++) {
        if (kept.copies[i]->board_id == board_id && kept.copies[i]->stamp == stamp) {
            found = kept.copies[i];
            found->holders++;
            found->last_use = ++kept.uses;
        }
    }
    pthread_mutex_unlock(&kept.lock);
    return found;
}

static size_t bytes_of(const struct copy *copy)
{
    return copy->scores.count * sizeof(struct best);
}

/* With the lock held. */
static void drop(size_t index)
{
    struct copy *copy = kept.copies[index];

    kept.copies[index] = kept.copies[--kept.count];
    kept.bytes -= bytes_of(copy);
    release(copy);
}

static void keep(struct copy *fresh)
{
    pthread_mutex_lock(&kept.lock);
    for (size_t i = kept.count; i > 0; i--) {
        if (kept.copies[i - 1]->board_id == fresh->board_id)
            drop(i - 1);
    }

    kept.bytes += bytes_of(fresh);
    while (kept.count == KEPT_BOARDS || (kept.count > 0 && kept.bytes > KEPT_BYTES)) {
        size_t oldest = 0;

        for (size_t i = 1; i < kept.count; i++) {
            if (kept.copies[i]->last_use < kept.copies[oldest]->last_use)
                oldest = i;
        }
        drop(oldest);
    }

    fresh->holders++;
    fresh->last_use = ++kept.uses;
    kept.copies[kept.count++] = fresh;
    pthread_mutex_unlock(&kept.lock);
}

static const struct row_field best_fields[] = {
    FIELD(struct best, score),
    FIELD(struct best, submission),
    FIELD(struct best, user_id),
    {0},
};

/* The rows may be newer than the stamp, which costs only a second reading. */
static struct copy *load(struct store *store, int64_t board_id, int64_t stamp, struct error *err)
{
    struct copy *copy = xcalloc(1, sizeof *copy);
    struct scores *scores = &copy->scores;

    *copy = (struct copy){.board_id = board_id, .stamp = stamp, .holders = 1};
    if (!store_query(store,
                     "SELECT score, submission_id AS submission, user_id FROM bests"
                     " WHERE board_id = ?1 ORDER BY score, submission_id",
                     VALUES(INTEGER(board_id)),
                     into_rows(best_fields, &scores->bests, &scores->count), err)) {
        release(copy);
        return NULL;
    }

    scores->bests = xrealloc(scores->bests, scores->count, sizeof *scores->bests);
    keep(copy);
    return copy;
}

bool scores_take(struct store *store, int64_t board_id, int64_t stamp, const struct scores **out,
                 struct error *err)
{
    struct copy *copy = take_kept(board_id, stamp);

    if (!copy) {
        pthread_mutex_lock(&kept.loading);
        copy = take_kept(board_id, stamp);
        if (!copy)
            copy = load(store, board_id, stamp, err);
        pthread_mutex_unlock(&kept.loading);
    }
    if (!copy)
        return false;

    *out = &copy->scores;
    return true;
}

size_t scores_ahead(const struct scores *scores, double score, int64_t submission)
{
    size_t low = 0;
    size_t high = scores->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const struct best *best = &scores->bests[middle];

        if (best->score < score || (best->score == score && best->submission < submission))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
