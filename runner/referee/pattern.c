/* Each shape predicts what the output holds, and is tried on a spread of its elements. */
#include "runner/referee/pattern.h"

#include "runner/referee/engine.h"

#include <sys/param.h>

#define PROBE_LIMIT 1024
#define WINDOW_ELEMENTS 512

/* How far a right part is followed, along the buffer and down a column. */
#define LONGEST_RUN ((uint64_t)1 << 20)
#define TALLEST_TILE 1024

/* A shape needs this many different values, none of them zero, to speak for it. */
#define ENOUGH_VALUES 3

/* A smaller part is right by accident too often, and is no block or tile. */
#define SMALLEST_PART 8

/* For each element that speaks against a shape, this many must speak for it. */
#define FITS_PER_MISFIT 20

/* The last piece that was read of one side. */
struct window {
    uint64_t address;
    uint64_t start;
    uint64_t count;
    uint64_t elements[WINDOW_ELEMENTS];
};

/* After a read has failed, the values mean nothing, and pattern_find discards the answer. */
struct reader {
    const struct wrong_output *output;
    uint64_t count;
    uint64_t rows; /* of one matrix; 1 for a vector */
    uint64_t columns;
    struct window actual;
    struct window expected;
    struct error *err;
    bool failed;
};

struct evidence {
    uint64_t fits; /* only those that would not fit a right output too */
    uint64_t misfits;
    size_t value_count;
    double values[ENOUGH_VALUES];
};

static uint64_t bits_at(struct reader *reader, struct window *window, uint64_t index)
{
    uint32_t size = element_size(reader->output->type);

    if (index < window->start || index >= window->start + window->count) {
        window->start = index - index % WINDOW_ELEMENTS;
        window->count = MIN(WINDOW_ELEMENTS, reader->count - window->start);
        reader->failed =
            reader->failed ||
            !reader->output->engine->read(window->elements, window->address + window->start * size,
                                          window->count * size, reader->err);
    }
    return element_load(size, window->elements, index - window->start);
}

static double actual_at(struct reader *reader, uint64_t index)
{
    return element_to_number(reader->output->type, bits_at(reader, &reader->actual, index));
}

static double expected_at(struct reader *reader, uint64_t index)
{
    return element_to_number(reader->output->type, bits_at(reader, &reader->expected, index));
}

static bool are_close(const struct reader *reader, double actual, double expected)
{
    struct compare_task task = {.atol = reader->output->atol, .rtol = reader->output->rtol};

    return element_is_float(reader->output->type) ? numbers_are_close(&task, actual, expected)
                                                  : actual == expected;
}

static bool is_right(struct reader *reader, uint64_t index)
{
    return are_close(reader, actual_at(reader, index), expected_at(reader, index));
}

/* Many mistakes leave a zero or a NaN, so one that is in its place proves nothing. */
static bool is_telling(const struct reader *reader, double value)
{
    return isfinite(value) && !are_close(reader, 0, value);
}

/* All of a few elements, or one from each of PROBE_LIMIT stretches. Its place in the stretch
 * varies, so that the probes do not line up in one column. */
static uint64_t probe_index(uint64_t probe, uint64_t count)
{
    if (count <= PROBE_LIMIT)
        return probe;

    uint64_t scrambled = probe * 0x9e3779b97f4a7c15ULL >> 24;
    return probe * count / PROBE_LIMIT + scrambled % (count / PROBE_LIMIT);
}

static void add_fit(const struct reader *reader, struct evidence *evidence, double value)
{
    evidence->fits++;
    if (evidence->value_count == ENOUGH_VALUES || !is_telling(reader, value))
        return;

    for (size_t i = 0; i < evidence->value_count; i++) {
        if (are_close(reader, value, evidence->values[i]))
            return;
    }
    evidence->values[evidence->value_count++] = value;
}

static bool is_hopeless(const struct evidence *evidence)
{
    return evidence->misfits * FITS_PER_MISFIT > PROBE_LIMIT;
}

static bool is_convincing(const struct evidence *evidence, size_t values_needed)
{
    return evidence->value_count >= values_needed &&
           evidence->misfits * FITS_PER_MISFIT <= evidence->fits;
}

/* Weighs the claim that the element at `index` holds what belongs at `source`. */
static void weigh_move(struct reader *reader, uint64_t index, uint64_t source,
                       struct evidence *evidence)
{
    bool is_wrong = !is_right(reader, index);
    double predicted = expected_at(reader, source);

    if (!are_close(reader, actual_at(reader, index), predicted))
        evidence->misfits++;
    else if (is_wrong)
        add_fit(reader, evidence, predicted);
}

/* Whether each matrix, taken to have `height` rows, is stored column by column. */
static bool is_transposed(struct reader *reader, uint64_t height)
{
    uint64_t area = reader->rows * reader->columns;
    struct evidence evidence = {0};

    for (uint64_t i = 0; i < MIN(reader->count, PROBE_LIMIT) && !is_hopeless(&evidence); i++) {
        uint64_t index = probe_index(i, reader->count);
        uint64_t within = index % area;

        weigh_move(reader, index,
                   index - within + within % height * (area / height) + within / height, &evidence);
    }

    /* A 2 x 2 matrix has only one pair to swap. */
    return is_convincing(&evidence, reader->count == 4 ? 1 : ENOUGH_VALUES);
}

