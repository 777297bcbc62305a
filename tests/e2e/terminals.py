"""The judge on a terminal, and a proxy that can change or drop a server's answers."""

import http.client
import os
import pty
import select
import subprocess
import termios
import threading
import time
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from harness import BINARY
from serving import PATIENCE


class Terminal:
    """A program with a terminal for its three streams. Leaving the `with` block ends it."""

    def __init__(self, judge, *arguments, program=BINARY, **environment):
        self.ours, self.theirs = pty.openpty()
        self.shown = b""
        self.read_to = 0
        self.process = subprocess.Popen(
            [program, *map(str, arguments)], cwd=judge.home, start_new_session=True,
            env={**judge.environment, "TERM": "xterm", "NO_COLOR": "", **environment},
            stdin=self.theirs, stdout=self.theirs, stderr=self.theirs)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        os.close(self.ours)
        os.close(self.theirs)

    def expect(self, text):
        """Reads on to the text's next appearance."""
        deadline = time.monotonic() + PATIENCE
        while (at := self.shown.find(text.encode(), self.read_to)) < 0:
            ended = self.process.poll() is not None
            if select.select([self.ours], [], [], 0.2)[0]:
                self.shown += os.read(self.ours, 65536)
            else:
                assert not ended and time.monotonic() < deadline, self.shown
        self.read_to = at + len(text.encode())

    def type(self, text):
        os.write(self.ours, text.encode())

    def answer(self, question, line):
        self.expect(question)
        self.type(line + "\n")

    def status(self):
        return self.process.wait(PATIENCE)

    @property
    def echoes(self):
        return bool(termios.tcgetattr(self.theirs)[3] & termios.ECHO)


def run_with_input(judge, text, *arguments):
    return subprocess.run([BINARY, *arguments], input=text, text=True, env=judge.environment,
                          capture_output=True, timeout=PATIENCE)


@contextmanager
def relay(server, alter):
    """The URL of a proxy for the server. `alter(method, path, body)` gives the body to answer
    with in place of the server's, or None to hang up."""
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with closing(http.client.HTTPConnection(server.address, timeout=PATIENCE)) as link:
                link.request(self.command, self.path, sent, dict(self.headers))
                response = link.getresponse()
                body = alter(self.command, self.path, response.read())

            if body is not None:
                self.send_response(response.status)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as proxy:
        thread = threading.Thread(target=proxy.serve_forever, args=[0.02])
        thread.start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}"
        finally:
            proxy.shutdown()
            thread.join()
