"""Courses, rosters, assignments and grades, by the API and by the pages."""

import csv
import io
import re
import zipfile
from urllib.parse import urlsplit

import pytest

from browsing import browse
from harness import Judge
from serving import NEGATE, NEGATE_YAML, Client, Server, add_negate, eventually, small_judge
from teaching import DUE, OPENS, Course, call, download, refusal

TIERED = [{"problem": "negate", "points": 10, "relative_to": "reference",
           "tiers": [{"within": 2, "points": 3}, {"within": 1.2, "points": 5}]}]
FUTURE = {"opens_at": "2099-01-01 00:00", "due_at": "2099-02-01 00:00"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    judge = Judge(tmp_path_factory.mktemp("courses"))
    judge.write("problems/surprise.yaml", NEGATE_YAML.replace("Negate", "Surprise"))
    with Server(judge, "--problems", add_negate(judge), binary=small_judge(pars=True)) as running:
        running.query("REPLACE INTO reference_scores VALUES ('negate', 'card', '', '', 100)")
        running.query("REPLACE INTO pars VALUES ('relu', 'card', '', '', 10, 'us', '')")
        yield running


@pytest.fixture
def course(server):
    return Course(server, server.user("instructor"))


def table(text):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))


def links_of(course, **body):
    return {row["user"]: urlsplit(row["link"]).path
            for row in table(course.call("POST", "/links", body))}


def mark_of(student, assignment):
    (grade,) = call(student, "GET", assignment + "/grades")
    return grade["problems"][0]


def test_only_its_instructors_and_admins_manage_a_course(server, course):
    student, other, admin = course.student(), server.user("instructor"), server.user("admin")
    assignment = course.assign()
    page = assignment.removeprefix("/api")
    guarded = [course.api + "/people", course.api + "/gradebook.csv", assignment + "/grades.csv",
               assignment + "/sources.zip", course.page + "/people", course.page + "/gradebook",
               course.page + "/roster", course.page + "/new-assignment", page + "/grades",
               page + "/edit"]
    changes = [("PATCH", course.api), ("DELETE", course.api), ("PATCH", assignment),
               ("DELETE", assignment), ("POST", assignment + "/extensions"),
               ("POST", page + "/delete"), ("POST", course.page + "/people?do=links"),
               *(("POST", path) for path in guarded[6:]),
               *(("POST", f"{course.api}/{ending}")
                 for ending in ("students", "instructors", "roster", "links", "assignments"))]

    def statuses(client):
        return {client.request(method, path).status
                for method, path in [*(("GET", path) for path in guarded), *changes]}

    assert statuses(Client(server)) == {401}
    assert statuses(student) == {403}
    assert statuses(other) == {404}
    call(other, "POST", "/api/join", {"code": course.code})
    assert statuses(other) == {403}
    assert call(student, "GET", course.api)["join_code"] is None
    assert call(admin, "GET", course.api)["manages"]

    assert "role instructor" in course.call("POST", "/instructors", {"user": student.name},
                                            400)["error"]
    course.call("DELETE", f"/instructors?user={course.instructor.name}", status=400)
    course.call("POST", "/instructors", {"user": other.name})
    course.call("DELETE", f"/instructors?user={course.instructor.name}")
    course.call("GET", "", status=404)

    call(other, "DELETE", course.api, status=409)
    call(other, "DELETE", assignment)
    call(other, "DELETE", course.api)
    assert call(student, "GET", "/api/courses") == []


def test_join_codes(server, course):
    student, guesser = server.user(), server.user()
    server.query(f"UPDATE courses SET join_code = '10AB-C1D0' WHERE join_code = '{course.code}'")
    for typed in (" lo ab c i d o\n", "10ab–c1d0"):
        call(student, "POST", "/api/join", {"code": typed})
    assert course.names() == [student.name]

    course.call("DELETE", f"/students?user={student.name}")
    call(student, "GET", course.api, status=404)
    renewed = course.call("PATCH", "", {"join_code": "renew"})["join_code"]
    call(student, "POST", "/api/join", {"code": "10AB-C1D0"}, 404)

    for _ in range(10):
        call(guesser, "POST", "/api/join", {"code": "AAAA-AAAA"}, 404)
    call(guesser, "POST", "/api/join", {"code": renewed}, 429)

    assert course.call("PATCH", "", {"join_code": "off"})["join_code"] is None
    call(student, "POST", "/api/join", {"code": renewed}, 404)
    assert course.names() == []
    assert course.call("POST", "/students", {"user": student.name.upper()})["students"]


