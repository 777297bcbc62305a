"""Workers on other machines, through a real nats-server. Each part is killed in turn."""

import json
import os
import shutil
import signal
from contextlib import ExitStack

import pytest

from fleet import TIMEOUT, Broker, Relay, Worker
from harness import MODEL, Judge
from serving import (NEGATE, NEGATE_FOREVER, NEGATE_YAML, PATIENCE, Client, Server, add_negate,
                     children_of, events, eventually)
from strays import kill


class Fleet:
    """A broker, and a server with no workers of its own. NEGATE_FOREVER stays in a worker's hands
    for a while as a solution of `negate`, and for as long as a test needs as one of `stuck`."""

    def __init__(self, judge, stack):
        self.judge = judge
        self.broker = stack.enter_context(Broker(judge))
        judge.write("problems/stuck.yaml", NEGATE_YAML + "time_limit: 60\n")
        self.server = Server(judge, "--problems", add_negate(judge, "time_limit: 1.5\n"), "--nats",
                             self.broker.url, "--workers=0", "--log-format=json", TIMEOUT,
                             device=None, workers=None)
        stack.enter_context(self.server)
        self.student = self.server.user()
        self.workers = []

    def add_worker(self, url=None):
        self.workers.append(Worker(self.judge, url or self.broker.url))
        return self.workers[-1]

    def start_job(self, problem="negate"):
        """A submission's id, and the worker that has it in hand."""
        number = self.student.submit(NEGATE_FOREVER, problem)
        return number, self.holder(number)

    def holder(self, number, besides=()):
        return eventually(lambda: [worker for worker in self.workers
                                   if worker not in besides and worker.tickets(number)])[0]

    def graders(self, number):
        """The workers whose result for it the server has applied since it started."""
        return eventually(lambda: [event["worker"] for event in events(self.server, "graded")
                                   if (event["kind"], event.get("id")) == ("submission", number)])

    def worker_count(self):
        return sum(device["workers"] for device in self.student.get("/healthz").json["devices"])


@pytest.fixture(scope="module")
def shared_fleet(tmp_path_factory):
    with ExitStack() as stack:
        yield Fleet(Judge(tmp_path_factory.mktemp("fleet")), stack)


@pytest.fixture
def fleet(shared_fleet):
    yield shared_fleet
    while shared_fleet.workers:
        with shared_fleet.workers.pop() as worker:
            worker.process.send_signal(signal.SIGTERM)
            worker.process.send_signal(signal.SIGINT)
            worker.process.send_signal(signal.SIGCONT)
            worker.process.wait(10)


def test_jobs_say_that_they_have_no_worker_and_then_go_in_turn(fleet):
    student, other = fleet.student, fleet.server.user()
    eventually(lambda: fleet.worker_count() == 0)
    numbers = [student.submit(NEGATE) for _ in range(4)]
    late = other.submit(NEGATE)

    notice = other.get(f"/api/submissions/{late}").json["no_worker"]
    assert notice.startswith("No worker for the ")
    assert notice in other.get(f"/submissions/{late}").text
    assert notice in fleet.server.run_as(fleet.server.user("admin"), "status", late).stdout

    worker = fleet.add_worker()
    assert student.verdict(numbers[-1]) == "accepted"
    assert fleet.graders(numbers[-1]) == [worker.name]
    order = [event["id"] for event in events(fleet.server, "graded")
             if event["kind"] == "submission"]
    assert order.index(late) < order.index(numbers[2])
    assert other.done(late)["no_worker"] is None and other.done(late)["rank"]
    assert Client(fleet.server).get("/healthz").json["devices"] == [
        {"kind": "cpu", "name": "emulator", "usual": True, "workers": 1}]


