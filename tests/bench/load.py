#!/usr/bin/env python3
"""Measures a server with 1,000,000 stored submissions and 10,000 users.

usage: load.py [pages] [deadline]
It needs nvcc and wrk, and keeps to two cores. JUDGE_BINARY names the judge (default: build/judge),
and SOAK_SECONDS the length of the soak (default: 40).
"""

import asyncio
import json
import os
import resource
import signal
import sys
import time

from campus import Campus
from goals import ROOT, Client, Judge, heading, row, run

PAGES = {"leaderboard": "/problems/{}/leaderboard", "problem": "/problems/{}",
         "history": "/history", "a problem's history": "/problems/{}/history",
         "ranking": "/ranking"}
CONNECTIONS = 8
SECONDS = 4
CROWD = 500
HOARD = 100
SOAK_SECONDS = int(os.environ.get("SOAK_SECONDS", 40))
RELU = (ROOT / "examples" / "relu.cu").read_text()


def measure_pages(judge, submissions):
    with Campus(judge, submissions) as campus, campus.worker_paused():
        campus.browse(list(PAGES.values()), 2, CONNECTIONS)
        with campus.results_arriving():
            return {name: campus.browse([path], SECONDS, CONNECTIONS)
                    for name, path in PAGES.items()}


def pages(judge):
    (judge.home / "small").mkdir()
    small = measure_pages(Judge(judge.home / "small"), 100_000)
    large = measure_pages(judge, 1_000_000)

    heading("page", "requests a second (2,000)", "p99, ms (20)", "CPU, ms", "CPU at 100,000",
            "times the time at 100,000 (2)")
    for name, figures in large.items():
        growth = small[name].rate / figures.rate
        row(name, f"{figures.rate:,.0f}", f"{figures.p99:.1f}", f"{figures.cpu:.2f}",
            f"{small[name].cpu:.2f}", f"{growth:.2f}",
            met=figures.rate >= 2000 and figures.p99 < 20 and growth <= 2)


class Student:
    """A client on one connection, cheap enough to have hundreds."""

    def __init__(self, campus, number):
        self.address = campus.address.split(":")
        self.number = number
        self.link = None
        self.updates = 0
        self.acknowledged = []

    async def ask(self, method, path, body=""):
        self.link = self.link or await asyncio.open_connection(*self.address)
        reader, writer = self.link
        writer.write(f"{method} {path} HTTP/1.1\r\nHost: judge\r\n"
                     f"Authorization: Bearer token{self.number}\r\n"
                     f"Content-Length: {len(body)}\r\n\r\n{body}".encode())

        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        answer = await reader.readexactly(int(head.split("Content-Length:")[1].split()[0]))
        assert head.split()[1] in ("200", "202"), answer
        return json.loads(answer)

    async def submit(self):
        self.submission = await self.ask("POST", "/api/submissions",
                                         json.dumps({"problem": "relu", "source": RELU}))
        self.acknowledged.append(self.submission["id"])

    async def watch(self):
        """Follows its submission as the page does, and submits again when it is done."""
        while True:
            if self.submission["status"] == "done":
                await self.submit()
            self.submission = await self.ask("GET", "/api/submissions/{id}?wait=25&seen={revision}"
                                             .format(**self.submission))
            self.updates += 1


async def rush(campus, students, hoarder):
    for _ in range(HOARD):
        await hoarder.submit()

    start = time.monotonic()
    await asyncio.gather(*(student.submit() for student in students))
    seconds = time.monotonic() - start
    row(f"seconds to acknowledge {CROWD} users at once", f"{seconds:.2f}", 10, met=seconds < 10)

    last = max(student.submission["id"] for student in students)
    ((ahead,),) = campus.query(
        f"SELECT count(*) FROM submissions WHERE status = 'queued' AND id IN"
        f" {tuple(hoarder.acknowledged)} AND turn <= (SELECT turn FROM submissions"
        f" WHERE id = {last})")
    row(f"of one user's {HOARD}, those still ahead of the last", ahead, 2, met=ahead <= 2)


async def soak(campus, students):
    watching = [asyncio.create_task(student.watch()) for student in students]
    paths = list(PAGES.values())

    before = campus.cpu_seconds()
    await asyncio.sleep(SECONDS)
    updates = sum(student.updates for student in students) / SECONDS
    row(f"updates a second to {CROWD} watchers", f"{updates:.0f}", "")
    share = (campus.cpu_seconds() - before) / SECONDS
    row("the share of a core that they take", f"{share:.0%}", "")

    reader = await asyncio.to_thread(campus.browse, paths, 10, 1)
    row("a reader's p99 beside them, ms", f"{reader.p99:.1f}", 20, met=reader.p99 < 20)

    sizes = []
    for _ in range(4):
        await asyncio.to_thread(campus.browse, paths, SOAK_SECONDS // 4, CONNECTIONS)
        sizes.append(campus.megabytes())
    peak, growth = campus.megabytes("VmHWM"), sizes[-1] - sizes[1]
    row("the most memory, MB", f"{peak:.0f}", 100, met=peak < 100)
    row(f"its growth in the second half of {SOAK_SECONDS} s, MB", f"{growth:.1f}", 3,
        met=growth < 3)

    for task in watching:
        assert task.cancel(), task.exception()


def time_ranking(campus):
    with campus.worker_paused():
        Client(campus).get("/ranking")
        campus.query("UPDATE bests SET score = score / 2"
                     " WHERE submission_id = (SELECT max(submission_id) FROM bests"
                     " WHERE board_id = (SELECT id FROM boards WHERE problem = 'relu'))")
        start = time.monotonic()
        assert Client(campus).get("/ranking").status == 200
        taken = (time.monotonic() - start) * 1e3
    row("the first ranking after a result, ms", f"{taken:.1f}", 20, met=taken < 20)


def deadline(judge):
    async def night():
        await rush(campus, students, hoarder)
        await soak(campus, students)

    with Campus(judge, 1_000_000) as campus:
        hoarder, *students = [Student(campus, number + 1) for number in range(CROWD + 1)]
        warm = Client(campus, f"token{CROWD + 2}")
        first = warm.done(warm.submit(RELU, "relu"))["id"]
        campus.browse(list(PAGES.values()), 2, CONNECTIONS)

        heading("deadline night", "measured", "goal")
        asyncio.run(night())
        time_ranking(campus)
        campus.stop(signal.SIGKILL)

    # A watcher that was cancelled in the middle of submitting again has one that it never heard of.
    stored = dict(campus.query(f"SELECT id, user_id FROM submissions WHERE id > {first}"))
    told = [number for student in [hoarder, *students] for number in student.acknowledged]
    wrong = len(told) - len(set(told) & set(stored)) + sum(
        number < max(told) for number in set(stored) - set(told))
    row(f"of {len(told)} acknowledged, lost or doubled after kill -9", wrong, 0, met=not wrong)


if __name__ == "__main__":
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    run([pages, deadline], sys.argv[1:])
