"""The cycle model orders solutions as a GPU was measured to."""

import sys

import pytest

from harness import ROOT

sys.path.insert(0, str(ROOT / "tests" / "ladder"))
import ladder  # noqa: E402


def test_spearman():
    assert ladder.spearman([1, 2, 3, 4], [10, 30, 20, None]) == pytest.approx(0.8)
    assert ladder.spearman([1, 2, 3], [None, None, 5]) == pytest.approx(-0.75 ** 0.5)


@pytest.mark.heavy
@pytest.mark.parametrize("problem", ladder.PROBLEMS)
def test_model_orders_the_ladder_as_the_card_does(judge, problem):
    _, cycles, microseconds, _ = zip(*ladder.compare(problem, judge.environment))

    assert len(cycles) >= 6
    assert ladder.spearman(cycles, microseconds) >= 0.9
