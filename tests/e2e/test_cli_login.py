"""Signing in and out on the command line."""

import json
import signal

import pytest

from harness import Judge
from serving import Client, Server
from terminals import Terminal, run_with_input

PASSWORD = " a long pass phrase "


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(Judge(tmp_path_factory.mktemp("home"))) as server:
        yield server


def with_password(server):
    """The name of a new account whose password is PASSWORD."""
    name = server.user().name
    link = server.judge.run("user", "reset", name).stdout.strip().removeprefix(server.url)
    browser = Client(server)
    reply = browser.post_fields(link, password=PASSWORD)

    assert reply.status == 303, reply.text
    return name


def saved_token(judge):
    return json.loads((judge.home / "config/judge/client.json").read_text())["token"]


def works(server, token):
    return Client(server, token).get("/api/me").status == 200


def test_a_password_is_not_shown_and_logout_revokes_its_token(judge, server):
    name = with_password(server)

    with Terminal(judge, "login", "--server", server.url) as terminal:
        terminal.answer("Name", name)
        terminal.answer("Password: ", PASSWORD)
        terminal.expect(f"as {name}")
        assert terminal.status() == 0 and terminal.echoes

    token = saved_token(judge)
    assert PASSWORD.encode() not in terminal.shown and works(server, token)
    assert judge.run("logout").returncode == 0
    assert not works(server, token) and saved_token(judge) is None


def test_a_second_password_login_retires_the_first_but_a_wrong_one_does_not(judge, server):
    words = ["login", "--server", server.url, "--user", with_password(server)]

    assert run_with_input(judge, PASSWORD + "\r\n", *words).returncode == 0
    first = saved_token(judge)

    refused = run_with_input(judge, "not the password\n", *words)
    assert refused.returncode == 2 and "password" in refused.stderr
    assert saved_token(judge) == first and works(server, first)

    assert run_with_input(judge, PASSWORD, *words).returncode == 0
    assert works(server, saved_token(judge)) and not works(server, first)


def test_a_pasted_token_is_not_shown_and_outlives_logout(judge, server):
    student = server.user()

    with Terminal(judge, "login", "--server", server.url) as terminal:
        terminal.answer("Name", "")
        terminal.answer("API token: ", student.token)
        terminal.expect(f"as {student.name}")

    assert student.token.encode() not in terminal.shown
    assert judge.run("whoami").stdout == f"{student.name} (student) on {server.url}\n"
    assert json.loads(judge.run("whoami", "--json").stdout)["server"] == server.url

    assert "Signed out" in judge.run("logout").stdout and works(server, student.token)
    assert "No token" in judge.run("logout").stdout

    done = judge.run("whoami")
    assert done.returncode == 2 and f"judge login --server {server.url}" in done.stderr


def test_ctrl_c_at_the_password_leaves_the_echo_on(judge, server):
    with Terminal(judge, "login", "--server", server.url, "--user", "student1") as terminal:
        terminal.expect("Password: ")
        assert not terminal.echoes

        terminal.process.send_signal(signal.SIGINT)
        assert terminal.status() == -signal.SIGINT and terminal.echoes


def test_logout_forgets_a_token_that_it_cannot_revoke(judge):
    with Server(judge) as server:
        judge.write("config/judge/client.json",
                    json.dumps({"server": server.url, "token": "made", "owns_token": True}))
    done = judge.run("logout")

    assert done.returncode == 3 and "until you revoke it" in done.stderr
    assert saved_token(judge) is None
