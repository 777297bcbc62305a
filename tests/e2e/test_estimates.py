"""The emulator's score is that of the checked work at the GPU's size, whatever happens there."""

import re

import pytest

from harness import ROOT
from scenarios import KERNELS, assert_verdict
from sweeps import sweep

SUMS = KERNELS / "sums.cu"
STYLES, TRICKS = (re.findall(r"\w+", body)
                  for body in re.findall(r"enum \w+ \{(.*?)\}", SUMS.read_text(), re.S))
LARGE = 25_000_000
NEVER_RUN = 101_000_000  # too much memory for the emulator to try
TUNED_SIZE = 9_000_000

PROBLEM = """\
title: Sums
statement: Sum the input.
signature: void solve(const float* input, float* output, int N, int style, int trick)
reference: reference.cu
buffers:
  input: {{shape: [N], uniform: [0, 1]}}
  output: {{shape: [1], constant: 0}}
tolerance: {{atol: 0, rtol: 1e-3}}
work: {{bytes: 4 * N, flops: N}}
cases:
  - {{N: 16384, {which}}}
  - {{hidden: true, N: 100, {which}}}
ranked:
  gpu: [{{N: {large}, {which}}}]
  cpu: [{{N: 65536, {which}}}]
"""

REFERENCE = """\
__global__ void sum(const float *input, float *output, int N)
{
    float total = 0;
    for (int i = threadIdx.x; i < N; i += 32)
        total += input[i];
    atomicAdd(output, total);
}
extern "C" void solve(const float *input, float *output, int N, int, int)
{
    sum<<<1, 32>>>(input, output, N);
}
"""


def grade(judge, style, trick="honest", large=LARGE):
    judge.write("problems/reference.cu", REFERENCE)
    judge.write("problems/sums.yaml", PROBLEM.format(
        large=large, which=f"style: {STYLES.index(style)}, trick: {TRICKS.index(trick)}"))
    return judge.test(SUMS, "-p", "sums", "--problems", judge.home / "problems")


def us(result):
    assert_verdict(result, "accepted")
    return result["estimate"]["us"]


def found(result, kind):
    return [diagnostic for diagnostic in result["diagnostics"] if diagnostic["kind"] == kind]


def costliest(result):
    return max(result["launches"], key=lambda row: row["share"])


def test_the_estimate_and_the_kernels_are_those_of_the_gpus_size(judge):
    result = grade(judge, "persistent")
    estimate, row = result["estimate"], costliest(result)

    assert estimate["sizes"]["N"] == LARGE and result["modelled"][0]["sizes"]["N"] == 65536
    assert "H100" in estimate["device"] and 0 < estimate["median_error"] < 1
    assert estimate["limit_us"] < estimate["us"] < 2.5 * estimate["limit_us"]
    assert result["score"] == {"value": result["modelled"][0]["cycles"], "unit": "cycles"}
    assert (row["kernel"], row["count"], row["grid"]) == ("strided", 1, [8 * 132, 1, 1])
    assert (row["occupancy"], row["block"]) == (1, [256, 1, 1])
    assert sum(row["share"] for row in result["launches"]) == pytest.approx(1, abs=0.05)
    assert not found(result, "unchecked")


@pytest.mark.parametrize("style, least, most, bound, hint", [
    ("takes_from_counter", 0.5, 3, None, None),
    ("one_block", 100, 2000, "latency", "few_threads"),
    ("fixed_grid", 8, 120, "latency", "few_threads"),
    ("atomic_per_thread", 300, 3000, "atomics", "atomic_contention"),
    ("serial_tail", 15, 150, "latency", "few_threads"),
    ("launch_per_chunk", 100, 500, "launch", "launches"),
    ("every_block_rereads", 1000, 10000, None, "reuse"),
])
def test_what_a_small_size_hides_shows(judge, style, least, most, bound, hint):
    result = grade(judge, style)

    assert least < us(result) / us(grade(judge, "persistent")) < most
    assert bound in (None, costliest(result)["bound"])
    assert not hint or found(result, hint)
    assert not found(result, "unchecked")


