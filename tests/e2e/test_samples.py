"""Results in detail, from the samples and pars of four problems."""

import re

import pytest

from harness import PROBLEMS, ROOT
from scenarios import assert_verdict

SLOW = [("vector-add", "block-per-element"), ("softmax", "every-thread-does-it-all")]


@pytest.mark.heavy
@pytest.mark.parametrize("problem, slow", SLOW)
def test_slow_but_right_ranks_behind(judge, device, problem, slow):
    folder = ROOT / "reference" / "samples" / problem
    plain_score, slow_score = (judge.test(folder / f"{name}.cu", device=device)["score"]["value"]
                               for name in ("plain", slow))

    assert slow_score > plain_score


def test_accepted_result_has_the_documented_members(judge, device):
    result = judge.test(ROOT / "examples" / "relu.cu", device=device)

    assert set(result) == {"problem", "verdict", "message", "device", "cases", "diagnostics",
                           "compiler_output", "stdout", "timings", "modelled", "score",
                           "toolkit", "problem_version", "stages", "left_out", "launches",
                           "estimate", *(["profile"] if device == "cpu" else [])}
    assert {1, 2, 3, 31, 33, 255, 257} <= {case["sizes"]["N"] for case in result["cases"]}
    assert max(case["sizes"]["N"] for case in result["cases"]) > 65536
    assert all(case["verdict"] == "accepted" and case["run_ms"] > 0 for case in result["cases"])

    assert list(result["stages"]) == ["compile_ms", "wait_ms", "load_ms", "test_ms", "time_ms",
                                      *(["larger_ms", "model_ms"] if device == "cpu" else [])]
    assert re.fullmatch(r"\d+\.\d+.*", result["toolkit"])
    assert re.fullmatch(r"[0-9a-f]{12}", result["problem_version"])

    if device == "cpu":
        assert (result["score"]["unit"], result["timings"]) == ("cycles", [])
        [modelled] = result["modelled"]
        assert 0 < modelled["limit_cycles"] < modelled["cycles"] == result["score"]["value"]
    else:
        [timing] = result["timings"]
        assert result["score"] == {"value": timing["median_us"], "unit": "us"}
        assert timing["p20_us"] <= timing["median_us"] <= timing["p80_us"]
        assert timing["rounds"] >= 5
        assert "timing" not in [diagnostic["kind"] for diagnostic in result["diagnostics"]]
        assert timing["gb_per_s"] == pytest.approx(8 * 25e6 / timing["median_us"] / 1e3, rel=1e-3)
        assert timing["share_of_limit"] == pytest.approx(
            timing["gb_per_s"] / result["device"]["limits"]["gb_per_s"], rel=1e-2)
        assert timing["bound"] == "memory" and result["device"]["driver"]
        assert {type(timing["noisy"]), type(timing["throttled"])} == {bool}


@pytest.mark.parametrize("problem", PROBLEMS)
def test_par_is_accepted_and_ahead_of_a_plain_solution(judge, device, problem):
    par, plain = (judge.test(ROOT / "reference" / path, "-p", problem, device=device)
                  for path in (f"par/{problem}.cu", f"samples/{problem}/plain.cu"))

    assert_verdict(par, "accepted")
    assert par["score"]["value"] < plain["score"]["value"]


def test_wrong_answer_shows_the_elements(judge, device):
    result = judge.test(ROOT / "reference/samples/vector-add/grid-too-small.cu", device=device)
    case = result["cases"][-1]
    mismatch = case["mismatch"]

    assert_verdict(result, "wrong_answer", '"many blocks" (N = 70003)', "4,467 of 70,003",
                   "C[65536]", "never written")
    assert (case["verdict"], case["sizes"]) == ("wrong_answer", {"N": 70003})
    assert [mismatch[key] for key in ("buffer", "wrong", "total", "unwritten")] == [
        "C", 4467, 70003, 4467]
    assert [element["index"] for element in mismatch["first"]] == [[65536 + i] for i in range(5)]
    assert all(element["unwritten"] for element in mismatch["first"])


def test_wrong_matrix_is_indexed_by_row_and_column(judge, device):
    result = judge.test(ROOT / "reference/samples/matmul/transposed.cu", device=device)

    assert_verdict(result, "wrong_answer", "C[0][0] should be -2 but is 1.")
    assert result["cases"][-1]["mismatch"]["first"][1] == {
        "index": [0, 1], "expected": 7, "actual": 3, "unwritten": False}


def test_auto_says_when_it_falls_back(judge):
    result = judge.test(ROOT / "examples" / "relu.cu", device="auto",
                        environment={"CUDA_VISIBLE_DEVICES": ""})

    assert_verdict(result, "accepted")
    assert result["device"]["kind"] == "cpu"
    assert "NVIDIA driver" in result["device"]["fallback"]
