"""A server with a term's submissions stored, and ways to load and to measure it."""

import hashlib
import os
import random
import re
import signal
import sqlite3
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from goals import Client, Server

HERE = Path(__file__).resolve().parent
USERS = 10_000
RESULTS_A_SECOND = 10
HIDDEN, UNOPENED = [7], [28, 29]  # by their place in `problems`, as load.sql assigns them


@dataclass
class Figures:
    rate: float  # requests a second
    p99: float  # ms
    cpu: float  # the server's ms for each request


def stored_hash(secret):
    return hashlib.blake2b(f"stored:{secret}".encode(), digest_size=32).hexdigest()


class Campus(Server):
    """Student N has the session `sessionN` and the token `tokenN`."""

    def __init__(self, judge, submissions):
        super().__init__(judge)
        with self:
            listed = [problem["id"] for problem in Client(self).get("/api/problems").json]
            self.problems = sorted(listed, key=lambda problem: problem != "relu")
            boards = [Client(self).get(f"/api/problems/{problem}/leaderboard").json
                      for problem in self.problems]

        with closing(sqlite3.connect(self.database)) as database:
            database.create_function("stored_hash", 1, stored_hash)
            database.executescript(f"""
                PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -400000;
                CREATE TEMP TABLE size AS SELECT {USERS} AS users, {submissions} AS submissions;
                CREATE TEMP TABLE offered (id, version, model)""")
            database.executemany("INSERT INTO offered VALUES (:problem, :version, :model)", boards)
            database.executescript((HERE / "load.sql").read_text() + """
                INSERT INTO credentials (user_id, kind, hash)
                SELECT id, column1, stored_hash(column1 || students.rowid)
                FROM students, (VALUES ('session'), ('token'))""")

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, figure="VmRSS"):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{figure}:\s*(\d+)", status)[1]) * 1024 / 1e6

    def any_problem(self):
        """Half the time the one with the largest board, and never one that a student cannot see."""
        shown = [problem for place, problem in enumerate(self.problems)
                 if place not in HIDDEN + UNOPENED]
        return random.choice([shown[0], random.choice(shown)])

    def browse(self, paths, seconds, connections):
        """Asks for the paths without pause, as any student, with any problem in place of {}."""
        plan = self.judge.write("plan", "".join(
            f"{random.choice(paths).format(self.any_problem())} session{student}\n"
            for student in random.sample(range(1, USERS + 1), USERS)))
        before = self.cpu_seconds()
        printed = subprocess.run(
            ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "-s", HERE / "load.lua", self.url,
             "--", plan], check=True, capture_output=True, text=True).stdout
        count, duration, p99, errors = map(int, printed.splitlines()[-1].split())

        assert not errors, printed
        return Figures(count / duration * 1e6, p99 / 1e3,
                       (self.cpu_seconds() - before) / count * 1e3)

    @contextmanager
    def worker_paused(self):
        """A new server's worker spends minutes on preparing the library."""
        workers = self.workers()
        for worker in workers:
            os.kill(worker, signal.SIGSTOP)
        try:
            yield
        finally:
            for worker in set(workers) & set(self.workers()):
                os.kill(worker, signal.SIGCONT)

    def store_best(self, database):
        """Stores a result that is a student's best, as a worker on another machine would cause."""
        with database:
            number = database.execute(
                "INSERT INTO submissions (user_id, problem, file_name, status, verdict, device,"
                " model, score, problem_version) SELECT users.id, problem, 'a.cu', 'done',"
                " 'accepted', device, model, ?, version FROM users, boards"
                " WHERE name = ? AND problem = ?",
                [random.randrange(15_000, 20_000), f"student{random.randint(1, USERS)}",
                 self.any_problem()]).lastrowid
            database.execute(
                "REPLACE INTO bests SELECT boards.id, user_id, s.id, score FROM submissions AS s"
                " JOIN boards USING (problem, device) WHERE s.id = ?", [number])

    @contextmanager
    def results_arriving(self):
        def arrive():
            with closing(sqlite3.connect(self.database, timeout=60)) as database:
                while not stop.wait(-time.monotonic() % (1 / RESULTS_A_SECOND)):
                    self.store_best(database)

        stop = threading.Event()
        with ThreadPoolExecutor() as pool:
            arriving = pool.submit(arrive)
            try:
                yield
            finally:
                stop.set()
                arriving.result()
