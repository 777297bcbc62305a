"""Fixtures for the end-to-end tests, which drive a built judge as a user would.

JUDGE_BINARY names the judge under test (default: build/judge).
"""

import pytest

from harness import Judge


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The C unit tests come from a list, so they cannot be marked where they are written."""
    for item in items:
        if item.name == "test_unit[emulator-cores]":
            item.add_marker(pytest.mark.threaded)


@pytest.fixture
def judge(tmp_path):
    """The judge with a home of its own."""
    return Judge(tmp_path)


@pytest.fixture(scope="session")
def has_gpu(tmp_path_factory):
    return Judge(tmp_path_factory.mktemp("probe")).has_gpu()


@pytest.fixture(scope="session", params=["cpu", "gpu"])
def device(request, has_gpu):
    """Runs a test on each device."""
    if request.param == "gpu" and not has_gpu:
        pytest.skip("this machine has no GPU")
    return request.param


@pytest.fixture
def gpu(has_gpu):
    """The device, for a test that only a GPU can run."""
    if not has_gpu:
        pytest.skip("this machine has no GPU")
    return "gpu"
