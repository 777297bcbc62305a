"""The pages, as a browser with no JavaScript uses them."""

import json
import re

import pytest

from harness import PROBLEMS, Judge
from serving import (NEGATE, NEGATE_BROKEN, NEGATE_NOISILY, NEGATE_YAML, Client, Server, add_negate)

MARKED_UP_YAML = NEGATE_YAML.replace("title: Negate", "title: <i>Title</i>").replace(
    "Write `-x` to `y`.", '"**bold** <script>x</script> [link](javascript:x) $a_1$"')
TYPED = "\n// typed by hand: é </textarea> & more\n"
FOREIGN_SCRIPT = re.compile(r'<script(?! src="/static/\w+(\.min)?\.js")')


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    judge = Judge(tmp_path_factory.mktemp("home"))
    judge.write("problems/marked-up.yaml", MARKED_UP_YAML)
    with Server(judge, "--problems", add_negate(judge)) as server:
        yield server


@pytest.fixture
def browser(server):
    return server.browser()


def test_every_link_works_and_stays_on_the_site(server):
    anyone = Client(server)
    found, waiting = {"/"}, ["/"]

    while waiting:
        path = waiting.pop()
        reply = anyone.get(path)
        assert reply.status == 200, path
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]
        if path.startswith("/static/"):
            continue
        assert not FOREIGN_SCRIPT.search(reply.text) and "{{" not in reply.text

        for link in re.findall(r'(?:href|src)="(?!#)([^"]*)"', reply.text):
            link = path.partition("?")[0] + link if link.startswith("?") else link
            assert link.startswith("/") and not link.startswith("//")
            if link not in found:
                found.add(link)
                waiting.append(link)

    assert {f"/problems/{problem}/leaderboard" for problem in PROBLEMS} < found


def test_a_problem_shows_what_is_needed_to_solve_it(browser):
    problem = browser.get("/api/problems/relu").json
    page = browser.get("/problems/relu")

    assert page.textarea == problem["starter"]
    assert page.find(r"Signature</h2>\s*<pre[^>]*>(.*?)</pre>") == problem["signature"]
    assert "Example input" in page.text and "Tolerance" in page.text


def test_a_statement_is_markdown_and_nothing_more(browser):
    page = browser.get("/problems/marked-up").text

    assert "<strong>bold</strong>" in page and "<x-equation>a_1</x-equation>" in page
    assert not FOREIGN_SCRIPT.search(page) and "javascript:" not in page
    assert "<i>" not in page + browser.get("/").text


def test_an_uploaded_file_is_graded_instead_of_the_text(browser):
    posted = browser.post_solution("negate", "ignored", ("Mine (1).cu", NEGATE.encode("utf-16")))
    page = browser.verdict_page(posted)

    assert 'class="verdict" data-verdict="accepted"' in page.text
    assert "Mine (1).cu" in page.text and "modelled cycles" in page.text
    assert 'http-equiv="refresh"' not in page.text
    assert 'class="own"' in browser.get("/problems/negate/leaderboard").text


def test_a_compile_error_marks_its_line_and_stays_text(browser):
    page = browser.verdict_page(
        browser.post_solution("negate", file=("<img src=x>.cu", NEGATE_BROKEN.encode())))

    assert page.find(r'<mark id="line-2">(.*?)</mark>') == "int broken = <b>;"
    assert page.find(r"Compiler output</h2>\s*<pre[^>]*>(.*?)</pre>").count("<img src=x>.cu(2)")
    assert not FOREIGN_SCRIPT.search(page.text) and not re.search("<b>|<img src=x", page.text)


def test_a_wrong_answer_shows_its_elements_and_printed_output(browser):
    page = browser.verdict_page(browser.post_solution("negate", NEGATE_NOISILY))

    assert "Failing case: small" in page.text and "N = 3" in page.text
    assert "<code>y[2]</code>" in page.text and "never written" in page.text
    assert "&lt;script&gt;noise" in page.text and not FOREIGN_SCRIPT.search(page.text)


