#include "tests/unit/unit.h"

#include "base/file.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "base/yaml_tree.h"

#include <sys/stat.h>
#include <unistd.h>

TEST(json_refuses_what_cjson_lets_through)
{
    static const char *const cases[][2] = {
        {"{\"a\": 1, \"a\": 2}", "twice"},
        {"{\"a\": 1} x", "invalid JSON"},
        {"\"a\\u0000b\"", "NUL"},
        {"\"a\xff\"", "UTF-8"},
        {"\"a\nb\"", "control character"},
        {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]", "deeper"},
        {"", "invalid JSON"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cJSON *value;
        struct error err;

        assert_false(json_parse(cases[i][0], strlen(cases[i][0]), &value, &err));
        assert_contains(err.message, cases[i][1]);
    }
}

TEST(json_keeps_case_and_escaped_backslashes)
{
    const char *text = "{\"a\": \"\\\\u0000\", \"A\": 2}";
    AUTO_JSON cJSON *value = NULL;
    struct error err;

    assert_true(json_parse(text, strlen(text), &value, &err));
    assert_string_equal(json_string(value, "a", ""), "\\u0000");
    assert_int_equal(json_number(value, "A", 0), 2);
}

TEST(printable_text_cannot_steer_a_terminal)
{
    AUTO_FREE char *text = utf8_printable("a\x1b[2J\r\n\tb\xc2\x9b\xc0\xaf\xc3\xa9\r");

    assert_string_equal(text, "a\uFFFD[2J\n\tb\uFFFD\uFFFD\uFFFD\u00E9\uFFFD");
}

static void assert_file_reads(const char *bytes, size_t length, const char *expected)
{
    AUTO_FREE char *text = utf8_from_file(bytes, length);

    assert_non_null(text);
    assert_string_equal(text, expected);
}

#define ASSERT_FILE_READS(literal, expected) \
    assert_file_reads(literal, sizeof(literal) - 1, expected)

TEST(files_are_read_as_editors_save_them)
{
    ASSERT_FILE_READS("", "");
    ASSERT_FILE_READS("\xef\xbb\xbfx", "x");
    ASSERT_FILE_READS("title: Caf\xe9\n", "title: Café\n");
    ASSERT_FILE_READS("\xff\xfex\0\x3d\xd8\x00\xde", "x\U0001F600");
    ASSERT_FILE_READS("\xfe\xff\0x", "x");
    assert_null(utf8_from_file("a\0\0\0\0\0b", 7));

    /* Left to its defaults, ICU takes these for Latin-1, Latin-2 and UTF-16. */
    ASSERT_FILE_READS("José de la Fuente,jose.de.la.fuente@estudiante.es",
                      "José de la Fuente,jose.de.la.fuente@estudiante.es");
    ASSERT_FILE_READS("Katarzyna Kowalski\nS\xf8ren Nowak\n", "Katarzyna Kowalski\nSøren Nowak\n");
    ASSERT_FILE_READS("Username,Name\ns2682,Niccol\xf2 Smith\n",
                      "Username,Name\ns2682,Niccolò Smith\n");
}

TEST(labels_and_suggestions)
{
    static const char *const words[] = {"relu", "matmul", "softmax"};

    assert_string_equal(count_label(25000000).text, "25,000,000");
    assert_string_equal(count_label(999).text, "999");
    assert_string_equal(bytes_label(1536 * MIB).text, "1.5 GiB");
    assert_string_equal(string_closest("SoftMx", words, COUNT_OF(words)), "softmax");
    assert_null(string_closest("transpose", words, COUNT_OF(words)));
}

TEST(yaml_errors_name_the_line)
{
    static const char *const cases[][2] = {
        {"a: 1\nb: 2\na: 3\n", "f:3: \"a\" is already given on line 1"},
        {"a:\n\tb: 1\n", "f:2: this line is indented with a tab"},
        {"```yaml\na: 1\n", "f:1: this line is a Markdown fence"},
        {"a: 1\nb: [1, 2\n", "f:2: the [ on this line is never closed"},
        {"a: &x [*x]\n", "f:1: *x names no anchor"},
        {"a: 1\n---\nb: 2\n", "f:3: a second document"},
        {"a: [[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]\n", "nests deeper"},
        {"a: 1\nb: \x01\n", "f:2: this line holds a control character"},
        {"a: &a [1,1,1,1,1,1,1,1,1,1]\nb: &b [*a,*a,*a,*a,*a,*a,*a,*a,*a,*a]\n"
         "c: &c [*b,*b,*b,*b,*b,*b,*b,*b,*b,*b]\nd: &d [*c,*c,*c,*c,*c,*c,*c,*c,*c,*c]\n"
         "e: &e [*d,*d,*d,*d,*d,*d,*d,*d,*d,*d]\nf: &f [*e,*e,*e,*e,*e,*e,*e,*e,*e,*e]\n",
         "too large"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct tree *tree;
        struct error err;

        assert_false(tree_parse(cases[i][0], "f", &tree, &err));
        assert_contains(err.message, cases[i][1]);
    }
}

TEST(yaml_aliases_are_written_out)
{
    struct tree *tree;
    struct error err;

    assert_true(tree_parse("---\na: &x {k: [1, 2]}\n\nb: *x\n---\n", "f", &tree, &err));
    assert_int_equal(tree_member(tree, "b")->line, 4);
    assert_string_equal(tree_member(tree_member(tree, "b"), "k")->children[1]->text, "2");
    tree_free(tree);
}

TEST(untrusted_files_must_be_regular)
{
    char folder[] = "/tmp/judge-unit-XXXXXX";
    AUTO_TEXT struct text contents = {0};
    struct error err;

    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
    assert_true(file_write("plain", "abc", 3, 0600, &err));
    assert_int_equal(symlink("plain", "link"), 0);
    assert_int_equal(mkfifo("fifo", 0600), 0);

    assert_false(file_read_untrusted("link", 10, &contents, &err));
    assert_false(file_read_untrusted("fifo", 10, &contents, &err));
    assert_false(file_read_untrusted("plain", 2, &contents, &err));
    assert_true(file_read_untrusted("plain", 3, &contents, &err));
    assert_string_equal(contents.data, "abc");

    directory_remove(folder);
    assert_false(file_exists(folder));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_refuses_what_cjson_lets_through),
        cmocka_unit_test(json_keeps_case_and_escaped_backslashes),
        cmocka_unit_test(printable_text_cannot_steer_a_terminal),
        cmocka_unit_test(files_are_read_as_editors_save_them),
        cmocka_unit_test(labels_and_suggestions),
        cmocka_unit_test(yaml_errors_name_the_line),
        cmocka_unit_test(yaml_aliases_are_written_out),
        cmocka_unit_test(untrusted_files_must_be_regular),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
