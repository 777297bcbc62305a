"""A result's warnings, races and code, in the terminal and on the pages."""

import json

import pytest

from browsing import browse
from serving import NEGATE, Server, add_negate

WARNED = NEGATE + "void f() { int first; }\nvoid g() { int second; }\n"
RACING = """\
__global__ void negate(const float* x, float* y, int N) {
    __shared__ float staged[64];
    staged[threadIdx.x] = x[(63 - threadIdx.x) % N];
    if (threadIdx.x < N) y[threadIdx.x] = -staged[63 - threadIdx.x];  // <b>\x1b[2J
}
extern "C" void solve(const float* x, float* y, int N) { negate<<<1, 64>>>(x, y, N); }
"""


@pytest.fixture
def server(judge):
    with Server(judge, "--problems", add_negate(judge)) as server:
        yield server


def stored_with(server, student, **members):
    """An accepted submission, whose stored result is given these members."""
    number = student.submit(NEGATE)
    result = json.dumps({**student.done(number)["result"], **members}).replace("'", "''")
    server.query(f"UPDATE results SET result = '{result}' WHERE submission_id = {number}")
    return number


def test_each_command_counts_warnings_in_its_headline(judge, server):
    path = judge.write("handed-in/negate.cu", WARNED)
    local = ("--problems", judge.home / "problems", "--device", "cpu")

    for done in (judge.run("test", path, *local), judge.run("submit", path),
                 judge.run("grade", path.parent, *local)):
        assert done.returncode == 0, done.stderr
        assert "Accepted, with 2 warnings" in done.stdout
    assert judge.run("submit", judge.write("negate.cu", NEGATE)).stdout.startswith("Accepted: ")


def test_the_terminal_quotes_both_lines_of_a_race(judge, server):
    path = judge.write("negate.cu", RACING)

    for done in (judge.run("test", path, "--problems", judge.home / "problems", "--device", "cpu"),
                 judge.run("submit", path)):
        assert "    3 | staged[threadIdx.x] = x[" in done.stdout
        assert "    4 | if (threadIdx.x < N) y[" in done.stdout
        assert "involves this line too" in done.stdout
        assert "\x1b" not in done.stdout


def test_diagnostics_of_any_kind_are_shown_as_text(server):
    kinds = ["wrong_value", "unwritten", "overflow", "unchecked"]
    student = server.user()
    number = stored_with(server, student, diagnostics=[
        {"kind": kind, "severity": "hint", "line": 2, "message": f"<b>{kind}"} for kind in kinds])
    page = server.browser(student).get(f"/submissions/{number}").text
    printed = server.run_as(student, "status", number).stdout

    for kind in kinds:
        assert f"&lt;b&gt;{kind}" in page
        assert f":2: hint: <b>{kind}" in printed


@pytest.mark.heavy
def test_the_pages_count_warnings_and_mark_both_lines_of_a_race(server):
    with browse(server) as browser:
        browser.sign_in(server.user())
        browser.open("/problems/negate")
        browser.paste(RACING)
        browser.one("button[value=submit]").click()

        for place in ("the editor", "the submission's page"):
            browser.wait_for(".CodeMirror .note", "involves this line too")
            marked = [bool(browser.editor(f"return editor.lineInfo({line}).bgClass"))
                      for line in range(4)]
            assert marked == [False, False, True, True], place
            browser.open("/submissions/1")

        browser.open("/problems/negate")
        browser.paste(WARNED)
        browser.one("button[value=submit]").click()
        browser.wait_for("#report .verdict.warned h2", "Accepted, with 2 warnings")
        browser.open("/submissions/2")
        browser.wait_for(".verdict.warned h2", "Accepted, with 2 warnings")


@pytest.mark.heavy
def test_long_lines_of_the_profile_and_the_code_are_shown_whole(server):
    long_line = NEGATE.replace("-x[i];", "-x[i];  // " + "and so on " * 12 + "to the end")
    overflows = """return [...document.querySelectorAll(".table:has(.profile), .assembly")]
                       .map(table => table.scrollWidth - table.clientWidth)"""

    def check(browser):
        browser.wait_for(".profile .source", "to the end")
        browser.driver.execute_script(
            "document.querySelectorAll('details').forEach(details => details.open = true)")
        browser.wait_for(".assembly .source", "to the end")
        for width in (500, 1400):
            browser.driver.set_window_size(width, 900)
            assert browser.driver.execute_script(overflows) == [0, 0]
        assert browser.one(".profile").size["width"] > 1300

    with browse(server) as browser:
        browser.sign_in(server.user())
        browser.open("/problems/negate")
        browser.paste(long_line)
        browser.one("button[value=submit]").click()
        check(browser)
        browser.open("/submissions/1")
        check(browser)
