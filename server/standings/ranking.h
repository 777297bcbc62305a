/* The overall ranking on one device and model: each user's points, summed over the problems. More
 * points are ahead, and of two equal sums the one that was complete earlier. */
#pragma once

#include "server/standings/selection.h"

/* A solved problem earns SOLVED_POINTS + SPEED_POINTS * fastest / own, cut to a tenth. */
#define SOLVED_POINTS 20
#define SPEED_POINTS 80

struct ranking_entry {
    int64_t rank;
    int64_t user_id;
    char *user;
    int tenths; /* of a point */
    int solved;
    int firsts;
    int64_t latest; /* of the submissions that count */
};

/* A page of it. Starts as {0}. */
struct ranking {
    struct selection selection;

    /* The problems that count. Points beside a name would give its score away, so those whose
     * boards are not named for the viewer are withheld. */
    struct library *library;
    size_t withheld;

    size_t total;
    int64_t offset;
    struct ranking_entry *entries;
    size_t entry_count;
    struct ranking_entry
        own; /* the viewer's, or the profile's user's; all zero if they have none */
};

/* By the query's `device`, `model` and `offset`. */
bool ranking_read(struct request *request, int64_t limit, struct ranking *out, struct error *err);
void ranking_free(struct ranking *ranking);

#define AUTO_RANKING __attribute__((cleanup(ranking_free)))

/* A user's entry on one of the boards that count. */
struct profile_best {
    struct board board;
    struct board_entry entry;
    int tenths;
};

/* Its ranking has no entries, and offers only the devices and models on which the user has a best.
 * Starts as {0}. */
struct user_profile {
    struct user user;
    struct ranking ranking;
    struct profile_best *bests; /* the most points first */
    size_t best_count;
};

/* For the route's user, by the query's `device` and `model`. */
bool profile_read(struct request *request, struct user_profile *out, struct error *err);
void profile_free(struct user_profile *profile);

#define AUTO_PROFILE __attribute__((cleanup(profile_free)))

/* As docs/leaderboards.md gives them. */
cJSON *ranking_entry_to_json(const struct ranking_entry *entry);
cJSON *ranking_to_json(const struct ranking *ranking);
cJSON *profile_best_to_json(const struct profile_best *best);
cJSON *profile_to_json(const struct user_profile *profile);
