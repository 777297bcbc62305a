"""From a problem to its result on the command line: show, start, watch, submit, status, history."""

import json
import signal
import subprocess

import pytest

from harness import BINARY, Judge
from serving import NEGATE, NEGATE_FOREVER, NEGATE_YAML, PATIENCE, Server, add_negate
from terminals import Terminal, relay


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    judge = Judge(tmp_path_factory.mktemp("home"))
    with Server(judge, "--problems", add_negate(judge)) as server:
        yield server


@pytest.fixture
def student(judge, server):
    """A new account, which `judge` acts as."""
    student = server.user()
    judge.environment.update(JUDGE_SERVER=server.url, JUDGE_TOKEN=student.token)
    return student


def test_show_gives_all_that_a_solver_needs(judge):
    shown = judge.run("show", "relu").stdout

    assert shown.startswith("ReLU (relu), easy") and "\033" not in shown
    for part in ["rectified linear unit", "void solve(const float* input", "atol = 0",
                 "input = [-2, -0.5, 0, 1.5, 3]", "Ranked on a GPU at N = 25,000,000"]:
        assert part in shown


@pytest.mark.parametrize("refusal", ["", "1"])
def test_colour_is_for_a_terminal_without_no_color(judge, refusal):
    with Terminal(judge, "show", "relu", NO_COLOR=refusal) as terminal:
        terminal.expect("Ranked on the emulator")

    assert (b"\033" in terminal.shown) == (not refusal)


@pytest.mark.parametrize("words", ["show negate", "show negate --json", "problems", "show \033[2J"])
def test_a_problem_cannot_steer_the_terminal(judge, words):
    folder = add_negate(judge)
    judge.write("problems/negate.yaml", NEGATE_YAML.replace("Negate", r'"N\e]0;x\a"')
                .replace("Write `-x` to `y`.", r'"`\e[2J` \x9b2J"'))
    done = judge.run(*words.split(), "--problems", folder)

    assert "negate" in done.stdout or "[2J" in done.stderr
    assert not set("\033\a\x9b") & set(done.stdout + done.stderr)


def test_start_writes_the_servers_starter(judge, student):
    done = judge.run("start", "negate", "--json")

    assert json.loads(done.stdout) == {"problem": "negate", "file": "negate.cu"}
    assert (judge.home / "negate.cu").read_text() == \
        student.get("/api/problems/negate").json["starter"]
    assert 'did you mean "negate"' in judge.run("start", "negat").stderr


def test_start_replaces_nothing(judge):
    mine = judge.write("relu.cu", "my work")
    (judge.home / "matmul.cu").symlink_to("elsewhere.cu")

    for problem in ["relu", "matmul"]:
        done = judge.run("start", problem)
        assert done.returncode == 2 and f"{problem}.cu exists" in done.stderr

    assert mine.read_text() == "my work" and not (judge.home / "elsewhere.cu").exists()
    assert "judge test second.cu -p relu" in judge.run("start", "relu", "-o", "second.cu").stdout


def test_watch_follows_a_file_through_every_kind_of_save(judge):
    path = judge.write("negate.cu", "")

    with Terminal(judge, "test", path, "--watch", "--device=cpu", "--problems",
                  add_negate(judge)) as terminal:
        terminal.expect("the source is empty")

        judge.write("negate.cu.new", NEGATE).replace(path)
        terminal.expect("Accepted")

        path.rename(judge.home / "negate.cu~")
        judge.write("negate.cu", b"\0\1\2")
        terminal.expect("binary file")

        path.write_text(NEGATE)
        terminal.expect("Accepted")


def test_watch_is_not_one_json_value(judge):
    done = judge.run("test", judge.write("relu.cu", NEGATE), "--watch", "--json")

    assert done.returncode == 2 and "--watch" in json.loads(done.stdout)["error"]


def test_status_gives_the_result_and_its_exit_status(judge, student):
    good, bad = student.submit(NEGATE), student.submit("broken", file_name="a\033[2J.cu")

    done = judge.run("status", bad, "--wait")
    assert done.returncode == 1 and "Compile error" in done.stdout and "\033" not in done.stdout

    done = judge.run("status", good, "--json")
    assert done.returncode == 0 and json.loads(done.stdout) == student.done(good)

    done = judge.run("status", 999999)
    assert done.returncode == 2 and "no submission 999999" in done.stderr


def test_history_lists_ones_own_newest_first(judge, student):
    def listed(*options):
        history = json.loads(judge.run("history", "--json", *options).stdout)
        return [one["id"] for one in history["submissions"]], history["next"]

    assert "No submissions" in judge.run("history").stdout

    first, second = student.submit(NEGATE), student.submit(NEGATE)
    third = student.submit("broken", problem="relu")
    student.done(third)

    assert listed() == ([third, second, first], None)
    assert listed("-p", "negate", "--limit", 1) == ([second], second)
    assert listed("--before", second) == ([first], None)

    rows = judge.run("history").stdout.splitlines()
    assert "compile error" in rows[1] and "accepted" in rows[2] and "cycles" in rows[2]


def test_a_lost_answer_does_not_submit_twice(judge, server, student):
    stored = []

    def lose_the_first(method, path, body):
        if method == "POST":
            stored.append(json.loads(body)["id"])
        return None if method == "POST" and len(stored) == 1 else body

    with relay(server, lose_the_first) as url:
        done = judge.run("submit", judge.write("negate.cu", NEGATE), "--server", url, "--json")
        again = judge.run("submit", "negate.cu", "--server", url, "--json")

    assert done.returncode == 0, done.stderr
    assert stored[0] == stored[1] == json.loads(done.stdout)["id"] != json.loads(again.stdout)["id"]


def test_submit_starts_while_the_server_is_away(judge, server, student):
    asked = []

    def lose_the_first(method, path, body):
        asked.append(path)
        return body if len(asked) > 1 else None

    with relay(server, lose_the_first) as url:
        done = judge.run("submit", judge.write("negate.cu", NEGATE), "--server", url)

    assert done.returncode == 0 and "Waiting for the server" in done.stderr


def test_ctrl_c_says_how_to_see_the_result_later(judge):
    path = judge.write("negate.cu", NEGATE_FOREVER)

    with Server(judge, "--problems", add_negate(judge)) as server:
        with subprocess.Popen([BINARY, "submit", path, "--json"], env=judge.environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as submit:
            number = submit.stderr.readline().strip().rpartition("/")[2]
            submit.send_signal(signal.SIGINT)
            output, errors = submit.communicate(timeout=PATIENCE)

        later = judge.run("status", number, "--json")

    assert submit.returncode == -signal.SIGINT
    assert f"`judge status {number}`" in errors and server.url in json.loads(output)["error"]
    assert later.returncode == 0 and json.loads(later.stdout)["status"] != "done"

    offline = judge.run("start", "relu")
    assert offline.returncode == 0 and "this machine's copy" in offline.stderr
