#!/usr/bin/env python3
"""Holds the emulator's cycle model to a GPU, on ladders of solutions from one thread to tuned.

    ladder.py            prints modelled cycles beside the recorded times, with rank correlations
    ladder.py --record   measures on this machine's GPU, and prints a new measured.json

JUDGE_BINARY names the judge (default: build/judge).
"""

import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BINARY = os.environ.get("JUDGE_BINARY", ROOT / "build" / "judge")
MEASURED = HERE / "measured.json"
PROBLEMS = ["matmul", "softmax", "vector-add"]

# Enough for one thread at the emulator's sizes, and soon over for those too slow at a GPU's.
GPU_TIME_LIMIT = 2


def rungs(problem):
    return sorted((HERE / problem).glob("*.cu"))


def fingerprint(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def score(path, device, *options, environment=None):
    """The score, or None for a solution that is too slow."""
    done = subprocess.run([BINARY, "test", path, "-p", path.parent.name, "--device", device,
                           "--json", *options], env=environment, capture_output=True, text=True)
    result = json.loads(done.stdout)
    if result.get("verdict") not in ("accepted", "time_limit"):
        raise RuntimeError(f"{path}: {result}")
    return result["score"]["value"] if "score" in result else None


def write_problems(folder, at_emulator_size):
    """The shipped problems, less the cases that only a GPU runs."""
    for problem in PROBLEMS:
        text = re.sub(r".*device: gpu.*\n", "", (ROOT / "problems" / f"{problem}.yaml").read_text())
        if at_emulator_size:
            text = re.sub(r"  gpu: .*\n  cpu: (.*)\n", r"  gpu: \1\n  cpu: \1\n", text)
        Path(folder, f"{problem}.yaml").write_text(
            f"{text}time_limit: {GPU_TIME_LIMIT}\nreference: {ROOT}/reference/{problem}.cu\n")


def record():
    paths = [path for problem in PROBLEMS for path in rungs(problem)]
    measured = {f"{path.parent.name}/{path.stem}": {"source": fingerprint(path)} for path in paths}

    for key, at_emulator_size in (("emulator_size_us", True), ("gpu_size_us", False)):
        with tempfile.TemporaryDirectory() as folder:
            write_problems(folder, at_emulator_size)
            for path, entry in zip(paths, measured.values()):
                entry[key] = score(path, "gpu", "--problems", folder)

    result = subprocess.run([BINARY, "test", ROOT / "relu.cu", "--device", "gpu", "--json"],
                            capture_output=True, text=True, check=True)
    print(json.dumps({"device": json.loads(result.stdout)["device"]["name"], "rungs": measured},
                     indent=1))


def ranks(values):
    """From 0; ties share their mean rank, and None is last."""
    keys = [float("inf") if value is None else value for value in values]
    return [sum(other < key for other in keys) + (keys.count(key) - 1) / 2 for key in keys]


def spearman(first, second):
    middle = (len(first) - 1) / 2
    left, right = ([rank - middle for rank in ranks(values)] for values in (first, second))
    return (sum(a * b for a, b in zip(left, right))
            / (sum(a * a for a in left) * sum(b * b for b in right)) ** 0.5)


def compare(problem, environment=None, jobs=1):
    """Rows of name, modelled cycles, and the GPU's times at the emulator's size and at its own."""
    measured = json.loads(MEASURED.read_text())["rungs"]

    def row(path):
        entry = measured[f"{problem}/{path.stem}"]
        if entry["source"] != fingerprint(path):
            raise RuntimeError(f"{path} has changed since it was measured; record again")
        return (path.stem, score(path, "cpu", environment=environment), entry["emulator_size_us"],
                entry["gpu_size_us"])

    with ThreadPoolExecutor(jobs) as pool:
        return sorted(pool.map(row, rungs(problem)), key=lambda row: -row[2])


def report():
    for problem in PROBLEMS:
        rows = compare(problem, jobs=os.cpu_count())
        _, cycles, same_size, own_size = zip(*rows)

        print(f"\n| {problem} | modelled cycles | µs at the same size | µs at the GPU's size |")
        print("|---|--:|--:|--:|")
        for name, modelled, *times in rows:
            shown = ["too slow" if time is None else f"{time:,.1f}" for time in times]
            print(f"| {name} | {modelled:,} | {shown[0]} | {shown[1]} |")
        print(f"| Spearman with the model | | {spearman(cycles, same_size):.2f} "
              f"| {spearman(cycles, own_size):.2f} |")


if __name__ == "__main__":
    record() if sys.argv[1:] == ["--record"] else report()
