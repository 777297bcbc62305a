"""Signing up and in, passwords, API tokens, roles, and sign-in by a proxy."""

import http.client
import itertools
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from harness import Judge
from serving import PATIENCE, Client, Server

PASSWORD = "tiles in shared memory"
NEW_PASSWORD = "wärps & lanes = 32"
PROXY = ["--trusted-proxy", "127.0.0.1"]
USER_HEADER = ["--user-header", "X-Remote-User"]

names = (f"learner{number}" for number in itertools.count(1))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(Judge(tmp_path_factory.mktemp("home"))) as server:
        yield server


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """A server that takes these tests for its reverse proxy."""
    judge = Judge(tmp_path_factory.mktemp("home"))
    with Server(judge, *PROXY, *USER_HEADER, "--join-code", "autumn warp") as server:
        yield server


def alert(page):
    return page.find(r'role="alert">(.*?)</p>')


def field(page, name):
    return page.find(rf'id="{name}"[^>]*value="([^"]*)"')


def sign_up(server, **fields):
    """A browser that is signed in to a new account, whose name is its `name`."""
    browser = Client(server)
    browser.name = next(names)
    reply = browser.post_fields("/sign-up", name=browser.name, password=PASSWORD, **fields)
    assert reply.status == 303, reply.text
    return browser


def sign_in(server, name, password=PASSWORD, address=None):
    headers = {"X-Forwarded-For": address} if address else {}
    return Client(server).post_fields("/sign-in", headers, name=name, password=password)


def post(browser, path, **fields):
    return browser.post_fields(path, csrf=browser.get("/account").csrf, **fields)


def create_token(client, **members):
    return client.request("POST", "/api/tokens", json.dumps(members))


def until_refused(attempt, most):
    """How many attempts came before a 429."""
    for count in range(most):
        reply = attempt()
        if reply.status == 429:
            assert int(reply.headers["Retry-After"]) > 0 and "try again in" in reply.text
            return count
    pytest.fail(f"{most} attempts were not throttled")


def test_signing_up_signs_in_a_student(server):
    browser, name = Client(server), next(names)
    assert 'href="/sign-up' in browser.get("/").text

    reply = browser.post_fields("/sign-up?next=/problems/relu", name=f" {name} ",
                                password=PASSWORD, role="admin")

    assert (reply.status, reply.headers["Location"]) == (303, "/problems/relu")
    assert "HttpOnly; SameSite=Lax" in reply.headers["Set-Cookie"]
    assert browser.get("/api/me").json == {"name": name, "role": "student"}
    assert browser.get("/api/tokens").json == []
    assert f'href="/users/{name}"' in browser.get("/account").text

    ((stored,),) = server.query(f"SELECT password_hash FROM users WHERE name = '{name}'")
    assert stored.startswith("$argon2id$")


@pytest.mark.parametrize("name, password, status, cause", [
    ("ADMIN", PASSWORD, 409, "taken"),
    ('"><script>', PASSWORD, 400, "letters, digits"),
    ("", PASSWORD, 400, "letters, digits"),
    ("n" * 65, PASSWORD, 400, "up to 64"),
    ("refused1", "ääääääa", 400, "at least 8"),
    ("refused1", "p" * 257, 400, "at most 256"),
    ("refused1", "Refused1", 400, "same as the name"),
    ("refused1", PASSWORD + "\0more", 400, "not UTF-8 text"),
], ids=["taken", "markup", "empty", "long-name", "short", "long", "name", "nul"])
def test_a_refused_sign_up_names_the_cause_and_keeps_the_name(server, name, password, status,
                                                              cause):
    before = server.query("SELECT count(*) FROM users")
    page = Client(server).post_fields("/sign-up", name=name, password=password)

    assert page.status == status and cause in alert(page)
    assert field(page, "name") == name
    assert '"><script>' not in page.text and PASSWORD not in page.text
    assert server.query("SELECT count(*) FROM users") == before


def test_of_several_who_want_one_name_one_gets_it(server):
    name = next(names)
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(
            lambda _: Client(server).post_fields("/sign-up", name=name, password=PASSWORD),
            range(8))

    assert sorted(reply.status for reply in replies) == [303] + [409] * 7


