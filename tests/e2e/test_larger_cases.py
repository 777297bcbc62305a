"""The emulator also runs those of a GPU's larger cases that are quick and may show something."""

import pytest

from scenarios import KERNELS, assert_verdict, scenarios_in

SOURCE = "larger_cases.cu"

PROBLEM = """\
title: Larger
statement: ReLU.
signature: void solve(const float* input, float* output, int N, int scenario)
reference: reference.cu
buffers:
  input: {{shape: [N], uniform: [-1, 1]}}
  output: {{shape: [N]}}
tolerance: {{atol: 0, rtol: 0}}
cases:
  - {{name: small, N: 1000, scenario: {scenario}}}
  - {{name: large, device: gpu, N: {large}, scenario: {scenario}}}
  - {{hidden: true, N: 9, scenario: {scenario}}}
  - {{hidden: true, device: gpu, N: 77777, scenario: {scenario}}}
ranked:
  gpu: [{{N: {ranked}, scenario: {scenario}}}]
  cpu: [{{N: 2000, scenario: {scenario}}}]
"""


def grade(judge, scenario, *options, large=70_001, ranked=2_000_000, roles_swapped=False):
    """With the roles swapped, it is the reference that plays the scenario."""
    solution, reference = KERNELS / SOURCE, KERNELS / "scenario_reference.cu"
    if roles_swapped:
        solution, reference = reference, solution

    judge.write("problems/reference.cu", reference.read_text())
    judge.write("problems/larger.yaml", PROBLEM.format(
        scenario=scenarios_in(SOURCE).index(scenario), large=large, ranked=ranked))
    return judge.test(solution, "-p", "larger", "--problems", judge.home / "problems", *options,
                      device="cpu")


def names(result):
    return [case["name"] for case in result["cases"]]


def left_out(result):
    return [sizes["N"] for sizes in result["left_out"]]


def test_case_beyond_a_limit_runs_and_the_next_is_left_out(judge):
    result = grade(judge, "behaves")

    assert_verdict(result, "accepted", "All 3 cases passed.", "left out", "N = 2000000")
    assert names(result) == ["small", "large", "hidden case 1"]
    assert result["left_out"] == [{"N": 2_000_000, "scenario": 0}]
    assert "77777" not in result["message"]


def test_score_and_profile_stay_those_of_the_ranked_size(judge):
    result = grade(judge, "behaves", "--profile")

    assert [entry["sizes"]["N"] for entry in result["modelled"]] == [2000]
    assert result["profile"]["sizes"]["N"] == 2000


def test_trifling_case_runs_though_it_crosses_no_limit(judge):
    result = grade(judge, "behaves", ranked=80_000)

    assert_verdict(result, "accepted")
    assert result["message"] == "All 4 cases passed."
    assert result["left_out"] == []


@pytest.mark.parametrize("scenario, verdict", [
    ("caps_its_grid", "wrong_answer"), ("overflows_a_short", "runtime_error")])
def test_bug_that_needs_size_is_refused(judge, scenario, verdict):
    result = grade(judge, scenario)

    assert_verdict(result, verdict, 'In the case "large" (N = 70001')
    assert names(result) == ["small", "large"]


def test_ranked_size_of_the_gpu_is_tried_as_a_case(judge):
    result = grade(judge, "caps_its_grid", large=90_000_000, ranked=70_001)

    assert_verdict(result, "wrong_answer", "the GPU's ranked size")
    assert left_out(result) == [90_000_000]


def test_slow_solution_gets_no_larger_case(judge):
    result = grade(judge, "is_always_slow")

    assert_verdict(result, "accepted")
    assert left_out(result) == [70_001, 2_000_000]


@pytest.mark.parametrize("roles_swapped", [False, True])
@pytest.mark.parametrize("scenario", ["becomes_endless", "needs_a_gpu", "needs_much_memory"])
def test_case_beyond_the_emulator_is_left_out_and_grading_goes_on(judge, scenario, roles_swapped):
    result = grade(judge, scenario, roles_swapped=roles_swapped)

    assert_verdict(result, "accepted", "All 2 cases passed.", "N = 70001")
    assert names(result) == ["small", "hidden case 1"]
    assert left_out(result) == [70_001, 2_000_000]
    assert [found for found in result["diagnostics"] if found["severity"] != "hint"] == []
