#!/usr/bin/env python3
"""Measures how soon, how many and how steady a warm server's verdicts are.

usage: verdicts.py gpu [latency] [idle] [busy] [memory]
       verdicts.py gpu brief
       verdicts.py cpu [latency] [matmul]
`brief` takes smaller samples of `latency`, `idle` and `busy` on one server, in under a minute.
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

TIMES_NVCC = {"gpu": 0.7, "cpu": 1.0}
MATMUL_TIMES_NVCC = 4
VERDICTS_A_MINUTE = 220

serial = itertools.count()


def anew(source):
    return f"{source}// {next(serial)}\n"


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


def seconds_of(action, rest):
    time.sleep(rest)
    started = time.monotonic()
    outcome = action()
    return time.monotonic() - started, outcome


def time_verdicts(server, client, problem, source, goal, repeats=5, rest=REST_SECONDS):
    """From starting `judge submit` to its exit, in turns with nvcc on the same file."""
    def submit():
        return json.loads(judge.run("submit", path, "--json", environment=sign_in).stdout)["result"]

    def compile_plainly():
        subprocess.run(["nvcc", "-O3", "-shared", "-Xcompiler", "-fPIC", path, "-o",
                        judge.home / "plain.so"], check=True)

    judge = server.judge
    sign_in = {"JUDGE_SERVER": server.url, "JUDGE_TOKEN": client.token}
    runs = []
    for _ in range(1 + repeats):
        path = judge.write(f"{problem}.cu", anew(source))
        runs.append([seconds_of(action, rest) for action in (compile_plainly, submit, submit)])

    nvcc, new, seen = zip(*runs[1:])
    plain = statistics.median(seconds for seconds, _ in nvcc)
    stages = list(new[0][1]["stages"])

    heading(problem, "seconds", "times nvcc", *stages)
    row("nvcc -O3 -shared", f"{plain:.2f}", 1)
    for name, measured in (("a new source", new), ("seen before", seen)):
        assert all(result["verdict"] == "accepted" for _, result in measured)
        median = statistics.median(seconds for seconds, _ in measured)
        limit = 0.5 if measured is seen and problem == "relu" else goal * plain
        row(name, f"{median:.2f}", f"{median / plain:.2f}",
            *median_stages([result for _, result in measured], stages), met=median <= limit)


def median_stages(results, stages):
    return [f"{statistics.median(result['stages'][stage] for result in results):.0f}"
            for stage in stages]


def latency(judge, device):
    with Server(judge, device=device) as server:
        time_verdicts(server, warm(server), "relu", RELU, TIMES_NVCC[device])


def matmul(judge, device):
    source = (ROOT / "reference" / "samples" / "matmul" / "plain.cu").read_text()
    with Server(judge, device=device) as server:
        time_verdicts(server, warm(server), "matmul", source, MATMUL_TIMES_NVCC)


def report_spread(name, results):
    scores = [result["score"]["value"] for result in results]
    spread = max(scores) - min(scores)
    row(name, len(scores), f"{min(scores):,.2f}", f"{max(scores):,.2f}",
        f"{spread / min(scores):.2%}", met=spread <= max(0.01 * min(scores), 0.3))


def grade_each_again_and_again(client, at_once, solutions=STEADY):
    for problem, path in solutions:
        source = (ROOT / "reference" / path).read_text()
        with ThreadPoolExecutor(at_once) as pool:
            report_spread(path, list(pool.map(graded, [client] * REPEATS, [source] * REPEATS,
                                              [problem] * REPEATS)))


def idle(judge, device):
    heading("on an idle server", "gradings", "least, µs", "most, µs", "spread")
    with Server(judge, device=device, workers=None) as server:
        grade_each_again_and_again(warm(server), at_once=1)


def crowd_server(server, client, seconds, meanwhile=lambda: None):
    """Clients submit new sources as fast as they get verdicts; first alone, then beside others."""
    def submit_until_told():
        while not enough.is_set():
            results.append(graded(client, anew(RELU)))

    enough = threading.Event()
    results = []

    heading("on a busy server", "gradings", "least, µs", "most, µs", "spread")
    with ThreadPoolExecutor(CLIENTS) as pool:
        crowd = [pool.submit(submit_until_told) for _ in range(CLIENTS)]
        try:
            time.sleep(2 * REST_SECONDS)
            before = len(results)
            time.sleep(seconds)
            alone = results[before:]
            report_spread("new ReLU sources", alone)
            meanwhile()
        finally:
            enough.set()
        for member in crowd:
            member.result()

    rate = len(alone) * 60 / seconds
    stages = list(alone[0]["stages"])
    heading("workers", "new ReLU sources a minute", *stages)
    row(str(len(server.workers())), f"{rate:.0f}", *median_stages(alone, stages),
        met=rate >= VERDICTS_A_MINUTE)


def busy(judge, device):
    with Server(judge, device=device, workers=None) as server:
        client = warm(server)
        crowd_server(server, client, BUSY_SECONDS,
                     lambda: grade_each_again_and_again(client, at_once=4))


def brief(judge, device):
    with Server(judge, device=device, workers=None) as server:
        client = warm(server)
        heading("one after another", "gradings", "least, µs", "most, µs", "spread")
        grade_each_again_and_again(client, at_once=1, solutions=STEADY[1:3])
        crowd_server(server, client, seconds=8)
        time_verdicts(server, client, "relu", RELU, TIMES_NVCC[device], repeats=3, rest=0.3)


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
    if sys.argv[1] == "cpu":
        run([latency, matmul], sys.argv[2:], "cpu")
    run([brief] if "brief" in sys.argv else [latency, idle, busy, memory], sys.argv[2:], "gpu")
