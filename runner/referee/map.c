/* Draws where an output is wrong. It is done on the host, as only a failure needs it. */
#include "runner/referee/buffers.h"

#include "base/memory.h"

#define MOST_ELEMENTS ((uint64_t)1 << 26)
#define PIECE_ELEMENTS ((uint64_t)1 << 18)

struct tally {
    uint64_t elements;
    struct compare_totals totals;
};

static char mark_of(const struct tally *tally, bool has_unwritten)
{
    if (tally->totals.wrong == 0)
        return '.';
    if (has_unwritten && tally->totals.unwritten == tally->totals.wrong)
        return tally->totals.wrong == tally->elements ? 'U' : 'u';
    return tally->totals.wrong == tally->elements ? 'X' : 'x';
}

static bool count_cells(const struct engine *engine, const uint64_t addresses[SIDE_COUNT],
                        const struct compare_task *task, const struct mismatch_map *map,
                        struct tally *tallies, struct error *err)
{
    uint32_t size = element_size(task->type);
    AUTO_FREE void *actual = xcalloc(PIECE_ELEMENTS, size);
    AUTO_FREE void *expected = xcalloc(PIECE_ELEMENTS, size);

    for (uint64_t start = 0; start < task->count; start += PIECE_ELEMENTS) {
        uint64_t count =
            task->count - start < PIECE_ELEMENTS ? task->count - start : PIECE_ELEMENTS;

        if (!engine->read(actual, addresses[SIDE_SUBMISSION] + start * size, count * size, err) ||
            !engine->read(expected, addresses[SIDE_REFERENCE] + start * size, count * size, err))
            return false;

        for (uint64_t i = 0; i < count; i++) {
            uint64_t row = (start + i) / map->shape[1] / map->cell[0];
            uint64_t column = (start + i) % map->shape[1] / map->cell[1];
            struct tally *tally = &tallies[row * MAP_SIDE + column];

            tally->elements++;
            compare_element(task, actual, expected, i, &tally->totals);
        }
    }
    return true;
}

bool buffers_draw_map(const struct engine *engine, const uint64_t addresses[SIDE_COUNT],
                      const struct argument *buffer, const struct compare_task *task,
                      struct mismatch *mismatch, struct error *err)
{
    struct mismatch_map *map = &mismatch->map;

    if (buffer->dimensions < 2 || buffer->elements > MOST_ELEMENTS)
        return true;

    AUTO_FREE struct tally *tallies = xcalloc((size_t)MAP_SIDE * MAP_SIDE, sizeof *tallies);
    map->shape[1] = buffer->shape[buffer->dimensions - 1];
    map->shape[0] = buffer->elements / map->shape[1];
    for (int axis = 0; axis < 2; axis++)
        map->cell[axis] = (map->shape[axis] + MAP_SIDE - 1) / MAP_SIDE;

    if (!count_cells(engine, addresses, task, map, tallies, err))
        return false;

    for (size_t i = 0; i < (size_t)MAP_SIDE * MAP_SIDE; i++) {
        if (tallies[i].elements > 0)
            map->rows[i / MAP_SIDE][i % MAP_SIDE] = mark_of(&tallies[i], mismatch->unwritten > 0);
    }
    return true;
}
