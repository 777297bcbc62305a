"""What an operator has: metrics, the status page, the log, and the file of settings."""

import json
import os
import re
import subprocess

import pytest

from harness import BINARY, ROOT, Judge
from serving import (NEGATE, NEGATE_BROKEN, NEGATE_FOREVER, PATIENCE, Client, Server, add_negate,
                     events, eventually)

SETTINGS = ROOT / "examples" / "deploy" / "judge.yaml"
JOIN_CODE = "the-join-code"
PASSWORD = "a-long-password"
ODD_DEVICE = 'a "card"\\\njudge_forged 1'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    judge = Judge(tmp_path_factory.mktemp("operating"))
    with Server(judge, "--problems", add_negate(judge), "--log-format", "json", "--join-code",
                JOIN_CODE, "--trusted-proxy", "127.0.0.1") as server:
        server.admin = server.user("admin")
        yield server


def scrape(client):
    """{name with its labels: value}. Every line must be in Prometheus's format."""
    reply = client.get("/metrics")
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")

    label = r'\w+="(?:[^"\\\n]|\\["\\n])*"'
    lines = [line for line in reply.text.splitlines() if not re.match("# (HELP|TYPE) judge_", line)]
    found = [re.fullmatch(rf"(judge_\w+(?:{{{label}(?:,{label})*}})?) (\S+)", line)
             for line in lines]
    assert all(found), reply.text

    samples = {match[1]: float(match[2]) for match in found}
    assert len(samples) == len(lines)
    return samples


def growth(before, after):
    return {name: value - before.get(name, 0) for name, value in after.items()
            if value != before.get(name, 0)}


@pytest.mark.parametrize("path", ["/metrics", "/api/status", "/admin"])
def test_only_admins_see_the_state(server, path):
    assert Client(server).get(path).status == 401
    assert server.user("instructor").get(path).status == 403
    assert server.admin.get(path).status == 200


def test_only_admins_are_shown_the_way(server):
    assert 'href="/admin"' in server.admin.get("/").text
    assert 'href="/admin"' not in server.user("instructor").get("/").text


def test_requests_are_counted_by_pattern(server):
    before = scrape(server.admin)
    for number in range(3):
        Client(server).get(f"/api/problems/missing-{number}")
        Client(server).request(f"ODD{number}", f"/nowhere-{number}")
    Client(server).get("/api/problems/relu?wait=1")
    grown = growth(before, scrape(server.admin))

    route = 'method="GET",route="/api/problems/*"'
    assert grown[f'judge_http_requests_total{{{route},status="404"}}'] == 3
    assert grown[f'judge_http_requests_total{{{route},status="200"}}'] == 1
    assert grown[f'judge_http_request_duration_seconds_bucket{{{route},le="+Inf"}}'] == 3
    assert grown[f"judge_http_request_duration_seconds_sum{{{route}}}"] > 0
    assert grown['judge_http_requests_total{method="other",route="other",status="404"}'] == 3
    assert not re.search("missing|nowhere|ODD", str(grown))


def test_gradings_are_counted_and_logged(server):
    student = server.user()
    before = scrape(server.admin)
    numbers = [student.submit(source) for source in (NEGATE, NEGATE_BROKEN)]
    (last,) = eventually(lambda: events(server, "graded", kind="submission", id=numbers[1]))
    after = scrape(server.admin)
    grown = growth(before, after)

    assert before['judge_verdicts_total{verdict="judge_error"}'] == 0
    assert grown['judge_verdicts_total{verdict="accepted"}'] == 1
    assert grown['judge_verdicts_total{verdict="compile_error"}'] == 1
    assert (last["user"], last["verdict"]) == (student.name, "compile_error")

    graded = events(server, "graded", user=student.name)
    for stage, field in (("waiting", "waiting_seconds"), ("grading", "seconds")):
        name, device = f"judge_submission_{stage}_seconds", f'{{device="{last["device"]}"}}'
        assert grown[f"{name}_count{device}"] == 2
        assert grown[f"{name}_sum{device}"] == pytest.approx(
            sum(record[field] for record in graded), abs=0.001)

    assert after["judge_database_bytes"] >= server.database.stat().st_size
    assert 0 < after["judge_disk_free_bytes"] <= after["judge_disk_bytes"]


