"""The command line: usage, exit statuses, reports, saved state and batches."""

import csv
import json
import os
import pty
import re
import socket
import subprocess

import pytest

from harness import BINARY, MODEL, PROBLEMS, Judge
from serving import (NEGATE, NEGATE_BROKEN, NEGATE_NOISILY, PATIENCE, Server, add_negate)

COMMANDS = ["test", "submit", "problems", "leaderboard", "login", "grade", "problem check", "serve",
            "user add", "user token", "user link", "doctor", "show", "start", "status", "history",
            "logout", "whoami", "completion", "manual", "user reset", "problem new"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    judge = Judge(tmp_path_factory.mktemp("home"))
    with Server(judge, "--problems", add_negate(judge)) as server:
        yield server


def run_on_negate(judge, *arguments):
    return judge.run(*arguments, "--device=cpu", "--problems", add_negate(judge))


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_with_an_example(judge, command):
    done = judge.run(*command.split(), "--help")

    assert done.returncode == 0 and f"Example:\n  judge {command}" in done.stdout
    assert f"\n  {command} " in judge.run("--help").stdout


def test_version(judge):
    assert re.fullmatch(r"judge \d+\.\d+\.\d+\n", judge.run("--version").stdout)


@pytest.mark.parametrize("words, cause", [
    ("", "Usage"),
    ("sumbit relu.cu", 'did you mean "submit"'),
    ("user", '"user add"'),
    ("user lnk admin", 'did you mean "user link"?'),
    ("signin", 'did you mean "login"'),
    ("leader relu", 'did you mean "leaderboard"'),
    ("relu.cu", "`judge test relu.cu`"),
    ("show ReLU", 'did you mean "relu"'),
    ("start vector", 'did you mean "vector-add"'),
    ("start ../relu", "not a problem's id"),
    ("start relu -o missing/relu.cu", "cannot write missing/relu.cu"),
    ("status first", "not a submission's number"),
    ("status 1", "no server is set"),
    ("history --limit 0", "from 1 to"),
    ("whoami", "no server is set"),
    ("login", "no server is set"),
    ("completion fish", "bash and zsh"),
    ("test missing.cu --watch", "missing.cu"),
    ("test . --watch", "not a regular file"),
    ("test", "FILE is missing"),
    ("test relu.cu other.cu", 'unexpected argument "other.cu"'),
    ("test relu.cu --devise cpu", 'did you mean "device"'),
    ("test relu.cu -p", "-p needs a value"),
    ("test relu.cu --device tpu", "tpu"),
    ("test relu.cu -p rleu", "relu"),
    ("test missing.cu", "missing.cu"),
    ("test empty.cu -p relu", "empty"),
    ("submit relu.cu", "no server is set"),
    ("submit relu.cu --server example.org", "not a server's URL"),
    ("serve --listen 8080", "ADDR:PORT"),
    ("serve --workers 99", "to 64"),
    ("user add <b>", "cannot be a user's name"),
    ("user add student1 --role king", "unknown role"),
    ("user link nobody", "no user nobody"),
    ("grade missing", "missing"),
    ("grade relu.cu", "relu.cu is not a folder"),
    ("grade . --csv missing/marks.csv", "cannot write missing/marks.csv"),
    ("problem check relu.cu", "relu.cu"),
])
def test_bad_usage_or_input_is_status_2_with_its_cause(judge, words, cause):
    judge.write("relu.cu", NEGATE)
    judge.write("empty.cu", "")
    done = judge.run(*words.split())

    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_with_json_an_error_is_json_too(judge):
    done = judge.run("test", "--nonsense", "--json")

    assert done.returncode == 2 and "nonsense" in json.loads(done.stdout)["error"]


def test_a_wrong_answer_teaches_and_cannot_steer_the_terminal(judge):
    done = run_on_negate(judge, "test", judge.write("negate.cu", NEGATE_NOISILY))

    assert done.returncode == 1
    assert done.stdout.startswith("Wrong answer: negate on the CPU emulator\n")
    assert "Failing case: small (N = 3)" in done.stdout
    assert re.search(r"y\[2\] +-1\.\d+ +\S+ +never written", done.stdout)
    assert "<script>noise" in done.stdout and "\033" not in done.stdout


def test_a_compile_error_names_the_file_and_line(judge):
    done = run_on_negate(judge, "test", "-p", "negate", judge.write("mine.cu", NEGATE_BROKEN))

    assert done.returncode == 1 and done.stdout.startswith("Compile error")
    assert "mine.cu:2: error: " in done.stdout and "mine.cu(2)" in done.stdout


def test_a_fallback_to_the_emulator_is_said(judge):
    done = judge.run("test", judge.write("negate.cu", NEGATE), "--problems", add_negate(judge),
                     environment={"CUDA_VISIBLE_DEVICES": ""})

    assert done.returncode == 0
    assert "No GPU was used: " in done.stdout and "modelled cycles" in done.stdout


def test_a_terminal_gets_progress_on_one_line_and_colour(judge):
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as terminal:
        subprocess.run([BINARY, "test", judge.write("negate.cu", NEGATE), "--device", "cpu",
                        "--problems", add_negate(judge)], stdout=theirs, stderr=theirs, check=True,
                       env={**judge.environment, "TERM": "xterm", "NO_COLOR": ""}, timeout=PATIENCE)
        shown = b""
        while b"cycles" not in shown:
            shown += terminal.read(4096)
    os.close(theirs)

    assert b"\r\033[KTesting small\r\033[K" in shown and b"\033[1;32mAccepted" in shown


def test_problem_check_grades_the_reference(judge):
    path = add_negate(judge) / "negate.yaml"
    assert judge.run("problem", "check", path, "--device", "cpu").returncode == 0

    add_negate(judge, "colour: red\n")
    done = judge.run("problem", "check", path)
    assert done.returncode == 2 and "negate.yaml:14" in done.stderr


def test_doctor_reports_each_subject(judge):
    done = judge.run("doctor", "--device", "cpu", "--json")

    assert done.returncode == 0
    assert {"toolkit", "device", "sandbox"} <= {one["subject"] for one in json.loads(done.stdout)}


def test_problems_are_the_servers_or_else_the_local_ones(judge):
    def ids(done):
        return {problem["id"] for problem in json.loads(done.stdout)}

    local = ids(judge.run("problems", "--json"))

    assert set(PROBLEMS) <= local
    with Server(judge, "--problems", add_negate(judge), binary=BINARY) as server:
        served = ids(judge.run("problems", "--json", "--server", server.url + "/"))
    assert served == local | {"negate"}


def test_a_broken_problem_is_a_warning(judge):
    done = judge.run("problems", "--problems", judge.write("extra/bad.yaml", "title: [").parent)

    assert done.returncode == 0 and "relu" in done.stdout
    assert "warning" in done.stderr and "bad.yaml" in done.stderr


def test_a_name_is_taken_whatever_its_case(judge):
    assert judge.run("user", "add", "student1").stdout.startswith("judge_")

    done = judge.run("user", "add", "Student1")
    assert done.returncode == 2 and "already exists" in done.stderr


def test_login_saves_only_a_token_that_works(judge, server):
    def login(token):
        return subprocess.run([BINARY, "login", "--server", server.url], input=token, text=True,
                              env=judge.environment, capture_output=True, timeout=PATIENCE)

    student = server.user()
    assert login("judge_wrong\n").returncode == 2
    assert not (judge.home / "config").exists()
    assert student.name in login(server.judge.run("user", "token", student.name).stdout).stdout

    done = judge.run("submit", judge.write("Negate-v2.cu", NEGATE), "--no-wait", "--json")
    submission = json.loads(done.stdout)
    assert done.returncode == 0
    assert (submission["user"], submission["problem"]) == (student.name, "negate")


def test_the_environment_overrides_what_is_saved(server):
    student = server.user()
    done = server.judge.run("submit", server.judge.write("negate.cu", NEGATE), "--json",
                            environment={"JUDGE_TOKEN": student.token})

    assert json.loads(done.stdout)["user"] == student.name


def test_a_saved_token_goes_to_no_other_server(server):
    with socket.create_server(("127.0.0.1", 0)) as other:
        other.settimeout(PATIENCE)
        environment = {**server.judge.environment,
                       "JUDGE_SERVER": f"http://127.0.0.1:{other.getsockname()[1]}"}

        with subprocess.Popen([BINARY, "problems"], env=environment, stderr=subprocess.PIPE) as cli:
            with other.accept()[0] as connection:
                heard = connection.recv(65536)
            complaint = cli.stderr.read()

    assert heard.startswith(b"GET /api/problems") and b"Authorization" not in heard
    assert cli.returncode == 3 and b"cannot reach the server" in complaint


@pytest.mark.parametrize("name, options, cause", [("negat.cu", [], 'did you mean "negate"'),
                                                  ("negate.cu", ["-p", "negat"], "negate")])
def test_submit_offers_the_servers_problems(server, name, options, cause):
    done = server.judge.run("submit", server.judge.write(name, NEGATE), *options)

    assert done.returncode == 2 and cause in done.stderr


def test_grade_goes_on_past_bad_files_and_writes_a_safe_csv(judge):
    judge.write("class/=cmd(),1/negate.cu", NEGATE)
    judge.write("class/a/negate.cu", b"\0\1\2")
    judge.write("class/b/negate/mine.cu", NEGATE_BROKEN)
    judge.write("class/c/unnamed.cu", NEGATE)
    judge.write("class/c/notes.txt", "not a solution")
    os.mkfifo(judge.home / "class" / "negate.cu")
    (judge.home / "class" / "loop").symlink_to(".")
    marks = judge.write("marks.csv", "old\n" * 1000)

    done = run_on_negate(judge, "grade", "class", "--csv", marks, "--jobs", "2")
    with marks.open(newline="") as file:
        rows = list(csv.DictReader(file))

    assert done.returncode == 1 and "1 of 5 accepted" in done.stdout
    assert [(row["file"], row["verdict"]) for row in rows] == [
        ("'=cmd(),1/negate.cu", "accepted"), ("a/negate.cu", "not_graded"),
        ("b/negate/mine.cu", "compile_error"), ("c/unnamed.cu", "not_graded"),
        ("negate.cu", "not_graded")]
    assert (rows[0]["unit"], rows[0]["model"]) == ("cycles", MODEL)
    assert float(rows[0]["score"]) > 0 and rows[0]["unit"] == "cycles"
    assert "binary" in rows[1]["message"]


def test_grade_as_json(judge):
    judge.write("class/any name.cu", NEGATE)
    done = run_on_negate(judge, "grade", "class", "-p", "negate", "--json")
    (entry,) = json.loads(done.stdout)

    assert done.returncode == 0
    assert (entry["file"], entry["problem"], entry["error"]) == ("any name.cu", "negate", None)
    assert entry["result"]["verdict"] == "accepted"
