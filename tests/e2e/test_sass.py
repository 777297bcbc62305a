"""SASS beside the source: made only on demand, by nvdisasm in the compiler's sandbox."""

import os
import re
import shutil
from pathlib import Path

import pytest

from serving import NEGATE, NEGATE_BROKEN, add_negate

INLINED = """\
__device__ __noinline__ float opposite(float value) {
    return -value;
}
__device__ float fetch(const float* from) {
    return __ldg(from);
}
__global__ void negate(const float* x, float* y, int N) {
    for (int i = threadIdx.x; i < N; i += blockDim.x) {
        float value = opposite(fetch(x + i));
        y[i] = value;
    }
}
extern "C" void solve(const float* x, float* y, int N) { negate<<<1, 256>>>(x, y, N); }
"""


@pytest.fixture
def nvdisasm(judge):
    """The real one. A judge under test has a home of its own, so it must be told where."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "judge"
    folders = [os.environ["PATH"], "/usr/local/cuda/bin", data / "toolkit" / "bin",
               data / "nvdisasm" / "bin"]
    path = os.environ.get("JUDGE_NVDISASM") or shutil.which(
        "nvdisasm", path=os.pathsep.join(map(str, folders)))
    if not path:
        pytest.skip("there is no nvdisasm")
    judge.environment["JUDGE_NVDISASM"] = path


def mock_nvdisasm(judge, script):
    path = judge.write("tools/nvdisasm", f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    judge.environment["JUDGE_NVDISASM"] = str(path)


def grade(judge, source, *options, device="cpu"):
    return judge.test(judge.write("negate.cu", source), "--problems", add_negate(judge), *options,
                      device=device)


def lines_of(function, opcode):
    return {stretch["line"] for stretch in function["lines"]
            for instruction in stretch["sass"] if re.search(rf"\b{opcode}\b", instruction)}


def test_instructions_go_to_the_innermost_line_of_the_users(judge, nvdisasm, device):
    sass = grade(judge, INLINED, "--sass", device=device)["sass"]
    functions = {function["name"]: function for function in sass["functions"]}
    text = [line for stretch in functions["negate"]["lines"] for line in stretch["sass"]]
    targets = set(re.findall(r"`\((\.L_\w+)\)", "\n".join(text)))

    assert sass["architecture"].startswith("sm_") and "message" not in sass
    assert set(functions) == {"negate", "opposite"}
    assert lines_of(functions["negate"], "LDG") == {5}
    assert lines_of(functions["negate"], "STG") == {10}
    assert lines_of(functions["opposite"], "FADD") == {2}
    assert targets and {f"{target}:" for target in targets} <= set(text)
    assert functions["opposite"]["lines"][-1]["sass"][-1].startswith("RET")


def test_the_terminal_shows_it_beside_the_source(judge, nvdisasm):
    done = judge.run("test", judge.write("negate.cu", INLINED), "--problems", add_negate(judge),
                     "--device", "cpu", "--sass")

    assert re.search(r"SASS \(sm_\w+\) of negate:", done.stdout)
    assert re.search(r"(?m)^  10 +y\[i\] = value; +\S", done.stdout) and "STG.E" in done.stdout


def test_it_is_made_only_on_demand(judge):
    mock_nvdisasm(judge, "exit 1")
    result = grade(judge, NEGATE, "--ptx")

    assert result["sass_available"] and "sass" not in result
    assert "sass" not in grade(judge, NEGATE_BROKEN, "--sass")


def test_without_nvdisasm_it_says_how_to_get_it(judge):
    judge.environment["JUDGE_NVDISASM"] = str(judge.home / "missing")
    result = grade(judge, NEGATE, "--sass")

    assert result["verdict"] == "accepted" and result["sass"]["functions"] == []
    assert "cuda-nvdisasm" in result["sass"]["message"]
    assert grade(judge, NEGATE, "--ptx")["sass_available"] is False


def test_nvdisasm_is_confined_and_its_failure_changes_no_verdict(judge):
    secret = judge.write("tools/secret", "the answers")
    mock_nvdisasm(judge, f"cat {secret}; exit 7")
    result = grade(judge, NEGATE, "--sass")

    assert result["verdict"] == "accepted"
    assert "status 7 (cat: " in result["sass"]["message"]
    assert "the answers" not in str(result)


def test_endless_output_is_cut(judge):
    mock_nvdisasm(judge, "echo '.type endless,@function'\n"
                         "echo '//## File \"submission.cu\", line 2'\n"
                         "exec yes '/*0000*/ MOV R1, R2 ;'")
    sass = grade(judge, NEGATE, "--sass")["sass"]

    assert sass["functions"] == [
        {"name": "endless", "lines": [{"line": 2, "sass": ["MOV R1, R2"] * 20000}]}]
    assert "too long" in sass["message"]


def test_a_huge_cubin_is_not_disassembled(judge):
    mock_nvdisasm(judge, "exit 1")
    result = grade(judge, "__device__ int table[1100000] = {1};\n" + NEGATE, "--sass")

    assert result["verdict"] == "accepted"
    assert "larger than 4 MiB" in result["sass"]["message"]
