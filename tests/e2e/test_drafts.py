"""What a server keeps from students: drafts, and sizes that a problem does not take."""

import json

from harness import BINARY
from serving import NEGATE, NEGATE_YAML, Client, Server, add_negate
from teaching import Course

COPY = NEGATE.replace("-x[i]", "x[i]")


def test_a_draft_is_seen_only_through_an_open_assignment(judge):
    judge.write("problems/exam.cu", COPY)
    judge.write("problems/exam.yaml", NEGATE_YAML.replace("negate.cu", "exam.cu") + "draft: true\n")

    with Server(judge, "--problems", add_negate(judge, "sibling: exam\n")) as server:
        course = Course(server, server.user("instructor"))
        student = course.student()
        viewers = [course.instructor, student, server.user(), Client(server)]

        def statuses():
            return [viewer.get("/api/problems/exam").status for viewer in viewers]

        assert statuses() == [200, 404, 404, 404]
        assert "exam" not in student.done(student.submit(COPY))["result"]["message"]

        course.assign([{"problem": "exam", "points": 1}])
        assert statuses() == [200, 200, 404, 404]


def test_a_run_must_satisfy_what_the_problem_requires(judge):
    with Server(judge, binary=BINARY) as server:
        reply = server.user().request("POST", "/api/submissions", json.dumps(
            {"problem": "top-k", "source": NEGATE, "run": {"N": 5, "k": 50}}))

    assert (reply.status, reply.json["error"]) == (
        400, "those sizes do not suit top-k, which needs k <= N")
