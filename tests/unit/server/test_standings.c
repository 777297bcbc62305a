#include "server/standings/axis.h"
#include "server/standings/diff_rows.h"
#include "server/standings/progress_chart.h"
#include "tests/unit/server/testing.h"

#define LONGEST 12

/* The first byte of each line that is not of the kind `without`. */
static char *letters(const struct diff *diff, enum diff_kind without)
{
    struct text text = {0};

    for (size_t i = 0; i < diff->count; i++) {
        if (diff->lines[i].kind != without)
            text_add_char(&text, diff->lines[i].text[0]);
    }
    return text_take(&text);
}

static char *one_a_line(const char *word)
{
    struct text text = {0};

    for (; *word; word++)
        text_format(&text, "%c\n", *word);
    return text_take(&text);
}

static size_t longest_common(const char *left, const char *right)
{
    size_t table[LONGEST + 1][LONGEST + 1] = {{0}};

    for (size_t i = 0; left[i]; i++) {
        for (size_t j = 0; right[j]; j++) {
            size_t skipping = table[i][j + 1] > table[i + 1][j] ? table[i][j + 1] : table[i + 1][j];

            table[i + 1][j + 1] = left[i] == right[j] ? table[i][j] + 1 : skipping;
        }
    }
    return table[strlen(left)][strlen(right)];
}

static void draw_word(char *word, unsigned *seed)
{
    int length = rand_r(seed) % (LONGEST + 1);

    for (int i = 0; i < length; i++)
        word[i] = (char)('a' + rand_r(seed) % 3);
}

static void a_diff_is_shortest_and_gives_back_both_texts(void **state)
{
    unsigned seed = 1;

    (void)state;
    for (int round = 0; round < 20000; round++) {
        char left[LONGEST + 1] = "";
        char right[LONGEST + 1] = "";

        draw_word(left, &seed);
        draw_word(right, &seed);

        AUTO_FREE char *from = one_a_line(left);
        AUTO_FREE char *to = one_a_line(right);
        AUTO_DIFF struct diff diff = diff_create(from, to);

        assert_made(letters(&diff, DIFF_ADDED), left);
        assert_made(letters(&diff, DIFF_REMOVED), right);
        assert_int_equal(diff.count - diff.added - diff.removed, longest_common(left, right));
        assert_false(diff.coarse);
    }
}

static void line_endings_make_no_difference(void **state)
{
    AUTO_DIFF struct diff diff = diff_create("a\r\n\r\nb", "a\n\nb\n");

    (void)state;
    assert_int_equal(diff.count, 3);
    assert_int_equal(diff.added + diff.removed, 0);
}

static void the_largest_sources_get_a_bounded_diff(void **state)
{
    AUTO_TEXT struct text from = {0};
    AUTO_TEXT struct text to = {0};
    unsigned seed = 1;

    (void)state;
    while (from.length < 256 * KIB) {
        text_format(&from, "%c\n", 'a' + rand_r(&seed) % 2);
        text_format(&to, "%c\n", 'a' + rand_r(&seed) % 2);
    }

    AUTO_DIFF struct diff diff = diff_create(from.data, to.data);
    AUTO_JSON cJSON *view = diff_rows(&diff, true);

    assert_true(diff.coarse);
    assert_int_equal(diff.count - diff.added, 128 * KIB);
    assert_int_equal(diff.count - diff.removed, 128 * KIB);
    assert_int_equal(cJSON_GetArraySize(json_member(view, "rows")), DIFF_ROW_LIMIT);
    assert_int_equal(json_number(view, "cut", 0), DIFF_ROW_LIMIT);
}

