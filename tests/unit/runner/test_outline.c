#include "tests/unit/unit.h"

#include "runner/compile/outline.h"

TEST(a_name_counts_only_as_a_word_of_code)
{
    static const char source[] = "// solve\n"
                                 "/* solve\n"
                                 "   solve */ const char *resolve = \"\\\" solve\";\n"
                                 "#define CALL \\\n"
                                 "    solve\n"
                                 "int solve_all = 1'000; void solve();\n";

    assert_int_equal(outline_line_of_name(source, "solve"), 6);
    assert_int_equal(outline_line_of_name(source, "sol"), 0);
    assert_int_equal(outline_line_of_name(source, ""), 0);
}

TEST(the_outermost_open_brace_is_found)
{
    assert_int_equal(outline_line_of_open_brace("void f() {}\nvoid g() {\n if (1) {\n}\n"), 2);
    assert_int_equal(outline_line_of_open_brace("void f() { // }\n char c = '}';\n"), 1);
    assert_int_equal(outline_line_of_open_brace("void f() { g(\"{\", '{'); } /* { */"), 0);
    assert_int_equal(outline_line_of_open_brace("}\n{}"), 0);
}

TEST(a_source_may_end_anywhere)
{
    static const char *const sources[] = {"{ /*", "{ /*/", "{ \"\\", "{ '", "{ #\\", "{ 1'"};

    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++)
        assert_int_equal(outline_line_of_open_brace(sources[i]), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_counts_only_as_a_word_of_code),
        cmocka_unit_test(the_outermost_open_brace_is_found),
        cmocka_unit_test(a_source_may_end_anywhere),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
