"""The server's life: its first start, its data folder, and a queue that outlasts failures."""

import json
import re
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from harness import BINARY
from serving import (NEGATE, NEGATE_FOREVER, PATIENCE, Client, Server, add_negate, eventually)

LONG_LIMIT = "time_limit: 60\n"


@pytest.fixture
def server(judge):
    """Its time limit keeps NEGATE_FOREVER running for as long as a test needs."""
    with Server(judge, "--problems", add_negate(judge, LONG_LIMIT)) as server:
        yield server


def restart_with_a_short_limit(server):
    add_negate(server.judge, "time_limit: 1\n")
    server.start()


def test_the_first_start_signs_in_the_browser_and_the_command_line(server):
    link = re.search(rf"{server.url}(/sign-in/\w+)", server.log)[1]
    profile = server.judge.home / "config" / "judge" / "client.json"
    browser = Client(server)

    assert browser.request("HEAD", link).status == 200
    assert browser.get(link).status == 303
    assert browser.get("/api/me").json == {"name": "admin", "role": "admin"}
    assert Client(server).get(link).status == 410

    assert server.judge.run("submit", server.judge.write("negate.cu", NEGATE)).returncode == 0
    assert profile.stat().st_mode & 0o777 == server.database.stat().st_mode & 0o777 == 0o600

    server.stop(signal.SIGINT)
    secrets = [link.split("/")[-1], json.loads(profile.read_text())["token"],
               browser.cookie.split("=")[1]]
    stored = b"".join(path.read_bytes() for path in server.database.parent.iterdir())
    assert not [secret for secret in secrets if secret.encode() in stored]

    server.start()
    assert "/sign-in/" not in server.log
    assert browser.get("/api/me").status == 200


def test_the_first_start_keeps_a_saved_token(judge):
    saved = '{"server": "http://127.0.0.1:1", "token": "kept"}'
    profile = judge.write("config/judge/client.json", saved)

    with Server(judge) as server:
        assert "judge user token admin" in server.log
    assert profile.read_text() == saved


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_jobs_in_flight_are_graded_after_a_restart(server, how):
    student = server.user()
    running = student.submit(NEGATE_FOREVER)
    queued = student.submit(NEGATE)
    student.running(running)

    server.stop(how)
    assert server.query("SELECT status FROM submissions") == [("running",), ("queued",)]

    restart_with_a_short_limit(server)
    assert student.verdict(running) == "time_limit"
    assert student.verdict(queued) == "accepted"
    assert server.query("SELECT sum(failures) FROM submissions") == [(0,)]
    assert server.query("PRAGMA integrity_check") == [("ok",)]


def test_submit_shows_its_place_and_waits_through_a_crash(server):
    student = server.user()
    student.running(student.submit(NEGATE_FOREVER))
    student.submit(NEGATE)
    progress = server.judge.home / "progress"

    with progress.open("w") as stderr, subprocess.Popen(
            [BINARY, "submit", server.judge.write("negate.cu", NEGATE)], text=True,
            env=server.judge.environment, stdout=subprocess.PIPE, stderr=stderr) as submit:
        try:
            eventually(lambda: "Queued, number 2 in line\n" in progress.read_text())
            server.stop(signal.SIGKILL)
            eventually(lambda: "Waiting for the server" in progress.read_text())
            restart_with_a_short_limit(server)

            assert submit.communicate(timeout=PATIENCE)[0].startswith("Accepted")
        finally:
            submit.kill()

    assert submit.returncode == 0
    assert server.query("SELECT count(*) FROM submissions") == [(3,)]


def test_a_job_that_loses_three_workers_is_a_judge_error(server):
    student = server.user()
    doomed = student.submit(NEGATE_FOREVER)

    for deaths in range(3):
        eventually(lambda: server.query("SELECT failures FROM submissions") == [(deaths,)])
        student.running(doomed)
        server.kill_worker()

    result = student.done(doomed)["result"]
    assert result["verdict"] == "judge_error" and "worker died" in result["message"]

    server.kill_worker()
    assert student.verdict(student.submit(NEGATE)) == "accepted"


