"""Every shipped problem passes its check, and its reference agrees with float64 code."""

import json
import re

import pytest

from harness import ROOT, samples
from scenarios import KERNELS, assert_verdict
from sweeps import sweep

LIBRARY = sorted(path.stem for path in (ROOT / "problems").glob("*.yaml"))

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize("problem", sweep(LIBRARY, always=["relu"]))
def test_problem_passes_its_check(judge, device, problem):
    done = judge.run("problem", "check", ROOT / "problems" / f"{problem}.yaml", "--device", device,
                     "--json")
    verdicts = {verdict for _, verdict in samples(problem)}

    assert done.returncode == 0, done.stdout + done.stderr
    assert_verdict(json.loads(done.stdout), "accepted")
    assert "accepted" in verdicts and len(verdicts) > 1


@pytest.mark.parametrize("problem", sweep(LIBRARY, always=["relu"]))
def test_reference_agrees_with_float64(judge, device, problem):
    """The float64 code's first line gives a tolerance that allows little more than rounding."""
    code = (KERNELS / "float64" / f"{problem}.cu").read_text()
    shipped = (ROOT / "problems" / f"{problem}.yaml").read_text()
    strict, replaced = re.subn(r"(?m)^tolerance: .*", re.match(r"// (tolerance: .*)", code)[1],
                               shipped)
    assert replaced == 1
    judge.write(f"problems/{problem}.yaml", f"{strict}reference: {ROOT}/reference/{problem}.cu\n")
    source = judge.write(f"{problem}.cu", (KERNELS / "float64" / "prelude.cuh").read_text() + code)

    assert_verdict(judge.test(source, "--problems", "problems", device=device), "accepted")
