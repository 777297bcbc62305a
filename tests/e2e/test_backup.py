"""`judge backup` and `judge restore`, and databases that no command may touch."""

import json
import os
import re
import shutil
import signal
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from harness import ROOT, Judge
from serving import NEGATE, Client, Server, eventually
from teaching import Course


def succeed(judge, *arguments):
    done = judge.run(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(judge, *arguments):
    done = judge.run(*arguments)
    assert done.returncode == 2, done.stderr
    return done.stderr


def database_of(judge, folder, *names):
    for name in names:
        assert judge.run("user", "add", name, "--data", folder).returncode == 0
    return judge.home / folder / "judge.db"


def users(path):
    with closing(sqlite3.connect(path)) as database:
        return [name for name, in database.execute("SELECT name FROM users ORDER BY id")]


def change_as_if_killed(path, sql):
    """Leaves the change in the log beside the database, where a crash would."""
    log = Path(f"{path}-wal")
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(sql)
        files = {file: file.read_bytes() for file in (path, log)}
    for file, contents in files.items():
        file.write_bytes(contents)
    return files


def test_a_backup_taken_during_submissions_restores_everything(judge):
    stop = threading.Event()
    acknowledged = []

    def keep_submitting():
        while not stop.is_set():
            acknowledged.append(student.submit(NEGATE))

    with Server(judge, "--user-queue=0", "--user-hourly=0") as server:
        staff = server.user("instructor")
        assert staff.push("negate")["status"] == "passed"
        course = Course(server, staff)
        student = course.student()
        assignment = course.assign(due_at="2099-01-01 00:00")
        first = student.done(student.submit(NEGATE))["id"]
        browser = server.browser(student)

        paths = ["/api/me", "/api/problems/negate", course.api + "/people", assignment,
                 f"/api/submissions/{first}/source"]
        expected = [staff.get(path).text for path in paths]
        board = staff.get("/api/problems/negate/leaderboard").json["entries"]

        with ThreadPoolExecutor() as pool:
            submitting = pool.submit(keep_submitting)
            try:
                before = eventually(lambda: list(acknowledged))
                summary = succeed(judge, "backup", "copy.db")
            finally:
                stop.set()
            submitting.result()
        late = server.user()
        assert "a server is using" in refusal(judge, "restore", "copy.db")
        server.stop(signal.SIGKILL)

    copy = judge.home / "copy.db"
    assert [path.name for path in judge.home.glob("copy.db*")] == ["copy.db"]
    assert (copy.stat().st_mode & 0o777, copy.stat().st_size) == (0o600, summary["bytes"])
    assert summary["submissions"] > len(before)

    elsewhere = Judge(judge.home / "elsewhere")
    elsewhere.home.mkdir()
    assert succeed(elsewhere, "restore", copy)["replaced"] is None

    with Server(elsewhere) as server:
        staff.server = student.server = browser.server = late.server = server

        assert [staff.get(path).text for path in paths] == expected
        assert board and staff.get("/api/problems/negate/leaderboard").json["entries"] == board
        assert (browser.get("/api/me").status, late.get("/api/me").status) == (200, 401)
        assert server.query("SELECT count(*), max(submission_id) FROM sources") == [
            (summary["submissions"],) * 2]
        assert student.verdict(before[0]) == "accepted"
        assert server.query("PRAGMA foreign_key_check") == []


def test_restore_keeps_what_it_replaces_with_its_log(judge):
    database_of(judge, "old", "student1")
    succeed(judge, "backup", "copy.db", "--data", "old")
    live = database_of(judge, "live", "student2")
    change_as_if_killed(live, "UPDATE users SET name = 'student3'")

    done = judge.run("restore", "copy.db", "--data", "live")
    kept = re.search(r"kept in (.*)\n", done.stdout)[1]

    assert done.stdout.startswith("Restored live/judge.db: 1 user, 0 submissions, ")
    assert live.stat().st_mode & 0o777 == 0o600
    assert users(live) == ["student1"]

    succeed(judge, "restore", f"{kept}/judge.db", "--data", "live")
    assert users(live) == ["student3"]


def test_restore_goes_back_from_a_newer_release(judge):
    live = database_of(judge, "live", "student1")
    succeed(judge, "backup", "copy.db", "--data", "live")
    newer = change_as_if_killed(live, "PRAGMA user_version = 999")

    kept = judge.home / succeed(judge, "restore", "copy.db", "--data", "live")["replaced"]

    assert {path: (kept / path.name).read_bytes() for path in newer} == newer
    assert users(database_of(judge, "live", "student2")) == ["student1", "student2"]


def test_an_old_schema_is_copied_as_it_is(judge):
    dump = (ROOT / "tests" / "fixtures" / "schema-1.sql").read_text()
    old = judge.write("old/judge.db", "")
    with closing(sqlite3.connect(old)) as database:
        database.executescript(dump)
    before = old.read_bytes()

    assert succeed(judge, "backup", ":memory:", "--data", "old")["schema"] == 1
    assert succeed(judge, "restore", ":memory:")["schema"] == 1
    assert old.read_bytes() == before
    with Server(judge) as server:
        student = Client(server, re.search(r"judge_\w{48}", dump)[0])
        assert student.get("/api/submissions/1/source").text == NEGATE


def test_backup_creates_no_database_and_replaces_no_file(judge):
    assert "no database in absent" in refusal(judge, "backup", "copy.db", "--data", "absent")
    assert list(judge.home.iterdir()) == []

    database_of(judge, "live", "student1")
    taken = judge.write("taken.db", "kept")
    judge.write("logged.db-wal", "")
    (judge.home / "link.db").symlink_to("nowhere")
    before = set(judge.home.iterdir())

    for name in ("taken.db", "link.db", "logged.db", "live", "live/judge.db"):
        assert "exists" in refusal(judge, "backup", name, "--data", "live")
    assert "No such file" in refusal(judge, "backup", "absent/copy.db", "--data", "live")
    assert set(judge.home.iterdir()) == before and taken.read_text() == "kept"


def test_a_bad_file_is_neither_restored_nor_backed_up(judge):
    live = database_of(judge, "live", "student1")
    good = live.read_bytes()
    with closing(sqlite3.connect(judge.home / "foreign.db")) as database:
        database.execute("CREATE TABLE notes (text)")

    for contents, cause in [(b"", "not a judge database"),
                            (b"some notes\n" * 100, "not a judge database"),
                            ((judge.home / "foreign.db").read_bytes(), "not a judge database"),
                            (good[:len(good) // 2], "damaged"),
                            (good.replace(b"student1", b"student2", 1), "damaged")]:
        bad = judge.write("bad/judge.db", contents)

        assert cause in refusal(judge, "restore", bad, "--data", "live")
        assert cause in refusal(judge, "backup", "copy.db", "--data", "bad")
        assert bad.read_bytes() == contents
        shutil.rmtree(bad.parent)

    assert "No such file" in refusal(judge, "restore", "absent.db", "--data", "live")
    assert "not a regular file" in refusal(judge, "restore", "live", "--data", "live")
    assert live.read_bytes() == good and not list(judge.home.glob("copy.db*"))
    assert {path.name for path in live.parent.iterdir()} == {"judge.db", "server.lock"}


def test_every_command_leaves_a_newer_database_and_its_log_untouched(judge):
    path = database_of(judge, "newer", "student1")
    before = change_as_if_killed(path, "PRAGMA user_version = 999")

    for command in (["serve", "--listen", "127.0.0.1:0"], ["backup", "copy.db"],
                    ["user", "add", "student2"],
                    *(["user", verb, "student1"] for verb in ("token", "link", "reset"))):
        assert "newer release" in refusal(judge, *command, "--data", "newer")
    assert "newer release" in refusal(judge, "restore", path, "--data", "other")

    assert {file: file.read_bytes() for file in before} == before
    assert [entry.name for entry in judge.home.iterdir()] == ["newer"]


def test_a_second_server_is_refused_by_any_name_for_the_folder(judge):
    with Server(judge) as server:
        (judge.home / "alias").symlink_to(server.database.parent)

        assert "another server" in refusal(judge, "serve", "--listen=127.0.0.1:0", "--data=alias")
        assert server.query("SELECT value FROM settings WHERE name = 'url'") == [(server.url,)]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_root_restores_for_the_owner_of_the_folder(judge):
    folder = judge.home / "service"
    folder.mkdir()
    os.chown(folder, 1234, 1234)

    succeed(judge, "restore", database_of(judge, "old", "student1"), "--data", folder)
    assert {path.stat().st_uid for path in folder.iterdir()} == {1234}