@pytest.mark.parametrize("headers", [{"X-Forwarded-Proto": "https"}, {"Host": "judge.example"}])
def test_by_default_nobody_signs_up_through_a_proxy(server, headers):
    anyone = Client(server)

    assert "/sign-up" not in anyone.request("GET", "/", None, headers).text
    assert anyone.post_fields("/sign-up", headers, name="far1", password=PASSWORD).status == 403


@pytest.mark.parametrize("address, arguments, status", [
    ("0.0.0.0:0", [], 403),
    ("0.0.0.0:0", ["--sign-up", "open"], 303),
    ("127.0.0.1:0", PROXY, 403),
    ("127.0.0.1:0", ["--sign-up", "closed", "--join-code", "unused"], 403),
])
def test_sign_up_is_closed_to_the_network_until_it_is_opened(judge, address, arguments, status):
    server = Server(judge, *arguments)
    server.address = address

    with server:
        reply = Client(server).post_fields("/sign-up", name="student1", password=PASSWORD,
                                           code="unused")
        assert reply.status == status
        assert ("Sign-up is closed" in server.log) == (status == 403)
        assert ('name="password"' in Client(server).get("/sign-up").text) == (status == 303)


def test_a_join_code_is_asked_for_before_a_name_is_looked_up(proxied):
    assert "autumn" not in Client(proxied).get("/sign-up").text

    for code in ("", "autumn", "autumn warps"):
        page = Client(proxied).post_fields("/sign-up", name="admin", password=PASSWORD, code=code)
        assert page.status == 403 and "join code" in alert(page)
        assert field(page, "code") == code

    assert sign_up(proxied, code=" autumn warp ").get("/api/me").status == 200


def test_signing_in_by_password(server):
    name, browser = sign_up(server).name, Client(server)
    assert "next=%2Faccount" in browser.get("/account").text

    reply = browser.post_fields("/sign-in?next=/account", {"X-Forwarded-Proto": "https"},
                                name=name.upper(), password=PASSWORD)

    assert (reply.status, reply.headers["Location"]) == (303, "/account")
    assert reply.headers["Set-Cookie"].endswith("; Secure")
    assert browser.get("/api/me").json["name"] == name


def test_a_failed_sign_in_does_not_tell_who_has_an_account(server):
    pages = set()
    for name in (sign_up(server).name, server.user().name, "nobody1"):
        page = sign_in(server, name, "not the password")
        assert page.status == 401 and "Set-Cookie" not in page.headers
        assert field(page, "name") == name
        pages.add(page.text.replace(name, ""))

    assert len(pages) == 1


def test_signing_in_again_ends_the_session_before(server):
    browser, stale = sign_up(server), Client(server)
    stale.cookie = browser.cookie

    assert post(browser, "/sign-in", name=browser.name, password=PASSWORD).status == 303
    assert (browser.get("/api/me").status, stale.get("/api/me").status) == (200, 401)


def test_changing_the_password_ends_the_other_sessions(server):
    browser, other = sign_up(server), Client(server)
    other.post_fields("/sign-in", name=browser.name, password=PASSWORD)
    link = server.judge.run("user", "link", browser.name).stdout.strip()

    refused = post(browser, "/account/password", current="wrong", password=NEW_PASSWORD)
    assert refused.status == 403 and "current password" in alert(refused)
    assert other.get("/api/me").status == 200

    changed = post(browser, "/account/password", current=PASSWORD, password=NEW_PASSWORD)
    assert "password is set" in browser.get(changed.headers["Location"]).text
    assert other.get("/api/me").status == 401
    assert other.get(link.removeprefix(server.url)).status == 410
    assert sign_in(server, browser.name).status == 401
    assert sign_in(server, browser.name, NEW_PASSWORD).status == 303


def test_an_account_with_no_password_can_set_one(server):
    student = server.user()
    browser = server.browser(student)

    assert 'name="current"' not in browser.get("/account").text
    assert post(browser, "/account/password", password=PASSWORD).status == 303
    assert sign_in(server, student.name).status == 303
    assert student.get("/api/me").status == 200
    assert post(browser, "/account/password", password=NEW_PASSWORD).status == 403


