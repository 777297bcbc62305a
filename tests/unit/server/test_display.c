#include "base/memory.h"
#include "server/display/display.h"
#include "server/display/report_view.h"
#include "server/solving/submission_state.h"
#include "tests/unit/server/testing.h"

#include <math.h>

static void assert_headline(const char *literal, const char *expected)
{
    AUTO_RESULT struct result *result = result_literal(literal);

    assert_made(display_headline(result), expected);
}

static void scores_name_their_unit(void **state)
{
    (void)state;
    assert_made(display_score((struct score){82.84, SCORE_MICROSECONDS}), "82.84 µs");
    assert_made(display_score((struct score){2650.6, SCORE_MICROSECONDS}), "2,650.60 µs");
    assert_made(display_score((struct score){12345.4, SCORE_CYCLES}), "12,345 modelled cycles");
}

static void values_keep_the_digits_that_differ(void **state)
{
    (void)state;
    assert_made(
        display_values((double[]){0.10000000149011612, 1.0000001192092896, 0.1234567890123}, 3),
        "[0.1, 1.0000001, 0.1234567890123]");
    assert_made(display_values((double[]){1000, -16777217, -NAN, -INFINITY}, 4),
                "[1000, -16777217, nan, -inf]");
    assert_made(display_sizes(&(struct sizes){2, {{"N", 25000000}, {"gain", -0.25}}}),
                "N = 25,000,000, gain = -0.25");
}

static void progress_names_the_place_or_the_case(void **state)
{
    struct submission queued = {.status = SUBMISSION_QUEUED, .queue_position = 3};

    (void)state;
    assert_made(submission_describe_wait(&(struct submission_state){&queued}),
                "Queued, number 3 in line");
    assert_made(display_progress(&(struct progress){0}), "Starting");
    assert_made(display_progress(&(struct progress){"testing", "tail", 3, 14}),
                "Testing tail (4 of 14)");
}

static void a_mismatch_becomes_a_table(void **state)
{
    AUTO_RESULT struct result *result = result_literal(
        "{'verdict': 'wrong_answer', 'cases': [{'name': 'one', 'verdict': 'accepted'},"
        " {'name': 'edge', 'verdict': 'wrong_answer', 'sizes': {'M': 33},"
        "  'mismatch': {'buffer': 'C', 'wrong': 31, 'total': 1056, 'unwritten': 30, 'first':"
        "   [{'index': [32, 0], 'expected': 1.25, 'actual': 'nan', 'unwritten': true}]}}]}");
    AUTO_JSON cJSON *expected = json_literal(
        "{'name': 'edge', 'sizes': 'M = 33',"
        " 'summary': 'Wrong elements in C: 31 of 1,056 (30 never written)', 'elements':"
        " [{'element': 'C[32][0]', 'expected': '1.25', 'actual': 'nan', 'unwritten': true}]}");
    AUTO_JSON cJSON *view = report_view(result, "matmul.cu", "", NULL);

    (void)state;
    assert_true(cJSON_Compare(json_member(view, "failure"), expected, true));
}

static void only_an_accepted_headline_counts_warnings(void **state)
{
    (void)state;
    assert_headline("{'verdict': 'accepted', 'diagnostics': [{'severity': 'hint'}]}", "Accepted");
    assert_headline("{'verdict': 'accepted', 'diagnostics': [{'severity': 'warning'}]}",
                    "Accepted, with 1 warning");
    assert_headline("{'verdict': 'accepted', 'diagnostics':"
                    " [{'severity': 'warning'}, {'severity': 'hint'}, {'severity': 'warning'}]}",
                    "Accepted, with 2 warnings");
    assert_headline("{'verdict': 'wrong_answer', 'diagnostics': [{'severity': 'warning'}]}",
                    "Wrong answer");
}

static void a_second_line_is_given_only_if_it_differs(void **state)
{
    AUTO_RESULT struct result *result =
        result_literal("{'verdict': 'accepted', 'diagnostics':"
                       " [{'kind': 'race', 'line': 4, 'other_line': 9, 'message': 'A race.'},"
                       " {'kind': 'race', 'line': 5, 'other_line': 5, 'message': 'Another.'}]}");
    AUTO_DIAGNOSTIC_WORDS struct diagnostic_words first = {0};
    AUTO_DIAGNOSTIC_WORDS struct diagnostic_words second = {0};

    (void)state;
    assert_true(display_diagnostic(result, &result->diagnostics[0], "sum.cu", &first));
    assert_string_equal(first.other_place, "sum.cu:9");
    assert_string_equal(first.other_message, "The race on line 4 involves this line too.");
    assert_true(display_diagnostic(result, &result->diagnostics[1], "sum.cu", &second));
    assert_null(second.other_place);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_name_their_unit),
        cmocka_unit_test(values_keep_the_digits_that_differ),
        cmocka_unit_test(progress_names_the_place_or_the_case),
        cmocka_unit_test(a_mismatch_becomes_a_table),
        cmocka_unit_test(only_an_accepted_headline_counts_warnings),
        cmocka_unit_test(a_second_line_is_given_only_if_it_differs),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
