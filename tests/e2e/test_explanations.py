"""The emulator's warnings, hints and profile, as a user gets them."""

import os
import re

import pytest

from harness import PROBLEMS, ROOT
from scenarios import KERNELS, assert_verdict, play, scenario_problem, scenarios_in

LESSONS = KERNELS / "lessons.cu"
RANKED = 262144


def line_of(marker, path=LESSONS):
    text = path.read_text()
    return 1 + text[:text.index(marker)].count("\n")


def found(result, kind):
    return [diagnostic for diagnostic in result["diagnostics"] if diagnostic["kind"] == kind]


def lesson_options(judge, scenario):
    return scenario_problem(judge, scenarios_in("lessons.cu").index(scenario), ranked=RANKED)


@pytest.mark.parametrize("scenario, kind, severity, marker", [
    ("reads_unwritten_shared", "uninitialized", "warning", "// unwritten shared"),
    ("reads_unwritten_scratch", "uninitialized", "warning", "// unwritten global"),
    ("reads_unwritten_output", "uninitialized", "warning", "// unwritten global"),
    ("strands_lanes", "barrier", "warning", "// stranded"),
    ("uses_doubles", "double_precision", "hint", "// doubles"),
    ("is_uncoalesced", "uncoalesced", "hint", "// scattered"),
    ("has_bank_conflicts", "bank_conflict", "hint", "// conflicted"),
    ("diverges", "divergence", "hint", None),
    ("uses_one_block", "few_threads", "hint", None),
])
def test_flaw_is_pointed_at_and_the_verdict_stands(judge, scenario, kind, severity, marker):
    result = play(judge, "lessons.cu", scenario, ranked=RANKED)
    notes = found(result, kind)

    assert_verdict(result, "accepted")
    assert {note["severity"] for note in notes} == {severity}
    assert all(note["line"] > 0 for note in notes)
    assert marker is None or line_of(marker) in [note["line"] for note in notes]


@pytest.mark.parametrize("scenario, kind, marker", [
    ("shuffles_from_exited_lanes", "barrier", "// absent lanes"),
    ("splits_barrier", "barrier", "// split barrier"),
])
def test_wrong_answer_gets_a_suspect(judge, scenario, kind, marker):
    result = play(judge, "lessons.cu", scenario)
    [suspect] = found(result, kind)

    assert_verdict(result, "wrong_answer")
    assert suspect["line"] == line_of(marker) or f"line {line_of(marker)}" in suspect["message"]


@pytest.mark.parametrize("scenario", ["pads_in_scratch", "recurses"])
def test_right_code_is_not_suspected(judge, scenario):
    result = play(judge, "lessons.cu", scenario)

    assert_verdict(result, "accepted")
    assert result["diagnostics"] == []


def test_race_has_both_lines(judge):
    result = play(judge, "lessons.cu", "races")
    race = found(result, "race")[0]

    assert_verdict(result, "accepted")
    assert {race["line"], race["other_line"]} == {line_of("// racing write"),
                                                  line_of("// racing read")}
    assert re.search(r"hread \(\d+, 0, 0\) of block \(0, 0, 0\)", race["message"])


@pytest.mark.parametrize("scenario, kind, marker, phrase", [
    ("overruns", "out_of_bounds", "// overrun", "writes output[1000]; output has 1000 elements"),
    ("uses_freed_memory", "out_of_bounds", "// unwritten global", "cudaFree"),
    ("deadlocks", "barrier", "// first barrier", "barrier"),
])
def test_error_has_its_line_and_thread(judge, scenario, kind, marker, phrase):
    result = play(judge, "lessons.cu", scenario)

    assert_verdict(result, "runtime_error", phrase, "of block (0, 0, 0)")
    assert [error["line"] for error in found(result, kind)] == [line_of(marker)]


@pytest.mark.parametrize("problem", PROBLEMS)
def test_plain_solution_is_told_of_no_flaw(judge, problem):
    result = judge.test(ROOT / "reference" / "samples" / problem / "plain.cu")

    assert_verdict(result, "accepted")
    assert {found["kind"] for found in result["diagnostics"]} <= {
        "vector_access", "reuse", "atomic_contention", "host_copies"}


