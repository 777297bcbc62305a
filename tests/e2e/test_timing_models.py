"""An upgrade to a new timing model: scores of two models never meet, and no grade moves until a
rejudge is applied. The data is a dump of a server of the first release."""

import re
import sqlite3
from contextlib import closing

import pytest

from harness import MODEL, ROOT, Judge
from serving import NEGATE, NEGATE_SLOWLY, Client, Server, eventually
from teaching import call, refusal

DUMP = (ROOT / "tests" / "fixtures" / "first-release.sql").read_text()
OLD = "a100-1"
BOARD = "/api/problems/negate/leaderboard"
DUE = "A rejudge is due"

# The dump's submissions. Its assignment 1 has tiers relative to par, and 2 to the reference.
SLOW, PLAIN, TUNED, OTHER_SLOW, BROKEN = range(1, 6)
OLD_POINTS = {"student2": [13, 15], "student3": [15, 15], "student4": [10, 10]}

# Puts the old scores far below any new one, so that a mix of the two could not pass unseen.
SHRINK = """
    UPDATE submissions SET score = score / 1024;
    UPDATE bests SET score = score / 1024;
    UPDATE pars SET score = score / 1024;
    UPDATE reference_scores SET score = score / 1024;
    UPDATE results SET result = json_replace(result, '$.score.value',
                                             json_extract(result, '$.score.value') / 1024.0);"""


