#!/usr/bin/env python3
"""Measures how soon, how many and how steady a warm server's verdicts are.

usage: verdicts.py gpu [latency] [idle] [busy] [memory]
       verdicts.py cpu
It needs nvcc and, for `memory`, nvidia-smi. JUDGE_BINARY names the judge (default: build/judge).
"""

import itertools
import json
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from goals import PROBLEMS, ROOT, Server, heading, row, run

RELU = (ROOT / "examples" / "relu.cu").read_text()
STEADY = [("relu", "samples/relu/plain.cu"), ("relu", "par/relu.cu"),
          ("softmax", "par/softmax.cu"), ("matmul", "par/matmul.cu")]
REPEATS = 10
CLIENTS = 8
BUSY_SECONDS = 30
REST_SECONDS = 1  # in which a worker gets ready for the next submission
MIB = 1 << 20

serial = itertools.count()


def new_relu():
    return f"{RELU}// {next(serial)}\n"


def warm(server):
    """A client, once the server has compiled its references and graded its pars."""
    client = server.user()
    for problem in PROBLEMS:
        server.par(problem)
    time.sleep(2 * REST_SECONDS)
    return client


def graded(client, source, problem="relu"):
    result = client.done(client.submit(source, problem))["result"]
    assert result["verdict"] == "accepted", result
    return result


def seconds_of(action):
    time.sleep(REST_SECONDS)
    started = time.monotonic()
    outcome = action()
    return time.monotonic() - started, outcome


def latency(judge, device):
    """From starting `judge submit` to its exit, in turns with nvcc on the same file."""
    def submit():
        return json.loads(judge.run("submit", path, "--json", environment=sign_in).stdout)["result"]

    def compile_plainly():
        subprocess.run(["nvcc", "-O3", "-shared", "-Xcompiler", "-fPIC", path, "-o",
                        judge.home / "relu.so"], check=True)

    with Server(judge, device=device) as server:
        sign_in = {"JUDGE_SERVER": server.url, "JUDGE_TOKEN": warm(server).token}
        runs = []
        for _ in range(1 + 5):
            path = judge.write("relu.cu", new_relu())
            runs.append([seconds_of(action) for action in (compile_plainly, submit, submit)])

    nvcc, new, seen = zip(*runs[1:])
    plain = statistics.median(seconds for seconds, _ in nvcc)
    stages = list(new[0][1]["stages"])

    heading("relu", "seconds", "times nvcc", *stages)
    row("nvcc -O3 -shared", f"{plain:.2f}", 1)
    for name, measured, limit in (("a new source", new, 1.4 * plain), ("seen before", seen, 0.5)):
        assert all(result["verdict"] == "accepted" for _, result in measured)
        median = statistics.median(seconds for seconds, _ in measured)
        row(name, f"{median:.2f}", f"{median / plain:.2f}",
            *(f"{statistics.median(result['stages'][stage] for _, result in measured):.0f}"
              for stage in stages), met=median <= limit)


def report_spread(name, results):
    scores = [result["score"]["value"] for result in results]
    spread = max(scores) - min(scores)
    row(name, len(scores), f"{min(scores):,.2f}", f"{max(scores):,.2f}",
        f"{spread / min(scores):.2%}", met=spread <= max(0.01 * min(scores), 0.3))


def grade_each_again_and_again(client, at_once):
    for problem, path in STEADY:
        source = (ROOT / "reference" / path).read_text()
        with ThreadPoolExecutor(at_once) as pool:
            report_spread(path, list(pool.map(graded, [client] * REPEATS, [source] * REPEATS,
                                              [problem] * REPEATS)))


def idle(judge, device):
    heading("on an idle server", "gradings", "least, µs", "most, µs", "spread")
    with Server(judge, device=device, workers=None) as server:
        grade_each_again_and_again(warm(server), at_once=1)


def busy(judge, device):
    """Clients submit new sources as fast as they get verdicts; first alone, then beside others."""
    def submit_until_told(client):
        while not enough.is_set():
            results.append(graded(client, new_relu()))

    enough = threading.Event()
    results = []

    heading("on a busy server", "gradings", "least, µs", "most, µs", "spread")
    with (Server(judge, device=device, workers=None) as server,
          ThreadPoolExecutor(CLIENTS) as pool):
        client = warm(server)
        crowd = [pool.submit(submit_until_told, client) for _ in range(CLIENTS)]
        try:
            time.sleep(BUSY_SECONDS)
            alone = list(results)
            report_spread("new ReLU sources", alone)
            grade_each_again_and_again(client, at_once=4)
        finally:
            enough.set()
        for member in crowd:
            member.result()
        workers = len(server.workers())

    rate = len(alone) * 60 / BUSY_SECONDS
    heading("workers", "new ReLU sources a minute")
    row(str(workers), f"{rate:.0f}", met=rate >= 100)


def memory(judge, device):
    """The card's memory in use, which is the judge's only if no one else is using the card."""
    def used():
        return int(subprocess.check_output(query).split()[0])

    query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    before = used()
    with Server(judge, device=device) as server:
        client = warm(server)
        graded(client, RELU)
        time.sleep(REST_SECONDS)
        resting = used()

        with subprocess.Popen([*query, "-lms", "20"], stdout=subprocess.PIPE) as sampler:
            for _ in range(REPEATS):
                graded(client, RELU)
            sampler.terminate()
            peak = max(map(int, sampler.stdout.read().split()))
        time.sleep(REST_SECONDS)
        after = used()

    buffers = 2 * 4 * 25_000_000 / MIB
    heading("GPU memory", "MiB")
    row("relu's buffers", f"{buffers:.0f}")
    row("a worker's three contexts", resting - before)
    row("more while it grades relu", peak - resting, met=peak - resting <= 3 * buffers + 200)
    row(f"more after {REPEATS} gradings", after - resting, met=after - resting < 16)


if __name__ == "__main__":
    if sys.argv[1:2] not in (["gpu"], ["cpu"]):
        sys.exit(__doc__)
    run([latency, idle, busy, memory] if sys.argv[1] == "gpu" else [latency], sys.argv[2:],
        sys.argv[1])