def test_checks_pars_and_rejudges_are_done_remotely(fleet):
    worker = fleet.add_worker()
    staff = fleet.server.user("instructor")

    assert staff.push("minus", NEGATE_YAML + "par: par.cu\n", par=NEGATE)["status"] == "passed"
    number = staff.submit(NEGATE, "minus")
    assert staff.done(number)["result"]["score"] == fleet.server.par("minus")

    rejudge = staff.request("POST", "/api/rejudges", json.dumps({"problem": "minus"})).json
    assert staff.rejudged(rejudge["id"])["counts"] == {
        "done": 1, "verdicts": 0, "scores": 0, "models": 0, "failed": 0}

    broken = staff.push("broken", reference=NEGATE.replace("y[i] = -x[i]", ""))
    assert broken["status"] == "refused" and not events(worker, "worker_faulty")


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_the_job_of_a_worker_that_dies_or_hangs_goes_to_another(fleet, how):
    first = fleet.add_worker()
    number, _ = fleet.start_job()
    assert fleet.student.running(number)["progress"]["stage"]
    first.process.send_signal(how)
    second = fleet.add_worker()

    assert fleet.student.verdict(number) == "time_limit"
    assert fleet.graders(number) == [second.name]


def test_a_grading_process_that_hangs_is_replaced(fleet):
    worker = fleet.add_worker()
    number, _ = fleet.start_job()
    [grader] = children_of(worker.process.pid)
    os.kill(grader, signal.SIGSTOP)

    assert fleet.student.verdict(number) == "time_limit"
    assert len(worker.tickets(number)) == 2 and "hung" in worker.log
    assert grader not in children_of(worker.process.pid)


def test_the_late_result_of_a_worker_that_was_cut_off_is_dropped(fleet):
    with Relay(fleet.broker) as relay:
        first = fleet.add_worker(relay.url)
        number, _ = fleet.start_job()
        relay.open.clear()
        second = fleet.add_worker()
        result = fleet.student.done(number)["result"]
        second.drain()
        relay.open.set()

        assert fleet.student.verdict(fleet.student.submit(NEGATE)) == "accepted"
        assert first.tickets(number)[0] in [event["ticket"] for event in events(first, "graded")]
        assert fleet.graders(number) == [second.name]
        assert fleet.student.done(number)["result"] == result
        first.drain()


def test_a_job_that_kills_three_workers_is_a_judge_error(fleet):
    for _ in range(4):
        fleet.add_worker()
    number = fleet.student.submit(NEGATE_FOREVER, "stuck")
    killed = []
    for _ in range(3):
        killed.append(fleet.holder(number, besides=killed))
        killed[-1].kill()

    result = fleet.student.done(number)["result"]
    assert result["verdict"] == "judge_error" and "worker died" in result["message"]
    assert sum(len(worker.tickets(number)) for worker in fleet.workers) == 3
    assert fleet.student.verdict(fleet.student.submit(NEGATE)) == "accepted"


def test_a_signal_to_all_of_a_workers_processes_costs_no_try(fleet):
    worker = fleet.add_worker()
    number, _ = fleet.start_job()
    for process in [worker.process.pid, *children_of(worker.process.pid)]:
        os.kill(process, signal.SIGTERM)

    assert worker.process.wait(PATIENCE) == 0
    fleet.student.follow(number, lambda seen: seen["status"] == "queued")
    assert fleet.server.query(f"SELECT failures FROM submissions WHERE id = {number}") == [(0,)]


def test_sigterm_drains_and_a_second_signal_hands_the_job_back(fleet):
    first = fleet.add_worker()
    number, _ = fleet.start_job()
    name = first.name
    waiting = fleet.student.submit(NEGATE_FOREVER)
    first.drain()

    assert fleet.student.verdict(number) == "time_limit" and fleet.graders(number) == [name]
    assert fleet.student.follow(waiting, lambda seen: seen["no_worker"])["status"] == "queued"

    second = fleet.add_worker()
    fleet.student.running(waiting)
    second.process.send_signal(signal.SIGINT)
    second.drain()
    fleet.student.follow(waiting, lambda seen: seen["status"] == "queued")
    assert fleet.server.query(f"SELECT failures FROM submissions WHERE id = {waiting}") == [(0,)]

    fleet.add_worker()
    assert fleet.student.verdict(waiting) == "time_limit"


