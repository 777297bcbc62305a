#include "runner/emulator/records/history.h"

#include "base/list.h"

#include <pthread.h>
#include <sys/mman.h>

#define PLANE_BYTES (HISTORY_PAGE_WORDS * sizeof(struct touch))

/* Pages are found in two steps. The groups cover a terabyte, as all device addresses lie in one. */
#define GROUP_PAGES 512
#define GROUP_COUNT (1 << 19)

/* A small call stays within the first part of the arena, which is cheap to clear. The rest is given
 * huge pages, since the host's page faults would otherwise cost more than the checks. */
#define SMALL_PART (2 * MIB)

#define LOCK_COUNT 64
#define HOST_LINE_BYTES 64

struct group {
    struct history_page pages[GROUP_PAGES];
    struct group *next;
    size_t index;
};

/* A plane as it was before the batch. */
struct saved_plane {
    void *plane;
    void *copy; /* NULL if it was empty */
};

struct stripe {
    pthread_mutex_t lock;
    struct saved_plane *saved;
    size_t count;
};

struct history {
    struct group *_Atomic *groups;
    struct group *last_group; /* under the first stripe's lock */
    unsigned char *arena;     /* NULL if the host would not give one */
    _Atomic size_t used;
    uint32_t batch; /* odd while one runs */
    struct stripe stripes[LOCK_COUNT];
};

struct history *history_create(void)
{
    struct history *history = xcalloc(1, sizeof *history);
    unsigned char *arena = mmap(NULL, HISTORY_LIMIT, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (arena != MAP_FAILED) {
        madvise(arena + SMALL_PART, HISTORY_LIMIT - SMALL_PART, MADV_HUGEPAGE);
        history->arena = arena;
    }

    history->groups = xcalloc(GROUP_COUNT, sizeof *history->groups);
    history->batch = 2;
    for (int i = 0; i < LOCK_COUNT; i++)
        pthread_mutex_init(&history->stripes[i].lock, NULL);
    return history;
}

void history_destroy(struct history *history)
{
    if (!history)
        return;

    if (history->arena)
        munmap(history->arena, HISTORY_LIMIT);
    for (int i = 0; i < LOCK_COUNT; i++)
        pthread_mutex_destroy(&history->stripes[i].lock);
    free(history->groups);
    free(history);
}

void history_clear(struct history *history)
{
    size_t used = history->used;

    for (const struct group *group = history->last_group; group; group = group->next)
        history->groups[group->index] = NULL;
    history->last_group = NULL;
    history->used = 0;

    if (!history->arena)
        return;
    memset(history->arena, 0, used < SMALL_PART ? used : SMALL_PART);
    if (used > SMALL_PART)
        madvise(history->arena + SMALL_PART, HISTORY_LIMIT - SMALL_PART, MADV_DONTNEED);
}

bool history_is_full(const struct history *history)
{
    return history->used > (history->arena ? HISTORY_LIMIT : 0);
}

/* Zeroed memory, or NULL. */
static void *take(struct history *history, size_t bytes)
{
    size_t size = round_up(bytes, HOST_LINE_BYTES);
    size_t start = atomic_fetch_add(&history->used, size);

    return history->arena && start + size <= HISTORY_LIMIT ? history->arena + start : NULL;
}

static struct group *add_group(struct history *history, size_t index)
{
    pthread_mutex_lock(&history->stripes[0].lock);
    struct group *group = history->groups[index];

    if (!group && (group = take(history, sizeof *group))) {
        group->next = history->last_group;
        group->index = index;
        history->last_group = group;
        history->groups[index] = group;
    }
    pthread_mutex_unlock(&history->stripes[0].lock);
    return group;
}

struct history_page *history_page(struct history *history, uint64_t address)
{
    uint64_t number = address / HISTORY_PAGE_BYTES;
    size_t index = number / GROUP_PAGES % GROUP_COUNT;
    struct group *group = atomic_load_explicit(&history->groups[index], memory_order_acquire);

    if (!group && !history_is_full(history))
        group = add_group(history, index);
    return group ? &group->pages[number % GROUP_PAGES] : NULL;
}

static void save(struct stripe *stripe, void *plane, bool is_empty)
{
    void *copy = is_empty ? NULL : memcpy(xrealloc(NULL, PLANE_BYTES, 1), plane, PLANE_BYTES);

    *APPEND(stripe->saved, stripe->count) = (struct saved_plane){plane, copy};
}

static void *make_ready(struct history *history, struct history_page *page, enum plane plane)
{
    struct stripe *stripe = &history->stripes[(uintptr_t)page / sizeof *page % LOCK_COUNT];

    pthread_mutex_lock(&stripe->lock);
    void *bytes = page->planes[plane];
    bool is_empty = !bytes;

    if (is_empty)
        page->planes[plane] = bytes = take(history, PLANE_BYTES);
    if (bytes && history->batch % 2 == 1 && page->batches[plane] != history->batch)
        save(stripe, bytes, is_empty);
    page->batches[plane] = history->batch;
    pthread_mutex_unlock(&stripe->lock);
    return bytes;
}

void *history_change(struct history *history, struct history_page *page, enum plane plane)
{
    if (!page)
        return NULL;
    if (atomic_load_explicit(&page->batches[plane], memory_order_acquire) == history->batch)
        return atomic_load_explicit(&page->planes[plane], memory_order_relaxed);
    return make_ready(history, page, plane);
}

void history_begin_batch(struct history *history)
{
    history->batch++;
}

void history_end_batch(struct history *history, bool undoes)
{
    for (struct stripe *stripe = history->stripes; stripe < history->stripes + LOCK_COUNT;
         stripe++) {
        for (size_t i = 0; i < stripe->count; i++) {
            const struct saved_plane *saved = &stripe->saved[i];

            if (undoes && saved->copy)
                memcpy(saved->plane, saved->copy, PLANE_BYTES);
            else if (undoes)
                memset(saved->plane, 0, PLANE_BYTES);
            free(saved->copy);
        }

        free(stripe->saved);
        stripe->saved = NULL;
        stripe->count = 0;
    }
    history->batch++;
}
