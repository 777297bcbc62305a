"""Rounds of kill -9 at random moments. --crash-rounds says how many, and --crash-seed which."""

import http.client
import itertools
import json
import random
import shutil
import sqlite3
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from harness import ROOT
from serving import NEGATE, PATIENCE, Server, add_negate, eventually
from strays import Strays, kill

NEGATE_WRONGLY = NEGATE.replace("-x[i]", "x[i]")
OLD_SUBMISSIONS = 3000  # so that migrating them takes long enough to be hit

# Their numbers have no common factor, so that rounds in order come to every pair.
MOMENTS = ["compile", "submission", "start", "result", "migration"]
VICTIMS = ["worker", "server", "all"]


def inspect(database, *queries):
    """Checks and asks a copy, so that recovering the original is still the judge's job."""
    copy = database.parent.with_name("inspected")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(database.parent, copy)

    with closing(sqlite3.connect(copy / database.name)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
        return [connection.execute(query).fetchall() for query in queries]


class Ordeal:
    def __init__(self, judge, strays, seed):
        self.server = Server(judge, "--problems", add_negate(judge), "--user-queue=0",
                             "--user-hourly=0", workers=2)
        self.strays = strays
        self.random = random.Random(seed)
        self.student = self.server.user()
        self.sent = {}  # by request key: the source, and the verdict that it earns
        self.acknowledged = {}  # by request key: the id
        self.results = set()
        self.migrations = Counter()

    def send(self, key):
        body = {"problem": "negate", "source": self.sent[key][0], "request_key": key}
        reply = self.student.request("POST", "/api/submissions", json.dumps(body))
        assert reply.status == 202, reply.text
        assert self.acknowledged.setdefault(key, reply.json["id"]) == reply.json["id"]
        return reply.json["id"]

    def submit(self, fresh=False):
        """A fresh source is not in the cache."""
        key = f"key-{len(self.sent)}"
        source, verdict = self.random.choice([(NEGATE, "accepted"),
                                              (NEGATE_WRONGLY, "wrong_answer")])
        self.sent[key] = (source + f"// {key}\n" * fresh, verdict)
        return self.send(key)

    def linger(self, seconds):
        time.sleep(self.random.uniform(0, seconds))

    def strike(self, victim):
        server = self.server.process
        workers = eventually(self.server.workers) if victim == "worker" else self.server.workers()
        self.strays.owners.update(workers)

        if victim == "worker":
            kill(self.random.choice(workers))
        else:
            kill(server.pid, *(workers if victim == "all" else []))
            server.wait(PATIENCE)

    def launch(self, *arguments):
        """Starts the server without waiting for it."""
        with self.server.log_path.open("w") as log:
            self.server.process = subprocess.Popen(
                [self.server.binary, "serve", "--listen=127.0.0.1:0", *self.server.arguments,
                 *arguments],
                env=self.server.judge.environment, stdout=log, stderr=log)

    def start(self):
        began = time.monotonic()
        self.server.address = "127.0.0.1:0"
        self.server.start()
        self.start_seconds = time.monotonic() - began

    def during_start(self, victim):
        self.launch()
        self.linger(min(self.start_seconds, 0.5))
        self.strike(victim)

    def during_migration(self, victim):
        """There is no worker yet, whoever the victim."""
        database = self.server.judge.home / "old" / "judge.db"
        shutil.rmtree(database.parent, ignore_errors=True)
        database.parent.mkdir()
        with closing(sqlite3.connect(database)) as old:
            old.executescript((ROOT / "tests" / "fixtures" / "schema-1.sql").read_text() + f"""
                WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n)
                INSERT INTO submissions (id, user_id, problem, file_name, status, verdict)
                SELECT i, 2, 'negate', 'a.cu', 'done', 'wrong_answer' FROM n
                LIMIT {OLD_SUBMISSIONS - 2}""")

        self.launch("--data", database.parent)
        while not database.with_name("judge.db-wal").exists():
            assert self.server.process.poll() is None, self.server.log
        self.linger(0.03)
        self.server.process.kill()
        self.server.process.wait(PATIENCE)

        facts = ("PRAGMA user_version", "SELECT count(*) FROM submissions")
        crashed = inspect(database, *facts)
        done = self.server.judge.run("user", "token", "student1", "--data", database.parent)
        assert done.returncode == 0, done.stderr
        assert inspect(database, *facts) == [self.newest_schema, [(OLD_SUBMISSIONS,)]]
        assert crashed[0] in ([(1,)], self.newest_schema) and crashed[1] == [(OLD_SUBMISSIONS,)]
        self.migrations["undone" if crashed[0] == [(1,)] else "complete"] += 1

    def during_submission(self, victim):
        began = threading.Event()

        def burst():
            with suppress(OSError, http.client.HTTPException):
                for _ in range(4):
                    began.set()
                    self.submit()

        self.start()
        delay = self.random.uniform(0, 0.02)
        with ThreadPoolExecutor() as pool:
            sending = pool.submit(burst)
            began.wait()
            time.sleep(delay)
            self.strike(victim)
            sending.result()

    def await_stage(self, number, stages):
        self.student.follow(number, lambda submission: submission["status"] == "done"
                            or (submission["progress"] or {}).get("stage") in stages)

    def during_compile(self, victim):
        self.start()
        self.await_stage(self.submit(fresh=True), ["compiling"])
        self.linger(0.4)
        self.strike(victim)

    def during_result(self, victim):
        self.start()
        self.await_stage(self.submit(), ["testing", "timing"])
        self.linger(0.02)
        self.strike(victim)

    def play(self, moment, victim):
        getattr(self, f"during_{moment}")(victim)

        # A server that has lost a worker must get the job done itself, with no restart.
        if self.server.process.poll() is None and moment != "start":
            self.student.done(max(self.acknowledged.values()))
        if self.server.process.poll() is None:
            self.strike("server")

        self.strays.check()
        self.audit()

    def audit(self):
        """Nothing acknowledged is lost, nothing is there twice, and no result ever changes."""
        rows, results, self.newest_schema = inspect(
            self.server.database,
            "SELECT request_key, id, source FROM submissions"
            " LEFT JOIN sources ON submission_id = id",
            "SELECT request_key, verdict, failures, finished_at, result FROM submissions"
            " LEFT JOIN results ON submission_id = id WHERE status = 'done' OR result NOTNULL",
            "PRAGMA user_version")
        stored = {key: number for key, number, _ in rows}

        assert len(stored) == len(rows) and self.acknowledged.items() <= stored.items()
        assert all(source == self.sent[key][0] for key, _, source in rows)
        assert self.results <= set(results)
        self.results = set(results)

        for key, verdict, failures, _, result in results:
            assert json.loads(result)["verdict"] == verdict
            assert verdict == self.sent[key][1] or (
                verdict == "judge_error" and failures == 2 and "worker died" in result), result

    def finish(self):
        """Sends everything again, as a client that missed the answer would, and has it graded."""
        self.start()
        for number in [self.send(key) for key in self.sent]:
            self.student.done(number)

        self.strays.owners.update(self.server.workers())
        self.server.stop()
        self.strays.check()
        self.audit()
        assert len(self.results) == len(self.sent)


@pytest.mark.heavy
def test_kills_at_random_moments_lose_nothing_and_leave_nothing(judge, request):
    option = request.config.getoption
    rounds = option("crash_rounds") or (15 if option("all") else 5)
    seed = option("crash_seed")
    print(f"--crash-seed {seed}")

    # A cache of its own, or other judges would clear the scratch folders away.
    cache = judge.home / "cache"
    judge.environment["XDG_CACHE_HOME"] = str(cache)

    with Strays(cache) as strays:
        ordeal = Ordeal(judge, strays, seed)
        for moment, victim, _ in zip(itertools.cycle(MOMENTS), itertools.cycle(VICTIMS),
                                     range(rounds)):
            ordeal.play(moment, victim)
        ordeal.finish()

    print(f"{rounds} rounds; verdicts: {dict(Counter(row[1] for row in ordeal.results))};",
          f"migrations: {dict(ordeal.migrations)}")
