"""Long lists of costly cases, of which a plain `./dev test` runs a few."""

import pytest


def sweep(cases, always):
    """Cases for parametrize. Those that are not in `always` wait for `./dev test --all`."""
    assert set(always) <= set(cases)
    return [pytest.param(*case if isinstance(case, tuple) else [case],
                         marks=[] if case in always else pytest.mark.sweep) for case in cases]
