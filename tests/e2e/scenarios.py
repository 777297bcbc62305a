"""A small ReLU problem whose extra scalar picks one of a source's scenarios.

One compile then serves many tests. A source lists its scenarios in `enum Scenario`.
"""

import re
from pathlib import Path

KERNELS = Path(__file__).parent / "kernels"

PROBLEM = """\
title: Scenario
statement: ReLU.
signature: void solve(const float* input, float* output, int N, int scenario)
reference: {reference}
buffers:
  input: {{shape: [N], uniform: [-1, 1]}}
  output: {{shape: [N]}}
tolerance: {{atol: 0, rtol: 0}}
time_limit: {time_limit}
cases:
  - {{name: small, N: 1000, scenario: {scenario}}}
  - {{name: again, N: 1000, scenario: {scenario}}}
ranked:
  gpu: [{{N: {ranked}, scenario: {scenario}}}]
  cpu: [{{N: {ranked}, scenario: {scenario}}}]
"""


def scenarios_in(file_name):
    body = re.search(r"enum Scenario \{(.*?)\}", (KERNELS / file_name).read_text(), re.S)[1]
    return re.findall(r"\w+", body)


def marked_line(file_name, mark):
    """The number of the line that ends in the comment `// MARK`."""
    lines = (KERNELS / file_name).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))


def scenario_problem(judge, scenario=0, time_limit=10, ranked=2000):
    """Writes the problem, and returns the options that select it."""
    judge.write("problems/scenario.yaml",
                PROBLEM.format(reference=KERNELS / "scenario_reference.cu", scenario=scenario,
                               time_limit=time_limit, ranked=ranked))
    return "-p", "scenario", "--problems", judge.home / "problems"


def play(judge, file_name, scenario, device="cpu", environment=None, **problem):
    options = scenario_problem(judge, scenarios_in(file_name).index(scenario), **problem)
    return judge.test(KERNELS / file_name, *options, device=device, environment=environment)


def assert_verdict(result, verdict, *phrases):
    assert result["verdict"] == verdict, result
    assert ("score" in result) == (verdict == "accepted")
    for phrase in phrases:
        assert phrase in result["message"], result["message"]
