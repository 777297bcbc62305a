#include "server/http/throttle.h"

#include "base/clock.h"
#include "base/memory.h"

#include <glib.h>
#include <math.h>
#include <pthread.h>
#include <sodium.h>
#include <string.h>

#define SET_COUNT 8192
#define SET_SIZE 8

struct entry {
    uint64_t hash;
    double full_at; /* when the whole allowance will be back */
};

struct throttle {
    pthread_mutex_t lock;
    unsigned char hash_key[crypto_shorthash_KEYBYTES]; /* so that nobody can aim at a set */
    struct entry sets[SET_COUNT][SET_SIZE];
};

struct throttle *throttle_create(void)
{
    struct throttle *throttle = xcalloc(1, sizeof *throttle);

    pthread_mutex_init(&throttle->lock, NULL);
    crypto_shorthash_keygen(throttle->hash_key);
    return throttle;
}

void throttle_free(struct throttle *throttle)
{
    pthread_mutex_destroy(&throttle->lock);
    free(throttle);
}

static uint64_t hash_of(const struct throttle *throttle, const struct allowance *allowance,
                        const char *key)
{
    AUTO_FREE char *named = xformat("%s:%s", allowance->name, key);
    AUTO_FREE char *input = g_ascii_strdown(named, -1);
    uint64_t hash;

    crypto_shorthash((unsigned char *)&hash, (const unsigned char *)input, strlen(input),
                     throttle->hash_key);
    return hash;
}

static struct entry *find_entry(struct throttle *throttle, uint64_t hash)
{
    struct entry *set = throttle->sets[hash % SET_COUNT];
    struct entry *fullest = set;

    for (size_t i = 0; i < SET_SIZE; i++) {
        if (set[i].hash == hash)
            return &set[i];
        if (set[i].full_at < fullest->full_at)
            fullest = &set[i];
    }

    *fullest = (struct entry){.hash = hash};
    return fullest;
}

int throttle_take(struct throttle *throttle, const struct allowance *allowance, const char *key)
{
    uint64_t hash = hash_of(throttle, allowance, key);

    pthread_mutex_lock(&throttle->lock);
    struct entry *entry = find_entry(throttle, hash);
    double now = clock_seconds();
    double owed = fmax(entry->full_at - now, 0);
    double wait = owed - (allowance->burst - 1) * allowance->seconds;

    if (wait <= 0)
        entry->full_at = now + owed + allowance->seconds;
    pthread_mutex_unlock(&throttle->lock);

    return wait <= 0 ? 0 : (int)ceil(wait);
}

void throttle_give_back(struct throttle *throttle, const struct allowance *allowance,
                        const char *key)
{
    uint64_t hash = hash_of(throttle, allowance, key);

    pthread_mutex_lock(&throttle->lock);
    find_entry(throttle, hash)->full_at -= allowance->seconds;
    pthread_mutex_unlock(&throttle->lock);
}