def test_a_second_worker_grades_past_a_stuck_job(judge):
    with Server(judge, "--problems", add_negate(judge, LONG_LIMIT), workers=2) as server:
        student = server.user()
        stuck = student.submit(NEGATE_FOREVER)

        assert student.verdict(student.submit(NEGATE)) == "accepted"
        assert student.get(f"/api/submissions/{stuck}?wait=1").json["status"] == "running"
        assert 'http-equiv="refresh"' in student.get(f"/submissions/{stuck}").text


def test_a_job_whose_problem_is_gone_says_so_and_keeps_its_source(server):
    student = server.user()
    number = student.submit(NEGATE_FOREVER)
    server.stop()

    (server.judge.home / "problems" / "negate.yaml").unlink()
    server.start()
    result = student.done(number)["result"]

    assert result["verdict"] == "judge_error" and "no longer on offer" in result["message"]
    assert student.get(f"/api/submissions/{number}/source").text == NEGATE_FOREVER


def test_a_folder_and_an_address_serve_one_server(server):
    same_folder = server.judge.run("serve", "--listen", "127.0.0.1:0")
    same_address = server.judge.run("serve", "--listen", server.address, "--data", "other")

    assert same_folder.returncode == 2 and "another server" in same_folder.stderr
    assert same_address.returncode == 3 and "already in use" in same_address.stderr
    assert Client(server).get("/healthz").status == 200


@pytest.mark.parametrize("change, cause", [("PRAGMA user_version = 999", "newer release"),
                                           ("PRAGMA application_id = 1", "not a judge database")])
def test_a_database_that_is_not_ours_to_open_is_left_untouched(judge, change, cause):
    assert judge.run("user", "add", "student1", "--data", "kept").returncode == 0
    path = judge.home / "kept" / "judge.db"
    with closing(sqlite3.connect(path)) as database:
        database.execute(change)
    before = path.read_bytes()

    for command in (["serve", "--listen", "127.0.0.1:0"], ["user", "add", "student2"]):
        done = judge.run(*command, "--data", "kept")
        assert done.returncode == 2 and cause in done.stderr
    assert path.read_bytes() == before


def test_settings_come_from_the_config_file_unless_typed(judge):
    (judge.home / "etc").mkdir()
    shutil.move(add_negate(judge), judge.home / "etc" / "extra")
    config = judge.write("etc/judge.yaml",
                         "data: kept\nproblems: [extra]\ndevice: cpu\nlisten: overridden\n")

    with Server(judge, "--config", config, device=None) as server:
        token = judge.run("user", "add", "student1", "--config", config).stdout.strip()

        assert Client(server, token).get("/api/problems/negate").status == 200
        assert Client(server).get("/healthz").json["device"]["kind"] == "cpu"
    assert (judge.home / "etc" / "kept" / "judge.db").exists()


@pytest.mark.parametrize("text, cause", [
    ("device: cpu\nwokers: 2\n", 'judge.yaml:2: unknown option "wokers"; did you mean "workers"?'),
    ("workers: 1\nworkers: 2\n", "judge.yaml:2"),
    ("data: [a, b]\n", "judge.yaml:1: expected one plain value"),
    ("- workers\n", "judge.yaml:1"),
    ("workers: many\n", "number from 1 to"),
])
def test_a_mistake_in_the_config_file_is_named(judge, text, cause):
    judge.write("judge.yaml", text)
    done = judge.run("serve", "--listen", "127.0.0.1:0", "--config", "judge.yaml")

    assert done.returncode == 2 and cause in done.stderr


def test_workers_do_not_inherit_the_servers_allocator_setting(judge):
    judge.environment.pop("GLIBC_TUNABLES", None)

    with Server(judge) as server:
        (worker,) = server.workers()
        assert b"tcache_count=0" in Path(f"/proc/{server.process.pid}/environ").read_bytes()
        assert b"GLIBC_TUNABLES" not in Path(f"/proc/{worker}/environ").read_bytes()
