"""Builds a stand-in for the NVIDIA driver."""

import re
import subprocess
from pathlib import Path

from harness import ROOT


def build_driver(folder, accepts_work=False):
    """Gives the environment in which the judge finds the mock's cards."""
    names = ["mock_cuda.c", "mock_work.c"] if accepts_work else ["mock_cuda.c"]
    sources = [Path(__file__).with_name(name) for name in names]
    defined = "".join(source.read_text() for source in sources)
    wanted = re.findall(r'\{"(cu\w+)"', (ROOT / "runner" / "gpu" / "driver.c").read_text())
    others = [f"-Wl,--defsym={name}={'agree' if accepts_work else 'refuse'}" for name in wanted
              if f" {name}(" not in defined]

    subprocess.run(["cc", "-shared", "-fPIC", *sources, "-o", folder / "libcuda.so.1", *others],
                   check=True)
    (folder / "control").touch()
    return {"LD_LIBRARY_PATH": str(folder), "LD_PRELOAD": str(folder / "libcuda.so.1"),
            "MOCK_CONTROL_FILE": str(folder / "control"),
            "ASAN_OPTIONS": "verify_asan_link_order=0"}
