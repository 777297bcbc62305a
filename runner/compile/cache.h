/* Compiled programs, kept by a hash of all that went into them, and the scratch folders that they
 * are built in. Any number of judges may share one cache. */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct cache {
    char *root;
};

/* Creates it in the user's cache folder, and clears away what killed judges left. */
bool cache_open(struct cache *out, struct error *err);
void cache_close(struct cache *cache);

/* The folder of the entry for these parts (NULL ends them), the caller's to free. */
char *cache_entry(const struct cache *cache, const char *const *parts);

/* Whether the entry exists. If so it counts as just used, and is safe from eviction for a while. */
bool cache_has(const char *entry);

/* Replaces the text with one of the entry's files. */
bool cache_read(const char *entry, const char *name, size_t limit, struct text *out,
                struct error *err);

/* Evicts the least recently used entries to stay within bounds. It looks at every entry. */
void cache_trim(const struct cache *cache);

/* Evicts entries until its disk has room to compile in. An ERROR_FULL if that is not enough. */
bool cache_make_room(const struct cache *cache, struct error *err);

/* Starts as {0}. */
struct scratch {
    char *path;
    int lock; /* held while the folder is in use */
};

bool scratch_create(const struct cache *cache, struct scratch *out, struct error *err);

/* Writes a file below the folder, and the folders on the way to it. */
bool scratch_write(const struct scratch *scratch, const char *name, const char *bytes,
                   size_t length, struct error *err);

/* Whether its file system is so full that a tool may have failed for that reason. */
bool scratch_is_full(const struct scratch *scratch);

void scratch_remove(struct scratch *scratch);

#define AUTO_SCRATCH __attribute__((cleanup(scratch_remove)))

/* Makes an entry of copies of files that a sandbox wrote: pairs of a name in `scratch` and a name
 * in the entry, ended by NULL. */
bool cache_store(const struct cache *cache, const char *entry, const struct scratch *scratch,
                 const char *const *names, struct error *err);

/* Removes the scratch folders that no living process holds. */
void scratch_remove_abandoned(void);