static void a_changed_line_marks_whole_words(void **state)
{
    AUTO_DIFF struct diff diff = diff_create("int größe = 1;\n", "int grüße = 1;\n");
    AUTO_JSON cJSON *view = diff_rows(&diff, false);
    AUTO_JSON cJSON *expected = json_literal(
        "[{'old': 1, 'is_removed': true, 'start': 'int ', 'middle': 'größe', 'end': ' = 1;'},"
        " {'new': 1, 'is_added': true, 'start': 'int ', 'middle': 'grüße', 'end': ' = 1;'}]");

    (void)state;
    assert_true(cJSON_Compare(json_member(view, "rows"), expected, true));
}

static void lines_far_from_a_change_are_folded(void **state)
{
    AUTO_FREE char *from = one_a_line("abcdefghijklmnop");
    AUTO_FREE char *to = one_a_line("abcdefghijklmno");
    AUTO_DIFF struct diff diff = diff_create(from, to);
    AUTO_JSON cJSON *view = diff_rows(&diff, false);
    const cJSON *rows = json_member(view, "rows");

    (void)state;
    assert_int_equal(cJSON_GetArraySize(rows), 6);
    assert_int_equal(json_number(cJSON_GetArrayItem(rows, 0), "skipped", 0), 11);
    assert_int_equal(json_number(cJSON_GetArrayItem(rows, 5), "old", 0), 16);
}

static char *tick_labels(double lowest, double highest, bool emulated)
{
    struct axis axis = axis_around(lowest, highest, emulated);
    AUTO_JSON cJSON *ticks = axis_ticks(&axis);
    struct text text = {0};
    const cJSON *tick;

    cJSON_ArrayForEach (tick, ticks)
        text_format(&text, "%s%s", text.length ? ", " : "", json_string(tick, "label", ""));
    return text_take(&text);
}

static void an_axis_has_a_few_round_ticks(void **state)
{
    (void)state;
    assert_made(tick_labels(82.8, 82.8, false), "82 µs, 83 µs, 84 µs");
    assert_made(tick_labels(400, 3000, false), "500 µs, 1 ms, 2 ms");
    assert_made(tick_labels(9000, 2e7, true), "10k, 100k, 1M, 10M");
    assert_made(tick_labels(0, 1e8, true), "1, 1k, 1M");
}

static void progress_marks_records_and_failures(void **state)
{
    struct history_entry entries[] = {
        {.id = 1, .verdict = "wrong_answer"},
        {.id = 2, .scored = true, .score.value = 40, .has_best = true, .best = 40},
        {.id = 3, .scored = true, .score.value = 50, .has_best = true, .best = 40},
        {.id = 4, .scored = true, .score.value = 10, .has_best = true, .best = 10},
    };
    AUTO_JSON cJSON *chart = progress_chart(&(struct attempt_history){entries, 4}, 20, false);
    const cJSON *first = cJSON_GetArrayItem(json_member(chart, "points"), 0);
    const cJSON *slower = cJSON_GetArrayItem(json_member(chart, "points"), 1);
    const cJSON *faster = cJSON_GetArrayItem(json_member(chart, "points"), 2);
    double par = json_number(json_member(chart, "par_mark"), "at", 0);

    (void)state;
    assert_null(progress_chart(&(struct attempt_history){entries, 1}, 20, false));
    assert_int_equal(cJSON_GetArraySize(json_member(chart, "failures")), 1);
    assert_false(cJSON_IsTrue(json_member(slower, "record")));
    assert_true(cJSON_IsTrue(json_member(faster, "record")));
    assert_float_equal(par - json_number(first, "y", 0), json_number(faster, "y", 0) - par, 0.03);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_diff_is_shortest_and_gives_back_both_texts),
        cmocka_unit_test(line_endings_make_no_difference),
        cmocka_unit_test(the_largest_sources_get_a_bounded_diff),
        cmocka_unit_test(a_changed_line_marks_whole_words),
        cmocka_unit_test(lines_far_from_a_change_are_folded),
        cmocka_unit_test(an_axis_has_a_few_round_ticks),
        cmocka_unit_test(progress_marks_records_and_failures),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
