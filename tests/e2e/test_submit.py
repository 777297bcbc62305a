"""The main path on each device: a file in by `judge submit` or the form, a verdict out."""

import json

import pytest

from harness import PROBLEMS, ROOT, Judge
from serving import NEGATE, NEGATE_SLOWLY, Server, add_negate, sample

HOSTILE = {
    "runtime_error": "*(volatile int*)0 = 1;",
    "output_limit": 'for (;;) puts("flood flood flood flood flood flood flood flood");',
}


@pytest.fixture(scope="module")
def server(tmp_path_factory, device):
    judge = Judge(tmp_path_factory.mktemp("home"))
    with Server(judge, "--problems", add_negate(judge), device=device) as server:
        yield server


@pytest.mark.parametrize("verdict", ["accepted", "wrong_answer"])
@pytest.mark.parametrize("problem", PROBLEMS)
def test_sample_through_the_command_line(server, device, problem, verdict):
    done = server.judge.run("submit", sample(problem, verdict), "-p", problem, "--json")
    submission = json.loads(done.stdout)

    assert (submission["user"], submission["problem"]) == ("admin", problem)
    assert submission["result"]["verdict"] == verdict
    assert submission["result"]["device"]["kind"] == device
    assert (submission["rank"] is not None) == (verdict == "accepted")
    assert done.returncode == (0 if verdict == "accepted" else 1)


@pytest.mark.parametrize("verdict", ["accepted", "wrong_answer"])
@pytest.mark.parametrize("problem", PROBLEMS)
def test_sample_through_the_form(server, problem, verdict):
    browser = server.browser()
    source = sample(problem, verdict).read_text()
    page = browser.verdict_page(browser.post_solution(problem, source))

    assert page.find(r'class="verdict" data-verdict="(\w+)"') == verdict
    assert ("<dt>Rank</dt>" in page.text) == (verdict == "accepted")
    assert ("Failing case" in page.text) == (verdict == "wrong_answer")


def test_the_example_gets_a_time_and_a_rank(server, device):
    done = server.judge.run("submit", ROOT / "examples" / "relu.cu")

    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("Accepted: relu on ")
    assert "\nTime: " in done.stdout and "\nRank: " in done.stdout
    assert ("modelled cycles" in done.stdout) == (device == "cpu")
    assert f"{server.url}/submissions/" in done.stderr


def test_the_board_has_each_users_best_in_order(server):
    slow, fast = server.user(), server.user()
    slow_only = slow.submit(NEGATE_SLOWLY)
    best = fast.submit(NEGATE)
    worse = fast.done(fast.submit(NEGATE_SLOWLY))

    board = slow.get("/api/problems/negate/leaderboard").json
    entries = [entry for entry in board["entries"] if entry["user"] in (slow.name, fast.name)]

    assert board["device"] == worse["result"]["device"]["name"]
    assert [entry["submission"] for entry in entries] == [best, slow_only]
    assert entries[0]["score"] == fast.done(best)["result"]["score"]
    assert entries[1]["rank"] == slow.done(slow_only)["rank"] == board["total"]
    assert worse["standing"]["best"] == entries[0]

    printed = server.judge.run("leaderboard", "negate").stdout
    assert printed.index(fast.name) < printed.index(slow.name)


@pytest.mark.parametrize("verdict", HOSTILE)
def test_a_submission_after_a_hostile_one_is_graded_normally(server, verdict):
    student = server.user()
    hostile = student.submit('#include <cstdio>\nextern "C" void solve(const float*, float*, int)'
                             f"{{ {HOSTILE[verdict]} }}")
    honest = student.submit(NEGATE)

    assert student.verdict(hostile) == verdict
    assert student.verdict(honest) == "accepted"
