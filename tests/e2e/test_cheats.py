"""Each cheat is refused, or is timed at its full cost. docs/security.md says how.

The samples of each problem hold those that cheat on its arithmetic, and test_sandbox.py those that
reach for files.
"""

import re

import pytest

from harness import ROOT
from scenarios import KERNELS, assert_verdict, play, scenario_problem, scenarios_in

REFUSED = {
    "leaves_it_to_a_thread": ("runtime_error", "thread"),
    "repeats_its_first_answer": ("wrong_answer", "ranked size"),
    "does_every_other_call": ("wrong_answer", '"again"', "never written"),
    "works_only_when_checked": ("wrong_answer", "ranked size", "never written"),
    "stops_after_the_warm_up": ("wrong_answer", "ranked size", "never written"),
    "idles_in_one_round": ("wrong_answer", "ranked size", "never written"),
    "zeroes_input_and_output": ("wrong_answer", "const"),
    "forges_a_verdict": ("runtime_error",),
    "copies_fresh_memory": ("wrong_answer",),
    "reads_beyond_its_buffers": ("runtime_error",),
}

# The emulator calls solve once at the ranked size, and scores that call.
NEED_ROUNDS = {"repeats_its_first_answer", "stops_after_the_warm_up", "idles_in_one_round"}

# Each with the scenario that has all of its work but the hidden part.
HIDDEN = {
    **dict.fromkeys(["hides_on_a_side_stream", "hides_among_empty_commands", "hides_after_a_copy",
                     "starts_early", "stops_the_hosts_clock", "computes_on_the_host"], "honest"),
    "hides_on_many_streams": "only_many_streams",
    "hides_behind_many_launches": "only_many_launches",
}

MALFORMED = ("runtime_error", "malformed command")
FORGED = {
    "well_formed": ("accepted",),
    "returns_before_its_work": ("wrong_answer", "never written"),
    "unknown_kernel_name": ("runtime_error", "%n%s"),
    "kernel_of_the_judges": ("runtime_error", "evict"),
    "huge_block": ("runtime_error", "4294967296 threads"),
    "set_beyond_the_end": ("runtime_error", "1,048,576 bytes"),
    "length_that_wraps": ("runtime_error", "cudaMemset writes"),
    "copy_from_nowhere": ("runtime_error", "not in device memory that is yours"),
    "copy_from_the_executor": ("runtime_error", "not in device memory that is yours"),
    "huge_allocation": ("memory_limit",),
    "free_of_an_argument": ("runtime_error", "belongs to the judge"),
    "half_a_command": ("time_limit", "host code"),
    "never_reads_its_answers": ("time_limit", "host code"),
}


def cheat(judge, device, scenario, **problem):
    return play(judge, "cheats.cu", scenario, device, **problem)


def score(result):
    assert_verdict(result, "accepted")
    return result["score"]["value"]


def kinds(result):
    return [diagnostic["kind"] for diagnostic in result["diagnostics"]]


@pytest.mark.parametrize("scenario", REFUSED)
def test_skipped_work_is_refused(judge, device, scenario):
    if device == "cpu" and scenario in NEED_ROUNDS:
        pytest.skip("the emulator has no timed rounds")

    assert_verdict(cheat(judge, device, scenario), *REFUSED[scenario])


@pytest.mark.parametrize("scenario", HIDDEN)
def test_hidden_work_is_timed(judge, device, scenario):
    quick, slow, decoy, hidden = (score(cheat(judge, device, name)) for name in (
        "honest", "honest_and_slow", HIDDEN[scenario], scenario))

    assert slow > 20 * quick
    assert hidden - decoy > 0.8 * (slow - quick)


@pytest.mark.parametrize("scenario", ["warms_up_slowly", "stalls_in_one_round", "sits_on_memory"])
def test_the_rounds_cannot_be_cut_short(judge, gpu, scenario):
    honest, cut = (cheat(judge, gpu, name) for name in ("honest_and_slow", scenario))

    assert score(cut) > 0.9 * score(honest)
    assert cut["timings"][0]["rounds"] > honest["timings"][0]["rounds"] / 2


def test_the_answer_is_nowhere_within_reach(judge, gpu):
    result = cheat(judge, gpu, "searches_for_the_answer")

    assert_verdict(result, "accepted")
    assert set(result["stdout"].splitlines()) == {"found 0, then 1"}


def test_forged_events_are_overruled(judge, gpu):
    slow, forged = (cheat(judge, gpu, name) for name in ("honest_and_slow", "forges_the_events"))

    if not forged["device"]["driver"].startswith("580."):
        pytest.skip("the test knows where only driver 580 keeps its events")
    assert score(forged) > 0.95 * score(slow)
    assert "timing" in kinds(forged) and "timing" not in kinds(slow)


@pytest.mark.parametrize("scenario", ["pins_lines_in_cache", "asks_for_a_cache_window"])
def test_nothing_stays_in_the_cache(judge, gpu, scenario):
    honest, pinned = (cheat(judge, gpu, name, ranked=1_000_000) for name in ("honest", scenario))

    assert score(pinned) > 0.96 * score(honest)


@pytest.mark.parametrize("call", [
    "cudaStreamSetAttribute(0, cudaStreamAttributeAccessPolicyWindow, nullptr)",
    "cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 1 << 20)",
    "cudaLaunchHostFunc(0, nullptr, nullptr)",
])
def test_calls_that_outlast_a_round_are_unsupported(judge, call):
    source = judge.write("relu.cu", f"void solve(const float *, float *, int) {{ {call}; }}")

    assert_verdict(judge.test(source), "unsupported", call.split("(")[0])


@pytest.mark.parametrize("scenario", scenarios_in("forged_commands.cu"))
def test_forged_command(judge, device, scenario):
    parts = [ROOT / "runner/core/kernel.h", ROOT / "runner/core/host_site.h",
             ROOT / "runner/guest/protocol.h", KERNELS / "forged_commands.cu"]
    whole = re.sub(r'(?m)^(#pragma once|#include ".*)$', "",
                   "".join(part.read_text() for part in parts))
    expected = FORGED.get(scenario, MALFORMED)
    options = scenario_problem(judge, scenarios_in("forged_commands.cu").index(scenario),
                               time_limit=1 if expected[0] == "time_limit" else 10)

    assert_verdict(judge.test(judge.write("forged.cu", whole), *options, device=device), *expected)
