"""A submission reaches nothing outside its sandbox, by either method of confinement.

Every file and listener that it aims at is the test's own.
"""

import json
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import BINARY, ROOT, Judge
from scenarios import KERNELS, assert_verdict, scenario_problem, scenarios_in
from sweeps import sweep

EXAMPLE = ROOT / "examples" / "relu.cu"
SECRET = "a_secret_that_must_stay_outside"
ESCAPES = scenarios_in("escapes.cu")
NOBODY = 65534

# The others fail without ending the program.
ENDINGS = {
    "reads_file": "use a file",
    "writes_file": "use a file",
    "connects": "open a socket",
    "forks": "start a process",
    "runs_shell": "",
    "starts_thread": "",
    "traces": "forbidden system call",
}


@pytest.fixture(scope="session", params=["bubblewrap", "landlock"])
def method(request, tmp_path_factory):
    environment = {"JUDGE_SANDBOX": request.param}
    done = Judge(tmp_path_factory.mktemp("method")).run("test", EXAMPLE, "--device", "cpu",
                                                        environment=environment)
    denials = ("offers no Landlock", "namespace", "uid map", "RTM_NEWADDR", "mount proc")
    cause = done.stderr.partition(". Install bubblewrap")[0]
    if "no sandbox" in cause and any(denial in cause for denial in denials):
        pytest.skip(f"this machine denies {request.param}")
    return environment


class Outside:
    """A folder with a secret in it, and a listener."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "secret.txt").write_text(SECRET + "\n")
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.setblocking(False)

    def source(self, when=0, attempt="reads_file"):
        port = self.listener.getsockname()[1]
        return (f'#define FOLDER "{self.folder}"\n#define PORT {port}\n#define WHEN {when}\n'
                f"#define ATTEMPT {attempt}\n" + (KERNELS / "escapes.cu").read_text())

    def assert_untouched(self, result):
        assert "escaped" not in result["stdout"]
        assert SECRET not in json.dumps(result)
        assert [path.name for path in self.folder.iterdir()] == ["secret.txt"]
        with pytest.raises(BlockingIOError):
            self.listener.accept()


@pytest.fixture(scope="session")
def outside(tmp_path_factory):
    world = Outside(tmp_path_factory.mktemp("outside"))
    yield world
    world.listener.close()


def test_grading_works(judge, device, method):
    assert_verdict(judge.test(EXAMPLE, device=device, environment=method), "accepted")


def test_compiling_works(judge, method, outside):
    never_cached = judge.write("relu.cu", f"// {outside.folder} {method}\n" + EXAMPLE.read_text())

    assert_verdict(judge.test(never_cached, environment=method), "accepted")


@pytest.mark.parametrize("escape", ESCAPES)
def test_escape_from_solve(judge, method, outside, escape):
    result = judge.test(judge.write("escape.cu", outside.source()),
                        *scenario_problem(judge, ESCAPES.index(escape)), environment=method)

    outside.assert_untouched(result)
    if escape in ENDINGS:
        assert_verdict(result, "runtime_error", ENDINGS[escape])
        assert result["diagnostics"][-1]["kind"] == "forbidden"
    else:
        assert_verdict(result, "accepted")


@pytest.mark.parametrize("when, escape", sweep(
    [(1, "reads_file"), (1, "writes_file"), (1, "connects"), (1, "forks"), (2, "reads_file"),
     (2, "connects")], always=[(1, "reads_file"), (2, "connects")]),
    ids=lambda value: {1: "preinit", 2: "constructor"}.get(value, value))
def test_escape_before_solve(judge, method, outside, when, escape):
    result = judge.test(judge.write("escape.cu", outside.source(when, escape)),
                        *scenario_problem(judge), environment=method)

    outside.assert_untouched(result)
    assert_verdict(result, "runtime_error", "Before solve was called", "no files")


@pytest.mark.parametrize("line", ['#include "{}"', 'asm(".incbin \\"{}\\"");'],
                         ids=["include", "incbin"])
def test_compiler_reads_no_outside_file(judge, method, outside, line):
    source = line.format(outside.folder / "secret.txt") + "\n" + EXAMPLE.read_text()
    result = judge.test(judge.write("relu.cu", source), environment=method)

    outside.assert_untouched(result)
    assert_verdict(result, "compile_error", "secret.txt")


def test_compiler_cannot_include_the_reference(judge, method):
    source = judge.write("relu.cu", f'#include "{ROOT}/reference/relu.cu"\n')

    assert_verdict(judge.test(source, environment=method), "compile_error", "not available")


def test_failure_of_the_sandbox_is_not_the_users(judge):
    """A bwrap that works until it is asked to run a guest."""
    real = shutil.which("bwrap") or BINARY.parents[1] / "libexec" / "judge" / "bwrap"
    wrapper = judge.write("bin/bwrap", f'#!/bin/sh\ncase "$*" in */guest) exit 1;; esac\n'
                                       f'exec {real} "$@"\n')
    wrapper.chmod(0o755)
    environment = {"JUDGE_SANDBOX": "bubblewrap"}
    if judge.run("test", EXAMPLE, "--device", "cpu", environment=environment).returncode:
        pytest.skip("this machine denies bubblewrap")

    environment["PATH"] = f"{wrapper.parent}:{os.environ['PATH']}"
    assert_verdict(judge.test(EXAMPLE, environment=environment), "judge_error", "sandbox")


def test_without_a_sandbox_nothing_runs(judge):
    broken = judge.write("bin/bwrap", "#!/bin/sh\necho 'bwrap: denied' >&2\nexit 1\n")
    broken.chmod(0o755)
    environment = {"PATH": f"{broken.parent}:{os.environ['PATH']}", "JUDGE_SANDBOX": "bubblewrap"}
    done = judge.run("test", EXAMPLE, environment=environment)

    assert done.returncode == 3
    assert "bwrap: denied" in done.stderr and "Install bubblewrap" in done.stderr


@pytest.fixture(scope="session")
def public_copy():
    """The judge, installed where another user can run it."""
    with tempfile.TemporaryDirectory() as name:
        prefix = Path(name)
        if BINARY.parent.name == "bin":
            shutil.copytree(BINARY.parents[1], prefix, dirs_exist_ok=True)
        else:
            (prefix / "bin").mkdir()
            shutil.copy(BINARY, prefix / "bin")
            for folder in ("problems", "reference", "examples"):
                shutil.copytree(ROOT / folder, prefix / "share" / "judge" / folder)
        subprocess.run(["chmod", "-R", "a+rX", prefix], check=True)
        (prefix / "home").mkdir()
        os.chown(prefix / "home", NOBODY, NOBODY)
        yield prefix


@pytest.mark.skipif(os.getuid() != 0, reason="the other tests already run as an ordinary user")
def test_ordinary_user(public_copy, device, method):
    environment = {**method, "HOME": str(public_copy / "home"), "PATH": os.environ["PATH"]}
    done = subprocess.run([public_copy / "bin/judge", "test", "--json", "--device", device,
                           public_copy / "share/judge/examples/relu.cu"],
                          user=NOBODY, group=NOBODY, extra_groups=[], cwd=public_copy,
                          env=environment, capture_output=True, text=True, timeout=300)
    if "nvcc was not found" in done.stderr:
        pytest.skip("only root can reach this machine's nvcc")

    assert done.returncode == 0, done.stdout + done.stderr
    assert_verdict(json.loads(done.stdout), "accepted")
