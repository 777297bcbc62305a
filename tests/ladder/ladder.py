#!/usr/bin/env python3
"""Holds the emulator's estimates to the times that a GPU took.

    ladder.py [FOLDER]            prints both, the pairs in the wrong order, and the median error
    ladder.py --record [FOLDER]   times the solutions on this machine's GPU, into measured.json

FOLDER (default: this one) has a folder of solutions for each problem, and their measured.json.
JUDGE_BINARY names the judge (default: build/judge).
"""

import hashlib
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BINARY = os.environ.get("JUDGE_BINARY", ROOT / "build" / "judge")

# Two solutions are a pair if one takes this many times as long as the other.
LEAST_DIFFERENCE = 1.15

Row = namedtuple("Row", "problem name measured estimate")
Accuracy = namedtuple("Accuracy", "pairs wrong median_error")


def fingerprint(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def trim(problem):
    """A problem's text with only the first of its cases, which saves time."""
    problem = re.sub(r"(?ms)^(cases:\n.*?^  - .*?)^(  - .*?)^(ranked:)", r"\1\3", problem)
    return re.sub(r"(?m)^sibling:.*\n", "", problem)


def write_problems(folder):
    for path in (ROOT / "problems").glob("*.yaml"):
        Path(folder, path.name).write_text(
            f"{trim(path.read_text())}reference: {ROOT}/reference/{path.stem}.cu\n")


def grade(paths, device="cpu", environment=None, jobs=os.cpu_count()):
    """The result of each, for the problem that its folder names."""
    with tempfile.TemporaryDirectory() as problems, ThreadPoolExecutor(jobs) as pool:
        write_problems(problems)
        return list(pool.map(lambda path: json.loads(subprocess.run(
            [BINARY, "test", path, "-p", path.parent.name, "--problems", problems, "--device",
             device, "--json"], env=environment, capture_output=True, text=True).stdout), paths))


def record(folder):
    """A solution that the GPU refuses, or finds too slow, gets no time."""
    paths = sorted(folder.glob("*/*.cu"))
    results = grade(paths, "gpu", jobs=4)
    rungs = {f"{path.parent.name}/{path.stem}":
             {"source": fingerprint(path), "us": result.get("score", {}).get("value")}
             for path, result in zip(paths, results)}

    (folder / "measured.json").write_text(
        json.dumps({"device": results[0]["device"]["name"], "rungs": rungs}, indent=1) + "\n")


def compare(folder=HERE, grade_all=grade):
    """A row for each solution that has a time. Its estimate is None if the emulator refuses it."""
    rungs = {folder / f"{name}.cu": entry for name, entry in
             json.loads((folder / "measured.json").read_text())["rungs"].items() if entry["us"]}

    for path, entry in rungs.items():
        if entry["source"] != fingerprint(path):
            raise RuntimeError(f"{path} has changed since it was measured; record again")
    return [Row(path.parent.name, path.stem, entry["us"], (result["estimate"] or {}).get("us"))
            for (path, entry), result in zip(rungs.items(), grade_all(list(rungs)))]


def accuracy(rows):
    """Each pair has the quicker one first. A tie between its estimates counts as wrong."""
    rows = sorted((row for row in rows if row.estimate), key=lambda row: row.measured)
    pairs = [(quick, slow) for quick, slow in itertools.combinations(rows, 2)
             if quick.problem == slow.problem and slow.measured > LEAST_DIFFERENCE * quick.measured]
    wrong = [(quick, slow) for quick, slow in pairs if quick.estimate >= slow.estimate]

    return Accuracy(pairs, wrong,
                    statistics.median(abs(row.estimate / row.measured - 1) for row in rows))


def report(folder):
    rows = compare(folder)
    found = accuracy(rows)

    print(f"{'solution':48} {'measured, µs':>14} {'modelled, µs':>14}")
    for row in sorted(rows, key=lambda row: (row.problem, -row.measured)):
        estimate = f"{row.estimate:,.1f}" if row.estimate else "refused"
        print(f"{row.problem + '/' + row.name:48} {row.measured:14,.1f} {estimate:>14}")

    print(f"\n{len(found.wrong)} of {len(found.pairs)} pairs are in the wrong order.")
    for quick, slow in found.wrong:
        print(f"  {quick.problem}: {slow.name} takes {slow.measured / quick.measured:.2f} times as "
              f"long as {quick.name}")
    print(f"The median error is {found.median_error:.1%}.")


if __name__ == "__main__":
    folders = [Path(argument) for argument in sys.argv[1:] if argument != "--record"]
    (record if "--record" in sys.argv else report)(folders[0].resolve() if folders else HERE)
