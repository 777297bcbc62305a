"""A failure of the host code marks its line."""

import pytest

from scenarios import KERNELS, assert_verdict, marked_line, play, scenario_problem, scenarios_in

SOURCE = "host_lines.cu"
FAILURES = [name for name in scenarios_in(SOURCE) if name not in ("behaves", "empty_launch")]


def marks(result):
    return [(found["severity"], found.get("line")) for found in result["diagnostics"]
            if found["severity"] != "hint"]


def test_right_code_has_no_mark(judge, device):
    result = play(judge, SOURCE, "behaves", device)

    assert_verdict(result, "accepted")
    assert marks(result) == []


@pytest.mark.parametrize("scenario", FAILURES)
def test_failure_marks_its_line(judge, device, scenario):
    line = marked_line(SOURCE, scenario)
    result = play(judge, SOURCE, scenario, device)

    assert_verdict(result, "runtime_error", f", line {line}: ")
    assert marks(result) == [("error", line)]


def test_empty_launch_marks_its_line(judge, device):
    result = play(judge, SOURCE, "empty_launch", device)

    assert_verdict(result, "accepted")
    assert marks(result) == [("warning", marked_line(SOURCE, "empty_launch"))]


@pytest.mark.parametrize("scenario, verdict", [
    ("refused_launch", "runtime_error"), ("null_pointer", "runtime_error"),
    ("empty_launch", "accepted")])
def test_hidden_case_gives_no_line(judge, device, scenario, verdict):
    options = scenario_problem(judge)
    path = judge.home / "problems" / "scenario.yaml"
    hidden = f"  - {{hidden: true, N: 9, scenario: {scenarios_in(SOURCE).index(scenario)}}}\n"
    path.write_text(path.read_text().replace("ranked:", hidden + "ranked:"))
    result = judge.test(KERNELS / SOURCE, *options, device=device)

    assert_verdict(result, verdict)
    assert result["cases"][-1]["hidden"]
    assert marks(result) == [] and "line" not in result["message"]
