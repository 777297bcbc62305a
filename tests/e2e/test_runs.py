"""Runs, requests that are sent twice, and what a report shows beyond its verdict."""

import json

import pytest

from harness import PROBLEMS, ROOT, Judge
from serving import NEGATE, Server, add_negate, sample

MATMUL = ROOT / "reference" / "samples" / "matmul"
RIGHT_ONLY_WHEN_SMALL = NEGATE.replace("i < N", "i < min(N, 100)")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    judge = Judge(tmp_path_factory.mktemp("runs"))
    with Server(judge, "--problems", add_negate(judge)) as server:
        yield server


def post(client, **members):
    return client.request("POST", "/api/submissions",
                          json.dumps({"problem": "negate", "source": NEGATE, **members}))


def test_a_run_checks_only_what_it_is_asked_to_and_is_never_ranked(server):
    student = server.user()
    examples, small, large = (student.done(student.submit(RIGHT_ONLY_WHEN_SMALL, run=sizes))
                              for sizes in ({}, {"N": 100}, {"N": 101}))

    assert [run["result"]["verdict"] for run in (examples, small, large)] == [
        "accepted", "accepted", "wrong_answer"]
    assert [case["sizes"] for case in examples["result"]["cases"]] == [{"N": 3}]
    assert (small["run"], small["rank"], "score" in small["result"]) == ({"N": 100}, None, False)
    assert small["result"]["modelled"][0]["sizes"] == {"N": 100}
    assert student.name not in student.get("/api/problems/negate/leaderboard").text
    assert "a run on N = 100" in server.judge.run("status", small["id"]).stdout
    assert 'class="mark' not in student.get("/").text


@pytest.mark.parametrize("sizes, cause", [
    ({"M": 5}, 'no size called "M"; its sizes are as in "N = 4096"'),
    ({"x": 5}, 'no size called "x"'),
    ({"N": 4097}, "N must be a whole number from 3 to 4096"),
    ({"N": 10.5}, "whole number"),
    ({"N": "ten"}, "whole number"),
    ([5], "an object of sizes"),
    ("N = 4,097", "N must be a whole number from 3 to 4096"),
    ("N = ten", "each size once"),
])
def test_sizes_that_cannot_run_are_refused_at_once(server, sizes, cause):
    reply = post(server.user(), run=sizes)

    assert reply.status == 400 and cause in reply.json["error"]


@pytest.mark.parametrize("typed, sizes", [
    ("", {}), ("M=3,N=4, K = 5", {"M": 3, "N": 4, "K": 5}), (" K = 1e2 ;", {"K": 100}),
    ("5", None), ("N=", None), ("N=3 N=4", None), ("N=three", None), ("=", None),
])
def test_the_plain_form_reads_sizes(server, typed, sizes):
    browser = server.browser()
    reply = browser.post_fields("/problems/matmul", csrf=browser.get("/problems/matmul").csrf,
                                source="kept", action="run", sizes=typed)

    if sizes is None:
        assert (reply.status, reply.textarea) == (400, "kept") and "each size once" in reply.text
    else:
        assert browser.get("/api" + reply.headers["Location"]).json["run"] == sizes


def test_the_api_takes_sizes_as_they_are_typed(server):
    student = server.user()

    assert post(student, run="N = 1,024").json["run"] == {"N": 1024}
    assert post(student, run="").json["run"] == {}


def test_a_request_that_is_sent_again_is_stored_once(server):
    first, second = server.user(), server.user()
    numbers = [post(client, request_key="k").json["id"] for client in (first, first, second)]
    reused = post(first, request_key="k", source=NEGATE + "//")

    assert numbers[0] == numbers[1] != numbers[2]
    assert reused.status == 409 and f"submission {numbers[0]}" in reused.json["error"]
    assert post(first, request_key="k" * 65).status == 400


def test_a_wrong_matrix_is_drawn(judge, device):
    store = "C[row * N + column]"
    spoilt = judge.write("matmul.cu", (MATMUL / "plain.cu").read_text().replace(
        f"{store} = sum;",
        f"if (min(M, N) < 30 || row > 1) {store} = sum; else if (row) {store} = 1e9;"))
    case = judge.test(spoilt, device=device)["cases"][-1]
    drawn = case["mismatch"]["map"]
    rows, columns = case["sizes"]["M"], case["sizes"]["N"]
    width = -(-columns // drawn["cell"][1])

    assert (drawn["shape"], drawn["cell"][0]) == ([rows, columns], 1)
    assert drawn["rows"] == ["U" * width, "X" * width] + ["." * width] * (rows - 2)


def test_the_page_has_the_picture_the_profile_and_the_ptx(server):
    student, other = server.user(), server.user()
    wrong, right = (student.done(student.submit((MATMUL / name).read_text(), "matmul"))["id"]
                    for name in ("transposed.cu", "tiled.cu"))
    page = student.get(f"/submissions/{right}").text

    assert '<rect class="wrong"' in student.get(f"/submissions/{wrong}").text
    assert all(part in page for part in ("Profile by line", "ld.shared", "times</strong> as long"))
    assert other.get(f"/submissions/{right}/report").status == 403


@pytest.mark.parametrize("query, found", [
    ("q=RELU", ["relu"]), ("q=activation+max", ["softmax"]), ("q=%3Cb%3E", []),
    ("tag=activation&difficulty=easy", ["relu"]),
])
def test_problems_can_be_searched_without_scripts(server, query, found):
    page = server.user().get(f"/?{query}").text
    listed = [part.split('"')[0] for part in page.split('"strong" href="/problems/')[1:]]

    assert [problem for problem in listed if problem in PROBLEMS] == found
    assert ("No problem matches" in page) == (not found) and "<b>" not in page


def test_a_run_on_a_gpu_is_timed_there_and_profiled_if_it_is_small(judge, gpu):
    with Server(judge, device=gpu) as server:
        student = server.user()
        small, large, wrong = (
            student.done(student.submit(sample("relu", verdict).read_text(), "relu",
                                        run={"N": size}))["result"]
            for verdict, size in (("accepted", 1000), ("accepted", 2e7), ("wrong_answer", 2e7)))

    assert [timing["sizes"] for timing in small["timings"] + large["timings"]] == [
        {"N": 1000}, {"N": 2e7}]
    assert small["profile"]["sizes"] == {"N": 1000} and "profile" not in large
    assert wrong["verdict"] == "wrong_answer" and "emulator" not in wrong
