"""An installed judge does its main job as an ordinary user, with the checkout out of its reach.

`./dev test` tries one case, and two with --all. tests/install/matrix.sh tries them all.
"""

import functools
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness import BINARY, ROOT
from serving import PATIENCE, children_of, eventually
from sweeps import sweep

BUILD = BINARY.parent
NOBODY = 65534
AS_ORDINARY_USER = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}
NVCCS = os.environ.get("JUDGE_MATRIX_NVCCS", "").splitlines()
CASES = list(itertools.product(["meson", "tarball", "clone"], NVCCS, ["allowed", "denied"])) or (
    sweep([("meson", None, "denied"), ("tarball", None, "allowed")],
          always=[("meson", None, "denied")]))

pytestmark = [pytest.mark.heavy,
              pytest.mark.skipif(not (BUILD / "build.ninja").exists(), reason="needs a build")]


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def by_meson(folder, build=BUILD):
    output_of("meson", "install", "-C", build, "--no-rebuild", "--destdir", folder)


def by_tarball(folder):
    tarball = output_of(ROOT / "tools" / "dist.sh", BUILD, folder).splitlines()[-1]
    output_of("tar", "-xzf", tarball, "-C", folder)

    libraries = re.findall(r"(\S+) => (\S+)", output_of("ldd", *folder.glob("*/bin/judge")))
    assert {name for name, path in libraries if not path.startswith(str(folder))} <= {
        "libc.so.6", "libm.so.6", "libresolv.so.2", "libgcc_s.so.1"}


def by_clone(folder):
    with tempfile.TemporaryDirectory(dir=BUILD) as name:
        clone = Path(name)
        output_of("git", "clone", os.environ.get("JUDGE_CLONE_URL", ROOT.as_uri()), clone)
        output_of(clone / "dev", "build")
        by_meson(folder, clone / "build")


@pytest.fixture(scope="module")
def public():
    """A folder that another user can reach, which pytest's own are not."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


@functools.cache
def prefix_of(way, public):
    folder = public / way
    folder.mkdir()
    {"meson": by_meson, "tarball": by_tarball, "clone": by_clone}[way](folder)
    (binary,) = folder.rglob("bin/judge")
    return binary.parents[1]


def works(*command):
    return subprocess.run(command, capture_output=True, cwd="/", **AS_ORDINARY_USER).returncode == 0


def machine(namespaces):
    """The start of a command for a machine that has no checkout, and may deny user namespaces."""
    bubblewrap = [shutil.which("bwrap"), "--unshare-user", "--dev-bind", "/", "/"]
    command = bubblewrap + (["--disable-userns"] if namespaces == "denied" else [])
    for folder in (BUILD, ROOT):
        command += ["--tmpfs", folder] if works("test", "-x", folder) else []

    if not works(*command, "true"):
        pytest.skip("this machine lets an ordinary user make no namespace")
    assert not works(*command, "test", "-e", ROOT / "problems")
    assert not works(*command, "test", "-e", BINARY)

    nests = works(*command, *bubblewrap, "true")
    if namespaces == "allowed" and not nests:
        pytest.skip("this machine lets no namespace be made inside another")
    assert nests == (namespaces == "allowed")
    return command


def environment_for(home, nvcc, way, namespaces):
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    if nvcc or "JUDGE_NVCC" in os.environ:
        environment["JUDGE_NVCC"] = nvcc or os.environ["JUDGE_NVCC"]
    if namespaces == "allowed":
        environment["JUDGE_SANDBOX"] = "bubblewrap"
    if way == "tarball":
        # It has a bubblewrap of its own.
        environment["PATH"] = ":".join(folder for folder in os.get_exec_path()
                                       if not Path(folder, "bwrap").exists()
                                       or Path(folder, "nvcc").exists())
    return environment


@contextmanager
def serving(judge, log, options):
    def listening():
        if "nvcc was not found" in log.read_text() and not NVCCS:
            pytest.skip("only root can reach this machine's nvcc")
        if "offers no Landlock" in log.read_text() and not NVCCS:
            pytest.skip("this machine has no Landlock")
        assert process.poll() is None, log.read_text()
        return "Listening on" in log.read_text()

    with log.open("w") as output:
        process = subprocess.Popen([*judge, "serve", "--listen", "127.0.0.1:0", "--device", "cpu"],
                                   stdout=output, stderr=output, **options)
    try:
        eventually(listening)
        yield
    finally:
        # bubblewrap passes no signal on.
        for server in children_of(process.pid):
            os.kill(server, signal.SIGTERM)
        process.wait(PATIENCE)
    assert process.returncode == 0, log.read_text()


@pytest.mark.parametrize("way, nvcc, namespaces", CASES)
def test_an_installed_judge_grades(public, way, nvcc, namespaces):
    judge = [*machine(namespaces), prefix_of(way, public) / "bin" / "judge"]
    shared = prefix_of(way, public) / "share" / "judge"
    home = public / uuid.uuid4().hex
    home.mkdir()
    if AS_ORDINARY_USER:
        os.chown(home, NOBODY, NOBODY)
    options = {"cwd": home, "env": environment_for(home, nvcc, way, namespaces),
               "stdin": subprocess.DEVNULL, **AS_ORDINARY_USER}

    def submit(source):
        (home / "relu.cu").write_text(source)
        done = subprocess.run([*judge, "submit", "relu.cu", "--json"], capture_output=True,
                              text=True, timeout=PATIENCE, **options)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        return json.loads(done.stdout)["result"]

    # This compiles only with the toolkit that the case names.
    release = re.search(r"release (\d+)", output_of(nvcc, "--version"))[1] if nvcc else None
    check = f'static_assert(__CUDACC_VER_MAJOR__ == {release}, "");\n' if nvcc else ""
    reference = shared / "reference" / "relu.cu"
    assert works("test", "-r", reference)

    with serving(judge, home / "server.log", options):
        honest = submit(check + (shared / "examples" / "relu.cu").read_text())
        copied = submit(f'#include "{reference}"\n')

    assert honest["verdict"] == "accepted" and honest["score"]["value"] > 0, honest
    assert copied["verdict"] == "compile_error", copied
    assert re.search("No such file|Permission denied", copied["compiler_output"])
