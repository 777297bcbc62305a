"""The JSON API: who may see what, and what bad requests get."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import PROBLEMS, Judge
from serving import NEGATE, NEGATE_BROKEN, Client, Server, add_negate

LIMIT = 256 * 1024


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    judge = Judge(tmp_path_factory.mktemp("home"))
    with Server(judge, "--problems", add_negate(judge)) as server:
        yield server


@pytest.fixture(scope="module")
def student(server):
    return server.user()


def upload(**members):
    return json.dumps({"problem": "negate", "source": NEGATE, **members})


def test_problems_are_public_and_references_are_not(server):
    anyone = Client(server)
    problem = anyone.get("/api/problems/negate")

    assert {*PROBLEMS, "negate"} <= {entry["id"] for entry in anyone.get("/api/problems").json}
    assert "solve(" in problem.json["starter"]
    assert "-x[i]" not in problem.text + anyone.get("/problems/negate").text


def test_a_submission_is_on_disk_when_it_is_acknowledged(server, student):
    reply = student.request("POST", "/api/submissions", upload(source=NEGATE_BROKEN))
    number = reply.json["id"]

    assert (reply.status, reply.headers["Location"]) == (202, f"/api/submissions/{number}")
    assert (reply.json["user"], reply.json["problem"]) == (student.name, "negate")
    assert server.query(f"SELECT source FROM sources WHERE submission_id = {number}") == [
        (NEGATE_BROKEN,)]


def test_a_wait_ends_with_the_result_and_errors_name_the_users_file(student):
    number = student.submit(NEGATE_BROKEN, file_name="../homework/mine'; --.cu")
    while (submission := student.get(f"/api/submissions/{number}?wait=30").json)["result"] is None:
        assert submission["status"] in ("queued", "running")

    assert submission["file_name"] == "mine'; --.cu"
    assert "mine'; --.cu(2)" in submission["result"]["compiler_output"]
    assert submission["rank"] is submission["progress"] is submission["queue_position"] is None


def test_submissions_sent_at_once_are_each_stored_once(server, student):
    with ThreadPoolExecutor(8) as pool:
        numbers = list(pool.map(student.submit, [NEGATE] * 8))

    assert len(set(numbers)) == 8
    assert {student.verdict(number) for number in numbers} == {"accepted"}


@pytest.mark.parametrize("path", ["/api/submissions/{}", "/api/submissions/{}/source",
                                  "/submissions/{}"])
def test_only_the_owner_and_staff_see_a_submission(server, student, path):
    path = path.format(student.submit(NEGATE))
    clients = [student, server.user("instructor"), server.user("admin"), server.user(),
               Client(server), Client(server, "judge_wrong")]
    replies = [client.get(path) for client in clients]

    assert [reply.status for reply in replies] == [200, 200, 200, 403, 401, 401]
    assert not [reply for reply in replies[3:] if "threadIdx" in reply.text]


def test_submitting_needs_a_token(server):
    reply = Client(server).request("POST", "/api/submissions", upload())

    assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert "token" in reply.json["error"]


BAD_BODIES = {
    "empty": (upload(source=""), 400, "empty"),
    "binary": (upload(source="\x7fELF\0\0"), 400, "not text"),
    "one byte too large": (upload(source="x" * (LIMIT + 1)), 413, "256 KiB"),
    "far too large": (upload(source="x" * 20 * LIMIT), 413, "256 KiB"),
    "unknown problem": (upload(problem="negat"), 404, "negate"),
    "no source": ('{"problem": "negate"}', 400, '"source"'),
    "mistyped problem": (upload(problem=7), 400, '"problem"'),
    "mistyped name": (upload(file_name=7), 400, '"file_name"'),
    "no body": ("", 400, "JSON"),
    "trailing text": (upload() + "x", 400, "JSON"),
    "deep": ("[" * 10000, 400, "nests"),
    "not UTF-8": (b'{"problem": "negate", "source": "\xff"}', 400, "UTF-8"),
}


@pytest.mark.parametrize("name", BAD_BODIES)
def test_a_bad_submission_is_refused_with_its_cause(server, student, name):
    body, status, cause = BAD_BODIES[name]
    before = server.query("SELECT count(*) FROM submissions")
    reply = student.request("POST", "/api/submissions", body)

    assert reply.status == status and cause in reply.json["error"]
    assert server.query("SELECT count(*) FROM submissions") == before


def test_the_largest_source_fits_however_it_is_escaped(student):
    source = "#error " + "x" * (LIMIT - 7)
    escaped = "".join(f"\\u{ord(character):04x}" for character in source)
    reply = student.request("POST", "/api/submissions",
                            f'{{"problem": "negate", "source": "{escaped}"}}')

    assert reply.status == 202
    assert student.get(reply.headers["Location"] + "/source").text == source


def test_a_huge_body_is_refused_whether_declared_or_chunked(student):
    declared = student.request("POST", "/api/submissions", headers={"Content-Length": str(1 << 40)})
    chunked = student.request("POST", "/api/submissions", iter([b"x" * LIMIT] * 8))

    assert (declared.status, chunked.status) == (413, 413)


@pytest.mark.parametrize("method, path, status", [
    ("GET", "/api/nothing", 404),
    ("GET", "/api/problems/nothing", 404),
    ("GET", "/api/problems/%ff%0a/leaderboard", 404),
    ("GET", "/api/problems/../problems/relu", 404),
    ("GET", "/api/problems/relu/leaderboard?limit=0", 400),
    ("GET", "/api/submissions/999999", 404),
    ("GET", "/api/submissions/99999999999999999999", 404),
    ("GET", "/api/submissions/1?wait=soon", 400),
    ("DELETE", "/api/problems", 405),
])
def test_other_mistakes_get_an_error_in_json(student, method, path, status):
    reply = student.request(method, path)

    assert reply.status == status and reply.json["error"]


def test_a_board_belongs_to_one_device(server, student):
    student.done(student.submit(NEGATE))
    own = Client(server).get("/api/problems/negate/leaderboard").json
    other = Client(server).get("/api/problems/negate/leaderboard?device=NVIDIA%20H100").json

    assert (own["device"], own["entries"][0]["score"]["unit"]) == ("emulator", "cycles")
    assert (other["device"], other["entries"]) == ("NVIDIA H100", [])
    assert other["devices"] == ["emulator"]