def write_old_database(path, changes=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(DUMP + SHRINK + changes)


def upgraded(judge, changes=""):
    server = Server(judge)
    server.user_count = 4  # the names up to there are taken
    write_old_database(server.database, changes)
    return server


def user(server, name):
    return Client(server, re.search(rf"{name}'s token in it is (\w+)", DUMP)[1])


@pytest.fixture(scope="module")
def unchanged(tmp_path_factory):
    """For tests that only look. The new model's par and reference have their scores."""
    with upgraded(Judge(tmp_path_factory.mktemp("models"))) as server:
        await_yardsticks(server)
        yield server


@pytest.fixture
def server(judge):
    with upgraded(judge) as running:
        yield running


def await_yardsticks(server):
    server.par("negate")
    eventually(lambda: server.query(f"SELECT * FROM reference_scores WHERE model = '{MODEL}'"))


def points(server):
    book = call(user(server, "instructor1"), "GET", "/api/courses/1/gradebook")
    return {student["user"]: [grade["points"] for grade in student["grades"]]
            for student in book["students"]}


def mark(server, name, assignment):
    (grade,) = call(user(server, name), "GET", f"/api/assignments/{assignment}/grades")
    return grade["problems"][0]


def leaders(server, query=""):
    return [entry["submission"] for entry in Client(server).get(BOARD + query).json["entries"]]


def charted(student, query=""):
    page = student.get("/problems/negate/history" + query).text
    return [int(number) for number in re.findall(r"<title>Submission (\d+):", page)]


def rejudged(staff, **what):
    """The path of a rejudge that is ready."""
    number = call(staff, "POST", "/api/rejudges", what, 202)["id"]
    staff.rejudged(number)
    return f"/api/rejudges/{number}"


def test_an_upgrade_moves_no_grade_and_no_result(unchanged, tmp_path):
    write_old_database(tmp_path / "old.db")
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        assert unchanged.query("SELECT * FROM results") == old.execute(
            "SELECT * FROM results").fetchall()

    assert points(unchanged) == OLD_POINTS
    for name, assignment in (("student3", 1), ("student2", 2)):
        counted = mark(unchanged, name, assignment)
        assert (counted["model"], counted["ratio"]) == (OLD, 1)
    assert mark(unchanged, "student2", 1)["outdated_scores"] == 2
    assert unchanged.query("PRAGMA foreign_key_check") == []


def test_the_present_boards_start_empty_and_the_earlier_ones_stay(unchanged):
    student = user(unchanged, "student2")

    for path, key, size in ((BOARD, "entries", 3), ("/api/ranking", "entries", 3),
                            ("/api/users/student2", "bests", 1),
                            ("/api/assignments/1/leaderboard", "entries", 3)):
        present, earlier = student.get(path).json, student.get(f"{path}?model={OLD}").json
        assert (present["model"], present[key]) == (MODEL, []), path
        assert (present["earlier_models"], present["rejudge_due"]) == ([OLD], True), path
        assert (earlier["model"], len(earlier[key])) == (OLD, size), path

    earlier = student.get(f"{BOARD}?model={OLD}").json
    assert leaders(unchanged, f"?model={OLD}") == [TUNED, PLAIN, OTHER_SLOW]
    assert earlier["par"] == earlier["entries"][0]["score"] != unchanged.par("negate")
    assert student.get(f"{BOARD}?model=other").status == 404

    submission = call(student, "GET", f"/api/submissions/{PLAIN}")
    assert (submission["rank"], submission["standing"]["outdated"]) == (2, True)
    assert [(attempt["model"], attempt["outdated"]) for attempt in call(
        student, "GET", "/api/submissions")["submissions"]] == [(OLD, True)] * 2


def test_the_site_says_that_a_rejudge_is_due(unchanged):
    staff, student = user(unchanged, "instructor1"), user(unchanged, "student2")

    for path in ("/", "/manage/rejudges", "/courses/1/gradebook", "/assignments/1/grades",
                 "/problems/negate/leaderboard", "/ranking", "/assignments/1/leaderboard"):
        page = staff.get(path).text
        assert DUE in page and "/manage/rejudges" in page, path
    assert DUE in unchanged.user("admin").get("/admin").text
    assert DUE not in student.get("/").text

    for path in ("/problems/negate/leaderboard", "/ranking", "/users/student2",
                 "/problems/negate/history", "/assignments/1/leaderboard"):
        page = student.get(path).text
        assert DUE in page and f"model={OLD}" in page and "/manage/rejudges" not in page, path
        assert "earlier timing model" in student.get(f"{path}?model={OLD}").text, path
    for path in (f"/submissions/{PLAIN}", "/assignments/1"):
        assert "earlier timing model" in student.get(path).text, path
    board = student.get(f"/submissions/{PLAIN}").find(r'href="([^"]+)">leaderboard<')
    assert "2 of 3" in student.get(board).text

    assert call(staff, "GET", "/api/outdated") == [
        {"model": OLD, "submissions": 4, "problems": [{"problem": "negate", "submissions": 4}]}]
    assert student.get("/api/outdated").status == 403


def test_the_command_line_names_the_models(unchanged):
    staff, student = user(unchanged, "instructor1"), user(unchanged, "student2")
    present = unchanged.run_as(student, "leaderboard", "negate").stdout
    earlier = unchanged.run_as(student, "leaderboard", "negate", "--model", OLD).stdout

    assert "rejudge is due" in present and f"--model {OLD}" in present
    assert "student3" in earlier and "student3" not in present
    assert f"earlier model {OLD}" in unchanged.run_as(student, "history").stdout
    assert f"rejudge --model {OLD}" in unchanged.run_as(staff, "rejudge", "list").stdout

    refused = unchanged.run_as(staff, "rejudge", "--model", MODEL)
    assert refused.returncode == 2 and "not an earlier timing model" in refused.stderr


def test_a_rejudge_from_before_the_upgrade_cannot_be_applied(unchanged):
    assert f"earlier timing model {OLD}" in refusal(
        user(unchanged, "instructor1"), "POST", "/api/rejudges/2/apply", status=409)


def test_a_new_submission_meets_only_the_new_model(server):
    student = user(server, "student4")
    number = student.submit(NEGATE)
    submission = student.done(number)
    await_yardsticks(server)

    assert submission["result"]["device"]["model"] == MODEL
    assert (submission["rank"], submission["standing"]["total"]) == (1, 1)
    assert leaders(server) == [number]
    assert leaders(server, f"?model={OLD}") == [TUNED, PLAIN, OTHER_SLOW]
    assert [(entry["user"], entry["points"]) for entry in student.get(
        "/api/ranking").json["entries"]] == [("student4", 100)]
    assert [entry["user"] for entry in call(
        student, "GET", "/api/assignments/2/leaderboard")["entries"]] == ["student4"]

    counted = mark(server, "student4", 2)
    assert (counted["submission"], counted["model"], counted["ratio"], counted["points"]) == (
        number, MODEL, 1, 15)

    assert charted(student) == [number]
    assert charted(student, f"?model={OLD}") == [OTHER_SLOW, BROKEN]
    diff = student.get(f"/diff?from={OTHER_SLOW}&to={number}").text
    assert "cannot be compared" in diff and "in modelled cycles" not in diff


def test_applying_a_rejudge_moves_everything_over(server):
    staff, student = user(server, "instructor1"), user(server, "student2")
    browser = server.browser(staff)
    form = browser.get("/manage/rejudges")
    started = browser.post_fields("/manage/rejudges", csrf=form.csrf,
                                  model=form.find(r'name="model" value="(.*?)"'))
    path = started.headers["Location"].replace("/manage", "/api")
    staff.rejudged(path.split("/")[-1])
    rejudge = call(staff, "GET", path)

    assert (rejudge["kind"], rejudge["total"], rejudge["counts"]["models"]) == ("model", 4, 4)
    assert {(change["before"]["model"], change["after"]["model"])
            for change in rejudge["changes"]} == {(OLD, MODEL)}
    assert leaders(server) == [] and points(server) == OLD_POINTS

    call(staff, "POST", path + "/apply")
    assert sorted(leaders(server)) == [PLAIN, TUNED, OTHER_SLOW]
    assert leaders(server, f"?model={OLD}") == [TUNED, PLAIN, OTHER_SLOW]
    assert student.get("/api/ranking").json["total"] == 3
    assert len(call(student, "GET", "/api/assignments/1/leaderboard")["entries"]) == 3
    assert charted(student) == [SLOW, PLAIN]
    for name, assignment in (("student3", 1), ("student2", 2)):
        counted = mark(server, name, assignment)
        assert (counted["model"], counted["ratio"], counted["outdated_scores"]) == (MODEL, 1, 0)

    assert call(staff, "GET", "/api/outdated") == []
    assert call(staff, "GET", path)["changes"] == rejudge["changes"]
    for page in ("/", "/manage/rejudges", "/courses/1/gradebook", "/ranking",
                 "/problems/negate/leaderboard", "/assignments/1/leaderboard"):
        assert DUE not in staff.get(page).text, page
    assert "earlier timing model" not in student.get(f"/submissions/{PLAIN}").text
    assert "earlier timing model" in student.get(
        f"/submissions/{PLAIN}?before={rejudge['id']}").text


def test_a_rejudge_moves_only_what_it_covers_and_only_for_the_course_s_staff(server):
    staff, outsider = user(server, "instructor1"), server.user("instructor")
    refusal(outsider, "POST", rejudged(outsider, model=OLD) + "/apply", status=403)

    call(staff, "POST", rejudged(staff, user="student3") + "/apply")
    assert leaders(server) == [TUNED]
    assert [mark(server, name, 1)["model"] for name in ("student2", "student3")] == [OLD, MODEL]
    assert points(server)["student2"] == OLD_POINTS["student2"]
    assert call(staff, "GET", "/api/outdated")[0]["submissions"] == 3


def test_a_rejudge_waits_for_the_par_that_the_tiers_need(server):
    staff = user(server, "instructor1")
    path = rejudged(staff, user="student3")
    await_yardsticks(server)
    server.query(f"UPDATE pars SET model = 'mislaid' WHERE model = '{MODEL}'")

    assert "take away points" in refusal(staff, "POST", path + "/apply", status=409)
    assert points(server) == OLD_POINTS

    server.query(f"UPDATE pars SET model = '{MODEL}' WHERE model = 'mislaid'")
    call(staff, "POST", path + "/apply")


def test_a_gpu_s_scores_have_no_model_and_need_no_rejudge(judge):
    on_a_card = "".join(f"UPDATE {table} SET device = 'card';"
                        for table in ("submissions", "boards", "pars", "reference_scores"))

    with upgraded(judge, on_a_card) as server:
        board = Client(server).get(f"{BOARD}?device=card&model={OLD}").json

        assert (board["model"], board["rejudge_due"], board["total"]) == (None, False, 3)
        assert call(user(server, "instructor1"), "GET", "/api/outdated") == []
        assert points(server) == OLD_POINTS


def test_a_backup_of_the_first_release_is_restored_with_its_model(judge):
    write_old_database(judge.home / "old.db")
    assert judge.run("restore", "old.db").returncode == 0

    with Server(judge) as server:
        student = user(server, "student4")
        number = student.done(student.submit(NEGATE_SLOWLY))["id"]
        assert judge.run("backup", "new.db").returncode == 0
    assert judge.run("restore", "new.db").returncode == 0

    with Server(judge) as server:
        assert leaders(server) == [number]
        assert leaders(server, f"?model={OLD}") == [TUNED, PLAIN, OTHER_SLOW]
        assert points(server)["student2"] == OLD_POINTS["student2"]
