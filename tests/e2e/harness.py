"""Running the judge under test."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("JUDGE_BINARY", ROOT / "build" / "judge")).resolve()
MODEL = re.search(r'EMULATOR_MODEL "(.+)"', (ROOT / "runner/core/device.h").read_text())[1]
PROBLEMS = ["vector-add", "relu", "matmul", "softmax"]

# Shared by all tests, so that each source is compiled once.
CACHE = Path(os.environ.get("JUDGE_TEST_CACHE",
                            Path(tempfile.gettempdir()) / f"judge-test-cache-{os.getuid()}"))


def samples(problem):
    """The problem's sample solutions, as (path, expected verdict)."""
    paths = sorted((ROOT / "reference" / "samples" / problem).glob("*.cu"))
    return [(path, re.match(r"// expect: (\w+)", path.read_text())[1]) for path in paths]


class Judge:
    def __init__(self, home):
        self.home = Path(home)
        self.environment = {name: value for name, value in os.environ.items()
                            if name not in ("JUDGE_SERVER", "JUDGE_TOKEN")}
        self.environment.update(XDG_CONFIG_HOME=str(self.home / "config"),
                                XDG_DATA_HOME=str(self.home / "data"),
                                XDG_CACHE_HOME=str(CACHE))

    def run(self, *arguments, environment=None, timeout=300):
        return subprocess.run([BINARY, *map(str, arguments)], cwd=self.home, timeout=timeout,
                              env={**self.environment, **(environment or {})},
                              stdin=subprocess.DEVNULL, capture_output=True, text=True)

    def write(self, name, contents):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def test(self, path, *arguments, device="cpu", environment=None):
        """The result of `judge test`, whose exit status must agree with the verdict."""
        done = self.run("test", path, "--device", device, "--json", *arguments,
                        environment=environment)
        assert done.stdout, done.stderr
        result = json.loads(done.stdout)
        expected = {"accepted": 0, "judge_error": 3}.get(result["verdict"], 1)
        assert done.returncode == expected, done.stderr
        return result

    def test_with_heavy_headers(self, *arguments, **options):
        """A compile's limit is on wall time, which a busy spell can use up. So it has two tries."""
        result = self.test(*arguments, **options)
        if "Compiling took more than" in result["message"]:
            result = self.test(*arguments, **options)
        return result

    def has_gpu(self):
        return self.test(ROOT / "examples" / "relu.cu", device="auto")["device"]["kind"] == "gpu"
