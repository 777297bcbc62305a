"""A worker keeps processes from one grading to the next. Nothing else may carry over."""

import pytest

from harness import PROBLEMS
from scenarios import assert_verdict
from serving import (NEGATE, NEGATE_SLOWLY, NEGATE_YAML, Client, Server, add_negate, children_of,
                     eventually, small_judge)
from strays import kill

DOUBLE = NEGATE.replace("-x[i]", "2 * x[i]")
CRASHES = NEGATE.replace("y[i] =", "y[i + (1L << 34)] =")
COUNTS_ITS_CALLS = "#include <cstdio>\n" + NEGATE.replace(
    "{ negate<<<", '{ static int calls; printf("%d ", ++calls); negate<<<')


@pytest.fixture
def server(judge, device):
    judge.write("problems/double.cu", DOUBLE)
    judge.write("problems/double.yaml", NEGATE_YAML.replace("negate.cu", "double.cu"))
    with Server(judge, "--problems", add_negate(judge), device=device,
                binary=small_judge(pars=True)) as server:
        yield server


def result_of(client, source, problem="negate"):
    return client.done(client.submit(source, problem))["result"]


def test_each_problem_is_checked_against_its_own_reference(server):
    student = server.user()
    tries = [(NEGATE, "negate"), (NEGATE, "double"), (DOUBLE, "double"), (CRASHES, "double"),
             (DOUBLE, "negate"), ("broken", "negate"), (NEGATE, "negate")]

    assert [result_of(student, *attempt)["verdict"] for attempt in tries] == [
        "accepted", "wrong_answer", "accepted", "runtime_error", "wrong_answer", "compile_error",
        "accepted"]


def test_a_submission_starts_afresh_each_time(server):
    student = server.user()

    assert [result_of(student, COUNTS_ITS_CALLS)["stdout"] for _ in range(2)] == ["1 2 "] * 2


def test_processes_that_died_while_idle_are_replaced(server, device):
    student = server.user()
    for problem in PROBLEMS:
        server.par(problem)
    [worker] = server.workers()
    assert_verdict(result_of(student, NEGATE), "accepted")

    # By a second verdict, the first submission's processes are gone. What the worker keeps is the
    # referee, the reference's two, an executor for the next submission, and the reaper. A
    # GPU's worker also has the emulator's referee and reference, from checking the problems.
    assert_verdict(result_of(student, "broken"), "compile_error")
    eventually(lambda: len(children_of(worker)) == (8 if device == "gpu" else 5))
    kept = children_of(worker)
    kill(*kept)
    eventually(lambda: not set(kept) & set(children_of(worker)))

    assert_verdict(result_of(student, NEGATE), "accepted")
    assert server.workers() == [worker]


def test_a_problem_too_large_for_the_device_is_refused_with_both_sizes(judge, device):
    huge = NEGATE_YAML.replace("[N]", "[N, 65536]").replace("N: 4096", "N: 1048576")
    judge.write("problems/negate.cu", NEGATE)
    judge.write("problems/negate.yaml", huge)
    result = judge.test(judge.write("negate.cu", NEGATE), "--problems", "problems", device=device)

    assert_verdict(result, "judge_error", "needs 1 TiB", "this device has", "GiB.")


def test_the_leaderboard_shows_par_until_the_problem_changes(judge):
    def board():
        return Client(server).get("/api/problems/negate/leaderboard").json

    judge.write("problems/tuned.cu", NEGATE_SLOWLY)
    with Server(judge, "--problems", add_negate(judge, "par: tuned.cu\n")) as server:
        student = server.user()
        par = server.par("negate")
        assert result_of(student, NEGATE_SLOWLY)["score"] == par
        assert "beats par" not in student.get("/problems/negate/leaderboard").text

        result_of(student, NEGATE)
        for shown in (student.get("/problems/negate/leaderboard").text,
                      judge.run("leaderboard", "negate").stdout):
            assert f"{par['value']:,} modelled cycles" in shown and "beats par" in shown
        assert board()["total"] == 1

        judge.write("problems/tuned.cu", DOUBLE)
        eventually(lambda: "negate fails its check" in server.log)
        assert board()["par"] == par

        judge.write("problems/tuned.cu", NEGATE)
        eventually(lambda: board()["par"] == board()["entries"][0]["score"])


def test_a_version_follows_only_what_affects_grading(judge):
    def version(yaml, reference=NEGATE):
        judge.write("problems/negate.cu", reference)
        judge.write("problems/negate.yaml", yaml)
        return judge.test(source, "--problems", "problems")["problem_version"]

    source = judge.write("negate.cu", NEGATE)
    described = ("# A comment.\ntags: [sign]\nwork: {flops: N}\n" + NEGATE_YAML
                 .replace("Negate", "Minus").replace("small", "tiny")
                 .replace("atol: 0, rtol: 0", "rtol: 0,  atol: 0"))
    changed = [version(NEGATE_YAML.replace("atol: 0", "atol: 1")), version(NEGATE_YAML, DOUBLE),
               version(NEGATE_YAML.replace("N: 3", "N: 4"))]

    assert version(described) == version(NEGATE_YAML)
    assert len({version(NEGATE_YAML), *changed}) == 4


def test_a_reference_that_wears_out_is_replaced(judge):
    folder = add_negate(judge)
    judge.write("problems/negate.cu", NEGATE.replace(
        "{ negate<<<", "{ static int calls; if (++calls < 4) negate<<<"))

    with Server(judge, "--problems", folder) as server:
        student = server.user()
        assert [result_of(student, NEGATE)["verdict"] for _ in range(3)] == ["accepted"] * 3
