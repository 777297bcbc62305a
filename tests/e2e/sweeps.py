"""Long lists of costly cases, of which a plain `./dev test` runs a few."""

import pytest


def sweep(cases, always):
    """Cases for parametrize. Only those in `always`, or the first so many, run without --all."""
    if isinstance(always, int):
        always = cases[:always]
    assert all(case in cases for case in always)

    return [pytest.param(*case if isinstance(case, tuple) else [case],
                         marks=[] if case in always else pytest.mark.sweep) for case in cases]
