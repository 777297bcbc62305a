/* Keeps the store's revisions in step with the folders of --problems. It loads every file again
 * each second, which also sees a reference that lies elsewhere, and works on any file system. */
#pragma once

#include "server/queue/queue.h"
#include "server/store/problem_set.h"

struct watcher;

struct watcher_settings {
    const char *const *folders; /* must outlive the watcher */
    size_t folder_count;
    struct store *store;
    struct problem_set *problems;
};

/* Takes the folders as they are now, and refreshes the problem set. A folder that cannot be read is
 * an error. A file that would replace nothing is offered at once, ahead of its check. */
bool watcher_create(const struct watcher_settings *settings, struct watcher **out,
                    struct error *err);

/* Watches from now on, and tells the queue of each change. */
bool watcher_start(struct watcher *watcher, struct queue *queue, struct error *err);

/* Takes NULL too. */
void watcher_destroy(struct watcher *watcher);

/* Why changes are not being noticed, the caller's to free; NULL if they are. */
char *watcher_trouble(struct watcher *watcher);