def test_the_status_shows_the_queue_the_workers_and_the_errors(judge):
    with Server(judge, "--problems", add_negate(judge, "time_limit: 60\n")) as server:
        admin, student = server.user("admin"), server.user()
        running = student.submit(NEGATE_FOREVER)
        student.running(running)
        waiting, elsewhere, failed = (student.submit(NEGATE) for _ in range(3))

        server.query(f"UPDATE submissions SET wanted_device = '{ODD_DEVICE}', created_at ="
                     f" strftime('%Y-%m-%dT%H:%M:%fZ', 'now', '-1 hour') WHERE id = {elsewhere}")
        server.query("UPDATE submissions SET status = 'done', verdict = 'judge_error', device = '',"
                     f" finished_at = created_at WHERE id = {failed}")
        server.query(f"""INSERT INTO results VALUES ({failed}, '{{"message": "<b>broke"}}')""")
        status, samples = admin.get("/api/status").json, scrape(admin)
        page = admin.get("/admin").text

    (worker,) = status["workers"]
    assert (worker["state"], worker["submission"]) == ("busy", running)
    assert {queue["device"]: (queue["queued"], queue["running"]) for queue in status["queues"]} == {
        worker["device"]: (1, 1), ODD_DEVICE: (1, 0)}
    assert [entry["id"] for entry in status["next_up"]] == [waiting, elsewhere]
    assert [(error["id"], error["message"]) for error in status["judge_errors"]] == [
        (failed, "<b>broke")]

    usual, odd = f'device="{worker["device"]}"', f"device={json.dumps(ODD_DEVICE)}"
    assert samples[f"judge_queue_length{{{usual}}}"] == 1
    assert 3599 < samples[f"judge_queue_oldest_wait_seconds{{{odd}}}"] < 3600 + PATIENCE
    assert samples[f'judge_workers{{{usual},state="busy"}}'] == 1
    assert samples[f'judge_workers{{{odd},state="idle"}}'] == 0
    assert "judge_forged" not in samples

    assert all(f'href="/submissions/{number}"' in page for number in (running, waiting, failed))
    assert "&lt;b&gt;broke" in page and page.count("no worker can take them") == 1


def test_the_log_tells_who_did_what_and_holds_no_secret(server):
    browser, mistaken = Client(server), "a-password-as-the-name"
    afar = {"X-Forwarded-For": "192.0.2.7"}
    browser.post_fields("/sign-up", name="newcomer", password=PASSWORD, code="a-wrong-code")
    browser.post_fields("/sign-up", name="newcomer", password=PASSWORD, code=JOIN_CODE)
    Client(server).post_fields("/sign-in", afar, name="newcomer", password="a-wrong-password")
    Client(server).post_fields("/sign-in", name=mistaken, password="newcomer")
    Client(server).post_fields("/sign-in", token="a-wrong-token")
    Client(server, "a-wrong-token").get("/api/me?token=a-query-secret")
    token = Client(server).request("POST", "/api/tokens", json.dumps(
        {"name": "newcomer", "password": PASSWORD})).json["token"]
    server.browser(Client(server, token))

    link = server.judge.run("user", "link", "newcomer").stdout.strip().removeprefix(server.url)
    reset = server.admin.post_fields("/admin/users/newcomer/reset").find(r"(/reset/\w+)")
    for path in (link, link, link + "/more", "/join/a-course-code"):
        Client(server).get(path)
    Client(server).post_fields(reset, password="the-next-password")
    server.admin.post_fields("/admin/users/newcomer/role", role="instructor")
    number = Client(server, token).submit(NEGATE_BROKEN)
    eventually(lambda: events(server, "graded", kind="submission", id=number))

    assert [record["by"] for record in events(server, "signed_in", account="newcomer")] == [
        "sign_up", "password", "token", "link", "reset_link"]
    assert [(record.get("account"), record["reason"], record["address"])
            for record in events(server, "sign_in_refused")] == [
        ("newcomer", "wrong_password", "192.0.2.7"), (None, "wrong_password", "127.0.0.1"),
        (None, "unknown_token", "127.0.0.1"), (None, "dead_link", "127.0.0.1")]
    assert events(server, "role_changed", account="newcomer", user=server.admin.name)
    assert events(server, method="POST", route="/api/submissions", status=202, user="newcomer")
    assert events(server, method="GET", route="/sign-in/*", status=410)
    assert not events(server, method="GET", status=200)

    secrets = [PASSWORD, JOIN_CODE, mistaken, token, server.admin.token, "a-wrong", "a-query",
               "a-course-code", "the-next-password", "int broken", browser.cookie.split("=")[1],
               link.split("/")[-1], reset.split("/")[-1]]
    assert [secret for secret in secrets if secret in server.log] == []
    assert not re.search(r"/sign-in/\w", server.log)