PLAIN = 'Username,Name,Email\r\nsaved1,Šárka Œ’s,a@example.edu\r\nsaved2,"Two, B",b@example.edu\r\n'
SAVED = {
    "plain": PLAIN.encode(),
    "mark": PLAIN.encode("utf-8-sig"),
    "windows": PLAIN.encode("cp1252"),
    "utf-16": PLAIN.replace(",", "\t").replace("\t B", ", B").encode("utf-16"),
    "old mac": PLAIN.replace("\r\n", "\r").encode(),
    "german excel": "sep=;\nGPU 101, Winter, 2026;;\n;;\nE-MAIL ;NAME;Login\n"
                    "a@example.edu;Šárka Œ’s;saved1 \n;;\nb@example.edu;Two, B;\xa0saved2".encode(),
    "two names": 'Last name,Notes,First Name,NetID,Email address\nŒ’s,"a\nb",Šárka,saved1,'
                 'a@example.edu\nB,,"Two,",saved2,b@example.edu\n'
                 'B,,"Two,",SAVED2,b@example.edu\n'.encode(),
    "canvas": 'Student,ID,SIS Login ID,Email\n    Points Possible,,,\n'
              'Šárka Œ’s,1,saved1,a@example.edu\n"Two,\n B",2,saved2,b@example.edu\n'.encode(),
}


def test_rosters_as_they_are_saved(course):
    for form, contents in SAVED.items():
        rows = course.call("POST", "/roster", contents)["rows"]
        assert [(row["action"], row["user"], row["full_name"], row["email"]) for row in rows
                if row["action"] != "skip"] == [
            ("create", "saved1", "Šárka Œ’s", "a@example.edu"),
            ("create", "saved2", "Two, B", "b@example.edu")], form
    assert course.names() == []
    assert course.call("POST", "/roster", b"a@example.edu\nb@example.edu")["counts"]["create"] == 2


def test_a_bad_roster_changes_nothing(server, course):
    start = b"User,Name,Student ID\nfine1,One,1\n"
    for contents, words in [
        (start + b"no good,Two,2", 'line 3: "no good" cannot be'),
        (start + b"FINE1,Other,1", "line 3: line 2 has this user name"),
        (start + b"fine2,Two, B,2", "more cells than the header"),
        (start + b",Two,2", "no user name"),
        (start + b"fine2,Two,1.2E+11", "rounded"),
        (start + b'fine2,"Two,2\nfine3,"Three",3', "line 3: a cell opens a quote"),
        (b"Name,Mark\nOne,1", "Username, Email or Student ID"),
        (b"Email\n\n", "no students"),
        (b"", "empty"),
        (b"PK\x03\x04\0\0", "workbook"),
    ]:
        assert words in course.call("POST", "/roster?apply=1", contents, 400)["error"]
    assert course.names() == []
    assert not server.query("SELECT 1 FROM users WHERE name = 'fine1'")


