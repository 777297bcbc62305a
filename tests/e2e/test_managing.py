"""Changing problems while the server runs: by folder, by push and by form."""

import json
import os
import re
import signal

import pytest

from harness import Judge
from serving import (NEGATE, NEGATE_BROKEN, NEGATE_SLOWLY, NEGATE_YAML, Client, Server, add_negate,
                     eventually)
from teaching import Course

RETITLED = NEGATE_YAML.replace("Negate", "Minus")
RESIZED = NEGATE_YAML.replace("4096", "512")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    judge = Judge(tmp_path_factory.mktemp("managing"))
    with Server(judge, "--problems", add_negate(judge)) as server:
        yield server


@pytest.fixture(scope="module")
def staff(server):
    return server.user("instructor")


@pytest.fixture(scope="module")
def student(server):
    return server.user()


def title_of(client, problem):
    return client.get(f"/api/problems/{problem}").json.get("title")


def error_of(staff, problem):
    """What is wrong with the problem's latest revisions."""
    return "".join(revision["error"] or "" for entry in staff.get("/api/library").json["problems"]
                   if entry["id"] == problem for revision in entry["latest"])


def text_in(page, name):
    return page.find(rf'<textarea[^>]*name="{name}"[^>]*>\n(.*?)</textarea>')


def test_a_folder_is_followed_and_a_broken_file_replaces_nothing(judge):
    with Server(judge, "--problems", add_negate(judge)) as server:
        staff = server.user("instructor")
        judge.write("problems/added.yml", NEGATE_YAML)
        judge.write("problems/unready.yaml", NEGATE_YAML.replace("negate.cu", "unready.cu"))
        judge.write("problems/unready.cu", NEGATE_BROKEN)
        os.rename(judge.write("problems/.negate.swp", RETITLED),
                  judge.home / "problems" / "negate.yaml")
        eventually(lambda: title_of(staff, "added") and title_of(staff, "negate") == "Minus")
        eventually(lambda: error_of(staff, "unready"))

        judge.write("problems/negate.yaml", RETITLED[:150])
        judge.write("problems/relu.yaml", "title: <b>\n\tx")
        (judge.home / "problems" / "added.yml").unlink()
        eventually(lambda: "negate.yaml:" in error_of(staff, "negate"))
        eventually(lambda: error_of(staff, "relu") and not title_of(staff, "added"))
        assert "negate.yaml:" in staff.get("/manage/problems").text
        assert "3 with errors" in staff.get("/").text
        assert "/manage" not in Client(server).get("/").text

        server.stop(signal.SIGKILL)
        server.start()
        assert [title_of(staff, name) for name in ("negate", "relu", "added", "unready")] == [
            "Minus", "ReLU", None, None]
        assert re.search(r"level=warning .*negate\.yaml:\d+", server.log)

        server.stop()
        judge.write("problems/negate.yaml", NEGATE_YAML)
        judge.write("problems/negate.cu", NEGATE_BROKEN)
        server.start()
        assert staff.verdict(staff.submit(NEGATE)) == "accepted"
        assert error_of(staff, "negate") and title_of(staff, "negate") == "Minus"

        os.rename(judge.home / "problems", judge.home / "away")
        eventually(lambda: staff.get("/api/library").json["trouble"])
        assert title_of(staff, "negate") == "Minus"


