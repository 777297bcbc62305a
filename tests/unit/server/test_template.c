#include "server/http/template.h"
#include "tests/unit/server/testing.h"

/* The output, or the error. */
static char *render_values(const char *source, const cJSON *values)
{
    const struct embedded_file files[] = {{"page", source}, {"part", "({{name}})"}, {0}};
    AUTO_TEXT struct text out = {0};
    struct error err;

    return template_render(files, "page", values, &out, &err) ? text_take(&out)
                                                              : xstrdup(err.message);
}

static char *render(const char *source, const char *literal)
{
    AUTO_JSON cJSON *values = json_literal(literal);

    return render_values(source, values);
}

static void values_are_escaped(void **state)
{
    (void)state;
    assert_made(render("{{a}}", "{'a': '<b>&\\u0022\\u0027'}"), "&lt;b&gt;&amp;&quot;&#39;");
    assert_made(render("{{%a}}", "{'a': 'H100 80GB/<é>'}"), "H100%2080GB%2F%3C%C3%A9%3E");
    assert_made(render("{{a}}", "{'a': '{{b}}', 'b': 'secret'}"), "{{b}}");
}

static void only_raw_values_are_markup(void **state)
{
    AUTO_JSON cJSON *values = cJSON_CreateObject();

    (void)state;
    cJSON_AddRawToObject(values, "markup", "<p>");
    assert_made(render_values("{{markup}}", values), "<p>");
}

static void names_are_found_inside_out(void **state)
{
    (void)state;
    assert_made(render("{{a.b}}|{{a.c}}|{{d}}", "{'a': {'b': 1234567}}"), "1234567||");
    assert_made(render("{{#rows}}{{>part}}{{/rows}}", "{'name': 'x', 'rows': [{'name': 'y'}, {}]}"),
                "(y)(x)");
}

static void sections_follow_truth(void **state)
{
    const char *source = "{{#a}}[{{.}}]{{/a}}{{?a}}yes{{/a}}{{^a}}no{{#b}}!{{/b}}{{/a}}";
    const char *falsehoods[] = {"{}", "{'a': null}", "{'a': 0}", "{'a': ''}", "{'a': []}"};

    (void)state;
    assert_made(render(source, "{'a': [1, 2], 'b': true}"), "[1][2]yes");
    for (size_t i = 0; i < COUNT_OF(falsehoods); i++)
        assert_made(render(source, falsehoods[i]), "no");
}

static void mistakes_are_named_even_in_skipped_parts(void **state)
{
    (void)state;
    assert_made(render("{{#a}}", "{}"), "page: \"a\" is never closed");
    assert_made(render("{{#a}}{{/b}}", "{}"), "page: \"b\" is closed but not open");
    assert_made(render("{{a", "{}"), "page: a malformed tag at \"{{a\"");
    assert_made(render("{{#a}}{{>x}}{{/a}}", "{}"), "page: there is no template x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_escaped),
        cmocka_unit_test(only_raw_values_are_markup),
        cmocka_unit_test(names_are_found_inside_out),
        cmocka_unit_test(sections_follow_truth),
        cmocka_unit_test(mistakes_are_named_even_in_skipped_parts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