def test_register_spill_is_a_hint(judge, device):
    result = judge.test(KERNELS / "spills.cu", *scenario_problem(judge), device=device)
    [spill] = found(result, "register_spill")

    assert_verdict(result, "accepted")
    assert (spill["severity"], spill["line"]) == ("hint", line_of("__global__",
                                                                  KERNELS / "spills.cu"))


def test_profile_counts_sectors_by_line(judge, device):
    result = judge.test(LESSONS, *lesson_options(judge, "is_uncoalesced"), "--profile",
                        device=device)
    lines = {entry["line"]: entry for entry in result["profile"]["lines"]}
    scattered = lines[line_of("// scattered")]

    # One load and one store of 4 bytes for each element, each in a sector of its own.
    assert result["profile"]["sizes"]["N"] == RANKED
    assert scattered["sectors_requested"] == 2 * RANKED
    assert scattered["sectors_needed"] == 2 * RANKED // 8
    assert scattered["instructions"] >= 3 * RANKED // 32
    assert found(result, "uncoalesced")


def test_profile_and_ptx_are_shown_beside_the_source(judge):
    done = judge.run("test", LESSONS, *lesson_options(judge, "has_bank_conflicts"), "--device",
                     "cpu", "--profile", "--ptx")
    line = line_of("// conflicted")
    conflicts = f"{31 * RANKED // 32:,}"

    assert done.returncode == 0
    assert re.search(rf"(?m)^  {line} .* {conflicts} +staged\[threadIdx", done.stdout)
    assert "PTX of conflicted:" in done.stdout
    assert re.search(rf"(?m)^  {line_of('// overrun')} +output\[global_index.*;$", done.stdout)
    assert "st.volatile.shared" in done.stdout


def test_cores_do_not_change_the_result(judge):
    cores = os.sched_getaffinity(0)
    if len(cores) < 2:
        pytest.skip("this machine has one core")

    def grade():
        result = play(judge, "lessons.cu", "has_bank_conflicts", ranked=RANKED)
        return [result[key] for key in ("score", "profile", "diagnostics")]

    on_all = grade()
    os.sched_setaffinity(0, {min(cores)})
    try:
        assert grade() == on_all
    finally:
        os.sched_setaffinity(0, cores)


@pytest.mark.parametrize("header, statement, name", [
    ("cuda/ptx", "cuda::ptx::cp_async_bulk_commit_group();", "cp_async_bulk_commit_group"),
    ("cooperative_groups.h", "cooperative_groups::this_cluster().sync();", "this_cluster"),
])
def test_library_call_for_another_gpu_is_unsupported(judge, header, statement, name):
    example = (ROOT / "examples" / "relu.cu").read_text()
    source = judge.write("relu.cu", f"#include <{header}>\n"
                         + example.replace("if (i < N)", f"{statement}\nif (i < N)"))
    result = judge.test(source)
    if f"header {header} is not available" in result["message"]:
        pytest.skip(f"this toolkit has no {header}")

    assert_verdict(result, "unsupported", name, f"Line {line_of(statement, source)}:", "sm_80")


@pytest.mark.parametrize("device", ["gpu"], indirect=True)
class TestGpuFailureIsRerunOnTheEmulator:
    def test_fault_gets_its_line(self, judge, device):
        result = play(judge, "device_faults.cu", "writes_far_away", device)
        [explained] = [error for error in found(result, "out_of_bounds") if "line" in error]

        assert_verdict(result, "runtime_error", "The emulator shows more", "Thread (0, 0, 0)")
        assert result["device"]["kind"] == "gpu"
        assert explained["device"] == "emulator"
        assert explained["line"] == line_of("buffer[index] = 7", KERNELS / "device_faults.cu")

    def test_wrong_answer_gets_its_warning(self, judge, device):
        result = play(judge, "device_faults.cu", "reads_scratch", device)

        assert_verdict(result, "wrong_answer")
        assert result["emulator"]["verdict"] == "wrong_answer"
        assert found(result, "uninitialized")[0]["device"] == "emulator"

    def test_smallest_case_is_the_one_shown(self, judge, device):
        result = judge.test(ROOT / "reference/samples/vector-add/no-bounds-check.cu", device=device)

        assert result["cases"][-1]["name"] == "example"
        assert '"one element"' in result["emulator"]["message"]

    def test_accepted_solution_is_not_rerun(self, judge, device):
        assert "emulator" not in play(judge, "lessons.cu", "flawless", device)
