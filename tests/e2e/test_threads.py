"""Many things at once. `./dev races` runs these, and all that is marked so, under TSan."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from serving import NEGATE, NEGATE_SLOWLY, NEGATE_YAML, Client, Server, add_negate, eventually
from teaching import Course

pytestmark = pytest.mark.threaded


def test_the_server_does_everything_at_once(judge):
    finished = threading.Event()

    def submit_and_watch(student):
        numbers = [student.submit(source) for source in (NEGATE, NEGATE_SLOWLY)]
        with ThreadPoolExecutor() as watchers:
            assert set(watchers.map(student.verdict, numbers * 2)) == {"accepted"}

    def rejudge():
        staff.done(first)
        reply = staff.request("POST", "/api/rejudges", json.dumps({"problem": "negate"}))
        assert reply.status == 202, reply.text
        number = staff.rejudged(reply.json["id"])["id"]
        assert staff.request("POST", f"/api/rejudges/{number}/apply").status == 200

    def reload():
        judge.write("problems/later.yaml", NEGATE_YAML)
        eventually(lambda: staff.get("/api/problems/later").status == 200)
        assert staff.push("pushed")["status"] == "passed"

    def sign_up(name):
        reply = Client(server).post_fields("/sign-up", name=name, password="a long enough phrase")
        assert reply.status == 303, reply.text

    def browse(client, *paths):
        while not finished.wait(0.05):
            for path in (*paths, "/", "/problems/negate", "/problems/negate/leaderboard",
                         "/healthz", course.page, assignment, assignment + "/leaderboard"):
                assert client.get(path).status == 200, path

    with Server(judge, "--problems", add_negate(judge), workers=2) as server:
        staff = server.user("instructor")
        course = Course(server, staff)
        students = [course.student() for _ in range(3)]
        assignment = course.assign(time_zone="Europe/Paris", due_at="2099-01-01 00:00",
                                   ).removeprefix("/api")
        first = students[0].submit(NEGATE)

        with ThreadPoolExecutor(16) as pool:
            readers = [pool.submit(browse, staff, course.page + "/gradebook", "/manage/rejudges"),
                       pool.submit(browse, server.browser(students[0]), f"/submissions/{first}")]
            writers = [*(pool.submit(submit_and_watch, student) for student in students),
                       *(pool.submit(sign_up, name) for name in ("student8", "student9")),
                       pool.submit(rejudge), pool.submit(reload)]
            try:
                for writer in writers:
                    writer.result()
            finally:
                finished.set()
            for reader in readers:
                reader.result()

        assert len(staff.get("/api/problems/negate/leaderboard").json["entries"]) == len(students)


def test_a_folder_is_graded_side_by_side(judge):
    for number in range(4):
        judge.write(f"class/student{number}/negate.cu", NEGATE)

    done = judge.run("grade", "class", "--device=cpu", "--jobs=2", "--json",
                     "--problems", add_negate(judge))

    assert done.returncode == 0, done.stderr
    assert [entry["result"]["verdict"] for entry in json.loads(done.stdout)] == ["accepted"] * 4