def test_push_sends_all_and_is_refused_when_the_check_fails(server, staff, student):
    judge = server.judge
    path = judge.write("own/pushed.yaml", NEGATE_YAML + "par: tuned.cu\n")
    judge.write("own/negate.cu", NEGATE)
    judge.write("own/tuned.cu", NEGATE_SLOWLY)
    done = judge.run("problem", "push", path)

    assert done.returncode == 0 and "passes its check" in done.stdout, done.stderr
    assert server.par("pushed") == student.done(student.submit(NEGATE_SLOWLY, "pushed")
                                                )["result"]["score"]

    judge.write("own/pushed.yaml", RETITLED)
    judge.write("own/samples/pushed/liar.cu", "// expect: wrong_answer\n" + NEGATE)
    done = judge.run("problem", "push", path)
    assert done.returncode == 1 and "liar.cu" in done.stdout and "Refused" in done.stdout

    judge.write("own/negate.cu", NEGATE_BROKEN)
    done = judge.run("problem", "push", path, "--json")
    assert done.returncode == 1 and json.loads(done.stdout)["status"] == "refused"
    assert title_of(student, "pushed") == "Negate"

    done = judge.run("problem", "push", path, environment={"JUDGE_TOKEN": student.token})
    assert done.returncode == 2 and "instructor" in done.stderr


def test_a_push_hides_a_file_and_lasts_until_it_is_withdrawn(server, staff):
    assert staff.push("negate", RETITLED)["offered"]
    server.stop()
    server.start()
    assert title_of(staff, "negate") == "Minus"
    eventually(lambda: "hidden by the push" in staff.get("/manage/problems").text)

    assert server.judge.run("problem", "withdraw", "negate").returncode == 0
    assert title_of(staff, "negate") == "Negate"
    assert server.judge.run("problem", "withdraw", "negate").returncode == 2


def test_a_push_makes_the_server_read_no_file(server, staff):
    secret = server.judge.write("secret.cu", "the_secret_word")
    yaml = NEGATE_YAML.replace("negate.cu", str(secret)) + f"par: {secret}\n"

    assert staff.push("paths", yaml)["status"] == "passed"
    assert staff.get("/api/problems/paths/source").json == {
        "id": "paths", "yaml": yaml, "reference": NEGATE, "par": None, "samples": []}

    revision = staff.push("paths", reference=f'#include "{secret}"\n' + NEGATE)
    assert revision["status"] == "refused" and "the_secret_word" not in json.dumps(revision)


@pytest.mark.parametrize("change, cause", [
    ({"id": "../up"}, "letters, digits"),
    ({"yaml": NEGATE_YAML + "tolerence: 1\n"}, "bad.yaml:14"),
    ({"yaml": 7}, '"yaml"'),
    ({"reference": " "}, "the reference: the source is empty"),
    ({"par": []}, '"par"'),
    ({"samples": [{"name": "a.cu"}]}, "each sample"),
])
def test_a_malformed_push_is_told_why(staff, change, cause):
    body = {"id": "bad", "yaml": NEGATE_YAML, "reference": NEGATE, **change}
    reply = staff.request("POST", "/api/problems", json.dumps(body))

    assert reply.status == 400 and cause in reply.json["error"]


def test_only_the_staff_manage(server, student):
    for path in ("/api/library", "/api/problems/negate/source", "/api/revisions/1",
                 "/api/rejudges", "/manage/problems", "/manage/edit?problem=negate",
                 "/manage/edit?revision=1", "/manage/revisions/1", "/manage/rejudges"):
        assert student.get(path).status == 403

    for path in ("/manage/edit?problem=negate", "/manage/problems/negate/withdraw",
                 "/manage/rejudges", "/manage/rejudges/1/apply"):
        reply = student.post_fields(path, id="negate", problem="negate")
        assert reply.status == 403 and "__global__" not in reply.text
    assert student.request("DELETE", "/api/problems/negate").status == 403


