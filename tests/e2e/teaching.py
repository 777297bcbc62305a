"""A course on a server under test, and calls that are held to web/openapi.json."""

import json
import re
import urllib.request

import pytest

from harness import MODEL
from test_openapi import DESCRIPTION, strictly

jsonschema = pytest.importorskip("jsonschema")

OPENS, DUE = "2020-01-01 00:00", "2020-01-10 23:59"
ON_TIME = "2020-01-05T12:00:00.000Z"


def call(client, method, path, body=None, status=200):
    """The answer, which must have that status, and fit its description."""
    reply = client.request(method, path, json.dumps(body) if isinstance(body, dict) else body)
    assert reply.status == status, reply.text

    kind = reply.headers.get_content_type()
    answer = reply.json if kind == "application/json" else reply.text
    operation = DESCRIPTION["paths"][re.sub(r"/\d+", "/{id}", path.split("?")[0])][method.lower()]
    schema = operation["responses"][str(status)]["content"][kind]["schema"]
    jsonschema.Draft4Validator(strictly({**schema, "components": DESCRIPTION["components"]})
                               ).validate(answer)
    return answer


def refusal(client, method, path, body=None, status=400):
    return call(client, method, path, body, status)["error"]


def download(client, path):
    """The headers and the bytes."""
    request = urllib.request.Request(client.server.url + path,
                                     headers={"Authorization": f"Bearer {client.token}"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return response.headers, response.read()


class Course:
    def __init__(self, server, instructor):
        self.server = server
        self.instructor = instructor
        made = call(instructor, "POST", "/api/courses", {"title": "GPU <b>101</b>"}, 201)
        self.code = made["join_code"]
        self.page = f"/courses/{made['id']}"
        self.api = "/api" + self.page

    def call(self, method, ending, body=None, status=200):
        return call(self.instructor, method, self.api + ending, body, status)

    def student(self):
        student = self.server.user()
        call(student, "POST", "/api/join", {"code": self.code})
        return student

    def names(self):
        return [student["user"] for student in self.call("GET", "/people")["students"]]

    def assign(self, problems=({"problem": "negate"},), **members):
        """The new assignment's path in the API."""
        body = {"title": "Homework 1", "time_zone": "UTC", "opens_at": OPENS, "due_at": DUE,
                "problems": problems, **members}
        return f"/api/assignments/{self.call('POST', '/assignments', body, 201)['id']}"

    def record(self, name, score=None, at=ON_TIME, problem="negate", device="emulator", run="NULL"):
        """Stores a graded submission, accepted if it has a score, and returns its id."""
        verdict = "accepted" if score else "wrong_answer"
        model = MODEL if device == "emulator" else ""
        ((number,),) = self.server.query(
            "INSERT INTO submissions (user_id, problem, file_name, status, created_at, verdict,"
            f" device, model, score, run) SELECT id, '{problem}', '../x.cu', 'done', '{at}',"
            f" '{verdict}', '{device}', '{model}', {score or 'NULL'}, {run} FROM users"
            f" WHERE name = '{name}' RETURNING id")
        self.server.query(f"INSERT INTO sources VALUES ({number}, '// µ {number}')")
        return number
