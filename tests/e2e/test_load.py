"""Many users at once, their limits, and clients that are slow, idle or large."""

import hashlib
import http.client
import json
import os
import resource
import select
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import pytest

from harness import Judge
from serving import NEGATE, NEGATE_FOREVER, PATIENCE, Client, Server, add_negate, eventually

STUDENTS = 500
LARGE = 1_500_000


def connect(server, first_bytes=b""):
    host, port = server.address.split(":")
    link = socket.create_connection((host, int(port)), PATIENCE)
    link.sendall(first_bytes)
    return link


def post_head(path, length):
    return f"POST {path} HTTP/1.1\r\nHost: judge\r\nContent-Length: {length}\r\n\r\n".encode()


def response_of(link):
    response = http.client.HTTPResponse(link)
    response.begin()
    response.text = response.read().decode()
    return response


def has_ended(link):
    watch = select.poll()
    watch.register(link, select.POLLIN)
    return bool(watch.poll(0))


def send(client, **members):
    return client.request("POST", "/api/submissions",
                          json.dumps({"problem": "negate", "source": NEGATE, **members}))


def add_students(server, count):
    """API clients for new accounts, made faster than `judge user add` would."""
    names = [f"crowd{number}" for number in range(count)]
    hashes = [hashlib.blake2b(f"stored:{name}".encode(), digest_size=32).hexdigest()
              for name in names]
    listed = f"json_each('{json.dumps(dict(zip(names, hashes)))}')"

    server.query(f"INSERT INTO users (name, role) SELECT key, 'student' FROM {listed}")
    server.query("INSERT INTO credentials (user_id, kind, hash, last_used_on)"
                 f" SELECT users.id, 'token', value, date() FROM {listed} JOIN users ON name = key")
    return [Client(server, name) for name in names]


def hold_up(server):
    """Stops the worker in the middle of a grading, so that the queue stands still."""
    blocker = server.user()
    blocker.running(blocker.submit(NEGATE_FOREVER))
    (worker,) = server.workers()
    os.kill(worker, signal.SIGSTOP)
    return worker


@contextmanager
def stalled_server(folder, *arguments):
    judge = Judge(folder)
    with Server(judge, "--problems", add_negate(judge), *arguments) as server:
        worker = hold_up(server)
        try:
            yield server
        finally:
            with suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with stalled_server(tmp_path_factory.mktemp("load"), "--user-queue", 100,
                        "--user-hourly", 150) as server:
        yield server


def test_a_rush_is_stored_once_each_and_served_in_turn(tmp_path):
    def submit_twice(client):
        return {client.submit(NEGATE, request_key="once") for _ in range(2)}

    with stalled_server(tmp_path) as server:
        hoarder = server.user()
        hoard = [hoarder.submit(NEGATE) for _ in range(100)]
        crowd = add_students(server, STUDENTS)

        with ThreadPoolExecutor(100) as pool:
            receipts = list(pool.map(submit_twice, crowd))
        places = [hoarder.get(f"/api/submissions/{number}").json["queue_position"]
                  for number in hoard[:3]]
        server.stop(signal.SIGKILL)

    stored = server.query("SELECT s.id FROM submissions AS s JOIN sources ON submission_id = s.id"
                          f" WHERE s.id > {hoard[-1]} ORDER BY user_id")
    assert receipts == [set(row) for row in stored] and len(stored) == STUDENTS
    assert places == [1, 2, STUDENTS + 3]


def test_a_user_over_a_limit_is_told_when_to_come_back(server):
    student = server.user()
    first = student.submit(NEGATE, request_key="first")
    for _ in range(99):
        student.submit(NEGATE)

    refused = send(student)
    assert (refused.status, refused.headers["Retry-After"]) == (429, "10")
    assert "100 of yours are waiting" in refused.json["error"]
    assert student.submit(NEGATE, request_key="first") == first
    assert send(server.user()).status == 202

    page = server.browser(student).post_solution("negate", "// typed\n")
    assert (page.status, page.textarea.strip()) == (429, "// typed")

    server.query("UPDATE submissions SET status = 'done', verdict = 'accepted'"
                 f" WHERE id >= {first}")
    for _ in range(50):
        student.submit(NEGATE)
    refused = send(student)
    assert refused.status == 429 and "150 in the last hour" in refused.json["error"]
    assert 3000 < int(refused.headers["Retry-After"]) <= 3601


@pytest.mark.heavy
def test_trickles_are_dropped_while_a_slow_upload_and_a_long_poll_go_on(server):
    student = server.user()
    path = f"/api/submissions/{student.submit(NEGATE)}?wait=30"
    pieces, piece = 44, b"x" * 1000

    with ExitStack() as stack:
        silent, headers, body, upload, poll = [
            stack.enter_context(connect(server, first_bytes)) for first_bytes in [
                b"", b"GET / HTTP/1.1\r\nX-Slow: ", post_head("/api/decode", 100_000),
                post_head("/api/decode", pieces * len(piece)),
                f"GET {path} HTTP/1.1\r\nHost: judge\r\n"
                f"Authorization: Bearer {student.token}\r\n\r\n".encode()]]

        for _ in range(pieces):
            time.sleep(0.5)
            upload.sendall(piece)
            for link in headers, body:
                with suppress(ConnectionError):
                    link.sendall(b"x")

        assert response_of(upload).text == "x" * pieces * len(piece)
        assert json.loads(response_of(poll).text)["status"] == "queued"
        assert [has_ended(link) for link in (silent, headers, body)] == [True] * 3


def test_idle_connections_give_way(server):
    with ExitStack() as stack:
        idle = []
        for _ in range(21):
            idle += [stack.enter_context(connect(server)) for _ in range(100)]
            assert Client(server).get("/healthz").status == 200

        assert has_ended(idle[0]) and not has_ended(idle[-1])


def test_large_uploads_beyond_their_memory_are_asked_to_wait(server):
    def large_upload():
        return Client(server).request("POST", "/api/decode", "x" * 200_000)

    def refusals():
        with ExitStack() as stack:
            links = [stack.enter_context(connect(server, post_head("/api/decode", LARGE)
                                                 + b"x" * (LARGE - 1))) for _ in range(60)]
            assert Client(server).request("POST", "/api/decode", "small").text == "small"

            for link in links:
                link.sendall(b"x")
            return [response for response in map(response_of, links) if response.status == 503]

    # A slow server may answer the first before it has read the last, and so hold too few at once.
    refused = eventually(refusals)
    assert len(refused) < 60 and refused[0].headers["Retry-After"] == "5"
    assert "too many large uploads" in json.loads(refused[0].text)["error"]
    eventually(lambda: large_upload().status == 200)


def test_malformed_requests_are_refused(server):
    student = server.user()

    for first_bytes, status in [
        (post_head("/api/decode", 10 ** 12), 413),
        (post_head("/api/decode", "-1"), 400),
        (b"GET / HTTP/1.1\r\nHost: judge\r\nX-Long: " + b"x" * 31_000 + b"\r\nX: " + b"x" * 2000,
         431),
        *[(f"GET {path} HTTP/1.1\r\nHost: judge\r\n\r\n".encode(), 404) for path in [
            "/static/../layout.html", "/static/..%2flayout.html", "/static/%2e%2e", "//static/"]],
    ]:
        with connect(server, first_bytes) as link:
            assert response_of(link).status == status, first_bytes[:60]

    assert "nests deeper" in student.request("POST", "/api/submissions", "[" * 500).json["error"]
    assert "more than 1000 values" in send(student, run=[0] * 100_000).json["error"]
