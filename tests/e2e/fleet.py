"""A real nats-server on loopback, and `judge worker` processes."""

import json
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

from harness import BINARY
from serving import PATIENCE, eventually

NATS_SERVER = shutil.which("nats-server") or "/usr/sbin/nats-server"
TIMEOUT = "--worker-timeout=2"


class Process:
    """One that is killed on leaving the `with` block."""

    def launch(self, judge, command, environment=None):
        with tempfile.NamedTemporaryFile(dir=judge.home, suffix=".log", delete=False) as log:
            self.log_path = Path(log.name)
            self.process = subprocess.Popen(
                list(map(str, command)), cwd=judge.home, stdin=subprocess.DEVNULL, stdout=log,
                stderr=log, env={**judge.environment, **(environment or {})})

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill()

    @property
    def log(self):
        return self.log_path.read_text()

    def await_log(self, pattern):
        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.log)
            assert match or not ended, self.log
            return match

        return eventually(found)

    def kill(self):
        self.process.kill()
        self.process.wait(PATIENCE)


class Broker(Process):
    def __init__(self, judge, *arguments, jetstream=True):
        self.judge = judge
        self.store = judge.home / "jetstream"
        self.arguments = [*(["-js", "-sd", self.store] if jetstream else []), *arguments]
        self.port = -1
        self.start()

    def start(self):
        """At the port that it had before, if it has run."""
        self.launch(self.judge, [NATS_SERVER, "-a", "127.0.0.1", "-p", self.port, *self.arguments])
        self.port = int(self.await_log(r"(?s)client connections on \S+:(\d+).*Server is ready")[1])

    @property
    def url(self):
        return f"nats://127.0.0.1:{self.port}"

    def publish(self, subject, *bodies):
        """As any client could, of a broker that asks for no credentials."""
        with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as link:
            link.sendall(b'CONNECT {"verbose": false}\r\n')
            for body in bodies:
                data = body if isinstance(body, bytes) else json.dumps(body).encode()
                link.sendall(f"PUB {subject} {len(data)}\r\n".encode() + data + b"\r\n")
            link.sendall(b"PING\r\n")
            with link.makefile("rb") as replies:
                assert b"PONG\r\n" in replies


class Worker(Process):
    def __init__(self, judge, url, *arguments, device="cpu", environment=None):
        self.launch(judge, [BINARY, "worker", "--nats", url, "--device", device, "--workers=1",
                            "--log-format=json", TIMEOUT, *arguments], environment)

    @property
    def name(self):
        return self.await_log(r'"worker_joined","worker":"([^"]+)"')[1]

    def tickets(self, number):
        """One for each time that it has taken that submission."""
        return re.findall(rf"has (submission\.{number}\.\w+)", self.log)

    def drain(self):
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(PATIENCE) == 0, self.log


class Relay(ExitStack):
    """A way to the broker that can be cut, so that bytes are held up and nothing is closed."""

    def __init__(self, broker):
        super().__init__()
        self.open = threading.Event()
        self.open.set()
        self.callback(self.open.set)
        self.listener = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.url = f"nats://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, args=[broker.port], daemon=True).start()

    def accept(self, port):
        with suppress(OSError):
            while True:
                near = self.enter_context(self.listener.accept()[0])
                far = self.enter_context(socket.create_connection(("127.0.0.1", port)))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self.copy, args=ends, daemon=True).start()

    def copy(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                self.open.wait()
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)