def test_an_admins_reset_link_sets_a_password_once(server):
    admin, student, browser = server.browser(server.user("admin")), sign_up(server), Client(server)
    replaced, link = (
        field(post(admin, f"/admin/users/{student.name}/reset"), "reset-link")
        .removeprefix(server.url) for _ in range(2))

    assert browser.get(replaced).status == 410
    assert browser.get(link.replace("/reset/", "/sign-in/")).status == 410
    assert field(browser.get(link), "name") == student.name
    assert "at least 8" in alert(browser.post_fields(link, password="short"))
    assert student.get("/api/me").status == 200

    assert browser.post_fields(link, password=NEW_PASSWORD).status == 303
    assert browser.get("/api/me").json["name"] == student.name
    assert student.get("/api/me").status == 401
    assert Client(server).post_fields(link, password=PASSWORD).status == 410
    assert sign_in(server, student.name, NEW_PASSWORD).status == 303


def test_the_command_line_makes_a_reset_link_that_expires(server):
    student = server.user()
    done = server.judge.run("user", "reset", student.name)
    assert done.returncode == 0, done.stderr
    link = done.stdout.strip().removeprefix(server.url)

    assert field(Client(server).get(link), "name") == student.name
    server.query("UPDATE credentials SET expires_at = created_at WHERE kind = 'reset'")
    assert Client(server).post_fields(link, password=PASSWORD).status == 410
    assert "no user nobody1" in server.judge.run("user", "reset", "nobody1").stderr


def test_an_admin_changes_a_role_at_once(server):
    admin, student = server.browser(server.user("admin")), sign_up(server)
    path = f"/admin/users/{student.name}/role"

    assert "is now instructor" in post(admin, path, role="instructor").text
    assert student.get("/api/me").json["role"] == "instructor"
    assert "nknown role" in alert(post(admin, path, role="owner"))
    assert post(admin, "/admin/users/nobody1/role", role="student").status == 404


@pytest.mark.parametrize("role", ["student", "instructor"])
def test_only_an_admin_manages_users(server, role):
    other, user = sign_up(server), server.user(role)
    browser = server.browser(user)
    replies = [browser.get("/admin/users"),
               post(browser, f"/admin/users/{user.name}/role", role="admin"),
               post(browser, "/admin/users/admin/reset")]

    assert [reply.status for reply in replies] == [403] * 3
    assert not any(other.name in reply.text or "/reset/" in reply.text for reply in replies)
    assert user.get("/api/me").json["role"] == role
    assert other.name not in Client(server).post_fields("/admin/users/admin/reset").text


def test_the_last_admin_stays_and_the_list_has_pages(judge):
    with Server(judge) as server:
        admin = server.browser(Client(server, judge.run("user", "token", "admin").stdout.strip()))
        server.query("WITH RECURSIVE counter (n) AS (SELECT 10 UNION SELECT n + 1 FROM counter"
                     " WHERE n < 69) INSERT INTO users (name, role)"
                     " SELECT 'student' || n, 'student' FROM counter")

        def listed(query):
            return re.findall(r'action="/admin/users/(\w+)/role', admin.get(query).text)

        following = admin.get("/admin/users").find(r'href="([^"]*)">Next')
        assert listed("/admin/users") + listed(following) == [
            "admin", *(f"student{number}" for number in range(10, 70))]
        assert listed("/admin/users?q=ENT42") == ["student42"]
        assert listed("/admin/users?q=%25") == []

        assert "only admin" in alert(post(admin, "/admin/users/admin/role", role="student"))
        post(admin, "/admin/users/student10/role", role="admin")
        assert post(admin, "/admin/users/admin/role", role="student").status == 303
        assert admin.get("/admin/users").status == 403


def test_tokens_are_made_listed_and_revoked_by_the_api(server):
    name = sign_up(server).name
    first = create_token(Client(server), name=name, password=PASSWORD, label="laptop")
    laptop = Client(server, first.json["token"])
    second = create_token(laptop, label="script")
    script = Client(server, second.json["token"])
    listed = laptop.get("/api/tokens")

    assert (first.status, second.status, first.json["user"]) == (201, 201, name)
    assert [(token["label"], token["current"], bool(token["last_used_on"]))
            for token in listed.json] == [("script", False, False), ("laptop", True, True)]
    assert laptop.token not in listed.text

    path = f"/api/tokens/{second.json['id']}"
    assert server.user("admin").request("DELETE", path).status == 404
    assert script.get("/api/me").status == 200
    assert laptop.request("DELETE", path).json["label"] == "script"
    assert laptop.request("DELETE", path).status == 404
    assert laptop.request("DELETE", "/api/tokens/x").status == 404
    assert laptop.request("DELETE", "/api/tokens/current").json["id"] == first.json["id"]
    assert (laptop.get("/api/me").status, script.get("/api/me").status) == (401, 401)


