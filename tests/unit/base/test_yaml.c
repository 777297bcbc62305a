#include "tests/unit/unit.h"

#include "base/memory.h"
#include "base/yaml_tree.h"

TEST(mistakes_get_their_line_and_a_fix)
{
    static const char *const cases[][2] = {
        {"a: Lab 1: rows\n", "f:1: a key cannot start here. If the colon is part of a value"},
        {"a:\n  Some text.\n  Note: more\n", "f:3: a key cannot start here"},
        {"a:\n  b: 1\n    c: 2\n", "check this line's indent"},
        {"a: 1\nb:2\nc: 3\n", "f:2: this line is not `key: value`"},
        {"a: 1\n// note\nb: 2\n", "f:2: this line is not `key: value`"},
        {"a: |\nSome text.\nb: 1\n", "f:2: this line is not `key: value`"},
        {"a: 'It's'\n", "write '' for an apostrophe"},
        {"a: \"open\nb: 2\n", "f:1: the quote that opens on this line is never closed"},
        {"a: \"$\\sum x$\"\n", "f:1: between double quotes a backslash"},
        {"a: \"$\\underline x$\"\n", "f:1: between double quotes a backslash"},
        {"a: \"$$\\frac12$$\"\n", "f:1: between double quotes a backslash"},
        {"a: \"$\\nabla x$\"\n", "f:1: between double quotes a backslash"},
        {"a: `x` is\n", "f:1: a bare value cannot start with `"},
        {"a: **Bold** text\n", "f:1: a bare value cannot start with *"},
        {"a: [N, *N]\n", "If it is part of a product"},
        {"a:\n  b: [1]\n c: 2\n", "f:3: this line does not fit under those above"},
        {"a:\n  - b: 1\n  c: 2\n", "f:3: this line does not fit under those above"},
        {"a:\n  - {b: 1\n  - {b: 2}\n", "f:2: the { on this line is never closed"},
        {"a: {b: 1 c: 2}\n", "f:1: the { on this line is never closed, or a comma"},
        {"a: | text\n", "f:1: this is not valid YAML: did not find expected comment or line break"},
        {"a: {N: 1,000,000}\n", "f:1: the comma before 000 ends the value"},
        {"a: {gain: 0,25}\n", "f:1: the comma before 25 ends the value"},
        {"a: [1,024]\n", "f:1: the comma before 024 ends the value"},
        {"a: {<<: 1}\n", "f:1: << takes one map"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct tree *tree;
        struct error err;

        assert_false(tree_parse(cases[i][0], "f", &tree, &err));
        assert_contains(err.message, cases[i][1]);
    }
}

TEST(what_only_looks_like_a_mistake_is_read)
{
    struct tree *tree;
    struct error err;

    assert_true(tree_parse("a: [1,0,100,0.5]\n"
                           "b: \"$x$\\nand $$\\ny\\\\frac12$$\"\n"
                           "c:\n"
                           "\u00a0\u00a0d:\u00a0N*N\n",
                           "f", &tree, &err));
    assert_int_equal(tree_member(tree, "a")->count, 4);
    assert_string_equal(tree_member(tree, "b")->text, "$x$\nand $$\ny\\frac12$$");
    assert_string_equal(tree_member(tree_member(tree, "c"), "d")->text, "N*N");
    tree_free(tree);
}

TEST(a_merge_supplies_only_the_missing_keys)
{
    struct tree *tree;
    struct error err;

    assert_true(tree_parse("a: &a {x: 1, y: [2]}\nb: {<<: *a, x: 3}\nc: *a\n", "f", &tree, &err));

    const struct tree *merged = tree_member(tree, "b");
    assert_int_equal(merged->count, 2);
    assert_string_equal(tree_member(merged, "x")->text, "3");
    assert_string_equal(tree_member(merged, "y")->children[0]->text, "2");
    assert_string_equal(tree_member(tree_member(tree, "c"), "x")->text, "1");
    tree_free(tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_get_their_line_and_a_fix),
        cmocka_unit_test(what_only_looks_like_a_mistake_is_read),
        cmocka_unit_test(a_merge_supplies_only_the_missing_keys),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
