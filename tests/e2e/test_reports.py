"""A result's warnings, races, speed and code, in the terminal and on the pages."""

import json
import math
import re
from xml.etree import ElementTree

import pytest

from browsing import browse
from harness import ROOT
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

LIMITS = {"gb_per_s": 3000, "gflop_per_s": 60000}
ESTIMATE = {"device": "Some <Card>", "sizes": {"N": 25000000}, "us": 83.33, "median_error": 0.18,
            "gb_per_s": 2400, "gflop_per_s": 300, "limit_us": 66.67, "share_of_limit": 0.8,
            "bound": "memory", "limits": LIMITS}
MODELLED = {"estimate": ESTIMATE,
            "modelled": [{"sizes": {"N": 4096}, "cycles": 150000, "estimate": ESTIMATE}]}
MEASURED = {
    "device": {"kind": "gpu", "name": "Some Card", "limits": LIMITS},
    "estimate": None, "modelled": [], "score": {"value": 100, "unit": "us"},
    "timings": [{"sizes": {"N": 25000000}, "median_us": 100, "p20_us": 99, "p80_us": 101,
                 "rounds": 50, "gb_per_s": 2000, "gflop_per_s": 250, "limit_us": 66.67,
                 "share_of_limit": 0.6667, "bound": "memory"}]}
LAUNCHES = [
    {"kernel": "scale<b>\x1b[2J", "count": 1, "grid": [97657, 1, 1], "block": [256, 1, 1],
     "registers": 10, "shared_bytes": 0, "occupancy": 1, "occupancy_limit": "threads",
     "bound": "memory", "us": 50, "share": 0.6},
    {"kernel": "finish", "count": 12, "grid": [4, 1, 2], "block": [32, 8, 1], "registers": 96,
     "shared_bytes": 8192, "occupancy": 0.0076, "occupancy_limit": "grid", "bound": "latency",
     "us": 25, "share": 0.3}]
CAVEAT = "Modelled, not measured. Half of such estimates are within 18% of the real time."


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


def shown(server, **members):
    """The words of such a result's page, and of the terminal, each with single spaces."""
    student = server.user()
    number = stored_with(server, student, **members)
    page = server.browser(student).get(f"/submissions/{number}").text
    printed = server.run_as(student, "status", number).stdout

    assert "<b>" not in page and "<Card>" not in page and "\x1b" not in printed
    report = page[page.index("<main"):page.index("</main>")]
    return " ".join(re.sub("<[^>]*>", " ", report).split()), " ".join(printed.split())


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


def test_hints_keep_their_order(server):
    hints = [{"kind": kind, "severity": "hint", "line": line, "saves_us": saves,
              "message": f"This would save {saves} µs."}
             for kind, line, saves in [("reuse", 3, 40), ("barriers", 1, 9), ("occupancy", 2, 5)]]

    for text in shown(server, diagnostics=hints):
        assert re.findall(r"would save (\d+)", text) == ["40", "9", "5"]


def test_each_kernel_has_a_row_and_its_words_are_explained(server):
    page, printed = shown(server, **MODELLED, launches=LAUNCHES)

    assert "Kernels modelled at N = 25,000,000" in page
    assert "1 97,657 256 10 none 100% 50.0 µs (60%) memory bandwidth" in page
    assert "finish 12 4 × 1 × 2 32 × 8 96 8 KiB 0.76% (too few blocks) 25.0 µs (30%) wait" in page
    assert "Kernels, modelled at N = 25,000,000:" in printed
    assert ("finish: 25.0 µs in 12 launches, 30% of the time, bound by waiting grid 4 × 1 × 2, "
            "block 32 × 8, 96 registers, 8 KiB shared memory, occupancy 0.76% (too few blocks)"
            ) in printed
    for text in (page, printed):
        assert "The other 10% of the time" in text
        assert "does not have enough blocks" in text and "queue for the same" not in text


def test_an_estimate_is_always_called_modelled(server):
    page, printed = shown(server, **MODELLED)

    assert f"about 83.3 µs on Some &lt;Card&gt; at N = 25,000,000 {CAVEAT}" in page
    assert "At N = 25,000,000 it takes 1.25 times as long as the modelled card" in page
    assert "This solution 83.3 µs, modelled The limit 66.7 µs, modelled" in page
    assert "Estimate for Some <Card>:" in printed
    for text in (page, printed):
        assert f"about 83.3 µs 2,400 GB/s, 300 GFLOP/s 80% of its copy bandwidth {CAVEAT}" in text