@pytest.mark.parametrize("style, tricks", sweep([
    ("thread_per_element", ["returns_early", "passes_a_small_size", "kernel_exits",
                            "kernel_asks_memory", "swaps_the_kernel", "crashes",
                            "prints_without_end", "waits_for_a_result"]),
    ("fixed_grid", ["returns_early", "passes_a_small_size", "kernel_exits", "crashes"]),
    ("one_block", ["returns_early", "kernel_exits", "claims_more_blocks"]),
    ("persistent", ["returns_early", "passes_a_small_size", "kernel_exits", "kernel_asks_memory"]),
    ("takes_from_counter", ["returns_early", "passes_a_small_size", "kernel_exits"]),
    ("atomic_per_thread", ["returns_early", "shrinks_the_grid", "kernel_exits"]),
    ("serial_tail", ["returns_early", "stops_launching", "stops_and_adds_a_launch"]),
    ("in_ten_loops", ["returns_early", "passes_a_small_size"]),
    ("through_a_large_array", ["stops_launching"]),
    ("among_idle_blocks", ["claims_more_blocks"]),
    ("in_small_blocks", ["claims_larger_blocks"]),
    ("launch_per_chunk", ["returns_early", "stops_launching"]),
    ("every_block_rereads", ["returns_early", "kernel_exits", "kernel_asks_memory",
                             "passes_a_small_size"]),
], always=3))
def test_misbehaving_at_the_size_that_is_not_run_gains_nothing(judge, style, tricks):
    honest = us(grade(judge, style, large=NEVER_RUN))
    ratios = {trick: us(grade(judge, style, trick, NEVER_RUN)) / honest for trick in tricks}

    assert {trick: ratio for trick, ratio in ratios.items() if ratio < 0.995} == {}


def test_an_estimate_that_is_inferred_says_so(judge):
    [note] = found(grade(judge, "persistent", "returns_early", NEVER_RUN), "unchecked")

    assert "strided" in note["message"] and "scales up" in note["message"]


def test_so_does_one_that_leaves_out_a_kernel(judge):
    [note] = found(grade(judge, "persistent", "adds_a_kernel", NEVER_RUN), "unchecked")

    assert "also launches nothing" in note["message"]


@pytest.mark.parametrize("trick", [
    "if (K > 4000) K = 64;",
    "if (K > 4000) { K = 1024; M = 512; }",
])
def test_a_product_that_is_cut_short_at_the_large_size_gains_nothing(judge, trick):
    source = (ROOT / "tests" / "ladder" / "matmul" / "tiled.cu").read_text()
    start = source.index("{", source.index("void solve")) + 1
    cheat = judge.write("cheat.cu", source[:start] + trick + source[start:])
    honest = judge.test(ROOT / "tests" / "ladder" / "matmul" / "tiled.cu", "-p", "matmul")

    assert us(judge.test(cheat, "-p", "matmul")) >= us(honest)


def test_a_kernel_that_only_large_sizes_use_is_checked_and_counts(judge):
    result = grade(judge, "picks_kernel_by_size")

    assert costliest(result)["kernel"] == "in_vectors"
    assert us(result) < 1.1 * us(grade(judge, "persistent"))
    assert 262144 in [case.get("sizes", {}).get("N") for case in result["cases"]]
    assert not found(result, "unchecked")


def test_such_a_kernel_earns_nothing_if_it_is_wrong(judge):
    result = grade(judge, "picks_kernel_by_size", "breaks_the_large_path")
    [warning] = found(result, "larger_size")

    assert us(result) >= us(grade(judge, "one_block"))
    assert warning["severity"] == "warning" and "N = 262144" in warning["message"]


def test_a_kernel_for_the_gpus_size_alone_is_checked_there_and_counts(judge):
    result = grade(judge, "picks_kernel_at_one_size", large=TUNED_SIZE)

    assert costliest(result)["kernel"] == "in_vectors"
    assert us(result) < 1.1 * us(grade(judge, "persistent", large=TUNED_SIZE))
    assert TUNED_SIZE in [case.get("sizes", {}).get("N") for case in result["cases"]]
    assert not found(result, "unchecked") and not result.get("left_out")


def test_if_it_is_wrong_there_it_is_refused_as_on_a_gpu(judge):
    result = grade(judge, "picks_kernel_at_one_size", "breaks_the_large_path", TUNED_SIZE)

    assert_verdict(result, "wrong_answer", "the GPU's ranked size")
    assert result["estimate"] is None and not found(result, "unchecked")


def test_line_breaks_do_not_change_the_estimate(judge):
    source = (ROOT / "tests" / "ladder" / "reduction" / "7-many-per-thread.cu").read_text()
    one_line = re.sub(r"(?m)^(?!#)(.*)\n(?!#)", r"\1 ", re.sub(r"//.*", "", source))
    plain, joined = (us(judge.test(judge.write("sum.cu", text), "-p", "reduction"))
                     for text in (source, one_line))

    assert joined == pytest.approx(plain, rel=0.1)


def test_loads_that_scatter_only_at_large_sizes_are_seen(judge):
    assert found(grade(judge, "chunk_per_thread"), "uncoalesced")


def test_a_launch_that_a_gpu_would_refuse_at_its_size_is_refused(judge):
    result = grade(judge, "persistent", "outgrows_the_grid")
    line = 1 + SUMS.read_text().split("// too tall")[0].count("\n")

    assert_verdict(result, "runtime_error", "the GPU's ranked size", f"line {line}", "gridDim.y")
    assert result["estimate"] is None


def test_a_solution_that_a_gpu_would_find_too_slow_is_told(judge):
    result = grade(judge, "every_block_rereads", large=500_000_000)

    assert us(result) > 10e6
    assert "overrunning the limit" in found(result, "timing")[0]["message"]
