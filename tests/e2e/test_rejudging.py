"""Rejudging: what it covers, when it runs, and what applying and discarding do."""

import json
import signal

import pytest

from harness import Judge
from serving import NEGATE, NEGATE_FOREVER, NEGATE_SLOWLY, NEGATE_YAML, Client, Server
from teaching import Course

# Right, and quick, until a case has more than 4096 elements.
CAPPED = NEGATE.replace("i < N;", "i < N && i < 4096;").replace("<<<1, 256>>>", "<<<1, 1024>>>")
STRICTER = NEGATE_YAML.replace("cases:\n", "cases:\n  - {name: long, N: 4099}\n")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(Judge(tmp_path_factory.mktemp("rejudging"))) as server:
        yield server


@pytest.fixture(scope="module")
def staff(server):
    return server.user("instructor")


def start(staff, **what):
    reply = staff.request("POST", "/api/rejudges", json.dumps(what))
    assert reply.status == 202, reply.text
    return reply.json


def end(staff, rejudge, how):
    return staff.request("POST", f"/api/rejudges/{rejudge['id']}/{how}")


def graded(student, source, problem, **members):
    return student.done(student.submit(source, problem, **members))["id"]


def leaders(server, problem, version=""):
    board = Client(server).get(f"/api/problems/{problem}/leaderboard?version={version}").json
    return [entry["submission"] for entry in board["entries"]]


def test_a_rejudge_shows_its_changes_and_applies_them_at_once(server, staff):
    student = server.user()
    first = staff.push("mended")["version"]
    slow, capped = graded(student, NEGATE_SLOWLY, "mended"), graded(student, CAPPED, "mended")
    graded(student, NEGATE, "mended", run={})
    staff.push("mended", STRICTER)

    done = server.judge.run("rejudge", "-p", "mended", "--json")
    rejudge = json.loads(done.stdout)
    assert (rejudge["status"], rejudge["total"]) == ("ready", 2)
    assert [(change["submission"], change["before"]["verdict"], change["after"]["verdict"])
            for change in rejudge["changes"]] == [(capped, "accepted", "wrong_answer")]
    assert "Wrong answer" in server.judge.run("rejudge", "show", rejudge["id"]).stdout
    assert student.verdict(capped) == "accepted" and leaders(server, "mended") == []
    assert student.get("/api/ranking").json["own"] is None

    assert server.judge.run("rejudge", "apply", rejudge["id"]).returncode == 0
    assert student.verdict(capped) == "wrong_answer"
    assert server.query(f"SELECT verdict, score FROM submissions WHERE id = {capped}") == [
        ("wrong_answer", None)]
    assert leaders(server, "mended") == [slow] and leaders(server, "mended", first) == [capped]
    assert student.get("/api/ranking").json["own"]["solved"] == 1
    admin = server.user("admin")
    assert admin.rejudged(rejudge["id"])["changes"] == rejudge["changes"]
    assert "applied" in server.judge.run("rejudge", "list").stdout

    (earlier,) = student.get(f"/api/submissions/{capped}/earlier").json
    assert (earlier["result"]["verdict"], earlier["result"]["problem_version"]) == (
        "accepted", first)
    link = student.get(f"/submissions/{capped}").find(r'href="(\?before=\d+)"')
    assert 'class="verdict" data-verdict="accepted"' in student.get(
        f"/submissions/{capped}{link}").text
    assert server.user().get(f"/api/submissions/{capped}/earlier").status == 403
    assert [end(admin, rejudge, how).status for how in ("apply", "discard")] == [409, 409]


def test_the_pages_mend_a_board_within_one_version(server, staff):
    student, browser = server.user(), server.browser(staff)
    staff.push("same")
    slow, quick = graded(student, NEGATE_SLOWLY, "same"), graded(student, NEGATE, "same")
    server.query(f"UPDATE submissions SET score = 1 WHERE id = {slow}")
    server.query(f"UPDATE bests SET submission_id = {slow}, score = 1"
                 f" WHERE submission_id = {quick}")
    csrf = browser.get("/manage/rejudges").csrf

    page = browser.post_fields("/manage/rejudges", csrf=csrf, user="<nobody>")
    assert page.status == 404 and page.find(r'name="user" value="(.*?)"') == "<nobody>"

    for how, leader in (("discard", slow), ("apply", quick)):
        path = browser.post_fields("/manage/rejudges", csrf=csrf,
                                   user=student.name).headers["Location"]
        assert staff.rejudged(path.split("/")[-1])["counts"] == {
            "done": 2, "verdicts": 0, "scores": 1, "models": 0, "failed": 0}
        assert f'href="/submissions/{slow}"' in browser.get(path).text
        assert browser.post_fields(f"{path}/{how}", csrf=csrf).status == 303
        assert leaders(server, "same") == [leader]


def test_a_judge_error_or_a_stale_result_replaces_nothing(server, staff):
    student = server.user()
    staff.push("fleeting")
    number = graded(student, NEGATE, "fleeting")
    stale = staff.rejudged(start(staff, problem="fleeting")["id"])

    staff.push("fleeting", STRICTER)
    reply = end(staff, stale, "apply")
    assert reply.status == 409 and "has changed" in reply.json["error"]
    assert end(staff, stale, "discard").json["status"] == "discarded"

    staff.request("DELETE", "/api/problems/fleeting")
    failed = staff.rejudged(start(staff, user=student.name)["id"])
    assert [change["change"] for change in failed["changes"]] == ["failed"]
    assert end(staff, failed, "apply").status == 200
    assert student.verdict(number) == "accepted"
    assert student.get(f"/api/submissions/{number}/earlier").json == []