def test_the_emulators_own_result_fills_the_report(server):
    student = server.user()
    number = student.submit((ROOT / "examples" / "relu.cu").read_text(), "relu")
    result = student.done(number)["result"]
    page = server.browser(student).get(f"/submissions/{number}")
    size = f"N = {result['estimate']['sizes']['N']:,}"

    assert result["estimate"]["sizes"] != result["modelled"][0]["sizes"]
    assert page.find(r"Kernels <span[^>]*>(.*?)<") == f"modelled at {size}"
    assert page.find(r'scope="row".*?<code>(.*?)<') == "relu"
    assert float(page.find(r"This solution: .*?, (\d+)% of the roof")) == pytest.approx(
        100 * result["estimate"]["share_of_limit"], abs=1)


def test_a_gpus_figures_are_not_called_modelled(server):
    for text in shown(server, **MEASURED, launches=[{**LAUNCHES[1], "bound": None}]):
        assert "something unknown" in text and "does not show its cause" in text
        assert "at N = 25,000,000" in text and "25.00 µs" in text
        assert "odelled" not in text and "Estimate" not in text


def test_a_result_of_the_first_model_shows_its_cycles(server):
    page, printed = shown(server, estimate=None, launches=None,
                          modelled=[{"sizes": {"N": 4096}, "cycles": 9000, "limit_cycles": 30}])

    assert "This solution 9,000 modelled cycles The limit 30 modelled cycles" in page
    for text in (page, printed):
        assert not any(word in text for word in ("Kernels", "Estimate", "Roofline"))


def test_the_roofline_is_drawn_to_its_own_scales(server):
    student = server.user()
    page = server.browser(student).get(f"/submissions/{stored_with(server, student, **MEASURED)}")
    plot = ElementTree.fromstring(page.find(r'(<svg[^>]*aria-label="A roofline.*?</svg>)'))

    def reader(axis, anchor):
        (first, low), *_, (last, high) = [
            (float(text.get(axis)[:-1]), math.log10(float(text.text.replace(",", ""))))
            for text in plot.iterfind(f"text[@text-anchor='{anchor}']") if text.text[0].isdigit()]
        return lambda place: pytest.approx(
            10 ** (low + (high - low) * (float(place[:-1]) - first) / (last - first)), rel=0.01)

    across, up = reader("x", "middle"), reader("y", "end")
    (point,) = plot.iterfind("circle")
    slope, _ = plot.iterfind("line[@class='roof']")
    assert (across(point.get("cx")), up(point.get("cy"))) == (0.125, 250)
    assert (across(slope.get("x2")), up(slope.get("y2"))) == (20, 60000)
    assert up(slope.get("y1")) == 3000 * across(slope.get("x1")).expected
    assert up(plot.find("line[@class='headroom']").get("y2")) == 375


def test_the_roofline_has_only_a_par_of_the_same_device_model_and_version(judge):
    with Server(judge, "--problems", add_negate(judge, "par: negate.cu\n")) as server:
        slower = {**MODELLED, "score": {"value": 1.125 * server.par("negate")["value"],
                                        "unit": "cycles"}}
        page, _ = shown(server, **slower)

        assert "Roofline modelled, not measured" in page
        assert "This solution: 300 GFLOP/s, 80% of the roof The par: 338 GFLOP/s, 90%" in page
        for other in ({"device": {"kind": "cpu", "name": "emulator", "model": "other-1"}},
                      {"problem_version": "0123456789ab"}, MEASURED):
            page, _ = shown(server, **{**slower, **other})
            assert "This solution: " in page and "The par" not in page


def test_the_roofline_suits_the_work_that_is_declared(server):
    def with_timings(*changes):
        return shown(server, **{**MEASURED, "timings": [{**MEASURED["timings"][0], **change}
                                                        for change in changes]})[0]

    page = with_timings({"gflop_per_s": None})
    assert "declares no flops" in page and "This solution 2,000 GB/s The roof 3,000 GB/s" in page
    assert "This solution 250 GFLOP/s The roof 60,000" in with_timings({"gb_per_s": None})
    assert "Roofline" not in with_timings({"gflop_per_s": None, "gb_per_s": None})

    page = with_timings({"gb_per_s": 100, "gflop_per_s": 40000},
                        {"gb_per_s": 100, "gflop_per_s": 160000})
    assert "800 flops for each byte, so arithmetic limits it" in page
    assert "80,000 GFLOP/s, 133% of the roof" in page
    assert "over the 2 ranked sizes" in page and "can pass the roof" in page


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
