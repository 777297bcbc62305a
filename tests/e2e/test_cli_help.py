"""The man page, and completion in real shells."""

import re
import shutil
import subprocess

import pytest

from harness import BINARY
from serving import NEGATE_YAML
from terminals import Terminal

SHELLS = {
    "bash": (["--norc", "-i"], "source <(judge completion bash)"),
    "zsh": (["-f", "-i"],
            "bindkey -e; autoload -U compinit; compinit -uD; source <(judge completion zsh)"),
}

# What is typed before Tab, and the words that the command then gets.
COMPLETIONS = [
    ("subm", "submit"),
    ("user li", "user|link"),
    ("show soft", "show|softmax"),
    ("test --wat", "test|--watch"),
    ("test --device g", "test|--device|gpu"),
    ("test --device=c", "test|--device=cpu"),
    ("test a.cu -p vec", "test|a.cu|-p|vector-add"),
    ("test Re", "test|ReLU (1).cu"),
    ("show --problems=extra ext", "show|--problems=extra|extra-one"),
    ("problem check extra/e", "problem|check|extra/extra-one.yaml"),
]


def need(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def test_the_man_page_has_every_command_and_option(judge):
    page = judge.write("judge.1", judge.run("manual").stdout)
    done = subprocess.run([need("man"), "--warnings", "-l", page], capture_output=True, text=True,
                          env={**judge.environment, "MANWIDTH": "200"}, check=True)
    if "has been minimized" in done.stdout:
        pytest.skip("man is only a placeholder on this minimal Ubuntu")
    overview = judge.run("--help").stdout
    commands = re.findall(r"^  (?!judge)([a-z]+(?: [a-z]+(?= ))?) ", overview, re.M)

    assert "troff" not in done.stderr and {"submit", "user add"} <= set(commands)
    for command in commands:
        section = done.stdout.split(f"\n   judge {command}")[1].split("\n   judge ")[0]
        options = re.findall(r"^  (?:-\w,|   ) (--[\w-]+)",
                             judge.run(*command.split(), "--help").stdout, re.M)

        assert [option for option in options if option not in section] == ["--help"]


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(judge, shell):
    arguments, set_up = SHELLS[shell]
    judge.write("ReLU (1).cu", "")
    judge.write("Readme.txt", "")
    judge.write("extra/extra-one.cu", "// a reference")
    judge.write("extra/extra-one.yaml", NEGATE_YAML.replace("negate.cu", "extra-one.cu"))

    with Terminal(judge, *arguments, program=need(shell), HOME=str(judge.home), TERM="vt100",
                  PATH=f"{BINARY.parent}:{judge.environment['PATH']}") as terminal:
        terminal.type(f'{set_up}; words() {{ local IFS="|"; echo "<$*>"; }}; words go\n')
        terminal.expect("<go>")

        for typed, words in COMPLETIONS:
            # Ctrl-A goes to the start of the line.
            terminal.type(f"judge {typed}\t\x01words \n")
            terminal.expect("<judge|")
            start = terminal.read_to
            terminal.expect(">")
            assert terminal.shown[start:terminal.read_to - 1].decode() == words