def test_first_sign_in_links_never_open_a_used_account(server, course):
    existing, rival = server.user(), Course(server, server.user("instructor"))
    names = ["new1", "new2", "new3", "new4"]
    roster = "\n".join(["Login", *names, existing.name, course.instructor.name]).encode()
    actions = [row["action"] for row in course.call("POST", "/roster?apply=1", roster)["rows"]]
    assert actions == ["create"] * 4 + ["enrol", "skip"]
    again = course.call("POST", "/roster?apply=1", b"Login,Section\nnew1,A\nnew2,")
    assert [row["action"] for row in again["rows"]] == ["update", "keep"]

    rival.call("POST", "/roster?apply=1", roster)
    rival.call("POST", "/links", {}, 409)

    lost = links_of(course)
    course.call("POST", "/links", {}, 409)
    fresh = links_of(course, replace=True)
    assert list(fresh) == names
    assert Client(server).get(lost["new1"]).status == 410

    browser = Client(server)
    assert browser.post_fields(fresh["new1"], password="short").status == 400
    assert browser.post_fields(fresh["new1"], password="long enough").status == 303
    assert "GPU &lt;b&gt;101" in browser.get("/courses").text

    assert server.judge.run("user", "token", "new2").returncode == 0
    server.query("UPDATE users SET role = 'admin' WHERE name = 'new3'")
    server.query("UPDATE invitations SET expires_at = '2020'"
                 " WHERE user_id = (SELECT id FROM users WHERE name = 'new4')")
    for link in fresh.values():
        assert Client(server).post_fields(link, password="somebody else").status == 410
    assert list(links_of(course)) == list(links_of(course, replace=True)) == ["new4"]


def test_the_next_roster_adopts_unused_accounts_that_have_lost_their_course(server, course):
    roster = b"Login\nleft1\nleft2\nleft3"
    course.call("POST", "/roster?apply=1", roster)
    old = links_of(course)
    assert Client(server).post_fields(old["left2"], password="long enough").status == 303
    course.call("DELETE", "/students?user=left3")

    again = Course(server, course.instructor)
    again.call("POST", "/roster?apply=1", roster)
    assert list(links_of(again)) == ["left3"]

    course.call("DELETE", "")
    again.call("POST", "/roster", roster)
    again.call("POST", "/links", {}, 409)
    again.call("POST", "/roster?apply=1", roster)
    assert [Client(server).get(link).status for link in old.values()] == [410] * 3
    (link,) = links_of(again).values()
    assert "left1" in Client(server).get(link).text
    assert Client(server).post_fields(link, password="long enough").status == 303


def test_a_newer_roster_finds_the_students_of_an_older_one(server, course):
    first, second = "same1@example.edu", "same2@example.edu"
    course.call("POST", "/roster?apply=1", f"Email;Name;Student ID\n{first};One;1\n{second};Two;2")

    def outcomes(rows, ending=""):
        report = course.call("POST", "/roster" + ending,
                             "Username;Email;Name;Student ID;Section\n" + rows)
        return [(row["action"], row["user"], row["note"]) for row in report["rows"]]

    for rows, words in [
        (f"same1;{first};One;2;", "another student matches too"),
        (f"same1;{first};One;9;", "but other details"),
        ("same9;;Nine;1;", "but other details"),
        (f"{server.user().name};{first};;;", "under another account"),
        (f"same1;{first};;;\nsame9;;One;1;", "line 2 is for this student too"),
    ]:
        action, _, note = outcomes(rows)[-1]
        assert action == "error" and words in note

    newer = f"same1;{first.upper()};One;;A\nsame2;moved@example.edu;Two;2;\nsame3;;Three;3;"
    assert outcomes(newer) == outcomes(newer, "?apply=1") == [
        ("update", first, f"the student {first} has this email, and keeps that user name"),
        ("update", second, f"the student {second} has this ID, and keeps that user name"),
        ("create", "same3", None)]
    assert [action for action, _, _ in outcomes(newer)] == ["keep"] * 3
    assert [(row["user"], row["email"], row["section"])
            for row in course.call("GET", "/people")["students"]] == [
        (first, first.upper(), "A"), (second, "moved@example.edu", ""), ("same3", "", "")]


