#!/usr/bin/env python3
"""Prints each problem's score, and the time from `judge submit` to its verdict on a warm server.

usage: latency.py gpu|cpu
JUDGE_BINARY names the judge (default: build/judge).
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BINARY = os.environ.get("JUDGE_BINARY", ROOT / "build" / "judge")
PROBLEMS = ["vector-add", "relu", "matmul", "softmax"]
REPEATS = 3


def submit(path, environment):
    """Seconds to the verdict, and the result."""
    started = time.monotonic()
    done = subprocess.run([BINARY, "submit", path, "--json"], env=environment, check=True,
                          capture_output=True)
    return time.monotonic() - started, json.loads(done.stdout)["result"]


def measure(problem, home, environment):
    source = (ROOT / "reference" / "samples" / problem / "plain.cu").read_text()
    path = home / f"{problem}.cu"
    new, again, scores = [], [], []

    # The first round warms the server, and is not counted.
    for repeat in range(1 + REPEATS):
        path.write_text(f"{source}// {repeat}\n")
        seconds, result = submit(path, environment)
        if repeat > 0:
            new.append(seconds)
            again.append(submit(path, environment)[0])
            scores.append(result["score"]["value"])

    print(f"| {problem} | {statistics.median(scores):,} {result['score']['unit']} "
          f"| {statistics.median(new):.2f} s | {statistics.median(again):.2f} s |", flush=True)
    return result["device"]["name"]


def main(device):
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        environment = {name: value for name, value in os.environ.items()
                       if name not in ("JUDGE_SERVER", "JUDGE_TOKEN")}
        environment.update({f"XDG_{kind}_HOME": str(home / kind)
                            for kind in ("CONFIG", "DATA", "CACHE")})

        with subprocess.Popen([BINARY, "serve", "--listen", "127.0.0.1:0", "--device", device],
                              env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                if not any(line.startswith("Listening") for line in server.stdout):
                    sys.exit("the server did not start")
                print("| problem | score | new source | source seen before |\n|---|--:|--:|--:|")
                names = {measure(problem, home, environment) for problem in PROBLEMS}
                print(f"on {', '.join(names)}")
            finally:
                server.terminate()


if __name__ == "__main__":
    main(sys.argv[1])
