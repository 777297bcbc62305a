"""web/openapi.json says what the routes are, and what they answer."""

import json
import re

import pytest

from harness import ROOT
from serving import NEGATE, NEGATE_BROKEN, NEGATE_YAML, Client, Server, add_negate, sample

jsonschema = pytest.importorskip("jsonschema")

DESCRIPTION = json.loads((ROOT / "web" / "openapi.json").read_text())
OPERATIONS = {(method.upper(), path): operation for path, item in DESCRIPTION["paths"].items()
              for method, operation in item.items() if method != "parameters"}

# test_courses.py holds the courses' answers to their description.
ASKED_HERE = {(method, path) for method, path in OPERATIONS
              if not re.match("/api/(courses|assignments|join)", path)}


def test_every_route_is_described_with_who_may_use_it():
    tables = "".join(path.read_text() for path in (ROOT / "server").rglob("routes.c"))
    routes = re.findall(r'\{"([A-Z]+)", "(/api/[^"]*|/healthz)", ROLE_(\w+)', tables)

    def is_public(operation):
        return {} in (operation.get("security", DESCRIPTION["security"]) or [{}])

    assert {(method, pattern, role == "ANYONE") for method, pattern, role in routes} == {
        (method, re.sub(r"\{\w+\}", "*", path), is_public(operation))
        for (method, path), operation in OPERATIONS.items()}


def strictly(schema):
    """As JSON Schema, in which a member that is not described is an error."""
    if isinstance(schema, list):
        return [strictly(item) for item in schema]
    if not isinstance(schema, dict):
        return schema

    strict = {key: strictly(value) for key, value in schema.items()}
    if schema.get("type") == "object" and "properties" in schema:
        strict.setdefault("additionalProperties", False)
    return {"anyOf": [{"type": "null"}, strict]} if schema.get("nullable") is True else strict


def test_every_answer_fits_its_description(judge):
    called = set()

    def call(client, method, pattern, value="", body=None):
        reply = client.request(method, re.sub(r"\{\w+\}", str(value), pattern),
                               body and json.dumps(body))
        content = OPERATIONS[method, pattern]["responses"][str(reply.status)]["content"]
        schema = content[reply.headers.get_content_type()]["schema"]
        is_json = reply.headers.get_content_type() == "application/json"

        jsonschema.Draft4Validator(strictly({**schema, "components": DESCRIPTION["components"]})
                                   ).validate(reply.json if is_json else reply.text)
        if reply.status < 300:
            called.add((method, pattern))
        return reply

    with Server(judge, "--problems", add_negate(judge), device="auto") as server:
        student, stranger = server.user(), Client(server)
        for body in ({"problem": "negate", "source": NEGATE},
                     {"problem": "negate", "source": NEGATE_BROKEN, "request_key": "1"},
                     {"problem": "negate", "source": NEGATE, "run": {"N": 9}},
                     {"problem": "matmul", "source": sample("matmul", "wrong_answer").read_text()}):
            number = call(student, "POST", "/api/submissions", body=body).json["id"]
            student.done(number)
            call(student, "GET", "/api/submissions/{id}", number)

        staff, admin = server.user("instructor"), server.user("admin")
        pushed = {"id": "negate", "yaml": NEGATE_YAML.replace("4096", "512"), "reference": NEGATE}
        revision = staff.checked(call(staff, "POST", "/api/problems", body=pushed).json["id"])
        for ending in ("apply", "discard"):
            number = call(staff, "POST", "/api/rejudges", body={"problem": "negate"}).json["id"]
            staff.rejudged(number)
            call(staff, "POST", f"/api/rejudges/{{id}}/{ending}", number)

        values = {"problems": "negate", "submissions": 1, "users": student.name, "rejudges": 1,
                  "revisions": revision["id"]}
        for method, pattern in sorted(ASKED_HERE):
            value = next((value for kind, value in values.items() if kind in pattern), "")
            for client in (student, stranger, staff, admin) if method == "GET" else ():
                call(client, method, pattern, value)

        call(staff, "DELETE", "/api/problems/{id}", "negate")
        call(stranger, "POST", "/api/decode", body="// a comment")
        token = call(student, "POST", "/api/tokens", body={"label": "laptop"}).json
        call(student, "DELETE", "/api/tokens/{id}", token["id"])
        call(student, "DELETE", "/api/tokens/{id}", "current")

    assert called == ASKED_HERE
