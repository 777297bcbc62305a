"""A judge server under test, and the clients that talk to it."""

import atexit
import functools
import html
import http.client
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from harness import BINARY, PROBLEMS, ROOT, samples

PATIENCE = 240  # seconds; only a hang takes this long

# A problem that is cheap to grade, for tests that are not about grading.
NEGATE_YAML = """\
title: Negate
statement: Write `-x` to `y`.
signature: void solve(const float* x, float* y, int N)
reference: negate.cu
buffers:
  x: {shape: [N], uniform: [1, 2]}
  y: {shape: [N]}
tolerance: {atol: 0, rtol: 0}
cases:
  - {name: small, N: 3}
ranked:
  gpu: [{N: 4096}]
  cpu: [{N: 4096}]
"""
NEGATE = """\
__global__ void negate(const float* x, float* y, int N) {
    for (int i = threadIdx.x; i < N; i += blockDim.x) y[i] = -x[i];
}
extern "C" void solve(const float* x, float* y, int N) { negate<<<1, 256>>>(x, y, N); }
"""
NEGATE_SLOWLY = NEGATE.replace("<<<1, 256>>>", "<<<1, 1>>>")
NEGATE_FOREVER = """\
#include <unistd.h>
extern "C" void solve(const float*, float*, int) { for (;;) sleep(1); }
"""
NEGATE_BROKEN = "// <script>alert(1)</script>\nint broken = <b>;\n"
NEGATE_NOISILY = """\
#include <cstdio>
extern "C" void solve(const float*, float*, int) { printf("\\033[2J<script>noise</script>\\n"); }
"""


def add_negate(judge, extra=""):
    """Writes the negate problem, and returns the folder for --problems."""
    judge.write("problems/negate.cu", NEGATE)
    return judge.write("problems/negate.yaml", NEGATE_YAML + extra).parent


def sample(problem, verdict):
    """The path of a sample solution that earns the verdict."""
    if verdict == "accepted":
        return ROOT / "reference" / "samples" / problem / "plain.cu"
    return next(path for path, expected in samples(problem) if expected == verdict)


def events(process, name=None, **fields):
    """Those with that name and those fields, in the JSON log of a server or a worker."""
    wanted = {"event": name, **fields} if name else fields
    lines = process.log.splitlines(keepends=True)
    records = [json.loads(line) for line in lines if line.startswith("{") and line.endswith("}\n")]
    return [record for record in records if wanted.items() <= record.items()]