/* The edge that has nothing to take its values from may hold anything. */
static bool is_shifted(struct reader *reader, const struct pattern *shifted)
{
    uint64_t stride = shifted->shift_unit == SHIFT_ROW ? reader->columns : 1;
    uint64_t places = shifted->shift_unit == SHIFT_ROW ? reader->rows : reader->columns;
    uint64_t edge = shifted->shift > 0 ? 0 : places - 1;
    struct evidence evidence = {0};

    for (uint64_t i = 0; i < MIN(reader->count, PROBE_LIMIT) && !is_hopeless(&evidence); i++) {
        uint64_t index = probe_index(i, reader->count);

        if (index / stride % places != edge)
            weigh_move(reader, index, shifted->shift > 0 ? index - stride : index + stride,
                       &evidence);
    }
    return is_convincing(&evidence, ENOUGH_VALUES);
}

static bool is_reversed(struct reader *reader)
{
    struct evidence evidence = {0};

    for (uint64_t i = 0; i < MIN(reader->count, PROBE_LIMIT) && !is_hopeless(&evidence); i++) {
        uint64_t index = probe_index(i, reader->count);

        weigh_move(reader, index, reader->count - 1 - index, &evidence);
    }
    return is_convincing(&evidence, ENOUGH_VALUES);
}

/* From the largest value, which rounding and the absolute tolerance disturb least. */
static double estimate_factor(struct reader *reader)
{
    double largest = 0;
    uint64_t largest_index = 0;

    for (uint64_t i = 0; i < MIN(reader->count, PROBE_LIMIT); i++) {
        uint64_t index = probe_index(i, reader->count);
        double expected = expected_at(reader, index);

        if (isfinite(expected) && fabs(expected) > fabs(largest)) {
            largest = expected;
            largest_index = index;
        }
    }
    return largest == 0 ? NAN : actual_at(reader, largest_index) / largest;
}

/* From the smallest value, for the same reason. */
static double estimate_offset(struct reader *reader)
{
    double smallest = INFINITY;
    uint64_t smallest_index = 0;

    for (uint64_t i = 0; i < MIN(reader->count, PROBE_LIMIT); i++) {
        uint64_t index = probe_index(i, reader->count);
        double expected = expected_at(reader, index);

        if (fabs(expected) < fabs(smallest)) {
            smallest = expected;
            smallest_index = index;
        }
    }
    return actual_at(reader, smallest_index) - smallest;
}

/* Whether each element is `factor` times the right value, plus `offset`. */
static bool is_on_line(struct reader *reader, double factor, double offset)
{
    struct evidence evidence = {0};

    if (!isfinite(factor) || factor == 0 || !isfinite(offset))
        return false;

    for (uint64_t i = 0; i < MIN(reader->count, PROBE_LIMIT) && !is_hopeless(&evidence); i++) {
        uint64_t index = probe_index(i, reader->count);
        double actual = actual_at(reader, index);
        double expected = expected_at(reader, index);
        double residue = fabs(actual - (factor * expected + offset));
        bool fits = element_is_float(reader->output->type)
                        ? are_close(reader, (actual - offset) / factor, expected)
                        : residue <= 1e-12 * fabs(actual);

        /* Noise of about the tolerance fits any factor near 1, but is not explained by it. */
        bool is_wrong = !is_right(reader, index);
        if (!fits || (is_wrong && residue > 0.25 * fabs(actual - expected)))
            evidence.misfits++;
        else if (is_wrong)
            add_fit(reader, &evidence, expected);
    }
    return is_convincing(&evidence, ENOUGH_VALUES);
}

/* The shapes in which every value is there, but moved or changed alike. Regular data can fit
 * several, and then none is claimed. */
static struct pattern find_distortion(struct reader *reader)
{
    struct pattern found = {PATTERN_NONE};
    double factor = estimate_factor(reader);
    double offset = estimate_offset(reader);
    int count = 0;

    if (reader->rows > 1 && reader->columns > 1 &&
        (is_transposed(reader, reader->rows) || is_transposed(reader, reader->columns))) {
        found = (struct pattern){PATTERN_TRANSPOSED};
        count++;
    }

    for (int i = 0; i < 4; i++) {
        struct pattern shifted = {PATTERN_SHIFTED, i % 2 ? -1 : 1,
                                  i < 2 ? SHIFT_ELEMENT : SHIFT_ROW};

        if (is_shifted(reader, &shifted)) {
            found = shifted;
            count++;
        }
    }

