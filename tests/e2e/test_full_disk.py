"""A data folder and a cache on small disks that fill up, and then have room again."""

import functools
import json
import os
import subprocess
import sys

import pytest

from harness import CACHE, ROOT
from serving import (NEGATE, NEGATE_BROKEN, NEGATE_FOREVER, NEGATE_YAML, Client, Server, add_negate,
                     eventually)
from teaching import DUE, OPENS, Course

UNSHARE = ["unshare", "--map-root-user", "--mount"]
PASSWORD = "a long enough phrase"


def with_own_mounts(test):
    """Runs the test in another pytest, in a namespace where it may mount."""
    @functools.wraps(test)
    def run(judge):
        if os.environ.get("JUDGE_TEST_OWN_MOUNTS"):
            return test(judge)

        probe = subprocess.run([*UNSHARE, "mount", "-t", "tmpfs", "tmpfs", judge.home],
                               capture_output=True, text=True)
        if probe.returncode != 0:
            pytest.skip(f"cannot mount a tmpfs in a user namespace: {probe.stderr.strip()}")

        done = subprocess.run(
            [*UNSHARE, sys.executable, "-m", "pytest", f"{__file__}::{test.__name__}",
             "--basetemp", judge.home / "inner"], cwd=ROOT, capture_output=True, text=True,
            env={**os.environ, "JUDGE_TEST_OWN_MOUNTS": "1", "JUDGE_TEST_CACHE": str(CACHE)})
        assert "\n1 passed, 0 failed" in done.stdout, done.stdout + done.stderr
    return run


class Disk:
    def __init__(self, folder, size):
        folder.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder], check=True)
        self.folder = folder
        self.filler = folder / "filler"

    def fill(self):
        with self.filler.open("ab", buffering=0) as filler, pytest.raises(OSError, match="space"):
            while True:
                filler.write(bytes(2**20))

    def free(self):
        self.filler.unlink()


def writes(server, course, assignment, student):
    """Requests that each need room, as (name, a function that sends it)."""
    staff = course.instructor
    browser = server.browser(student)
    csrf = browser.get("/account").csrf
    newcomer = server.user()

    def api(client, method, path, **body):
        return f"{method} {path}", lambda: client.request(method, path, json.dumps(body))

    def form(client, path, **fields):
        return path, lambda: client.post_fields(path, **fields)

    return [
        api(student, "POST", "/api/submissions", problem="negate", source=NEGATE),
        api(student, "POST", "/api/tokens", label="laptop"),
        api(newcomer, "POST", "/api/join", code=course.code),
        api(staff, "POST", "/api/courses", title="Another"),
        api(staff, "PATCH", course.api, title="Renamed"),
        api(staff, "POST", course.api + "/assignments", title="Homework 2", time_zone="UTC",
            opens_at=OPENS, due_at=DUE, problems=[{"problem": "negate"}]),
        api(staff, "PATCH", assignment, title="Renamed"),
        api(staff, "POST", "/api/rejudges", problem="negate"),
        api(staff, "POST", "/api/problems", id="pushed", yaml=NEGATE_YAML, reference=NEGATE),
        api(staff, "DELETE", assignment),
        form(Client(server), "/sign-in", token=student.token),
        form(Client(server), "/sign-up", name="student9", password=PASSWORD),
        form(staff, "/courses", title="By form"),
        form(browser, "/problems/negate", csrf=csrf, source=NEGATE),
        form(browser, "/sign-out", csrf=csrf),
    ]


@with_own_mounts
def test_a_full_data_folder_refuses_writes_and_loses_nothing(judge):
    disk = Disk(judge.home / "data", "16m")

    with Server(judge, "--problems", add_negate(judge, "time_limit: 1\n")) as server:
        course = Course(server, server.user("instructor"))
        student, unused = course.student(), server.user()
        assignment = course.assign()
        requests = writes(server, course, assignment, student)
        graded = student.done(student.submit(NEGATE))["id"]
        running, queued = student.submit(NEGATE_FOREVER), student.submit(NEGATE)
        student.running(running)
        disk.fill()

        for name, send in requests:
            reply = send()
            assert reply.status == 503 and "disk is full" in reply.text, (name, reply.text)
            assert int(reply.headers["Retry-After"]) > 0
            assert name != "/problems/negate" or reply.textarea == NEGATE

        for path in ("/", "/problems/negate/leaderboard", f"/submissions/{graded}", course.page):
            assert student.get(path).status == 200
        assert unused.get("/api/me").status == 200

        assert judge.run("backup", "rescued.db").returncode == 0
        for command in (["backup", disk.folder / "copy.db"], ["user", "add", "student8"]):
            done = judge.run(*command)
            assert done.returncode == 3 and "disk is full" in done.stderr, done.stderr
        assert not list(disk.folder.glob("copy.db*"))

        eventually(lambda: "cannot store a result" in server.log)
        assert server.query("SELECT count(*) FROM submissions") == [(3,)]
        disk.free()

        assert [student.verdict(running), student.verdict(queued)] == ["time_limit", "accepted"]
        for name, send in requests:
            reply = send()
            assert reply.status < 400, (name, reply.text)
        assert server.query("PRAGMA integrity_check") == [("ok",)]


@with_own_mounts
def test_a_full_cache_holds_submissions_until_there_is_room(judge):
    disk = Disk(judge.home / "cache", "96m")
    judge.environment["XDG_CACHE_HOME"] = str(disk.folder)

    with Server(judge, "--problems", add_negate(judge)) as server:
        student = server.user()
        compiling = student.submit(NEGATE + "#include <complex>\n")
        student.running(compiling)
        disk.fill()
        numbers = [compiling, student.submit(NEGATE_BROKEN), student.submit(NEGATE)]

        eventually(lambda: "is full: compiling needs 64 MiB free" in server.log)
        assert student.get(f"/api/submissions/{numbers[-1]}").json["status"] == "queued"

        # Room that an old entry takes is the judge's to win back.
        old = disk.folder / "judge" / "compiled" / "old"
        old.mkdir()
        disk.filler.rename(old / "guest")
        os.utime(old, (0, 0))

        assert list(map(student.verdict, numbers)) == ["accepted", "compile_error", "accepted"]
        assert server.query("SELECT sum(failures) FROM submissions") == [(0,)]
        assert not old.exists()
