"""Several GPUs, and GPUs that have gone bad, against a driver that only describes cards."""

import fcntl
import json
import re
import resource

import pytest

from fleet import TIMEOUT, Broker, Worker
from harness import PROBLEMS
from mock_driver import build_driver
from serving import NEGATE, Client, Server, add_negate, events, eventually, small_judge


@pytest.fixture(scope="module")
def mock_driver(tmp_path_factory):
    return build_driver(tmp_path_factory.mktemp("driver"))


def card_of(process):
    with open(f"/proc/{process}/environ") as variables:
        return re.search(r"(?:^|\0)CUDA_VISIBLE_DEVICES=([^\0]*)", variables.read())[1]


@pytest.mark.parametrize("visible, cards, types", [
    (None, ["0", "1", "2"], ["Mock A", "Mock B"]),
    ("GPU-2,0,9,1", ["0", "GPU-2"], ["Mock B", "Mock A"]),
])
def test_each_visible_card_gets_workers_of_its_own(judge, mock_driver, visible, cards, types):
    judge.environment.pop("CUDA_VISIBLE_DEVICES", None)
    judge.environment.update(mock_driver, **({"CUDA_VISIBLE_DEVICES": visible} if visible else {}))
    seen = set()

    def all_seen():
        for process in server.workers():
            try:
                seen.add(card_of(process))
            except (OSError, TypeError):
                continue  # It is starting or ending.
        return sorted(seen) == cards

    with Server(judge, "--log-format=json", device="gpu", workers=2) as server:
        health = Client(server).get("/healthz").json

        assert eventually(all_seen) and len(events(server, "worker_joined")) == 2 * len(cards)
        assert [device["name"] for device in health["devices"]] == types
        assert health["device"] == {"kind": "gpu", "name": types[0]}


@pytest.mark.parametrize("device", ["auto", "gpu"])
def test_a_bad_first_card_leaves_the_others_in_use(judge, mock_driver, device):
    judge.environment.update(mock_driver, CUDA_VISIBLE_DEVICES="0,2", MOCK_FIRST_IS_BAD="1")

    with Server(judge, "--log-format=json", device=device) as server:
        assert Client(server).get("/healthz").json["device"] == {"kind": "gpu", "name": "Mock B"}
        assert eventually(lambda: events(server, "worker_faulty"))[0]["worker"] == "local-1"


@pytest.mark.heavy
def test_a_job_goes_back_from_a_card_that_is_kept(judge, mock_driver):
    control = judge.write("control", "")
    judge.environment.update(mock_driver, CUDA_VISIBLE_DEVICES="0", MOCK_CONTROL_FILE=str(control))

    with control.open("w") as held:
        fcntl.lockf(held, fcntl.LOCK_EX, 1)
        with Server(judge, "--problems", add_negate(judge), "--log-format=json", TIMEOUT,
                    device="gpu") as server:
            server.user().submit(NEGATE)

            assert "its turn" in eventually(lambda: events(server, "worker_faulty"))[0]["trouble"]
            assert server.query("SELECT status, failures FROM submissions") == [("queued", 0)]


def test_a_choice_of_device_holds_until_that_is_withdrawn(judge):
    with Broker(judge) as broker, Server(judge, "--problems", add_negate(judge), "--nats",
                                         broker.url, "--workers=0", workers=None,
                                         device=None) as server:
        student = server.user()
        body = json.dumps({"problem": "negate", "source": NEGATE, "device": "gpu"})
        assert "no worker yet" in student.request("POST", "/api/submissions", body).json["error"]

        with Worker(judge, broker.url) as worker:
            eventually(lambda: "emulator" in student.get("/healthz").text)
            worker.drain()
        number = student.submit(NEGATE, device="cpu")
        assert server.query("SELECT wanted_device FROM submissions") == [("emulator",)]

    server.query("UPDATE submissions SET wanted_device = 'Gone'")
    with Server(judge, "--problems", "problems") as server:
        assert Client(server, student.token).verdict(number) == "accepted"


