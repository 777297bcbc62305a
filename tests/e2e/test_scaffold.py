"""`judge problem new`."""

import json
import re

import pytest

from harness import ROOT
from sweeps import sweep


def new(judge, signature, *options):
    return judge.run("problem", "new", "mine", "--signature", signature, *options)


@pytest.mark.parametrize("signature", sweep([
    'extern "C" void solve(const half* A, const half* B, half* C, int M, int N, int K, half beta);',
    "void solve(const uint8_t i[], const double* weight, int16_t* data, unsigned char* first, "
    "double* step, float* sum, size_t rows, long long compute, float eps, int8_t shift) {",
    "void solve(float* x)",
], always=1), ids=["half", "many-types-and-taken-names", "no-scalars"])
def test_the_new_problem_passes_its_check(judge, device, signature):
    done = new(judge, signature, "-o", "new/folder")
    assert done.returncode == 0 and "judge problem check new/folder/mine.yaml" in done.stdout

    done = judge.run("problem", "check", "new/folder/mine.yaml", "--device", device)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_stand_in_computes_what_the_statement_says(judge):
    written = json.loads(judge.run("problem", "new", "mine", "--json").stdout)
    solution = (ROOT / "examples" / "relu.cu").read_text()
    solution = solution.replace("fmaxf(input[i], 0.0f)", "2 * input[i]")
    result = judge.test(judge.write("try/mine.cu", solution), "--problems", ".")

    assert written == {"problem": "mine", "file": "mine.yaml", "reference": "mine.cu"}
    assert "`output[i] = 2 * input[i]`" in (judge.home / "mine.yaml").read_text()
    assert result["verdict"] == "accepted"


@pytest.mark.parametrize("parameters, shapes", [
    ("c A, c B, f C, int M, int N, int K", ["M, K", "K, N", "M, N"]),
    ("c A, c B, f C, int BATCH, int M, int N, int K",
     ["BATCH, M, K", "BATCH, K, N", "BATCH, M, N"]),
    ("c input, c kernel, f output, int input_size, int kernel_size",
     ["input_size", "kernel_size", "input_size"]),
    ("c input, c gamma, f output, int N, int C, float eps", ["N, C", "C", "N, C"]),
    ("c A, c B, f result, int N", ["N", "N", "1"]),
    ("c input, f output, int seed, int N, int k", ["N", "N"]),
    ("c x, f y, int a, int b, int d, int e, int g", ["a, b, d", "a, b, d"]),
])
def test_shapes_are_guessed_from_names(judge, parameters, shapes):
    parameters = parameters.replace("c ", "const float* ").replace("f ", "float* ")

    assert new(judge, f"void solve({parameters})").returncode == 0
    assert re.findall(r"shape: \[(.*?)\]", (judge.home / "mine.yaml").read_text()) == shapes


@pytest.mark.parametrize("name", ["mine.yaml", "mine.yml", "mine.cu"])
def test_nothing_is_written_if_either_file_exists(judge, name):
    kept = judge.write(name, "my work")
    done = judge.run("problem", "new", "mine")

    assert done.returncode == 2 and f"{name} exists" in done.stderr
    assert list(judge.home.glob("mine*")) == [kept] and kept.read_text() == "my work"


@pytest.mark.parametrize("words, cause", [
    (["../mine"], "cannot be a problem's id"),
    (["mine.yaml"], "cannot be a problem's id"),
    (["mine", "--signature", "void solve(flaot* x)"], 'did you mean "float"'),
    (["mine", "--signature", "void solve(const float* x)"], "--signature: solve has no output"),
    (["mine", "--signature", "void solve(float* x, int device)"], "another name"),
    (["mine", "-o", "/dev/null"], "not a folder"),
])
def test_bad_input_is_refused_before_anything_is_written(judge, words, cause):
    done = judge.run("problem", "new", *words)

    assert done.returncode == 2 and cause in done.stderr
    assert not list(judge.home.iterdir())
