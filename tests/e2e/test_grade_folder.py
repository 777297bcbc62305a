"""`judge grade` on folders as they are handed in. test_cli.py has its table and its CSV."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

from harness import BINARY
from serving import NEGATE, NEGATE_BROKEN, NEGATE_FOREVER, NEGATE_YAML, PATIENCE, add_negate
from terminals import Terminal


def grade(judge, *more, extra=""):
    return ["grade", "class", "--device=cpu", "--problems", add_negate(judge, extra), *more]


def outcomes(output):
    return {entry["file"]: entry["error"] or entry["result"]["verdict"]
            for entry in json.loads(output)}


def test_a_download_full_of_trouble(judge):
    judge.write("class/sort_late_12345_678_NeGate-2.cu", NEGATE)
    judge.write("class/Student Two_345_assignsubmission_file_/negate.CU", NEGATE)
    judge.write("class/Reduction lab_student3_attempt_2026-01-31-09-30-00_negate.cu.txt", NEGATE)
    judge.write(os.fsdecode(b"class/negate \xff\n\x1b[2J$(x).cu"), NEGATE)
    judge.write("class/negate-endless.cu", NEGATE_FOREVER)
    judge.write("class/__MACOSX/._negate.cu", b"\0\5\26\7")
    judge.write("class/__MACOSX/negate.cu", b"\0\5\26\7")
    judge.write("class/student4.zip", b"PK")
    os.truncate(judge.write("class/negate-huge.cu", ""), 2**40)
    (judge.home / "class" / "negate-loop.cu").symlink_to("negate-loop.cu")
    (judge.home / "class" / "negate-zero.cu").symlink_to("/dev/zero")

    done = judge.run(*grade(judge, "--json", extra="time_limit: 0.5\n"))
    found = outcomes(done.stdout)

    assert done.returncode == 1
    assert found.pop("negate-endless.cu") == "time_limit"
    assert "larger than" in found.pop("negate-huge.cu")
    assert "symbolic links" in found.pop("negate-loop.cu")
    assert "not a regular file" in found.pop("negate-zero.cu")
    assert list(found.values()) == ["accepted"] * 4

    lines = done.stderr.splitlines()
    assert "student4.zip is an archive" in lines[0] and "\033" not in done.stderr
    assert [line.split()[0] for line in lines[1:]] == [f"{count}/8" for count in range(9)]
    assert any(line.endswith(" negate-endless.cu: Time limit exceeded") for line in lines)


def test_likely_sources_under_other_endings_are_named(judge):
    likely = [f"student1/negate.{ending}" for ending in ("CPP", "c", "cc", "cuh", "cxx", "ipynb")]
    for name in (*likely, "student1/report.pdf", "student2/negate.cu.txt"):
        judge.write(f"class/{name}", NEGATE)

    done = judge.run(*grade(judge, "--json"))
    assert outcomes(done.stdout) == {"student2/negate.cu.txt": "accepted"}
    assert sorted(re.findall(r"warning: (\S+) is skipped", done.stderr)) == likely


def test_a_terminal_gets_a_bar(judge):
    judge.write("class/negate-1.cu", NEGATE)
    judge.write("class/negate-2.cu", NEGATE_BROKEN)

    with Terminal(judge, *grade(judge, "-j", "5")) as terminal:
        terminal.expect(f"\r\033[K[{'-' * 24}] 0/2 graded, 2 at a time")
        terminal.expect(f"\r\033[K[{'#' * 12}{'-' * 12}] 1/2 negate-")
        terminal.expect("1 of 2 accepted")


def test_a_solution_of_the_sibling_is_told_so(judge):
    copy = NEGATE.replace("-x[i]", "x[i]")
    judge.write("problems/copy.cu", copy)
    judge.write("problems/copy.yaml", NEGATE_YAML.replace("negate.cu", "copy.cu"))
    judge.write("class/negate.cu", copy)

    done = judge.run(*grade(judge, extra="sibling: copy\n"))
    assert done.returncode == 1 and "passes the small cases of copy" in done.stdout


def children(pid):
    return [int(child) for path in Path(f"/proc/{pid}/task").glob("*/children")
            for child in path.read_text().split()]


def await_busy_worker(process, killed):
    """The judge's child, once that has children of its own."""
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        for worker in set(children(process.pid)) - killed:
            if children(worker):
                return worker
        time.sleep(0.01)
    raise AssertionError("no worker came")


def test_a_file_whose_workers_die_is_tried_twice_and_stops_nothing(judge):
    judge.write("class/a/negate.cu", NEGATE_FOREVER)
    judge.write("class/b/negate.cu", NEGATE)
    killed = set()

    with subprocess.Popen([BINARY, *grade(judge, "-j1", "--json", extra="time_limit: 60\n")],
                          cwd=judge.home, env=judge.environment, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        assert process.stderr.readline().startswith(b"0/2")
        for _ in range(2):
            worker = await_busy_worker(process, killed)
            os.kill(worker, signal.SIGKILL)
            killed.add(worker)
        output, _ = process.communicate(timeout=PATIENCE)

    assert process.returncode == 3
    assert outcomes(output) == {"a/negate.cu": "judge_error", "b/negate.cu": "accepted"}
