"""What a wrong output's shape says about the mistake."""

import json

import pytest

from scenarios import KERNELS, assert_verdict, scenarios_in

REFERENCE = """
extern "C" void solve(const float* input, float* output, int M, int N, int) {
    cudaMemcpy(output, input, sizeof(float) * M * N, cudaMemcpyDeviceToDevice);
}
"""
PROBLEM = """\
title: Copy
statement: Copy the matrix.
signature: void solve(const float* input, float* output, int M, int N, int scenario)
reference: copy.cu
buffers:
  input: {{shape: [M, N], uniform: [2, 9]}}
  output: {{shape: [M, N]}}
tolerance: {{atol: 1e-5, rtol: 1e-5}}
cases:
  - {{name: open, M: 33, N: 50, scenario: {scenario}}}
  - {{hidden: true, M: 33, N: 50, scenario: {hidden_scenario}}}
ranked:
  gpu: [{{M: 64, N: 64, scenario: 0}}]
  cpu: [{{M: 64, N: 64, scenario: 0}}]
"""


def copy(judge, device, scenario, hidden_scenario="RIGHT"):
    number = scenarios_in("wrong_shapes.cu").index
    judge.write("problems/copy.cu", REFERENCE)
    path = judge.write("problems/copy.yaml", PROBLEM.format(
        scenario=number(scenario), hidden_scenario=number(hidden_scenario)))
    return judge.test(KERNELS / "wrong_shapes.cu", "-p", "copy", "--problems", path.parent,
                      device=device)


SHAPES = {
    "TRANSPOSED": ({"kind": "transposed"}, "The output is transposed"),
    "ONE_LATE": ({"kind": "shifted", "by": 1, "unit": "element"},
                 "element i holds what belongs in element i - 1"),
    "A_ROW_EARLY": ({"kind": "shifted", "by": -1, "unit": "row"},
                    "row i holds what belongs in row i + 1"),
    "REVERSED": ({"kind": "reversed"}, "The output is reversed"),
    "NEGATED": ({"kind": "factor", "factor": -1}, "every sign is reversed"),
    "DIVIDED_BY_A_SIZE": ({"kind": "factor", "factor": 0.02}, "0.02, which equals 1 / N."),
    "ONE_LESS": ({"kind": "offset", "offset": -1}, "too small by 1."),
    "FIRST_BLOCK": ({"kind": "first_only", "extent": [256]},
                    "Only the first 256 elements are right"),
    "FIRST_TILE": ({"kind": "first_only", "extent": [16, 16]},
                   "16 rows by 16 columns, at the top left"),
    "LAST_TILE": ({"kind": "last_only", "extent": [8, 16]},
                  "8 rows by 16 columns, at the bottom right"),
}


@pytest.mark.parametrize("scenario", SHAPES)
def test_a_common_shape_is_named(judge, device, scenario):
    pattern, words = SHAPES[scenario]
    result = copy(judge, device, scenario)

    assert_verdict(result, "wrong_answer", words)
    assert result["cases"][-1]["mismatch"]["pattern"] == pattern


@pytest.mark.parametrize("scenario, advice", [
    ("SQUARED", []), ("ADDED_TO_OUTPUT", ["never set"]), ("ROUNDED", ["precision"]),
])
def test_other_mistakes_get_no_shape_and_only_advice_that_fits(judge, device, scenario, advice):
    result = copy(judge, device, scenario)

    assert_verdict(result, "wrong_answer")
    assert "pattern" not in result["cases"][-1]["mismatch"]
    assert [words for words in ("never set", "NaN comes", "precision", "grid")
            if words in result["message"]] == advice


def test_a_hidden_case_keeps_its_shape_to_itself(judge, device):
    result = copy(judge, device, "RIGHT", hidden_scenario="TRANSPOSED")

    assert_verdict(result, "wrong_answer", "hidden case")
    assert "transposed" not in json.dumps(result)