def test_what_is_wrong_with_an_assignment_is_named(course):
    assignment = course.assign(TIERED, time_zone="america/new_york")
    stored = call(course.instructor, "GET", assignment)
    assert (stored["time_zone"], stored["opens_at"], stored["due_at"], stored["possible"]) == (
        "America/New_York", "2020-01-01T05:00:00.000Z", "2020-01-11T04:59:59.000Z", 15)

    for change, words in [
        ({"due_at": "2020-03-08 02:30"}, "does not exist in America/New_York"),
        ({"due_at": "2020-11-01 01:30"}, "comes twice"),
        ({"due_at": "2019-01-01 01:30"}, "after the opening time"),
        ({"time_zone": "Europe/Berlim"}, "Europe/Berlin"),
        ({"late_penalty": 101}, "from 0 to 100"),
        ({"late_penalti": 1}, 'did you mean "late_penalty"'),
        ({"leaderboard": "secret"}, "named, anonymous or hidden"),
        ({"title": " "}, "title is missing"),
        ({"problems": []}, "from 1 to"),
        ({"problems": [{"problem": "negat"}]}, 'did you mean "negate"'),
        ({"problems": TIERED * 2}, "twice"),
        ({"problems": [{**TIERED[0], "relative_to": "par"}]}, "has no par"),
        ({"problems": [{**TIERED[0], "tiers": "2x: 5, 1x: 3"}]}, "must give more points"),
        ({"problems": [{**TIERED[0], "tiers": "fast"}]}, "as in 2x: 3"),
    ]:
        assert words in refusal(course.instructor, "PATCH", assignment, change)
    assert call(course.instructor, "PATCH", assignment, stored)["problems"][0]["possible"] == 15


def test_problems_are_unseen_until_they_open(server, course):
    student, last_year = course.student(), Course(server, course.instructor)
    veteran = last_year.student()
    last_year.assign([{"problem": "surprise"}])
    assignment = course.assign([{"problem": "surprise"}], **FUTURE)

    for client in (student, Client(server)):
        for path in ("/", "/api/problems"):
            assert "surprise" not in client.get(path).text.lower()
        for path in ("/problems/surprise", "/api/problems/surprise",
                     "/problems/surprise/leaderboard"):
            assert client.get(path).status == 404
    for path in (course.page, course.api + "/assignments", course.api + "/gradebook", assignment,
                 assignment + "/grades", assignment + "/leaderboard", assignment[4:],
                 assignment[4:] + "/leaderboard"):
        reply = student.get(path)
        assert reply.status == 200 and "surprise" not in reply.text.lower()
    call(student, "POST", "/api/submissions", {"problem": "surprise", "source": NEGATE}, 404)
    assert veteran.get("/problems/surprise").status == 200
    assert course.instructor.get("/problems/surprise").status == 200

    mistake = course.assign([{"problem": "matmul"}], **FUTURE)
    assert veteran.get("/problems/matmul").status == 404
    call(course.instructor, "DELETE", mistake)
    assert veteran.get("/problems/matmul").status == 200

    call(course.instructor, "PATCH", assignment, {"opens_at": None})
    assert student.get("/problems/surprise").status == 200
    assert call(student, "GET", course.api + "/assignments")[0]["problems"]


def test_the_best_submission_after_its_penalty_counts(server, course):
    student, idle = course.student(), course.student()
    assignment = course.assign(TIERED, late_penalty=10)

    def points_after(score, at, **more):
        course.record(student.name, score, at, **{"device": "card", **more})
        return mark_of(student, assignment)["points"]

    assert points_after(1, "2019-12-31T23:59:59.999Z") == 0
    assert points_after(1, "2020-01-02T00:00:00.000Z", run="'{}'") == 0
    assert points_after(None, "2020-01-02T00:00:00.000Z") == 0
    assert points_after(1, "2020-01-03T00:00:00.000Z", device="unmeasured") == 10
    assert mark_of(student, assignment)["speed"] is None
    assert points_after(200, "2020-01-10T23:59:59.999Z") == 13
    assert points_after(120, "2020-01-11T00:00:00.000Z") == 13.5
    counted = mark_of(student, assignment)
    assert points_after(1, "2020-01-12T00:00:00.000Z") == 13.5
    assert (counted["days_late"], counted["ratio"]) == (1, 1.2)

    def extend(due, status=200):
        call(course.instructor, "POST", assignment + "/extensions",
             {"user": student.name, "due_at": due}, status)
        return mark_of(student, assignment)["points"]

    assert extend("2020-01-09 12:00", 400) == 13.5
    assert extend("2020-01-11 12:00") == 15
    assert "Sat 11 Jan 2020, 12:00" in student.get(assignment[4:]).text
    assert "11 Jan" not in idle.get(assignment[4:]).text
    assert extend(None) == 13.5

    server.query("UPDATE submissions SET verdict = 'wrong_answer', score = NULL"
                 f" WHERE id = {counted['submission']}")
    course.assign([{"problem": "relu", "points": 1, "tiers": "1.5x: 2"}])
    course.record(student.name, 15, problem="relu", device="card")
    book = course.call("GET", "/gradebook")
    assert book["possible"] == 18
    assert {row["user"]: row["points"] for row in book["students"]} == {student.name: 16,
                                                                        idle.name: 0}
    assert len(call(idle, "GET", course.api + "/gradebook")["students"]) == 1


