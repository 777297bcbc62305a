/* Allowances that run out with use and come back with time, for any number of threads. Memory is
 * fixed: when it is short, the key that is nearest to its full allowance is forgotten. */
#pragma once

struct throttle;

struct allowance {
    const char *name; /* keeps its keys apart from those of other allowances */
    int burst;        /* uses that may come at once */
    int seconds;      /* for one use to come back */
};

/* libsodium must have been started. */
struct throttle *throttle_create(void);
void throttle_free(struct throttle *throttle);

/* Takes one use and gives 0, or if none is left gives the seconds until one is. Keys match
 * whatever their case. */
int throttle_take(struct throttle *throttle, const struct allowance *allowance, const char *key);

/* Undoes a throttle_take that gave 0. */
void throttle_give_back(struct throttle *throttle, const struct allowance *allowance,
                        const char *key);
