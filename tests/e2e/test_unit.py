"""Runs the C unit tests that were built beside the judge."""

import json
import os
import subprocess

import pytest

from harness import BINARY

MESON_SKIP_STATUS = 77
LISTING = BINARY.parent / "meson-info" / "intro-tests.json"
TESTS = [test for test in (json.loads(LISTING.read_text()) if LISTING.exists() else [])
         if any(suite.endswith(":unit") for suite in test["suite"])]


@pytest.mark.skipif(not LISTING.exists(), reason="this judge is not in a build folder")
def test_unit_tests_were_built():
    assert TESTS, "install cmocka, and set the build folder up again"


@pytest.mark.parametrize("test", TESTS, ids=lambda test: test["name"].replace(" ", "-"))
def test_unit(test):
    done = subprocess.run(test["cmd"], cwd=test["workdir"] or BINARY.parent, timeout=600,
                          env={**os.environ, **test["env"]}, capture_output=True, text=True,
                          errors="replace")
    if done.returncode == MESON_SKIP_STATUS:
        pytest.skip(done.stdout)
    assert done.returncode == 0, done.stdout + done.stderr