@pytest.mark.parametrize("body, status, cause", [
    ({"label": "x"}, 401, '"name" and "password"'),
    ({"name": "admin", "password": "a guess"}, 401, "is wrong"),
    ({"name": "admin"}, 400, '"password" is missing'),
    ({"label": 7}, 400, '"label" must be a string'),
    ({"label": "\x1b[2J"}, 400, "control characters"),
    ({"label": "x" * 101}, 400, "100 characters"),
    ([], 400, "JSON object"),
])
def test_a_bad_request_for_a_token_names_the_cause(server, body, status, cause):
    reply = Client(server).request("POST", "/api/tokens", json.dumps(body))

    assert reply.status == status and cause in reply.json["error"]


def test_an_account_has_a_limited_number_of_tokens(server):
    student = server.user()

    assert [create_token(student).status for _ in range(100)] == [201] * 99 + [400]


def test_the_page_shows_a_token_once_and_revokes_it(server):
    browser = sign_up(server)
    client = Client(server, field(post(browser, "/account/tokens", label="<i>lab"), "new-token"))
    page = browser.get("/account")

    assert client.get("/api/me").json["name"] == browser.name
    assert client.token not in page.text and "&lt;i&gt;lab" in page.text
    assert field(post(browser, "/account/tokens", label="x" * 101), "label") == "x" * 101

    assert post(browser, page.find(r'action="([^"]*/revoke)"')).status == 303
    assert client.get("/api/me").status == 401


def test_a_forged_request_changes_no_account(server):
    user = server.user("admin")
    browser = server.browser(user)
    (token,) = user.get("/api/tokens").json
    state = "SELECT *, (SELECT count(*) FROM credentials) FROM users"
    before = server.query(state)

    replies = [
        browser.post_fields("/account/password", password=PASSWORD),
        browser.post_fields("/account/tokens"),
        browser.post_fields(f"/account/tokens/{token['id']}/revoke"),
        browser.post_fields("/admin/users/admin/role", role="student"),
        browser.post_fields("/admin/users/admin/reset"),
        browser.request("DELETE", f"/api/tokens/{token['id']}"),
        create_token(browser),
        Client(server).post_fields("/sign-up", {"Sec-Fetch-Site": "cross-site"},
                                   name="forged1", password=PASSWORD),
    ]

    assert [reply.status for reply in replies] == [403] * len(replies)
    assert server.query(state) == before


def test_guessing_stops_for_that_name_at_that_address_only(proxied):
    target, classmate = (sign_up(proxied, code="autumn warp").name for _ in range(2))
    claims = (f"203.0.113.{number}, 192.0.2.1" for number in itertools.count())

    assert until_refused(lambda: sign_in(proxied, target, "a guess", next(claims)), 30) >= 10
    assert sign_in(proxied, classmate, address="192.0.2.1").status == 303
    assert sign_in(proxied, target, address="192.0.2.2").status == 303
    assert f"account={target} reason=throttled address=192.0.2.1\n" in proxied.log


def test_guesses_share_one_allowance_however_they_come(server):
    browser = sign_up(server)
    addresses = (f"192.0.2.{number}" for number in itertools.count())
    guesses = itertools.cycle([
        lambda: sign_in(server, browser.name.upper(), "a guess", next(addresses)),
        lambda: create_token(Client(server), name=browser.name, password="a guess"),
        lambda: post(browser, "/account/password", current="a guess", password=NEW_PASSWORD),
    ])

    assert until_refused(lambda: next(guesses)(), 19) >= 10
    assert browser.get("/api/me").status == 200


@pytest.mark.heavy
def test_a_name_is_guarded_against_many_addresses(proxied):
    addresses = (f"2001:db8:{number}::1" for number in itertools.count())

    assert until_refused(lambda: sign_in(proxied, "nobody1", "a guess", next(addresses)), 99) >= 50


@pytest.mark.heavy
@pytest.mark.sweep
def test_a_noisy_address_gets_fewer_tries_but_its_class_gets_in(proxied):
    student, address = sign_up(proxied, code="autumn warp"), "192.0.2.3"
    with ThreadPoolExecutor(16) as pool:
        replies = pool.map(lambda n: sign_in(proxied, f"absent{n}", "a guess", address), range(120))

    assert {reply.status for reply in replies} == {401}
    assert until_refused(lambda: sign_in(proxied, "absent", "a guess", address), 10) >= 2
    assert [sign_in(proxied, student.name, address=address).status for _ in range(12)] == [303] * 12


