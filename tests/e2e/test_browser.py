"""The site in a real browser. Every test also fails on an error in the console."""

import pytest

from browsing import browse, webdriver
from harness import ROOT
from serving import (NEGATE, NEGATE_BROKEN, NEGATE_FOREVER, NEGATE_YAML, Server, add_negate,
                     eventually)

pytestmark = pytest.mark.heavy
KEYS = webdriver.Keys
STATEMENT = r"'Write $y_i = -x_i$, and not $$\sum_i \frac{\sqrt{x_i}}{2}$$'"


@pytest.fixture
def server(judge):
    folder = add_negate(judge)
    judge.write("problems/negate.yaml",
                "time_limit: 60\n" + NEGATE_YAML.replace("Write `-x` to `y`.", STATEMENT))
    with Server(judge, "--problems", folder, "--sign-up", "open") as server:
        yield server


@pytest.fixture
def browser(server):
    with browse(server) as browser:
        yield browser


def test_from_signing_up_to_the_leaderboard(browser):
    browser.open("/")
    browser.fill(q="nega")
    eventually(lambda: browser.texts("#found a.strong") == ["Negate"])
    browser.one("#found a.strong").click()
    eventually(lambda: len(browser.all(".statement .katex")) == 2)

    # What a visitor writes is still there after signing up.
    browser.paste(NEGATE.replace("-x[i]", "x[i]"))
    assert browser.texts(".cm-keyword")[0] == "__global__"
    assert "threadIdx" in browser.texts(".cm-builtin")
    browser.one("header a[href^='/sign-up']").click()
    browser.fill(name="student1", password="a long enough password")
    browser.press(KEYS.ENTER)
    browser.wait_for("header", "student1")
    assert browser.source == NEGATE.replace("-x[i]", "x[i]")

    browser.one("button[value=run]").click()
    browser.wait_for("#report h2", "Wrong answer")

    browser.editor("editor.focus(); editor.setCursor(1, editor.getLine(1).indexOf('x[i]'))")
    browser.press("-")
    browser.fill(sizes="N = 1,000")
    browser.press(KEYS.ENTER)
    browser.wait_for("#report .speed", "N = 1,000")
    assert "not ranked" in browser.texts("#report .verdict")[0]

    browser.press(KEYS.CONTROL, KEYS.ENTER)
    browser.wait_for("#report .verdict", "1 of 1")
    browser.one("#report a[href*=leaderboard]").click()
    browser.wait_for("tr.own", "student1")

    browser.open("/")
    assert len(browser.all(".mark.solved")) == 1
    for path in ("/history", "/ranking", "/users/student1", "/account", "/submissions/3"):
        browser.open(path)
        assert "student1" in browser.texts("header")[0]


def test_errors_are_marked_on_their_lines_and_stay_text(browser, server):
    browser.sign_in(server.user())
    browser.open("/problems/negate")
    browser.paste(NEGATE_BROKEN)
    browser.one("button[value=submit]").click()

    for place in ("the editor", "the submission's page"):
        browser.wait_for(".CodeMirror .note.error", "expected an expression")
        assert not browser.editor("return editor.lineInfo(0).bgClass"), place
        assert browser.editor("return editor.lineInfo(1).bgClass") == "marked error", place
        assert browser.all("main b") == []
        browser.open("/submissions/1")


def test_a_verdict_arrives_live_even_across_a_restart(browser, server):
    student = server.user()
    student.running(student.submit(NEGATE_FOREVER))
    browser.sign_in(student)
    browser.open("/problems/negate")
    browser.paste(NEGATE)
    browser.press(KEYS.CONTROL, KEYS.ENTER)
    browser.wait_for("#progress", "Queued, number 1 in line")

    server.stop()
    browser.wait_for("#progress", "not answering")
    add_negate(server.judge, "time_limit: 2\n")
    server.start()
    browser.wait_for("#report h2", "Accepted")
    assert server.query("SELECT count(*) FROM submissions") == [(2,)]
    assert all("net::ERR_" in error for error in browser.errors())

    browser.open(f"/submissions/{student.submit(NEGATE_FOREVER)}")
    browser.wait_for(".waiting h2", "Testing")
    browser.wait_for(".verdict h2", "Time limit")


def test_a_file_goes_into_the_editor_and_can_be_undone(browser, server):
    commented = "// 取负数\n" + NEGATE
    path = server.judge.write("Negate (1).cu", commented.replace("\n", "\r\n").encode("gbk"))
    browser.open("/problems/negate")
    browser.paste("// mine")

    browser.one("#file").send_keys(str(path))
    eventually(lambda: browser.source == commented)
    browser.press(KEYS.CONTROL, "z")
    assert browser.source == "// mine"

    browser.one("#file").send_keys(str(server.judge.write("a.out", b"\x7fELF\0\0")))
    browser.wait_for("#trouble", "binary")
    assert ["status of 400" in error for error in browser.errors()] == [True]
    browser.open("/problems/negate")
    assert browser.source == "// mine"

    browser.editor("editor.focus()")
    browser.press(KEYS.TAB)
    browser.press(KEYS.ESCAPE)
    browser.press(KEYS.TAB)
    assert browser.source == "    // mine"
    assert browser.driver.switch_to.active_element.get_attribute("id") == "sizes"


def test_drafts_follow_their_user_across_tabs_and_sign_ins(browser, server):
    def reopen(user):
        browser.driver.delete_all_cookies()
        if user:
            browser.sign_in(user)
        browser.open("/problems/negate")

    first, second = server.user(), server.user()
    reopen(first)
    browser.paste("// old")
    reopen(None)
    browser.paste("// as a visitor")
    reopen(first)
    assert browser.source == "// as a visitor"
    assert browser.editor("editor.undo(); return editor.getValue()") == "// old"
    reopen(second)
    assert "extern" in browser.source

    # The other tab also signs in afresh, which outdates this one's form token.
    own_tab = browser.driver.current_window_handle
    browser.driver.switch_to.new_window("tab")
    reopen(second)
    browser.paste(NEGATE)
    browser.driver.switch_to.window(own_tab)
    eventually(lambda: browser.source == NEGATE)
    browser.one("button[value=submit]").click()
    browser.wait_for("#report h2", "Accepted")


def test_no_page_is_wider_than_a_phone(browser, server):
    student = server.user()
    samples = ROOT / "reference" / "samples" / "matmul"
    for name in ("whole-tiles-only", "tiled"):
        student.done(student.submit((samples / f"{name}.cu").read_text(), "matmul"))
    browser.sign_in(student)
    browser.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False})

    for path in ("/", "/problems/matmul", "/problems/matmul/leaderboard", "/submissions/1",
                 "/submissions/2", "/history", "/ranking", "/account", "/diff?to=2"):
        browser.open(path)
        assert browser.driver.execute_script(
            "return document.documentElement.scrollWidth") <= 360, path


def test_the_plain_form_works_without_scripts(server):
    with browse(server, scripts=False) as browser:
        browser.sign_in(server.user())
        browser.open("/problems/negate")
        browser.fill(source=NEGATE, sizes="N=77")
        browser.one("button[value=run]").click()

        assert browser.one("[data-verdict=accepted]")
        assert "N = 77" in browser.one(".speed").text and not browser.all(".CodeMirror")