def test_speed_is_compared_with_the_reference_of_the_same_version(server, course):
    student = course.student()
    assignment = course.assign(TIERED, due_at="2099-01-01 00:00")
    student.done(student.submit(NEGATE))

    assert eventually(lambda: mark_of(student, assignment)["ratio"]) == 1
    assert len(call(student, "GET", assignment + "/leaderboard")["entries"]) == 1

    server.query("INSERT INTO reference_scores SELECT problem, device, 'earlier', model,"
                 " score / 1.5 FROM reference_scores WHERE device = 'emulator'")
    server.query("UPDATE submissions SET problem_version = 'earlier'"
                 f" WHERE id = {mark_of(student, assignment)['submission']}")
    assert mark_of(student, assignment)["points"] == 13
    assert call(student, "GET", assignment + "/leaderboard")["entries"] == []


def test_the_time_of_receipt_counts_and_late_work_gets_a_verdict(server, course):
    student = course.student()
    assignment = course.assign()
    number = student.submit(NEGATE)
    assert student.verdict(number) == "accepted"
    assert mark_of(student, assignment)["points"] == 0

    server.query("UPDATE submissions SET created_at = '2020-01-10T23:59:59.000Z'"
                 f" WHERE id = {number}")
    assert mark_of(student, assignment)["points"] == 10

    waiting = course.record(student.name)
    server.query(f"UPDATE submissions SET status = 'running', verdict = NULL WHERE id = {waiting}")
    assert mark_of(student, assignment)["pending"] == 1
    for page in (student.get(assignment[4:]), course.instructor.get(course.page + "/gradebook")):
        assert "pending" in page.text


def test_a_judge_error_is_flagged_until_it_is_regraded(server, course):
    student, full, partial = course.student(), course.student(), course.student()
    assignment, staff = course.assign(TIERED, due_at="2099-01-01 00:00"), course.instructor
    number = int(assignment.split("/")[-1])
    failed = [student.done(student.submit(NEGATE))["id"], course.record(full.name),
              course.record(partial.name)]
    server.query("UPDATE submissions SET verdict = 'judge_error', score = NULL"
                 f" WHERE id IN {tuple(failed)}")
    course.record(full.name, 100, device="card")
    course.record(partial.name, 200, device="card")

    for path, column in ((course.api + "/gradebook.csv", "needs_regrading"),
                         (assignment + "/grades.csv", "negate needs_regrading")):
        assert {row["user"]: row[column] for row in table(call(staff, "GET", path))} == {
            student.name: "1", full.name: "0", partial.name: "1"}
    assert "needs regrading" in student.get(assignment[4:]).text

    pages = (course.page + "/gradebook", assignment[4:] + "/grades")
    for page in map(staff.get, pages):
        assert page.text.count(">needs regrading<") == 2 and "the judge failed" in page.text
        form = staff.get(page.find(r'href="(/manage/rejudges.*?)"'))
        assert f'value="{number}" selected' in form.text

    for other in (full, partial):
        course.call("DELETE", f"/students?user={other.name}")
    rejudge = call(staff, "POST", "/api/rejudges", {"assignment": number}, 202)["id"]
    staff.rejudged(rejudge)
    call(staff, "POST", f"/api/rejudges/{rejudge}/apply")
    assert mark_of(student, assignment)["correctness"] == 10
    assert not any("regrading" in staff.get(path).text for path in pages)


