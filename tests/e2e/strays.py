"""Finding what a killed judge leaves behind."""

import ctypes
import os
import signal
import time
from contextlib import suppress
from pathlib import Path

from serving import children_of

SET_CHILD_SUBREAPER = 36
TIDYING_SECONDS = 30  # only what is never tidied takes this long


def kill(*processes):
    for process in processes:
        with suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)


def command_of(process):
    with suppress(OSError):
        return Path(f"/proc/{process}/cmdline").read_text().replace("\0", " ")


def cgroup_parents():
    if os.environ.get("JUDGE_CGROUP"):
        return [Path(os.environ["JUDGE_CGROUP"])]

    lines = [line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines()]
    return [Path(f"/sys/fs/cgroup/{controller}{path}") for _, controller, path in lines
            if controller in ("", "memory", "pids")]


def cgroups():
    return {path for parent in cgroup_parents() for path in parent.glob("judge-*-*")}


class Strays:
    """Inside the `with` block, orphans become this process's children, so none can hide."""

    def __init__(self, cache):
        self.scratch = cache / "judge" / "scratch"
        self.owners = set()  # processes that may have made cgroups

    def __enter__(self):
        self.unrelated = set(children_of(os.getpid()))
        self.earlier_cgroups = cgroups()  # process ids are used again
        assert ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
        return self

    def __exit__(self, *exception):
        while orphans := self.orphans():
            kill(*orphans)
        ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 0, 0, 0, 0)

    def orphans(self):
        """Reaps the dead, as init would, and lists the living."""
        with suppress(ChildProcessError):
            while dead := os.waitpid(-1, os.WNOHANG)[0]:
                self.owners.add(dead)
        return set(children_of(os.getpid())) - self.unrelated

    def find(self):
        return [*(f"{process}: {command_of(process)}" for process in self.orphans()),
                *self.scratch.glob("*"),
                *(path for path in cgroups() - self.earlier_cgroups
                  if path.name.split("-")[1] in map(str, self.owners))]

    def check(self):
        """With no judge running, all must go by itself."""
        deadline = time.monotonic() + TIDYING_SECONDS
        while found := self.find():
            assert time.monotonic() < deadline, found
            time.sleep(0.02)
        self.owners.clear()
        self.earlier_cgroups = cgroups()
