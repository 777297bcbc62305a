"""A database of any earlier schema opens whole."""

import re
import sqlite3
from contextlib import closing

import pytest

from harness import ROOT
from serving import NEGATE, Client, Server, add_negate
from sweeps import sweep

FIXTURES = ROOT / "tests" / "fixtures"
MIGRATIONS = list((ROOT / "server" / "store" / "migrations").glob("*.sql"))
DUMPS = [FIXTURES / f"schema-{version + 1}.sql" for version in range(len(MIGRATIONS))]


def server_with(judge, script):
    server = Server(judge, "--problems", add_negate(judge))
    server.database.parent.mkdir(parents=True)
    with closing(sqlite3.connect(server.database)) as database:
        database.executescript(script)
    return server


def contents(server):
    """Each table's rows, by its name and its columns."""
    tables = server.query("SELECT t.name, group_concat(c.name) FROM sqlite_schema AS t,"
                          " pragma_table_info(t.name) AS c WHERE t.type = 'table'"
                          " AND t.name != 'sqlite_sequence' GROUP BY t.name")
    return {(table, columns): set(server.query(f"SELECT {columns} FROM {table}"))
            for table, columns in tables}


def assert_results_are_given_as_stored(server, admin):
    """Text for text, so that reading and writing one can neither add nor lose a member."""
    for table, path in (("results", ""), ("earlier_results", "/earlier")):
        for number, stored in server.query(f"SELECT submission_id, result FROM {table}"):
            assert f'"result":{stored}' in admin.get(f"/api/submissions/{number}{path}").text
    for number, stored in server.query("SELECT id, result FROM revisions WHERE result NOTNULL"):
        assert f'"result":{stored}' in admin.get(f"/api/revisions/{number}").text


def test_the_first_release_s_results_are_given_as_it_stored_them(judge):
    server = server_with(judge, (FIXTURES / "first-release.sql").read_text())
    token = judge.run("user", "token", "admin").stdout.split()[-1]

    with server:
        assert server.query("SELECT count(*) FROM results") == [(5,)]
        assert_results_are_given_as_stored(server, Client(server, token))


@pytest.mark.parametrize("dump", sweep(DUMPS, always=[DUMPS[0], *DUMPS[-2:]]),
                         ids=[path.stem for path in DUMPS])
def test_a_database_of_each_schema_opens_whole(judge, dump):
    server = server_with(judge, dump.read_text())

    # A user's expired credentials are cleared away with the next new one, and the dumps grow old.
    server.query("UPDATE credentials SET expires_at = '9999-01-01T00:00:00.000Z'"
                 " WHERE expires_at IS NOT NULL")
    before = contents(server)

    # This migrates it, and changes nothing else but for adding a token.
    added = judge.run("user", "token", "admin")
    assert added.returncode == 0
    assert server.query("PRAGMA user_version") == [(len(MIGRATIONS),)]
    for (table, columns), rows in before.items():
        assert rows <= set(server.query(f"SELECT {columns} FROM {table}")), table

    with server:
        student = Client(server, re.search(r"judge_\w{48}", dump.read_text())[0])
        board = student.get("/api/problems/negate/leaderboard?model=a100-1").json

        assert [(entry["user"], entry["submission"]) for entry in board["entries"]] == [
            ("student1", 1)]
        assert student.get("/api/submissions/1/source").text == NEGATE
        assert [student.verdict(number) for number in (1, 2)] == ["accepted", "compile_error"]
        assert server.query("PRAGMA foreign_key_check") == []
        assert_results_are_given_as_stored(server, Client(server, added.stdout.split()[-1]))
        if "CREATE TABLE courses" in dump.read_text():
            assert student.get("/api/courses/1/gradebook").json["students"][0]["points"] == 13


def test_old_bests_go_to_the_versions_that_their_results_name(judge):
    server = server_with(judge, (FIXTURES / "schema-4.sql").read_text() + """
            UPDATE results SET result = json_set(result, '$.problem_version', 'first');
            INSERT INTO submissions
                (id, user_id, problem, file_name, status, verdict, device, score)
                VALUES (3, 2, 'negate', 'a.cu', 'done', 'accepted', 'emulator', 9000);
            INSERT INTO results VALUES (3, '{"problem_version": "second"}');""")

    with server:
        boards = [Client(server).get(f"/api/problems/negate/leaderboard?version={version}").json
                  for version in ("first", "second", "")]
    assert [[entry["submission"] for entry in board["entries"]] for board in boards] == [
        [1], [3], []]
