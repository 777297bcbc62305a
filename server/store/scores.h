/* Each board's bests in order, kept in memory. SQLite can give a rank or a count only by walking an
 * index, which is too slow for every page of a large board. Any thread may use this. */
#pragma once

#include "server/store/store.h"

struct best {
    double score;
    int64_t submission;
    int64_t user_id;
};

/* Never changes while it is held. */
struct scores {
    struct best *bests;
    size_t count;
};

/* For a board that does not exist or is hidden. It may be released too. */
extern const struct scores no_scores;

/* Takes a board's id and its stamp, which changes whenever its bests do. */
bool scores_take(struct store *store, int64_t board_id, int64_t stamp, const struct scores **out,
                 struct error *err);
void scores_release(const struct scores **scores);

#define AUTO_SCORES __attribute__((cleanup(scores_release)))

/* How many are ahead of that submission, if it has that score. With the submission 0, how many
 * have a lower score. */
size_t scores_ahead(const struct scores *scores, double score, int64_t submission);
