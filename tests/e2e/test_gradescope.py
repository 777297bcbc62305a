"""`judge test --gradescope`, and the example autograder in a mock of Gradescope's folder."""

import json
import os
import shutil
import subprocess
import tarfile

import pytest

from harness import BINARY, MODEL, ROOT
from serving import (NEGATE, NEGATE_BROKEN, NEGATE_FOREVER, NEGATE_NOISILY, NEGATE_YAML, PATIENCE,
                     add_negate)
from terminals import Terminal

EXAMPLE = ROOT / "examples" / "gradescope"


def options(judge):
    return ["test", "negate.cu", "--device=cpu", "--problems", add_negate(judge),
            "--gradescope", "results.json"]


def results_of(judge, source, *more, **keywords):
    if source is not None:
        judge.write("negate.cu", source)
    done = judge.run(*options(judge), *more, **keywords)
    return done, json.loads((judge.home / "results.json").read_text())


def assert_not_a_mark(results, cause):
    assert results["output"].startswith("NOT GRADED") and cause in results["output"]
    assert results["extra_data"]["needs_regrading"] is True


def test_an_accepted_solution_earns_the_points_and_a_place(judge):
    done, results = results_of(judge, NEGATE, "--points", "12.5", "--json")
    cycles = json.loads(done.stdout)["score"]["value"]

    assert (done.returncode, results["score"]) == (0, 12.5)
    assert [(test["name"], test["status"]) for test in results["tests"]] == [
        ("Verdict", "passed"), ("small", "passed")]
    assert results["leaderboard"] == [
        {"name": f"Modelled cycles ({MODEL})", "value": cycles, "order": "asc"}]


@pytest.mark.parametrize("source, status, cause", [
    (NEGATE_NOISILY, 1, "<script>noise"),
    (NEGATE_BROKEN, 1, "negate.cu:2: error"),
    (b"\0\1\2", 2, "binary"),
    (None, 2, "cannot read negate.cu"),
], ids=["wrong", "compile-error", "binary", "missing"])
def test_a_failure_is_zero_with_its_reason(judge, source, status, cause):
    done, results = results_of(judge, source)

    assert (done.returncode, results["score"], results["tests"][0]["max_score"]) == (status, 0, 100)
    assert cause in results["output"] and "\033" not in results["output"]
    assert results["output_format"] == "text" and results["tests"][-1]["status"] == "failed"
    assert "leaderboard" not in results and results["extra_data"]["needs_regrading"] is False


def test_a_hidden_case_shows_only_its_verdict(judge):
    judge.write("secret/negate.cu", NEGATE)
    judge.write("secret/negate.yaml", NEGATE_YAML.replace("small, N: 3", "sly, N: 7, hidden: yes"))
    _, results = results_of(judge, NEGATE.replace("i < N", "i < N / 2 * 2"), "--problems", "secret")

    assert results["tests"][1] == {"name": "hidden case 1", "status": "failed",
                                   "output": "Wrong answer"}
    assert "sly" not in json.dumps(results) and "N = 7" not in json.dumps(results)


def test_the_judges_own_failure_is_not_passed_off_as_a_mark(judge):
    judge.write("broken/negate.cu", NEGATE_BROKEN)
    judge.write("broken/negate.yaml", NEGATE_YAML)

    assert_not_a_mark(results_of(judge, NEGATE, "--problems", "broken")[1], "reference kernel")
    assert_not_a_mark(results_of(judge, NEGATE, "-p", "negat")[1], "unknown problem")
    assert_not_a_mark(results_of(judge, NEGATE, environment={"JUDGE_NVCC": "/no/nvcc"})[1], "nvcc")


def test_a_killed_judge_leaves_no_earlier_score(judge):
    judge.write("negate.cu", NEGATE_FOREVER)
    path = judge.write("results.json", '{"score": 100}')
    with Terminal(judge, *options(judge)) as terminal:
        terminal.expect("Compiling")

    assert_not_a_mark(json.loads(path.read_text()), "stopped before it finished")


@pytest.mark.parametrize("words, cause", [
    ("--gradescope other.cu", "names the file to write"),
    ("--gradescope notes.txt", "notes.txt exists"),
    ("--gradescope missing/results.json", "cannot write missing/results.json"),
    ("--gradescope results.json --points ten", "--points needs a number"),
    ("--gradescope results.json --watch", "--watch cannot go with"),
    ("--points 10", "--points goes with --gradescope"),
])
def test_bad_options_are_refused(judge, words, cause):
    notes = judge.write("notes.txt", "my notes")
    done = judge.run("test", ROOT / "examples" / "relu.cu", *words.split())

    assert done.returncode == 2 and cause in done.stderr
    assert list(judge.home.iterdir()) == [notes] and notes.read_text() == "my notes"


def test_the_example_autograder(judge):
    def run(script):
        # apt-get is a stub that fails, so that this test can install nothing.
        environment = {**judge.environment, "AUTOGRADER_ROOT": str(judge.home),
                       "PATH": f"{judge.home}/stubs:{os.environ['PATH']}"}
        done = subprocess.run([script], env=environment, cwd=judge.home, capture_output=True,
                              text=True, timeout=PATIENCE)
        assert done.returncode == 0, done.stdout + done.stderr

    def hand_in(files):
        shutil.rmtree(judge.home / "submission", ignore_errors=True)
        for name, source in files.items():
            judge.write(f"submission/{name}", source)
        run(autograder)
        return json.loads((judge.home / "results" / "results.json").read_text())

    judge.write("stubs/apt-get", "#!/bin/sh\nexit 1\n").chmod(0o755)
    judge.write("source/problems/negate.cu", NEGATE)
    judge.write("source/problems/negate.yaml", NEGATE_YAML)
    with tarfile.open(judge.home / "source" / "judge-0.tar.gz", "w:gz") as tarball:
        link = tarfile.TarInfo("judge-0/bin/judge")
        link.type, link.linkname = tarfile.SYMTYPE, str(BINARY)
        tarball.addfile(link)
    autograder = judge.write("run_autograder", (EXAMPLE / "run_autograder").read_text().replace(
        "problem=relu", "problem=negate"))
    autograder.chmod(0o755)
    run(EXAMPLE / "setup.sh")

    assert hand_in({"my work/-final (1).cu": NEGATE, "__MACOSX/._final.cu": b"\0"})["score"] == 100
    assert hand_in({"Negate.cu": NEGATE, "old.cu": NEGATE_BROKEN})["score"] == 100
    assert hand_in({"negate.cu": NEGATE_BROKEN})["extra_data"]["verdict"] == "compile_error"
    assert "cannot read negate.cu" in hand_in({"report.pdf": "%PDF"})["output"]
