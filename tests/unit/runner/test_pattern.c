#include "tests/unit/unit.h"

#include "base/memory.h"
#include "runner/referee/engine.h"
#include "runner/referee/pattern.h"

#define TOLERANCE 1e-4

/* What a solution stores at a row and a column, given the right answer. */
struct place {
    const float *right;
    uint64_t rows;
    uint64_t columns;
    uint64_t row;
    uint64_t column;
    uint64_t index;
};

typedef float solution(struct place at);

static struct pattern find_in(const float *right, uint64_t rows, uint64_t columns, solution *solve)
{
    struct argument buffer = {
        .elements = rows * columns, .dimensions = 2, .shape = {rows, columns}};
    AUTO_FREE float *actual = xcalloc(buffer.elements, sizeof *actual);
    struct compare_task task = {.atol = TOLERANCE, .rtol = TOLERANCE};
    struct wrong_output output = {
        .engine = &cpu_engine,
        .actual = (uintptr_t)actual,
        .expected = (uintptr_t)right,
        .buffer = &buffer,
        .type = ELEMENT_F32,
        .atol = TOLERANCE,
        .rtol = TOLERANCE,
    };
    struct pattern found;
    struct error err;

    for (uint64_t i = 0; i < buffer.elements; i++) {
        actual[i] = solve((struct place){right, rows, columns, i / columns, i % columns, i});
        output.wrong += !numbers_are_close(&task, actual[i], right[i]);
    }
    assert_true(output.wrong > 0);
    assert_true(pattern_find(&output, &found, &err));
    return found;
}

/* On a right answer of random values. */
static struct pattern find(uint64_t rows, uint64_t columns, solution *solve)
{
    struct fill_task task = {rows * columns, ELEMENT_F32, FILL_UNIFORM, 1, 100, .key = {7}};
    AUTO_FREE float *right = xcalloc(task.count, sizeof *right);
    struct error err;

    assert_true(cpu_engine.fill((uintptr_t)right, &task, &err));
    return find_in(right, rows, columns, solve);
}

static float column_major(struct place at)
{
    return at.right[at.index % at.rows * at.columns + at.index / at.rows];
}

static float one_late(struct place at)
{
    return at.index > 0 ? at.right[at.index - 1] : 0;
}

static float a_row_early(struct place at)
{
    return at.row + 1 < at.rows ? at.right[at.index + at.columns] : NAN;
}

static float halved(struct place at)
{
    return at.right[at.index] / 2;
}

static float plus_one(struct place at)
{
    return at.right[at.index] + 1;
}

static float reversed(struct place at)
{
    return at.right[at.rows * at.columns - 1 - at.index];
}

static float first_256(struct place at)
{
    return at.index < 256 ? at.right[at.index] : NAN;
}

static float first_row(struct place at)
{
    return at.row == 0 ? at.right[at.index] : 0;
}

static float last_tile(struct place at)
{
    return at.row >= at.rows - 16 && at.column >= at.columns - 32 ? at.right[at.index] : 0;
}

TEST(each_shape_is_recognised_at_small_and_large_sizes)
{
    static const uint64_t shapes[][2] = {{33, 65}, {64, 64}, {1500, 700}};

    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        uint64_t rows = shapes[i][0];
        uint64_t columns = shapes[i][1];
        struct pattern late = find(1, rows * columns, one_late);
        struct pattern early = find(rows, columns, a_row_early);
        struct pattern scaled = find(rows, columns, halved);
        struct pattern raised = find(rows, columns, plus_one);
        struct pattern first = find(1, rows * columns, first_256);
        struct pattern last = find(rows, columns, last_tile);

        assert_int_equal(find(rows, columns, column_major).kind, PATTERN_TRANSPOSED);
        assert_true(late.kind == PATTERN_SHIFTED && late.shift == 1 &&
                    late.shift_unit == SHIFT_ELEMENT);
        assert_true(early.kind == PATTERN_SHIFTED && early.shift == -1 &&
                    early.shift_unit == SHIFT_ROW);
        assert_true(scaled.kind == PATTERN_FACTOR && scaled.factor == 0.5);
        assert_true(raised.kind == PATTERN_OFFSET && fabs(raised.offset - 1) < TOLERANCE);
        assert_int_equal(find(rows, columns, reversed).kind, PATTERN_REVERSED);
        assert_true(first.kind == PATTERN_FIRST_ONLY && first.extent[1] == 256);
        assert_true(find(rows, columns, first_row).has_whole_rows);
        assert_true(last.kind == PATTERN_LAST_ONLY && last.extent[0] == 16 && last.extent[1] == 32);
    }
}

TEST(a_two_by_two_matrix_can_be_transposed)
{
    assert_int_equal(find(2, 2, column_major).kind, PATTERN_TRANSPOSED);
}

static float zero(struct place at __attribute__((unused)))
{
    return 0;
}

static float squared(struct place at)
{
    return at.right[at.index] * at.right[at.index];
}

/* Errors of about the tolerance, in both directions. */
static float noisy(struct place at)
{
    return at.right[at.index] * (1 + (float)((int)(at.index % 7) - 2) * (float)TOLERANCE);
}

static float two_late(struct place at)
{
    return at.index > 1 ? at.right[at.index - 2] : 0;
}

static float halved_in_part(struct place at)
{
    return at.column % 2 ? halved(at) : plus_one(at);
}

static float all_but_the_tail(struct place at)
{
    return at.index + 5 < at.rows * at.columns ? at.right[at.index] : NAN;
}

static float both_ends(struct place at)
{
    return at.row == 0 || at.row + 1 == at.rows ? at.right[at.index] : 0;
}

TEST(other_mistakes_have_no_shape)
{
    solution *const solutions[] = {zero,           squared,          noisy,    two_late,
                                   halved_in_part, all_but_the_tail, both_ends};

    for (size_t i = 0; i < COUNT_OF(solutions); i++) {
        assert_int_equal(find(8, 8, solutions[i]).kind, PATTERN_NONE);
        assert_int_equal(find(1500, 700, solutions[i]).kind, PATTERN_NONE);
    }
}

TEST(few_or_regular_values_prove_nothing)
{
    assert_int_equal(find(1, 1, plus_one).kind, PATTERN_NONE);
    assert_int_equal(find(1, 2, halved).kind, PATTERN_NONE);
    assert_int_equal(find(3, 4, first_row).kind, PATTERN_NONE);
    assert_int_equal(find_in((float[]){3, 3, 3, 3, 3}, 1, 5, halved).kind, PATTERN_NONE);

    /* The first could be one too small, and the second halved. */
    assert_int_equal(find_in((float[]){1, 2, 3, 4, 5}, 1, 5, one_late).kind, PATTERN_NONE);
    assert_int_equal(find_in((float[]){1, 2, 4, 8, 16}, 1, 5, halved).kind, PATTERN_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_is_recognised_at_small_and_large_sizes),
        cmocka_unit_test(a_two_by_two_matrix_can_be_transposed),
        cmocka_unit_test(other_mistakes_have_no_shape),
        cmocka_unit_test(few_or_regular_values_prove_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
