#include "server/http/markdown.h"
#include "tests/unit/server/testing.h"

static void html_stays_text(void **state)
{
    (void)state;
    assert_made(
        markdown_to_html("<script>x</script> `<a href=\"x:\">`"),
        "<p>&lt;script&gt;x&lt;/script&gt; <code>&lt;a href=&quot;x:&quot;&gt;</code></p>\n");
}

static void maths_is_not_markdown(void **state)
{
    (void)state;
    assert_made(markdown_to_html("$a*b*c < d$"), "<p><x-equation>a*b*c &lt; d</x-equation></p>\n");
}

static void plain_links_are_kept(void **state)
{
    const char *addresses[] = {"HTTPS://example.org/a", "mailto:a@example.org", "/a:b", "#a"};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        AUTO_FREE char *markdown = xformat("[x](%s)", addresses[i]);
        AUTO_FREE char *html = xformat("<p><a href=\"%s\">x</a></p>\n", addresses[i]);

        assert_made(markdown_to_html(markdown), html);
    }
}

static void other_schemes_lose_their_address(void **state)
{
    const char *links[] = {
        "[x](javascript:a)",      "[x](JaVaScRiPt:a)",    "[x](javascript&colon;a)",
        "[x](java&#9;script:a)",  "[x](< javascript:a>)", "[x](data:text/html,a)",
        "[x]\n\n[x]: vbscript:a",
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(links); i++)
        assert_made(markdown_to_html(links[i]), "<p><a>x</a></p>\n");
    assert_made(markdown_to_html("![x](javascript:a)"), "<p><img alt=\"x\"></p>\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(html_stays_text),
        cmocka_unit_test(maths_is_not_markdown),
        cmocka_unit_test(plain_links_are_kept),
        cmocka_unit_test(other_schemes_lose_their_address),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