def test_the_form_keeps_what_was_typed_and_shows_the_report(server, staff):
    browser = server.browser(staff)
    csrf = browser.get("/manage/edit").csrf

    def send(query="", **fields):
        return browser.post_parts("/manage/edit" + query, csrf=csrf, **{
            "id": "typed", "yaml": NEGATE_YAML, "reference": NEGATE, "par": "", **fields})

    def report(reply):
        assert reply.status == 303, reply.text
        staff.checked(reply.headers["Location"].split("/")[-1])
        return browser.get(reply.headers["Location"])

    page = send(yaml="title: </textarea>\n", reference_file=("a.cu", NEGATE_SLOWLY.encode()))
    assert page.status == 400 and "yaml:" in page.find(r'role="alert">(.*?)<')
    assert (text_in(page, "yaml"), text_in(page, "reference")) == (
        "title: </textarea>\n", NEGATE_SLOWLY)
    assert send(id="negate").status == 409

    page = report(send(reference=NEGATE_BROKEN))
    assert "Refused" in page.text and "<script>alert" not in page.text
    again = browser.get(page.find(r'href="(/manage/edit\?revision=\d+)"'))
    assert text_in(again, "reference") == NEGATE_BROKEN

    assert "Passed" in report(send(reference_file=("a.cu", NEGATE.replace("\n", "\r\n").encode()))
                              ).text
    version = staff.get("/api/problems/typed/leaderboard").json["version"]
    assert text_in(browser.get("/manage/edit?problem=typed"), "yaml") == NEGATE_YAML

    assert version in report(send("?problem=typed", yaml=RETITLED)).text
    assert title_of(staff, "typed") == "Minus"


def test_a_typo_keeps_the_board_and_a_change_to_grading_starts_another(server, staff, student):
    def board(query=""):
        return student.get("/api/problems/ranked/leaderboard" + query).json

    def counted():
        return [best["problem"] for best in student.get(f"/api/users/{student.name}").json["bests"]]

    first = staff.push("ranked")["version"]
    number = student.submit(NEGATE, "ranked")
    assert student.done(number)["result"]["problem_version"] == first

    staff.push("ranked", RETITLED)
    assert board()["total"] == 1 and "ranked" in counted()
    assert "afresh" not in student.get("/problems/ranked/leaderboard").text
    solved = student.get("/api/ranking").json["own"]["solved"]

    second = staff.push("ranked", RESIZED)["version"]
    assert (board()["version"], board()["entries"]) == (second, []) and "ranked" not in counted()
    assert (student.get("/api/ranking").json["own"] or {"solved": 0})["solved"] == solved - 1
    assert [entry["submission"] for entry in board(f"?version={first}")["entries"]] == [number]
    assert "no leaderboard" in board("?version=other")["error"]

    page = student.get("/problems/ranked/leaderboard")
    earlier = student.get("/problems/ranked/leaderboard" + page.find(r'afresh.*?href="(.*?)"'))
    assert "earlier version" in earlier.text and f"/submissions/{number}" in earlier.text
    assert student.name in server.judge.run("leaderboard", "ranked", "--problem-version",
                                            first).stdout

    assert student.done(student.submit(NEGATE, "ranked"))["standing"]["total"] == 1
    assert len(student.get("/api/submissions?problem=ranked").json["submissions"]) == 2


def test_a_problem_of_anothers_course_is_not_replaced_or_withdrawn(server, staff):
    course, other = Course(server, server.user("instructor")), server.user("instructor")
    staff.push("assigned")
    course.assign([{"problem": "assigned"}, {"problem": "relu"}])

    for problem, who in (("relu", "only an admin may"), ("assigned", f"its pusher {staff.name}")):
        reply = other.request("POST", "/api/problems", json.dumps(
            {"id": problem, "yaml": RETITLED, "reference": NEGATE}))
        assert reply.status == 403 and who in reply.json["error"]
    page = other.post_fields("/manage/edit?problem=assigned", id="assigned", yaml=RETITLED,
                             reference=NEGATE)
    assert page.status == 403 and "Minus" in page.text and "do not teach" in page.text

    for client in (other, staff):
        reply = client.request("DELETE", "/api/problems/assigned")
        assert reply.status == 403 and "only an admin" in reply.json["error"]
    assert title_of(other, "assigned") == "Negate"

    assert staff.push("assigned", RETITLED)["offered"]
    assert course.instructor.push("assigned")["offered"]
    assert server.user("admin").request("DELETE", "/api/problems/assigned").status == 200
