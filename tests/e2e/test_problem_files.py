"""Problems that an instructor adds."""

import re

import pytest

from harness import ROOT
from scenarios import KERNELS, assert_verdict, scenario_problem
from serving import NEGATE, NEGATE_YAML, add_negate
from sweeps import sweep

EVERY_TYPE = f"""\
title: Every type
statement: Add each scalar to its buffer.
signature: >
  void solve(half* h, double* d, unsigned char* u8, int16_t* i16, long long* i64,
             half a, double b, unsigned char c, int16_t e, long long f, size_t N)
reference: {KERNELS}/every_type.cu
buffers:
  h: {{shape: [N], normal: [0, 1]}}
  d: {{shape: [N], uniform: [random(-9, -1), random(1, 9)]}}
  u8: {{shape: [N], uniform: [0, 255]}}
  i16: {{shape: [N], constant: -7}}
  i64: {{shape: [N], uniform: [-1e15, 1e15]}}
tolerance: {{atol: 0, rtol: 0}}
cases:
  - {{N: 3, a: 0.5, b: 1e-3, c: 200, e: -300, f: -5e9, h: {{values: [1, -2, .inf]}},
     d: {{values: [1, 2, 3]}}, u8: {{values: [1, 2, 255]}}, i64: {{values: [1, 2, 3]}}}}
  - {{N: 63, a: 1, b: 1, c: 1, e: 1, f: 1}}
ranked: {{cpu: [{{N: 64, a: 1, b: 1, c: 1, e: 1, f: 1}}]}}
"""


def test_the_documented_example_works(judge, device):
    manual = (ROOT / "docs" / "problems.md").read_text()
    judge.write("mine/scale-rows.yaml", re.search(r"```yaml\n(.*?)```", manual, re.S)[1])
    solution = judge.write("mine/scale-rows.cu", re.search(r"```cuda\n(.*?)```", manual, re.S)[1])

    assert_verdict(judge.test(solution, "--problems", "mine", device=device), "accepted")


@pytest.mark.parametrize("left_out, buffer, expected, actual", sweep([
    ("h, a", "h", [1.5, -1.5], [1, -2]),
    ("d, b", "d", [1.001, 2.001, 3.001], [1, 2, 3]),
    ("u8, c", "u8", [201, 202, 199], [1, 2, 255]),
    ("i16, e", "i16", [-307] * 3, [-7] * 3),
    ("i64, f", "i64", [-4999999999, -4999999998, -4999999997], [1, 2, 3]),
], always=1))
def test_each_type_is_filled_passed_and_compared(judge, device, left_out, buffer, expected, actual):
    judge.write("mine/types.yaml", EVERY_TYPE)
    source = (KERNELS / "every_type.cu").read_text().replace(f"add<<<1, 64>>>({left_out}, N);", "")
    result = judge.test(judge.write("types.cu", source), "--problems", "mine", device=device)
    mismatch = result["cases"][-1]["mismatch"]

    assert mismatch["buffer"] == buffer
    assert [element["expected"] for element in mismatch["first"]] == pytest.approx(expected, 1e-15)
    assert [element["actual"] for element in mismatch["first"]] == actual


def test_every_type_is_accepted_when_right(judge, device):
    judge.write("mine/types.yaml", EVERY_TYPE)
    result = judge.test(KERNELS / "every_type.cu", "-p", "types", "--problems", "mine",
                        device=device)

    assert_verdict(result, "accepted")


@pytest.mark.parametrize("old, new, phrase", [
    ("fmaxf", "private_name", "private_name"),
    ("if (i < N)", "if (i < 900)", "never wrote 100 of the 1,000 elements of output"),
    ("if (i < N)", "output[i] = 0; if (i < N)", "writes output[1000]"),
], ids=["does-not-compile", "writes-a-part", "out-of-bounds"])
def test_broken_reference_is_the_judges_error(judge, device, old, new, phrase):
    right = KERNELS / "scenario_reference.cu"
    broken = judge.write("broken.cu", right.read_text().replace(old, new))
    options = scenario_problem(judge)
    problem = judge.home / "problems" / "scenario.yaml"
    problem.write_text(problem.read_text().replace(str(right), str(broken)))
    result = judge.test(right, *options, device=device)

    assert_verdict(result, "judge_error", "reference kernel")
    assert phrase not in str(result)
    assert phrase in judge.run("problem", "check", problem, "--device", device).stdout


def test_problem_too_large_for_the_device_gives_both_sizes(judge):
    result = judge.test(KERNELS / "scenario_reference.cu", *scenario_problem(judge, ranked=2**30))

    assert_verdict(result, "judge_error", "16 GiB", "4 GiB")


def test_broken_replacement_does_not_fall_back_to_the_built_in_problem(judge):
    judge.write("mine/relu.yaml", "title: [x\n")
    done = judge.run("test", ROOT / "examples" / "relu.cu", "--problems", "mine")

    assert done.returncode == 2
    assert "the problem relu is broken: mine/relu.yaml:1: the [" in done.stderr


@pytest.mark.parametrize("name, save", [
    ("negate.yml", str.encode),
    ("negate.yaml", lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")),
    ("negate.yaml", lambda text: text.encode("utf-16")),
    ("negate.yaml", lambda text: text.replace(" ", "\u00a0").encode()),
    *[("negate.yaml", lambda text, number=number: text.replace("4096", number).encode())
      for number in ("4_096", "4.096e3", '"4096"', "2^12", "1 << 12")],
])
def test_files_as_people_type_them_mean_the_same(judge, name, save):
    expected = judge.run("show", "negate", "--problems", add_negate(judge), "--json").stdout
    judge.write("typed/negate.cu", NEGATE)
    judge.write(f"typed/{name}", save(NEGATE_YAML))

    assert '"N":4096' in expected
    assert judge.run("show", "negate", "--problems", "typed", "--json").stdout == expected


def test_values_may_be_written_row_by_row(judge):
    judge.write("rows/negate.cu", NEGATE)
    judge.write("rows/negate.yaml", NEGATE_YAML.replace(
        "N: 3", "N: 4, example: true, x: {values: [[1, 2], [3, min(4, 5)]]}"))

    assert '"x":[1,2,3,4]' in judge.run("show", "negate", "--problems", "rows", "--json").stdout


def test_a_reference_beside_the_file_is_offered(judge):
    judge.write("mine/negate.cu", NEGATE)
    path = judge.write("mine/negate.yaml", NEGATE_YAML.replace("reference: negate.cu\n", ""))

    assert "add `reference: negate.cu`" in judge.run("problem", "check", path).stderr


def test_gpu_time_below_the_floor_is_flagged_and_stands(judge, has_gpu):
    if not has_gpu:
        pytest.skip("this machine has no GPU")
    options = scenario_problem(judge)
    with open(judge.home / "problems" / "scenario.yaml", "a") as problem:
        problem.write("work: {bytes: 1e12}\n")
    result = judge.test(KERNELS / "scenario_reference.cu", *options, device="gpu")

    assert_verdict(result, "accepted")
    assert [diagnostic["kind"] for diagnostic in result["diagnostics"]] == ["timing"]
