#include "server/standings/diff_rows.h"

#include "base/memory.h"
#include "server/display/display.h"

#include <ctype.h>

#define CONTEXT_LINES ((size_t)4)

struct diff_table {
    cJSON *rows;
    size_t row_count;
    size_t old_number;
    size_t new_number;
    bool folded;
};

/* Every byte of a character beyond ASCII counts, so that none is cut in two. */
static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

static bool splits_word(const struct diff_line *line, size_t at)
{
    return at > 0 && at < line->length && is_word_byte(line->text[at - 1]) &&
           is_word_byte(line->text[at]);
}

/* The lengths of what two lines share at each end, in whole words. False if that is too little
 * for one to be an edit of the other. */
static bool find_shared_ends(const struct diff_line *line, const struct diff_line *other,
                             size_t *start, size_t *end)
{
    size_t shorter = line->length < other->length ? line->length : other->length;
    size_t indent = 0;
    size_t head = 0;
    size_t tail = 0;

    while (head < shorter && line->text[head] == other->text[head])
        head++;
    while (splits_word(line, head) || splits_word(other, head))
        head--;

    while (head + tail < shorter &&
           line->text[line->length - 1 - tail] == other->text[other->length - 1 - tail])
        tail++;
    while (splits_word(line, line->length - tail) || splits_word(other, other->length - tail))
        tail--;

    while (indent < head && isblank((unsigned char)line->text[indent]))
        indent++;
    if (3 * (head + tail - indent) < shorter - indent)
        return false;

    *start = head;
    *end = tail;
    return true;
}

/* `other` is the line that this one replaces or is replaced by, or NULL. */
static void add_line(struct diff_table *table, const struct diff_line *line,
                     const struct diff_line *other)
{
    table->old_number += line->kind != DIFF_ADDED;
    table->new_number += line->kind != DIFF_REMOVED;
    if (++table->row_count > DIFF_ROW_LIMIT)
        return;

    cJSON *row = json_append_object(table->rows);
    size_t start = line->length;
    size_t end = 0;

    if (line->kind == DIFF_ADDED)
        cJSON_AddTrueToObject(row, "is_added");
    else
        json_add_number(row, "old", (double)table->old_number);

    if (line->kind == DIFF_REMOVED)
        cJSON_AddTrueToObject(row, "is_removed");
    else
        json_add_number(row, "new", (double)table->new_number);

    if (other && find_shared_ends(line, other, &start, &end)) {
        display_add(row, "middle", xstrndup(line->text + start, line->length - start - end));
        display_add(row, "end", xstrndup(line->text + line->length - end, end));
    }
    display_add(row, "start", xstrndup(line->text, start));
}

static size_t run_length(const struct diff *diff, size_t start, enum diff_kind kind)
{
    size_t end = start;

    while (end < diff->count && diff->lines[end].kind == kind)
        end++;
    return end - start;
}

/* This and the next add the run that begins at `start`, and return its length. */
static size_t add_changed(struct diff_table *table, const struct diff *diff, size_t start)
{
    size_t removed = run_length(diff, start, DIFF_REMOVED);
    size_t added = run_length(diff, start + removed, DIFF_ADDED);
    const struct diff_line *lines = &diff->lines[start];

    for (size_t i = 0; i < removed; i++)
        add_line(table, &lines[i], i < added ? &lines[removed + i] : NULL);
    for (size_t i = 0; i < added; i++)
        add_line(table, &lines[removed + i], i < removed ? &lines[i] : NULL);
    return removed + added;
}

static size_t add_unchanged(struct diff_table *table, const struct diff *diff, size_t start,
                            bool whole)
{
    size_t length = run_length(diff, start, DIFF_SAME);
    size_t head = start > 0 ? CONTEXT_LINES : 0;
    size_t tail = start + length < diff->count ? CONTEXT_LINES : 0;
    size_t skipped = !whole && length > head + tail + CONTEXT_LINES ? length - head - tail : 0;

    for (size_t i = 0; i < length; i++) {
        if (skipped == 0 || i != head) {
            add_line(table, &diff->lines[start + i], NULL);
            continue;
        }

        if (++table->row_count <= DIFF_ROW_LIMIT)
            json_add_number(json_append_object(table->rows), "skipped", (double)skipped);
        table->old_number += skipped;
        table->new_number += skipped;
        table->folded = true;
        i += skipped - 1;
    }
    return length;
}

cJSON *diff_rows(const struct diff *diff, bool whole)
{
    cJSON *view = cJSON_CreateObject();
    struct diff_table table = {.rows = cJSON_AddArrayToObject(view, "rows")};

    for (size_t at = 0; at < diff->count;)
        at += diff->lines[at].kind == DIFF_SAME ? add_unchanged(&table, diff, at, whole)
                                                : add_changed(&table, diff, at);

    json_add_number(view, "removed", (double)diff->removed);
    json_add_number(view, "added", (double)diff->added);
    cJSON_AddBoolToObject(view, "changed", diff->removed + diff->added > 0);
    cJSON_AddBoolToObject(view, "coarse", diff->coarse);
    cJSON_AddBoolToObject(view, "folded", table.folded);
    json_add_number(view, "cut", table.row_count > DIFF_ROW_LIMIT ? DIFF_ROW_LIMIT : 0);
    return view;
}
