/* Lets blocks run side by side on the real memory, and be taken back. Each core notes the words of
 * writable memory that it reads and writes, and a page is saved before it is first written. If no
 * core wrote a word that another used, the outcome is that of running the blocks in order. */
#pragma once

#include "runner/core/region.h"

struct journal;
struct journal_part; /* one core's */

struct journal *journal_create(const struct region_table *memory, unsigned part_count);

/* The journal must be clear. */
void journal_destroy(struct journal *journal);

struct journal_part *journal_part(struct journal *journal, unsigned index);

/* Comes before an access, which must lie within the table's region of that index. */
void journal_note(struct journal_part *part, uint32_t region, uint32_t offset, uint32_t size,
                  bool writes);

/* These three are for when no core is running. */
bool journal_has_conflict(const struct journal *journal);
void journal_undo(struct journal *journal);
void journal_clear(struct journal *journal);