def eventually(probe):
    """The first true value that `probe` gives."""
    deadline = time.monotonic() + PATIENCE
    while not (value := probe()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


def children_of(process):
    """The ids of its living child processes."""
    children = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
        except OSError:
            continue
        if int(parent) == process and state != "Z":
            children.append(int(stat.parent.name))
    return children


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    def find(self, pattern):
        """The pattern's first group in a page, as a browser would read it."""
        found = re.search(pattern, self.text, re.DOTALL)
        assert found, self.text
        return html.unescape(found[1])

    @property
    def csrf(self):
        return self.find(r'name="csrf" value="(\w*)"')

    @property
    def textarea(self):
        return self.find(r"<textarea[^>]*>\n(.*)</textarea>")


class Client:
    """Sends a token if it has one, and keeps cookies as a browser does. Follows no redirect."""

    def __init__(self, server, token=None):
        self.server = server
        self.token = token
        self.cookie = None

    def request(self, method, path, body=None, headers=None):
        headers = dict(headers or {})
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        if self.cookie:
            headers["Cookie"] = self.cookie

        with closing(http.client.HTTPConnection(self.server.address, timeout=PATIENCE)) as link:
            link.request(method, path, body, headers)
            response = link.getresponse()
            reply = Reply(response.status, response.headers, response.read().decode())

        if "Set-Cookie" in reply.headers:
            self.cookie = reply.headers["Set-Cookie"].split(";")[0]
        return reply

    def get(self, path):
        return self.request("GET", path)

    def post_fields(self, path, headers=None, **fields):
        headers = {"Content-Type": "application/x-www-form-urlencoded", **(headers or {})}
        return self.request("POST", path, urlencode(fields), headers)

    def post_parts(self, path, **fields):
        """Posts a multipart form, as a browser does. A file is (name, bytes)."""
        parts = [(f'name="{name}"', value.replace("\n", "\r\n").encode()) if isinstance(value, str)
                 else (f'name="{name}"; filename="{value[0]}"', value[1])
                 for name, value in fields.items()]
        body = b"".join(f"--boundary\r\nContent-Disposition: form-data; {names}\r\n\r\n".encode()
                        + value + b"\r\n" for names, value in parts)
        return self.request("POST", path, body + b"--boundary--\r\n",
                            {"Content-Type": "multipart/form-data; boundary=boundary"})

    def post_solution(self, problem, source="", file=("", b""), csrf=None):
        """Fills in the problem's form."""
        path = f"/problems/{problem}"
        return self.post_parts(path, csrf=self.get(path).csrf if csrf is None else csrf,
                               source=source, file=file)

    def push(self, problem, yaml=NEGATE_YAML, reference=NEGATE, **members):
        """The pushed revision, once it has been checked."""
        body = {"id": problem, "yaml": yaml, "reference": reference, **members}
        reply = self.request("POST", "/api/problems", json.dumps(body))
        assert reply.status == 202, reply.text
        return self.checked(reply.json["id"])

    def checked(self, number):
        path = f"/api/revisions/{number}"
        eventually(lambda: self.get(f"{path}?wait=30").json["status"] in ("passed", "refused"))
        return self.get(path).json

    def rejudged(self, number):
        """The rejudge, once it has stopped running."""
        path = f"/api/rejudges/{number}"
        eventually(lambda: self.get(path).json["status"] != "running")
        return self.get(path).json

    def submit(self, source, problem="negate", **members):
        """The new submission's id."""
        reply = self.request("POST", "/api/submissions",
                             json.dumps({"problem": problem, "source": source, **members}))
        assert reply.status == 202, reply.text
        return reply.json["id"]

    def follow(self, number, until):
        """The submission, once `until` is true of it."""
        submission = self.get(f"/api/submissions/{number}").json
        deadline = time.monotonic() + PATIENCE
        while not until(submission):
            assert submission["status"] != "done" and time.monotonic() < deadline, submission
            submission = self.get(f"/api/submissions/{number}"
                                  f"?wait=30&seen={submission['revision']}").json
        return submission

    def done(self, number):
        return self.follow(number, lambda submission: submission["status"] == "done")

    def running(self, number):
        """Waits until a worker has reported on it."""
        return self.follow(number, lambda submission: submission["progress"])

    def verdict(self, number):
        return self.done(number)["result"]["verdict"]

    def verdict_page(self, redirect):
        """The page that a posted form leads to, once it stops refreshing."""
        assert redirect.status == 303, redirect.text
        self.done(redirect.headers["Location"].split("/")[-1])
        return self.get(redirect.headers["Location"])


@functools.cache
def small_judge(pars=False):
    """A copy of the judge that has only PROBLEMS, and their pars only on request.

    Every server that starts compiles all its references and grades all its pars, which would be
    most of the work in a test of something else.
    """
    if BINARY.parent.name == "bin":
        return BINARY  # an installed one may need the libraries beside it

    prefix = Path(tempfile.mkdtemp(prefix="judge-test-"))
    atexit.register(shutil.rmtree, prefix)
    for folder, suffix in [("problems", "yaml"), ("reference", "cu")]:
        shipped = prefix / "share" / "judge" / folder
        shipped.mkdir(parents=True)
        for problem in [*PROBLEMS, "matmul-mnk"]:  # matmul names it as its sibling
            shutil.copy(ROOT / folder / f"{problem}.{suffix}", shipped)
    if pars:
        shutil.copytree(ROOT / "reference" / "par", prefix / "share/judge/reference/par")

    (prefix / "bin").mkdir()
    return shutil.copy(BINARY, prefix / "bin" / "judge")


class Server:
    """`judge serve` on a free port. Leaving the `with` block checks that it stops cleanly."""

    def __init__(self, judge, *arguments, device="cpu", workers=1, binary=None):
        self.judge = judge
        self.binary = binary or small_judge()
        self.arguments = [*(["--device", device] if device else []),
                          *([f"--workers={workers}"] if workers else []), *map(str, arguments)]
        self.address = "127.0.0.1:0"
        self.database = judge.home / "data" / "judge" / "judge.db"
        self.log_path = judge.home / "server.log"
        self.user_count = 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        if self.process.poll() is None:
            self.stop()

    @property
    def log(self):
        return self.log_path.read_text()

    @property
    def url(self):
        return f"http://{self.address}"

    def start(self):
        """Starts it, at the address that it had before if it has run."""
        def announced():
            assert self.process.poll() is None, self.log
            return re.search(r"Listening on (\S+)\n", self.log)

        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(
                [self.binary, "serve", "--listen", self.address, *self.arguments],
                cwd=self.judge.home, env=self.judge.environment, stdin=subprocess.DEVNULL,
                stdout=log, stderr=log)
        self.address = urlsplit(eventually(announced)[1]).netloc

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        status = self.process.wait(PATIENCE)
        assert status == (-how if how == signal.SIGKILL else 0), self.log

    def workers(self):
        return children_of(self.process.pid)

    def par(self, problem):
        """The problem's par, once it has been graded."""
        board = f"/api/problems/{problem}/leaderboard"
        return eventually(lambda: Client(self).get(board).json["par"])

    def kill_worker(self):
        (worker,) = eventually(self.workers)
        os.kill(worker, signal.SIGKILL)
        eventually(lambda: worker not in self.workers())

    def query(self, sql):
        with closing(sqlite3.connect(self.database)) as database, database:
            return database.execute(sql).fetchall()

    def user(self, role="student"):
        """An API client for a new account, whose name is its `name`."""
        self.user_count += 1
        name = f"{role}{self.user_count}"
        done = self.judge.run("user", "add", name, "--role", role)
        assert done.returncode == 0, done.stderr

        client = Client(self, done.stdout.splitlines()[-1])
        client.name = name
        return client

    def run_as(self, user, *arguments):
        """A command of the judge's, aimed at this server."""
        return self.judge.run(*arguments,
                              environment={"JUDGE_SERVER": self.url, "JUDGE_TOKEN": user.token})

    def browser(self, user=None):
        """A client that has signed in through the form."""
        client = Client(self)
        reply = client.post_fields("/sign-in", token=(user or self.user()).token)
        assert reply.status == 303, reply.text
        return client