def test_leaderboards(course):
    fast, slow, late = course.student(), course.student(), course.student()
    assignment = course.assign()
    course.record(slow.name, 300)
    course.record(fast.name, 100)
    course.record(slow.name, 1, device="card")
    course.record(late.name, 1, "2020-01-11T00:00:00.000Z")

    def board(client):
        return [(entry["rank"], entry["user"], entry["scores"])
                for entry in call(client, "GET", assignment + "/leaderboard")["entries"]]

    named = [(1, fast.name, [100]), (2, slow.name, [300])]
    assert board(slow) == named
    call(course.instructor, "PATCH", assignment, {"leaderboard": "anonymous"})
    assert board(slow) == [(1, None, [100]), (2, slow.name, [300])]
    assert fast.name not in slow.get(assignment[4:] + "/leaderboard").text
    call(course.instructor, "PATCH", assignment, {"leaderboard": "hidden"})
    call(slow, "GET", assignment + "/leaderboard", status=403)
    assert slow.get(assignment[4:] + "/leaderboard").status == 403
    assert board(course.instructor) == named


def test_exports(course):
    course.call("POST", "/roster?apply=1", b"User,Name,Section\naux,=1+1,@A\nexport2,-2,+3")
    assignment = course.assign(title='=SUM("a")/../b')
    best = course.record("aux", 5)
    course.record("aux")
    course.record("export2")
    latest = course.record("export2")

    book = table(course.call("GET", "/gradebook.csv"))
    grades = table(call(course.instructor, "GET", assignment + "/grades.csv"))
    headers, archive = download(course.instructor, assignment + "/sources.zip")
    assert headers["Content-Disposition"] == 'attachment; filename="sum-a-b-sources.zip"'
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        sources = {name: files.read(name).decode() for name in files.namelist()}
    index = table(sources.pop("sum-a-b-sources/index.csv"))

    assert sources == {"sum-a-b-sources/negate/_aux.cu": f"// µ {best}",
                       "sum-a-b-sources/negate/export2.cu": f"// µ {latest}"}
    assert [row["total"] for row in book] == [row["negate points"] for row in grades] == ["10", "0"]
    for rows in (book, grades, index):
        assert rows[0]["full_name"] == "'=1+1"
        assert not [cell for row in rows for cell in (*row, *row.values())
                    if re.match("[=+@-]", cell)]


def test_the_assignment_form_keeps_what_was_typed(course):
    fields = {"title": "Week <1>", "opens_at": OPENS, "due_at": "2020-10-25T02:30",
              "time_zone": "Europe/Berlin", "late_penalty": "12,5 %", "late_penalty_cap": "50",
              "leaderboard": "anonymous", "problem0": "", "problem1": "negate", "points1": "7",
              "tiers1": "1.2×: 5; 2x=3", "relative_to1": ""}
    path = course.page + "/new-assignment"

    refused = course.instructor.post_fields(path, **fields)
    assert refused.status == 400 and "comes twice" in refused.text
    assert refused.find(r'name="due_at" type="text" value="(.*?)"') == fields["due_at"]
    assert refused.find(r'name="title" value="(.*?)"') == fields["title"]
    assert refused.find(r'name="tiers0" value="(.*?)"') == fields["tiers1"]
    assert 'value="anonymous" selected' in refused.text
    assert 'name="problem3"' in course.instructor.post_fields(path, **fields, more="rows").text
    assert course.call("GET", "/assignments") == []

    fields["due_at"] += "+01:00"
    page = course.instructor.post_fields(path, **fields).headers["Location"]
    (stored,) = course.call("GET", "/assignments")
    assert (stored["due_at"], stored["late_penalty"]) == ("2020-10-25T01:30:59.000Z", 12.5)
    form = course.instructor.get(page + "/edit")
    assert form.find(r'name="due_at" type="text" value="(.*?)"') == fields["due_at"]
    assert form.find(r'name="tiers0" value="(.*?)"') == "2x: 3, 1.2x: 5"