    if (is_reversed(reader)) {
        found = (struct pattern){PATTERN_REVERSED};
        count++;
    }
    if (is_on_line(reader, factor, 0)) {
        found = (struct pattern){PATTERN_FACTOR, .factor = factor};
        count++;
    }
    if (is_on_line(reader, 1, offset)) {
        found = (struct pattern){PATTERN_OFFSET, .offset = offset};
        count++;
    }
    return count == 1 ? found : (struct pattern){PATTERN_NONE};
}

/* A run, or a tile, at one end of the buffer. Its offsets count from that end. */
struct corner {
    bool at_end;
    uint64_t height; /* 1 for a run */
    uint64_t width;
    uint64_t pitch; /* from one of its rows to the next; the whole buffer for a run */
};

static uint64_t corner_index(const struct reader *reader, const struct corner *corner,
                             uint64_t offset)
{
    return corner->at_end ? reader->count - 1 - offset : offset;
}

static uint64_t count_right(struct reader *reader, const struct corner *corner, uint64_t stride,
                            uint64_t limit)
{
    uint64_t count = 0;

    while (count < limit && is_right(reader, corner_index(reader, corner, count * stride)))
        count++;
    return count;
}

static bool is_right_within(struct reader *reader, const struct corner *corner)
{
    uint64_t area = corner->height * corner->width;
    struct evidence evidence = {0};

    for (uint64_t i = 0; i < MIN(area, PROBE_LIMIT); i++) {
        uint64_t within = probe_index(i, area);
        uint64_t index = corner_index(
            reader, corner, within / corner->width * corner->pitch + within % corner->width);

        if (!is_right(reader, index))
            return false;
        add_fit(reader, &evidence, expected_at(reader, index));
    }
    return is_convincing(&evidence, ENOUGH_VALUES);
}

static bool is_wrong_beyond(struct reader *reader, const struct corner *corner)
{
    uint64_t area = corner->height * corner->width;
    struct evidence evidence = {0};
    bool has_right_zeros = false;

    for (uint64_t i = 0; i < MIN(reader->count, PROBE_LIMIT) && !is_hopeless(&evidence); i++) {
        uint64_t offset = probe_index(i, reader->count);
        uint64_t index = corner_index(reader, corner, offset);

        if (offset / corner->pitch < corner->height && offset % corner->pitch < corner->width)
            continue;

        double expected = expected_at(reader, index);
        if (!is_right(reader, index))
            add_fit(reader, &evidence, expected);
        else if (is_telling(reader, expected))
            evidence.misfits++;
        else
            has_right_zeros = true;
    }

    /* The probes could miss a second right part, but the count of wrong elements cannot. */
    return is_convincing(&evidence, ENOUGH_VALUES) &&
           (has_right_zeros || reader->count - reader->output->wrong <= area + area / 4);
}

/* A part that is more than half of the output is no single block of it. */
static bool is_only_right_part(struct reader *reader, const struct corner *corner)
{
    uint64_t area = corner->height * corner->width;

    return area >= SMALLEST_PART && 2 * area <= reader->count && is_right_within(reader, corner) &&
           is_wrong_beyond(reader, corner);
}

static struct pattern find_right_part(struct reader *reader, enum pattern_kind kind)
{
    struct corner run = {.at_end = kind == PATTERN_LAST_ONLY, .height = 1, .pitch = reader->count};

    run.width = count_right(reader, &run, 1, MIN(reader->count, LONGEST_RUN));
    if (run.width == 0 || run.width == LONGEST_RUN)
        return (struct pattern){PATTERN_NONE};

    struct corner tile = {run.at_end, .width = run.width, .pitch = reader->columns};
    if (run.width < reader->columns)
        tile.height = count_right(reader, &tile, tile.pitch, MIN(reader->rows, TALLEST_TILE));

    if (tile.height > 1 && is_only_right_part(reader, &tile))
        return (struct pattern){kind, .extent = {tile.height, tile.width}};
    if (!is_only_right_part(reader, &run))
        return (struct pattern){PATTERN_NONE};
    if (run.width % reader->columns == 0 && reader->columns > 1)
        return (struct pattern){kind, .extent = {run.width / reader->columns, reader->columns},
                                .has_whole_rows = true};
    return (struct pattern){kind, .extent = {0, run.width}};
}

bool pattern_find(const struct wrong_output *output, struct pattern *out, struct error *err)
{
    const struct argument *buffer = output->buffer;
    bool is_matrix = buffer->dimensions >= 2;
    struct reader reader = {
        .output = output,
        .count = buffer->elements,
        .rows = is_matrix ? buffer->shape[buffer->dimensions - 2] : 1,
        .columns = is_matrix ? buffer->shape[buffer->dimensions - 1] : buffer->elements,
        .actual.address = output->actual,
        .expected.address = output->expected,
        .err = err,
    };
    struct pattern found = find_distortion(&reader);

    if (found.kind == PATTERN_NONE)
        found = find_right_part(&reader, PATTERN_FIRST_ONLY);
    if (found.kind == PATTERN_NONE)
        found = find_right_part(&reader, PATTERN_LAST_ONLY);
    if (reader.failed)
        return false;

    *out = found;
    return true;
}