def test_an_assignment_covers_its_problems_and_its_course(server, staff):
    enrolled, outsider = server.user(), server.user()
    staff.push("set")
    staff.push("unset")
    wanted = graded(enrolled, NEGATE, "set")
    graded(enrolled, NEGATE, "unset")
    graded(outsider, NEGATE, "set")
    server.query("INSERT INTO courses (id, title) VALUES (7, 'Course')")
    server.query("INSERT INTO enrolments (course_id, user_id)"
                 f" SELECT 7, id FROM users WHERE name = '{enrolled.name}'")
    server.query("INSERT INTO assignments (id, course_id, title, opens_at, due_at)"
                 " VALUES (3, 7, 'Week 1', '2020-01-01T00:00:00.000Z', '2020-02-01T00:00:00.000Z')")
    server.query("INSERT INTO assignment_problems (assignment_id, problem) VALUES (3, 'set')")

    rejudge = json.loads(server.judge.run("rejudge", "--assignment", 3, "--json").stdout)
    assert rejudge["subject"] == "Week 1"
    assert server.query("SELECT submission_id FROM regradings"
                        f" WHERE rejudge_id = {rejudge['id']}") == [(wanted,)]


def test_a_rejudge_is_its_starters_and_its_courses(server, staff):
    course, colleague, other = Course(server, staff), *(server.user("instructor") for _ in "ab")
    student, admin = course.student(), server.user("admin")
    course.call("POST", "/instructors", {"user": colleague.name})
    staff.push("ours")
    number = int(course.assign([{"problem": "ours"}], title="Private week").split("/")[-1])
    graded(student, NEGATE, "ours")

    assert other.request("POST", "/api/rejudges", json.dumps({"assignment": number})).status == 404
    shared, own = start(staff, assignment=number), start(staff, problem="ours")

    def listed(client):
        return [rejudge["id"] for rejudge in client.get("/api/rejudges").json]

    assert listed(other) == [] and listed(colleague) == [shared["id"]]
    assert listed(staff)[:2] == listed(admin)[:2] == [own["id"], shared["id"]]
    assert "Private week" not in other.get("/manage/rejudges").text
    assert "Private week</option>" in colleague.get("/manage/rejudges").text
    for client, rejudge in ((other, shared), (other, own), (colleague, own)):
        for root in ("/api", "/manage"):
            path = f"{root}/rejudges/{rejudge['id']}"
            assert [client.get(path).status, client.request("POST", path + "/apply").status,
                    client.request("POST", path + "/discard").status] == [404] * 3

    assert end(colleague, colleague.rejudged(shared["id"]), "apply").status == 200
    assert end(admin, own, "discard").status == 200


def test_only_an_admin_changes_what_counts_in_anothers_course(server, staff):
    course, rival = Course(server, server.user("instructor")), Course(server, staff)
    student = course.student()
    staff.push("lent")
    course.assign([{"problem": "lent"}])
    number = graded(student, CAPPED, "lent")

    def applied(**what):
        rejudge = staff.rejudged(start(staff, **what)["id"])
        return rejudge, end(staff, rejudge, "apply")

    assert applied(problem="lent")[1].status == 200

    staff.push("lent", STRICTER)
    rival.call("POST", "/students", {"user": student.name})
    own = int(rival.assign([{"problem": "lent"}]).split("/")[-1])
    for what in ({"problem": "lent"}, {"user": student.name}, {"assignment": own}):
        rejudge, reply = applied(**what)
        assert reply.status == 403 and "an admin must apply it" in reply.json["error"]
    assert student.verdict(number) == "accepted"

    assert end(server.user("admin"), rejudge, "apply").status == 200
    assert student.verdict(number) == "wrong_answer"


@pytest.mark.parametrize("words, cause", [
    ("", "give one of"), ("-p relu --user admin", "give one of"), ("-p rleu", '"relu"'),
    ("-p relu", "no graded submission"), ("--user nobody", "no user"),
    ("--assignment 99", "no assignment 99"), ("apply 99", "no rejudge"),
])
def test_a_mistaken_rejudge_is_told_why(server, words, cause):
    done = server.judge.run("rejudge", *words.split())

    assert done.returncode == 2 and cause in done.stderr


def test_a_rejudge_waits_for_submissions_and_outlasts_a_crash(server, staff):
    student = server.user()
    staff.push("patient", NEGATE_YAML + "time_limit: 60\n")
    staff.push("other")
    graded(student, NEGATE, "other")

    stuck = student.submit(NEGATE_FOREVER, "patient")
    student.running(stuck)
    rejudge = start(staff, problem="other")
    later = student.submit(NEGATE_FOREVER, "patient")
    assert end(staff, rejudge, "apply").status == 409

    # With two failures behind it, the next death of its worker ends it.
    server.query(f"UPDATE submissions SET failures = 2 WHERE id = {stuck}")
    server.stop(signal.SIGKILL)
    server.start()
    student.running(stuck)
    server.kill_worker()
    student.running(later)
    assert staff.get(f"/api/rejudges/{rejudge['id']}").json["counts"]["done"] == 0

    staff.request("DELETE", "/api/problems/patient")
    assert student.get(f"/api/submissions/{later}").json["status"] == "running"
    server.kill_worker()
    assert staff.rejudged(rejudge["id"])["counts"]["done"] == 1