def test_users_choose_a_device_and_a_bad_one_gives_its_job_back(judge, mock_driver):
    def submit(device):
        body = {"problem": "negate", "source": NEGATE, "device": device}
        return student.request("POST", "/api/submissions", json.dumps(body))

    with Broker(judge) as broker, Server(judge, "--problems", add_negate(judge), "--nats",
                                         broker.url, "--log-format=json", TIMEOUT) as server:
        student = server.user()
        assert "<select" not in student.get("/problems/negate").text

        with Worker(judge, broker.url, device="gpu",
                    environment={**mock_driver, "CUDA_VISIBLE_DEVICES": "2"}) as worker:
            eventually(lambda: "Mock B" in student.get("/healthz").text)
            number = submit("gpu").json["id"]
            waiting = student.follow(number, lambda seen: seen["no_worker"]
                                     and seen["status"] == "queued")

            assert worker.tickets(number) and "Mock B" in waiting["no_worker"]
            assert "uncorrectable ECC" in events(server, "worker_faulty")[0]["trouble"]
            assert server.query("SELECT failures FROM submissions") == [(0,)]
            assert "Mock B (no worker)" in student.get("/problems/negate").text

        refused = submit("H900")
        assert refused.status == 400 and '"emulator", "Mock B"' in refused.json["error"]
        for choice, status in (("emulator", 0), ("cpu", 0), ("H900", 2)):
            done = server.run_as(student, "submit", "problems/negate.cu", "--device", choice)
            assert done.returncode == status, done.stderr

        browser = server.browser(student)
        browser.post_parts("/problems/negate", csrf=browser.get("/problems/negate").csrf,
                           source=NEGATE, device="Mock B")
        assert server.query("SELECT wanted_device FROM submissions") == [
            ("Mock B",), ("",), ("",), ("Mock B",)]

        # Of two to rejudge, the first waits for its own device, and the second's is not on offer.
        server.query("UPDATE submissions SET device = iif(id = 2, 'Mock B', 'Gone') WHERE score")
        server.user("instructor").request("POST", "/api/rejudges", '{"problem": "negate"}')
        eventually(lambda: server.query("SELECT status, device FROM regradings ORDER BY id") == [
            ("queued", None), ("done", "emulator")])


def test_a_real_card_grades_through_the_broker(judge, gpu):
    with Broker(judge) as broker, Server(judge, "--problems", add_negate(judge), "--nats",
                                         broker.url, "--workers=0", workers=None,
                                         device=gpu) as server:
        student = server.user()
        numbers = [student.submit(source) for source in (NEGATE, NEGATE.replace("-x[i]", "x[i]"))]

        with Worker(judge, broker.url, "--worker-timeout=30", device=gpu) as worker:
            right, wrong = (student.done(number)["result"] for number in numbers)
            worker.drain()

    assert (right["verdict"], right["score"]["unit"]) == ("accepted", "us")
    assert (wrong["verdict"], wrong["device"]["kind"]) == ("wrong_answer", "gpu")


def test_a_faulty_worker_comes_back_once_it_can_grade(judge):
    judge.environment["ASAN_OPTIONS"] = "detect_leaks=0"  # The leak check needs descriptors.
    with Server(judge, "--problems", add_negate(judge), "--log-format=json",
                binary=small_judge(pars=True)) as server:
        student = server.user()
        for problem in PROBLEMS:
            server.par(problem)
        [worker] = server.workers()
        resource.prlimit(worker, resource.RLIMIT_NOFILE, (5, 5))

        assert student.verdict(student.submit(NEGATE)) == "accepted"
        assert len(events(server, "worker_faulty")) == len(events(server, "worker_recovered")) == 1
        assert server.query("SELECT failures FROM submissions") == [(0,)]