@pytest.mark.parametrize("store", ["kept", "lost"])
def test_killing_the_broker_loses_nothing(fleet, store):
    worker = fleet.add_worker()
    number, _ = fleet.start_job()
    fleet.broker.kill()
    meanwhile = fleet.student.submit(NEGATE)
    if store == "lost":
        worker.kill()
        shutil.rmtree(fleet.broker.store)
        fleet.add_worker()
    fleet.broker.start()

    assert [fleet.student.verdict(each) for each in (number, meanwhile)] == [
        "time_limit", "accepted"]
    assert len(fleet.graders(number)) == len(fleet.graders(meanwhile)) == 1


def test_what_is_no_report_or_result_does_no_harm(fleet):
    worker = fleet.add_worker()
    number, _ = fleet.start_job()
    answer = {"ticket": worker.tickets(number)[0], "device": "emulator", "worker": "other"}
    result = {"problem": "negate", "verdict": "accepted", "message": "", "problem_version": "old",
              "device": {"name": "emulator"}, "score": {"value": 1, "unit": "cycles"}}
    junk = [b"", b"\xff{", [], {"ticket": 1, "state": 2}]

    fleet.broker.publish("judge.workers", *junk, {
        "release": "0.0.1", "name": "old-1", "device": "Old GPU", "state": "idle"})
    fleet.broker.publish("judge.results", *junk, {**answer, "result": result},
                         {**answer, "ticket": f"submission.{number}.0", "result": result})

    assert fleet.student.verdict(number) == "time_limit"
    assert "another version of the problem" in fleet.server.log
    assert "release 0.0.1" in events(fleet.server, "worker_faulty")[-1]["trouble"]
    assert "Old GPU" not in fleet.student.get("/healthz").text


def test_an_emulator_of_another_timing_model_gets_no_jobs_and_gives_no_scores(fleet):
    worker = fleet.add_worker()
    number, _ = fleet.start_job()
    result = {"problem": "negate", "verdict": "accepted", "message": "",
              "problem_version": fleet.student.get(
                  "/api/problems/negate/leaderboard").json["version"],
              "device": {"name": "emulator"}, "score": {"value": 1, "unit": "cycles"}}
    release = fleet.student.get("/healthz").json["version"]

    fleet.broker.publish("judge.workers", {
        "release": release, "name": "old-2", "device": "emulator", "state": "idle"})
    fleet.broker.publish("judge.results", {"ticket": worker.tickets(number)[0], "worker": "old-2",
                                           "device": "emulator", "result": result})

    assert fleet.student.verdict(number) == "time_limit"
    assert "another timing model" in fleet.server.log
    assert f"with model {MODEL}" in events(fleet.server, "worker_faulty")[-1]["trouble"]


def test_results_count_that_come_while_the_server_is_down_or_after(fleet):
    early = fleet.add_worker()
    ends_early, _ = fleet.start_job()
    late = fleet.add_worker()
    ends_late = fleet.student.submit(NEGATE_FOREVER, "stuck")
    holder = fleet.holder(ends_late)
    fleet.server.stop(signal.SIGKILL)
    early.await_log(rf'"graded","ticket":"submission\.{ends_early}\.')
    fleet.server.start()

    assert fleet.student.verdict(ends_early) == "time_limit"
    assert fleet.student.running(ends_late)["status"] == "running"

    # With its sandboxes gone, the grading ends in a result of some kind.
    kill(*children_of(children_of(holder.process.pid)[0]))
    fleet.student.done(ends_late)
    assert fleet.graders(ends_late) == [holder.name]
    assert [len(early.tickets(number) + late.tickets(number))
            for number in (ends_early, ends_late)] == [1, 1]


def test_the_job_of_the_last_remote_worker_goes_to_the_servers_own(judge):
    judge.write("problems/stuck.yaml", NEGATE_YAML + "time_limit: 60\n")

    with Broker(judge) as broker, Server(judge, "--problems", add_negate(judge), "--nats",
                                         broker.url, TIMEOUT) as server:
        student = server.user()
        student.running(student.submit(NEGATE_FOREVER, "stuck"))
        with Worker(judge, broker.url):
            number = student.submit(NEGATE_FOREVER, "stuck")
            student.running(number)

        student.follow(number, lambda seen: seen["status"] == "queued")
        assert server.query(f"SELECT failures FROM submissions WHERE id = {number}") == [(1,)]