@pytest.mark.parametrize("contents, status, cause", [
    (b"", 400, "empty"),
    (b"\x7fELF\0\0\1", 400, "binary"),
    (b"x" * (256 * 1024 + 1), 413, "256 KiB"),
    (b"x" * (4 << 20), 413, "256 KiB"),
], ids=["empty", "binary", "large", "huge"])
def test_a_bad_upload_gives_back_what_was_typed(browser, contents, status, cause):
    page = browser.post_solution("negate", TYPED, ("negate.cu", contents))

    assert page.status == status and cause in page.find(r'role="alert">(.*?)</p>')
    assert page.textarea.replace("\r\n", "\n") == TYPED


def test_a_lapsed_session_gives_back_what_was_typed(server):
    page = Client(server).post_solution("negate", TYPED)

    assert page.status == 401 and "Sign in" in page.text
    assert page.textarea.replace("\r\n", "\n") == TYPED


def test_a_forged_post_changes_nothing(server, browser):
    before = server.query("SELECT count(*) FROM submissions")
    own, foreign = browser.get("/").csrf, server.browser().get("/").csrf
    upload = json.dumps({"problem": "negate", "source": NEGATE})

    replies = [
        browser.post_solution("negate", NEGATE, csrf=""),
        browser.post_solution("negate", NEGATE, csrf=foreign),
        browser.post_fields("/problems/negate", {"Sec-Fetch-Site": "same-site"},
                            csrf=own, source=NEGATE),
        browser.request("POST", "/api/submissions", upload),
        browser.post_fields("/sign-out"),
        Client(server).post_fields("/sign-in", {"Origin": "http://example.org"},
                                   token=server.user().token),
    ]

    assert [reply.status for reply in replies] == [403] * len(replies)
    assert server.query("SELECT count(*) FROM submissions") == before
    assert browser.request("POST", "/api/submissions", upload, {"X-CSRF-Token": own}).status == 202


def test_a_bearer_token_works_on_the_form(server):
    student = server.user()
    page = student.verdict_page(student.post_fields("/problems/negate", source=NEGATE, file=""))

    assert "Accepted" in page.text and student.name in page.text


@pytest.mark.parametrize("asked, reached", [("/problems/relu", "/problems/relu"),
                                            ("//example.org", "/"), ("/%5Cexample.org", "/"),
                                            ("http://example.org", "/"), ("/%0d%0aX:y", "/")])
def test_signing_in_leads_only_to_this_site(server, asked, reached):
    reply = Client(server).post_fields(f"/sign-in?next={asked}", {"Origin": server.url},
                                       token=f" {server.user().token}\n")

    assert (reply.status, reply.headers["Location"]) == (303, reached)
    assert "HttpOnly; SameSite=Lax" in reply.headers["Set-Cookie"]


def test_a_wrong_token_does_not_sign_in(server):
    reply = Client(server).post_fields("/sign-in", token="judge_wrong")

    assert reply.status == 401 and "does not know" in reply.text
    assert "Set-Cookie" not in reply.headers


def test_a_new_link_signs_in_and_signing_out_ends_the_session(server):
    student, browser = server.user(), Client(server)
    link = server.judge.run("user", "link", student.name).stdout.strip()

    assert browser.get(link.removeprefix(server.url)).status == 303
    assert student.name in browser.get("/").text

    cookie = browser.cookie
    assert browser.post_fields("/sign-out", csrf=browser.get("/").csrf).status == 303
    browser.cookie = cookie
    assert browser.get("/api/me").status == 401


@pytest.mark.parametrize("path", ["/nothing", "/problems/%3Cscript%3E", "/submissions/x",
                                  "/static/..%2Flayout.html", "/static/../../reference/relu.cu"])
def test_an_unknown_address_gets_a_page(browser, path):
    page = browser.get(path)

    assert page.status == 404 and "Back to the problems" in page.text
    assert not FOREIGN_SCRIPT.search(page.text)


@pytest.mark.parametrize("content_type, body", [
    ("text/plain", "token=x"),
    ("multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data\r\n\r\nx\r\n--b--"),
    ("multipart/form-data; boundary=bb", "--bb\r\nContent-Disposition: form-data; name=\"a\"\r\n"),
    ("application/x-www-form-urlencoded", "a=1&" * 100),
])
def test_a_malformed_form_is_refused(server, content_type, body):
    reply = Client(server).request("POST", "/sign-in", body, {"Content-Type": content_type})

    assert reply.status == 400 and "form" in reply.find(r'role="alert">(.*?)</p>')