def test_the_other_forms(server, course):
    student, browser = course.student(), server.browser(course.instructor)
    page = course.assign()[4:]
    people = course.page + "/people?do="
    csrf = browser.get(page).csrf

    def post(path, status=303, **fields):
        reply = browser.post_fields(path, csrf=csrf, **fields)
        assert reply.status == status, reply.text
        return reply

    refused = post(page + "/grades", 400, user=student.name, due_at="tomorrow")
    assert refused.find(r'name="due_at" value="(.*?)"') == "tomorrow"
    post(page + "/grades", user=student.name, due_at="2020-02-01T10:00")
    post(page + "/edit", title="Week 2", opens_at="", problem0="negate")
    assert re.search("Week 2.*Sat 1 Feb 2020", student.get(course.page).text, re.DOTALL)
    post(page + "/delete")

    assert 'value="nobody"' in post(people + "add_student", 404, user="nobody").text
    post(people + "remove_student", user=student.name)
    assert course.names() == []
    course.call("POST", "/roster?apply=1", b"form1@example.edu")
    assert table(post(people + "links", 200).text)[0]["user"] == "form1@example.edu"
    assert post(people + "delete").headers["Location"] == "/courses"
    course.call("GET", "", status=404)


def test_there_are_no_links_under_single_sign_on(judge):
    with Server(judge, "--trusted-proxy", "127.0.0.1", "--user-header", "X-User") as server:
        course = Course(server, server.user("instructor"))
        course.call("POST", "/roster?apply=1", b"Login,Email\nnew1,new1@example.edu")
        renamed = course.call("POST", "/roster", b"Login,Email\nnew2,new1@example.edu")
        assert "under another account" in renamed["rows"][0]["note"]
        assert "single sign-on" in course.call("POST", "/links", {}, 409)["error"]
        assert Client(server).request("GET", course.api, headers={"X-User": "new1"}).status == 200


def test_a_course_is_run_from_the_browser(server):
    instructor, student = server.user("instructor"), server.user()
    roster = server.judge.write("roster.csv", "Login;Name\nweb1;Zoë\nweb2;Two".encode("utf-16"))

    with browse(server) as browser:
        def follow(words):
            browser.wait_for("main a, main button", words)
            next(link for link in browser.all("main a, main button") if link.text == words).click()

        browser.sign_in(instructor)
        browser.open("/courses")
        browser.fill(title="GPU 102")
        follow("Create")
        follow("People")
        code = browser.one(".join-code").text
        follow("Import a roster")
        browser.one("#file").send_keys(str(roster))
        follow("Preview")
        browser.wait_for(".tag", "New account: 2")
        follow("Import")
        browser.wait_for(".student", "Zoë")

        follow("Assignments")
        follow("New assignment")
        browser.fill(title="Week 1", problem0="negate", points0="4")
        for name, value in (("opens_at", OPENS), ("due_at", DUE)):
            browser.driver.execute_script("arguments[0].value = arguments[1]",
                                          browser.one(f"[name={name}]"), value)
        follow("Save")
        browser.wait_for(".task", "4 points")

        joiner = server.browser(student)
        invitation = joiner.get(f"/join/{code}")
        joined = joiner.post_fields("/join", csrf=invitation.csrf,
                                    code=invitation.find(r'name="code" value="(.*?)"'))
        assert "Week 1" in joiner.get(joined.headers["Location"]).text

        follow("Grades")
        browser.one("#student-filter").send_keys("web")
        browser.one(".sorter").click()
        browser.one(".sorter").click()
        assert browser.texts("tr:not([hidden]) .student a") == ["web2", "web1"]