@pytest.mark.parametrize("code, address, allowed", [("a guess", "192.0.2.4", 100),
                                                    ("autumn warp", "192.0.2.5", 500)])
def test_sign_ups_and_join_codes_are_throttled(proxied, code, address, allowed):
    def attempt():
        return Client(proxied).post_fields("/sign-up", {"X-Forwarded-For": address},
                                           name="admin", password=PASSWORD, code=code)

    assert until_refused(attempt, 2 * allowed) >= allowed
    assert sign_up(proxied, code="autumn warp").get("/api/me").status == 200


def as_vouched(server, name, path="/api/me"):
    return Client(server).request("GET", path, None, {"X-Remote-User": name})


def test_a_trusted_proxy_signs_users_in(proxied):
    instructor = proxied.user("instructor")

    assert as_vouched(proxied, "s1@campus.example").json == {"name": "s1@campus.example",
                                                             "role": "student"}
    assert as_vouched(proxied, instructor.name).json["role"] == "instructor"
    assert as_vouched(proxied, "").status == 401
    assert "single sign-on failed" in as_vouched(proxied, "two words").json["error"]
    assert instructor.request("GET", "/api/me", None,
                              {"X-Remote-User": "admin"}).json["name"] == instructor.name


def test_a_repeated_user_header_is_refused(proxied):
    with closing(http.client.HTTPConnection(proxied.address, timeout=PATIENCE)) as link:
        link.putrequest("GET", "/api/me")
        link.putheader("X-Remote-User", "admin")
        link.putheader("x-remote-user", "student1")
        link.endheaders()

        assert link.getresponse().status == 403


@pytest.mark.parametrize("arguments",
                         [[], PROXY, [*USER_HEADER, "--trusted-proxy", "127.0.0.2/31"]])
def test_the_user_header_is_otherwise_ignored(judge, arguments):
    with Server(judge, *arguments) as server:
        headers = {"X-Remote-User": "admin", "X-Forwarded-For": "127.0.0.2"}

        assert Client(server).request("GET", "/api/me", None, headers).status == 401


def test_a_proxys_users_need_form_tokens_which_outlast_a_restart(judge):
    config = judge.write("judge.yaml", "user-header: X-Remote-User\nsign-up: closed\n"
                                       "trusted-proxy: ['::1', 127.0.0.0/8]\n")
    with Server(judge, "--config", config) as server:
        own, foreign = (as_vouched(server, name, "/account").csrf for name in ("s1", "s2"))
        server.stop()
        server.start()

        replies = [Client(server).post_fields("/account/tokens", {"X-Remote-User": "s1"}, csrf=csrf)
                   for csrf in ("", foreign, own)]
        assert [reply.status for reply in replies] == [403, 403, 200]

        left = Client(server).post_fields("/sign-out", {"X-Remote-User": "s1"}, csrf=own)
        assert "single sign-on" in as_vouched(server, "s1", left.headers["Location"]).text


@pytest.mark.parametrize("arguments, cause", [
    (["--sign-up", "maybe"], "open, code or closed"),
    (["--sign-up", "code"], "needs --join-code"),
    (["--sign-up", "open", "--join-code", "x"], "never ask"),
    (USER_HEADER, "needs --trusted-proxy"),
    ([*PROXY, "--user-header", "X-User:"], "a header's name"),
    (["--trusted-proxy", "localhost"], "IP address"),
    (["--trusted-proxy", "127.0.0.1/33"], "IP address"),
])
def test_a_bad_setting_stops_the_start(judge, arguments, cause):
    done = judge.run("serve", "--listen", "127.0.0.1:0", *arguments)

    assert done.returncode == 2 and cause in done.stderr


def test_revoking_a_token_ends_the_sessions_begun_with_it(server):
    by_password = sign_up(server)
    client = Client(server, create_token(Client(server), name=by_password.name,
                                         password=PASSWORD).json["token"])
    by_token = server.browser(client)
    assert by_token.get("/api/me").status == 200

    client.request("DELETE", "/api/tokens/current")
    assert (by_token.get("/api/me").status, by_password.get("/api/me").status) == (401, 200)
