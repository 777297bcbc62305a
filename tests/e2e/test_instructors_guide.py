"""The guide for instructors, followed to the letter."""

import csv
import json
import os
import re
import subprocess

from harness import BINARY, ROOT

# A block of commands, or a file's name on a line of its own and then its contents.
STEP = re.compile(r"^(?:`(?P<path>[^`\n]+)`:\n\n)?```(?P<language>\w+)\n(?P<body>.*?)^```",
                  re.S | re.M)


def test_the_guides_example_runs(judge):
    environment = {**judge.environment, "PATH": f"{BINARY.parent}:{os.environ['PATH']}"}
    printed = ""

    for step in STEP.finditer((ROOT / "docs" / "instructors.md").read_text()):
        if step["language"] != "sh":
            judge.write(step["path"], step["body"])
            continue
        done = subprocess.run(["bash", "-euc", step["body"]], cwd=judge.home, env=environment,
                              capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, step["body"] + done.stdout + done.stderr
        printed += done.stdout

    with (judge.home / "marks.csv").open(newline="") as file:
        marks = [(row["problem"], row["verdict"]) for row in csv.DictReader(file)]

    assert "Write the mean of row" in printed and "one-block.cu" in printed
    assert marks == [("row-mean", "accepted")]
    assert json.loads((judge.home / "results.json").read_text())["score"] == 20
