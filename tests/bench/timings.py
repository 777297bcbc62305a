#!/usr/bin/env python3
"""Holds the judge's times on a GPU to those of other tools.

usage: timings.py [truth] [synchronise] [launches] [par]
It needs nvcc, ncu and cuBLAS. JUDGE_BINARY names the judge (default: build/judge).
"""

import csv
import re
import statistics
import subprocess
import sys

from goals import ROOT, heading, row, run

BENCH = ROOT / "tests" / "bench"
SIZES = {"relu": [65_536, 1_048_576, 4_194_304, 25_000_000, 200_000_000],
         "matmul": [256, 1024, 2048, 5056]}


def plain(problem):
    return ROOT / "reference" / "samples" / problem / "plain.cu"


def graded(judge, problem, source, sizes):
    names = "MNK" if problem == "matmul" else "N"
    cases = ", ".join("{" + ", ".join(f"{name}: {size}" for name in names) + "}" for size in sizes)
    shipped = (ROOT / "problems" / f"{problem}.yaml").read_text()
    judge.write(f"problems/{problem}.yaml", re.sub(r"(?m)^  gpu: .*", f"  gpu: [{cases}]", shipped)
                + f"reference: {ROOT}/reference/{problem}.cu\n")

    result = judge.test(source, "-p", problem, "--problems", "problems", device="gpu")
    assert result["verdict"] == "accepted", result
    return result


def judged(*arguments):
    return [timing["median_us"] for timing in graded(*arguments)["timings"]]


def build(judge, problem, source, *flags):
    program = judge.home / "standalone"
    subprocess.run(["nvcc", "-O3", "-arch=native", f"-D{problem.upper()}", "-include", source,
                    BENCH / "standalone.cu", "-o", program, *flags], check=True)
    return program


def by_events(program, size):
    return float(subprocess.check_output([program, str(size)]))


def by_nsight(program, size):
    printed = subprocess.check_output(
        ["ncu", "--clock-control", "none", "--metrics", "gpu__time_duration.sum", "--csv",
         "--print-units", "base", program, str(size)], text=True)
    launches = csv.DictReader(line for line in printed.splitlines() if line.startswith('"'))
    return statistics.median(float(launch["Metric Value"].replace(",", "")) / 1000
                             for launch in launches)


def truth(judge):
    heading("kernel", "Nsight Compute, µs", "judge, µs", "difference", "allowed")
    for problem, sizes in SIZES.items():
        program = build(judge, problem, plain(problem))
        for size, ours in zip(sizes, judged(judge, problem, plain(problem), sizes)):
            theirs = by_nsight(program, size)
            allowed = 1.5 + 0.02 * theirs
            row(f"{problem}, {size:,}", f"{theirs:,.2f}", f"{ours:,.2f}", f"{ours - theirs:+.2f}",
                f"{allowed:.2f}", met=abs(ours - theirs) <= allowed)


def synchronise(judge):
    source = (ROOT / "examples" / "relu.cu").read_text().replace("cudaDeviceSynchronize();", "")
    waiting = source.rstrip().removesuffix("}") + "cudaDeviceSynchronize(); }"
    sizes = SIZES["relu"][:4]
    times = [judged(judge, "relu", judge.write("relu.cu", text), sizes)
             for text in (source, waiting)]

    heading("relu", "without, µs", "with cudaDeviceSynchronize(), µs")
    for size, without, with_it in zip(sizes, *times):
        row(f"{size:,}", without, with_it, met=abs(with_it - without) < 0.3)


def launches(judge):
    results = [graded(judge, "relu", BENCH / "launches.cu", [5000 * 256]) for _ in range(3)]

    heading("5,000 small launches", "the device's own clock, µs", "judge, µs")
    for number, result in enumerate(results, 1):
        theirs, ours = float(result["stdout"].split()[-1]), result["score"]["value"]
        row(f"grading {number}", f"{theirs:,.0f}", f"{ours:,.0f}",
            met=abs(ours - theirs) <= 1.5 + 0.02 * theirs)


def par(judge):
    def timing(problem):
        result = judge.test(ROOT / "reference" / "par" / f"{problem}.cu", device="gpu")
        return result["timings"][0], result["device"]

    heading("par", "µs", "against")
    for problem in ("relu", "vector-add"):
        found, device = timing(problem)
        row(problem, found["median_us"], f"{found['share_of_limit']:.1%} of a copy's "
            f"{device['limits']['gb_per_s']:,} GB/s", met=found["share_of_limit"] >= 0.95)

    ours = timing("softmax")[0]["median_us"]
    row("softmax", ours, "a goal of 15 µs", met=ours <= 15)

    ours = timing("matmul")[0]["median_us"]
    theirs = by_events(build(judge, "matmul", BENCH / "cublas.cu", "-lcublas"), 4096)
    row("matmul", f"{ours:,.0f}", f"{theirs / ours:.1%} of cuBLAS, which takes {theirs:,.0f} µs",
        met=theirs / ours >= 0.8)
    print(f"\non {device}")


if __name__ == "__main__":
    run([truth, synchronise, launches, par], sys.argv[1:])
