"""Fixtures for the end-to-end tests, which drive a built judge as a user would.

JUDGE_BINARY names the judge under test (default: build/judge).
"""

import pytest

from harness import Judge

# These start first, so that no long test is left to run alone at the end. Some of them mostly wait.
FIRST = ["test_library", "test_load", "test_workers", "test_gpus", "test_export", "test_ladder",
         "test_accounts", "test_emulator", "test_browser", "test_authoring", "test_mistakes"]

# Their tests are long and share little, so any process may take one.
SPREAD = {"test_ladder", "test_library", "test_mistakes"}


@pytest.hookimpl(hookwrapper=True)
def pytest_collection_modifyitems(config, items):
    """Keeps a file's tests in one process, where they share servers and compiled sources."""
    if not any(map(config.getoption, ["all", "keyword", "file_or_dir"])):
        config.hook.pytest_deselected(
            items=[item for item in items if item.get_closest_marker("sweep")])
        items[:] = [item for item in items if not item.get_closest_marker("sweep")]

    several_files = len({item.path for item in items}) > 1

    for item in items:
        if several_files and item.path.stem not in SPREAD:
            item.add_marker(pytest.mark.xdist_group(item.path.stem))

        # The C unit tests come from a list, so they cannot be marked where they are written.
        if item.name == "test_unit[emulator-cores]":
            item.add_marker(pytest.mark.threaded)

    # pytest has an order of its own, by device.
    yield
    places = {name: place for place, name in enumerate(FIRST)}
    items.sort(key=lambda item: places.get(item.path.stem, len(FIRST)))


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
