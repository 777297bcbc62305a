#include "server/display/display.h"
#include "tests/unit/server/testing.h"

static void assert_displays(char *(*display)(const cJSON *), const char *literal,
                            const char *expected)
{
    AUTO_JSON cJSON *value = json_literal(literal);

    assert_made(display(value), expected);
}

static void scores_name_their_unit(void **state)
{
    (void)state;
    assert_displays(display_score, "{'value': 82.84, 'unit': 'us'}", "82.84 µs");
    assert_displays(display_score, "{'value': 2650.6, 'unit': 'us'}", "2,650.60 µs");
    assert_displays(display_score, "{'value': 12345.4, 'unit': 'cycles'}",
                    "12,345 modelled cycles");
}

static void values_keep_the_digits_that_differ(void **state)
{
    (void)state;
    assert_displays(display_values, "[0.10000000149011612, 1.0000001192092896, 0.1234567890123]",
                    "[0.1, 1.0000001, 0.1234567890123]");
    assert_displays(display_values, "[1000, -16777217, 'nan']", "[1000, -16777217, nan]");
    assert_displays(display_sizes, "{'N': 25000000, 'gain': -0.25}",
                    "N = 25,000,000, gain = -0.25");
}

static void progress_names_the_place_or_the_case(void **state)
{
    (void)state;
    assert_displays(display_progress, "{'status': 'queued', 'queue_position': 3}",
                    "Queued, number 3 in line");
    assert_displays(display_progress, "{'status': 'running', 'progress': null}", "Starting");
    assert_displays(display_progress,
                    "{'progress': {'stage': 'testing', 'case': 'tail', 'done': 3, 'total': 14}}",
                    "Testing tail (4 of 14)");
}

static void a_mismatch_becomes_a_table(void **state)
{
    AUTO_JSON cJSON *result = json_literal(
        "{'cases': [{'name': 'one', 'verdict': 'accepted'},"
        " {'name': 'edge', 'verdict': 'wrong_answer', 'sizes': {'M': 33},"
        "  'mismatch': {'buffer': 'C', 'wrong': 31, 'total': 1056, 'unwritten': 30, 'first':"
        "   [{'index': [32, 0], 'expected': 1.25, 'actual': 'nan', 'unwritten': true}]}}]}");
    AUTO_JSON cJSON *expected = json_literal(
        "{'name': 'edge', 'sizes': 'M = 33',"
        " 'summary': 'Wrong elements in C: 31 of 1,056 (30 never written)', 'elements':"
        " [{'element': 'C[32][0]', 'expected': '1.25', 'actual': 'nan', 'note': 'never "
        "written'}]}");
    AUTO_JSON cJSON *view = display_result(result, "matmul.cu");

    (void)state;
    assert_true(cJSON_Compare(json_member(view, "failure"), expected, true));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_name_their_unit),
        cmocka_unit_test(values_keep_the_digits_that_differ),
        cmocka_unit_test(progress_names_the_place_or_the_case),
        cmocka_unit_test(a_mismatch_becomes_a_table),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
