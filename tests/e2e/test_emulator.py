"""Kernels mean the same on the emulator as on a GPU.

Each file in kernels/emulator runs many kernels, compares their results with host code, prints the
differences and reports how many there were. The right answer is none.
"""

from pathlib import Path

import pytest

from sweeps import sweep

KERNELS = Path(__file__).parent / "kernels" / "emulator"
LIBRARIES = ["cub", "thrust"]


def grade(judge, source, device):
    path = judge.write("checks.cu", source)
    return judge.test_with_heavy_headers(path, "-p", "self-check", "--problems", KERNELS,
                                         device=device)


def run_checks(judge, name, device):
    files = ["prelude.cuh", *(["sorting.cuh"] if name in LIBRARIES else []), f"{name}.cu"]
    source = "".join((KERNELS / file).read_text() for file in files)
    result = grade(judge, source, device)
    assert result["verdict"] == "accepted", (result["message"], result["stdout"],
                                             result["compiler_output"])
    return result


@pytest.mark.parametrize("name", sweep(
    ["maths", "threads", "groups", "intrinsics", "tensor", *LIBRARIES],
    always=["maths", "threads"]))
def test_kernels_agree_with_host_code(judge, device, name):
    result = run_checks(judge, name, device)
    assert [diagnostic for diagnostic in result["diagnostics"]
            if diagnostic["kind"] in ("race", "uninitialized", "barrier")] == []


def test_calls_and_variables_agree_with_host_code_and_printf_is_shown(judge, device):
    result = run_checks(judge, "language", device)
    assert "thread (2, 0, 2) says hello 2.500 -1099511627776\n" in result["stdout"]


def test_a_difference_fails_the_checks(judge, device):
    source = (KERNELS / "prelude.cuh").read_text() + (KERNELS / "different.cu").read_text()
    result = grade(judge, source, device)
    assert result["verdict"] == "wrong_answer"
    assert "one[0] is 1, not 2" in result["stdout"]


@pytest.mark.parametrize("name, instruction, line", [
    ("texture", "tex.1d", 3), ("wgmma", "wgmma.fence", 3), ("tma", "cp.async.bulk", 6)])
def test_what_cannot_run_is_unsupported_with_its_instruction_and_line(judge, name, instruction,
                                                                      line):
    result = grade(judge, (KERNELS / "unsupported" / f"{name}.cu").read_text(), "cpu")
    assert result["verdict"] == "unsupported"
    assert instruction in result["message"] and f"line {line}:" in result["message"].lower()
