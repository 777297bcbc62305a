/* Myers's greedy search for a shortest edit script. A point (x, y) has passed x lines of the old
 * text and y of the new, and lies on the diagonal x - y. For each number of edits, the search keeps
 * the furthest x on each diagonal that so many edits can reach. */
#include "server/standings/diff.h"

#include "base/memory.h"

#include <string.h>

/* The trace takes 2 * EDIT_LIMIT^2 bytes. A step is a comparison of up to STEP_BYTES. */
#define EDIT_LIMIT 1500
#define STEP_LIMIT 4000000
#define STEP_BYTES 64

struct diff_side {
    struct diff_line *lines;
    int count;
};

struct search {
    struct diff_side from;
    struct diff_side to;
    int *trace;
    size_t steps;
};

static struct diff_side split_lines(const char *text)
{
    struct diff_side side = {0};
    size_t most = 1;

    for (const char *next = text; *next; next++)
        most += *next == '\n';
    side.lines = xcalloc(most, sizeof *side.lines);

    while (*text) {
        const char *end = strchrnul(text, '\n');
        uint32_t length = (uint32_t)(end - text) - (end > text && end[-1] == '\r');

        side.lines[side.count++] = (struct diff_line){text, length, DIFF_SAME};
        text = *end ? end + 1 : end;
    }
    return side;
}

static bool lines_equal(const struct diff_line *left, const struct diff_line *right)
{
    return left->length == right->length &&
           (left->length == 0 || memcmp(left->text, right->text, left->length) == 0);
}

/* So many edits reach every other diagonal from -edits to edits. */
static int *furthest(const struct search *search, int edits, int diagonal)
{
    return &search->trace[edits * (edits + 1) / 2 + (diagonal + edits) / 2];
}

/* Whether the last edit on the best way to this diagonal adds a line, or else removes one. */
static bool arrives_by_adding(const struct search *search, int edits, int diagonal)
{
    if (diagonal == -edits || diagonal == edits)
        return diagonal == -edits;
    return *furthest(search, edits - 1, diagonal - 1) < *furthest(search, edits - 1, diagonal + 1);
}

static int pass_equal_lines(struct search *search, int x, int diagonal)
{
    for (; x < search->from.count && x - diagonal < search->to.count; x++) {
        search->steps += 1 + search->from.lines[x].length / STEP_BYTES;
        if (!lines_equal(&search->from.lines[x], &search->to.lines[x - diagonal]))
            break;
    }
    return x;
}

static void mark_edits(const struct search *search, int edits, int diagonal)
{
    for (; edits > 0; edits--) {
        bool adds = arrives_by_adding(search, edits, diagonal);

        diagonal += adds ? 1 : -1;

        int x = *furthest(search, edits - 1, diagonal);
        if (adds)
            search->to.lines[x - diagonal].kind = DIFF_ADDED;
        else
            search->from.lines[x].kind = DIFF_REMOVED;
    }
}

/* Marks the lines of a shortest script; false if that is beyond the limits. */
static bool find_edits(struct search *search)
{
    for (int edits = 0; edits <= EDIT_LIMIT; edits++) {
        for (int diagonal = -edits; diagonal <= edits; diagonal += 2) {
            int x = 0;

            if (edits > 0)
                x = arrives_by_adding(search, edits, diagonal)
                        ? *furthest(search, edits - 1, diagonal + 1)
                        : *furthest(search, edits - 1, diagonal - 1) + 1;

            x = pass_equal_lines(search, x, diagonal);
            *furthest(search, edits, diagonal) = x;

            if (x >= search->from.count && x - diagonal >= search->to.count) {
                mark_edits(search, edits, diagonal);
                return true;
            }
            if (search->steps > STEP_LIMIT)
                return false;
        }
    }
    return false;
}

static void trim_common_ends(struct diff_side *from, struct diff_side *to)
{
    while (from->count > 0 && to->count > 0 && lines_equal(from->lines, to->lines)) {
        *from = (struct diff_side){from->lines + 1, from->count - 1};
        *to = (struct diff_side){to->lines + 1, to->count - 1};
    }
    while (from->count > 0 && to->count > 0 &&
           lines_equal(&from->lines[from->count - 1], &to->lines[to->count - 1])) {
        from->count--;
        to->count--;
    }
}

/* False if the marks are coarse. */
static bool mark_changes(struct diff_side from, struct diff_side to)
{
    trim_common_ends(&from, &to);

    bool has_choice = from.count > 0 && to.count > 0;
    if (has_choice) {
        size_t rows =
            (size_t)(from.count + to.count < EDIT_LIMIT ? from.count + to.count : EDIT_LIMIT) + 1;
        AUTO_FREE int *trace = xcalloc(rows * (rows + 1) / 2, sizeof *trace);

        if (find_edits(&(struct search){from, to, trace}))
            return true;
    }

    for (int i = 0; i < from.count; i++)
        from.lines[i].kind = DIFF_REMOVED;
    for (int i = 0; i < to.count; i++)
        to.lines[i].kind = DIFF_ADDED;
    return !has_choice;
}

struct diff diff_create(const char *from, const char *to)
{
    struct diff_side before = split_lines(from);
    struct diff_side after = split_lines(to);
    struct diff diff = {.coarse = !mark_changes(before, after)};

    diff.lines = xcalloc((size_t)before.count + (size_t)after.count + 1, sizeof *diff.lines);
    for (int x = 0, y = 0; x < before.count || y < after.count;) {
        if (x < before.count && before.lines[x].kind == DIFF_REMOVED) {
            diff.lines[diff.count++] = before.lines[x++];
            diff.removed++;
        } else {
            bool is_added = after.lines[y].kind == DIFF_ADDED;

            diff.lines[diff.count++] = after.lines[y++];
            diff.added += is_added;
            x += !is_added;
        }
    }

    free(before.lines);
    free(after.lines);
    return diff;
}

void diff_destroy(struct diff *diff)
{
    free(diff->lines);
    *diff = (struct diff){0};
}
