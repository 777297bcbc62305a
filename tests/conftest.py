"""Hooks that must be here, where pytest finds them before it starts its workers."""


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run every case of the long sweeps")
    parser.addoption("--crash-rounds", type=int,
                     help="rounds of test_crashes.py (default: 5, or 15 with --all)")
    parser.addoption("--crash-seed", type=int, default=1, help="its choice of delays and sources")


def pytest_unconfigure(config):
    """Ends the output with counts that a script can read."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors, skipped = (len(reporter.stats.get(outcome, []))
                                           for outcome in ("passed", "failed", "error", "skipped"))
        reporter.write_line(f"{passed} passed, {failed + errors} failed, {skipped} skipped")
