/* The first few warnings, with at most one for each kind and line. */
#pragma once

#include "runner/core/insights.h"

#define WARNING_LIMIT 12
#define SUSPICION_LIMIT 6
#define ATOMIC_ORDER_LIMIT 3 /* apart from the other suspicions, so as not to crowd them out */

struct warning {
    uint64_t block; /* the turn of the block that gave it */
    struct note note;
};

/* Starts as {0}. */
struct warnings {
    uint32_t count;
    struct warning list[WARNING_LIMIT + SUSPICION_LIMIT + ATOMIC_ORDER_LIMIT];
};

/* False if such a warning would be dropped, so that it need not be worded. */
bool warnings_have_room(const struct warnings *warnings, enum note_kind kind, uint32_t line);
void warnings_add(struct warnings *warnings, const struct warning *warning);

/* Both are of one launch. Leaves `into` as if their blocks had run in order. */
void warnings_interleave(struct warnings *into, const struct warnings *other);

/* Adds them to the notes. A race that was seen from both of its lines is listed once. */
void warnings_list(const struct warnings *warnings, struct insights *out);