@pytest.mark.parametrize("form", ["text", "json"])
def test_no_text_forges_a_line_or_a_field(judge, form):
    forged = 'x" user=admin\nlevel=error event=forged\r\x1b[2J\u2028\x85\\'
    problems = judge.write(f"problems/{forged}.yaml", "title: [").parent

    with Server(judge, "--problems", problems, "--log-format", form) as server:
        Client(server).get("/%0Alevel=error%20event=forged")

    def parse(line):
        field = r'(\w+)=("(?:[^"\\]|\\.)*"|[^ "=\\]+)'
        assert form == "json" or re.fullmatch(f"{field}(?: {field})*", line)
        return json.loads(line) if form == "json" else dict(re.findall(field, line))

    records = [parse(line) for line in server.log.splitlines() if "event" in line]
    assert sorted(record["event"] for record in records) == [
        "problem_refused", "request", "started", "stopped", "worker_joined", "worker_left"]
    assert "event=forged" in records[0]["message"] and "user" not in records[0]
    assert all(re.fullmatch(r"[\d-]{10}T[\d:.]{12}Z", record["time"]) for record in records)
    assert "\x1b" not in server.log


@pytest.mark.parametrize("is_journal", [True, False])
def test_the_first_link_stays_out_of_the_journal(judge, is_journal):
    server = Server(judge)
    server.log_path.touch()
    stream = os.stat(server.log_path if is_journal else judge.home)
    judge.environment["JOURNAL_STREAM"] = f"{stream.st_dev}:{stream.st_ino}"

    with server:
        assert ("/sign-in/" in server.log) != is_journal
        assert ("judge user link admin" in server.log) == is_journal
        assert judge.run("user", "link", "admin").returncode == 0


def test_the_example_has_every_setting_and_its_default(judge):
    described = subprocess.check_output([BINARY, "serve", "--help"], text=True)
    options = dict(re.findall(r"^ +(?:-\w, )?--([\w-]+)(.*(?:\n {8,}[^- ].*)*)", described, re.M))
    settings = re.findall(r"^(#?)([a-z-]+): (.*)", SETTINGS.read_text(), re.M)

    assert sorted(name for _, name, _ in settings) == sorted(set(options) - {"config", "help"})
    for is_example, name, value in settings:
        assert is_example or name == "data" or f"(default: {value})" in " ".join(
            options[name].split())

    everything = judge.write("all.yaml", "".join(f"{name}: {text}\n" for _, name, text in settings))
    done = judge.run("user", "add", "student1", "--config", everything, "--data", "elsewhere")
    assert done.returncode == 0, done.stderr

    with Server(judge, "--config", SETTINGS, "--data", "elsewhere") as server:
        assert Client(server, done.stdout.strip()).get("/api/me").json["name"] == "student1"
