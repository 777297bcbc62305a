"""The emulator orders solutions as a GPU was measured to, and its hints lead up each ladder."""

import json
import sys

import pytest

from bundles import Solution, bundle_name, grade_in_bundle
from harness import ROOT
from sweeps import sweep

sys.path.insert(0, str(ROOT / "tests" / "ladder"))
import ladder  # noqa: E402

# Each step of a lesson, and the hint that leads to the next. Tuned code has None.
LESSONS = {
    "reduction": {
        "atomic-per-thread": "atomic_contention",
        "fixed-64-blocks": "few_threads",
        "serial-tail": "few_threads",
        "many-launches": "launches",
        "1-interleaved-divergent": "divergence",
        "2-interleaved-strided": "bank_conflict",
        "3-sequential": "thread_work",
        "4-first-add-on-load": "barriers",
        "5-last-warp-unrolled": "thread_work",
        "6-fully-unrolled": "thread_work",
        "tuned": None,
    },
    "matmul": {
        "sgemm-1-naive": "uncoalesced",
        "sgemm-2-coalesced": "reuse",
        "sgemm-3-shared": "reuse",
        "sgemm-4-tiles-1d": "reuse",
        "sgemm-5-tiles-2d": "vector_access",
        "few-resident": "occupancy",
        "sgemm-7-warp-tiles": None,
    },
    "transpose": {
        "1-naive": "uncoalesced",
        "strided-loads": "uncoalesced",
        "2-shared": "bank_conflict",
        "3-padded": "thread_work",
        "4-rows-per-thread": None,
    },
    "histogram": {
        "1-global-atomics": "atomic_contention",
        "2-privatised": "thread_work",
        "3-coarsened": "vector_access",
        "tuned": None,
    },
    "softmax-rows": {
        "1-thread-per-row": "few_threads",
        "2-block-per-row": "reuse",
        "3-online-shuffles": "reuse",
        "tuned": None,
    },
}


def grade(judge, path):
    """One compile serves a whole ladder."""
    problem = path.parent.name
    rungs = [Solution(problem, rung.read_text()) for rung in sorted(path.parent.glob("*.cu"))]

    if not bundle_name(problem):
        return ladder.grade([path], environment=judge.environment)[0]
    return grade_in_bundle(judge, Solution(problem, path.read_text()), rungs, ladder.trim)[0]


def hints_of(result):
    assert result["verdict"] == "accepted", result
    return [found for found in result["diagnostics"] if found["severity"] == "hint"]


def test_accuracy_counts_pairs_of_one_problem_that_differ_enough():
    rows = [ladder.Row("a", "quick", 100, 150), ladder.Row("a", "near", 110, 110),
            ladder.Row("a", "slow", 200, 150), ladder.Row("a", "refused", 900, None),
            ladder.Row("b", "other", 10, 400)]
    found = ladder.accuracy(rows)

    assert [(quick.name, slow.name) for quick, slow in found.pairs] == [("quick", "slow"),
                                                                        ("near", "slow")]
    assert found.wrong == found.pairs[:1]
    assert found.median_error == pytest.approx(0.375)


@pytest.mark.heavy
@pytest.mark.sweep
def test_the_estimates_meet_their_goals_on_the_stored_times(judge):
    rows = ladder.compare(grade_all=lambda paths: [grade(judge, path) for path in paths])
    found = ladder.accuracy(rows)

    assert [row for row in rows if not row.estimate] == []
    assert len(found.pairs) > 200 and len(found.wrong) <= 0.05 * len(found.pairs), found.wrong
    assert [pair for pair in found.wrong if pair[1].measured >= 2 * pair[0].measured] == []
    assert found.median_error <= 0.25


@pytest.mark.heavy
@pytest.mark.parametrize("rung, most_error, hint", sweep([
    ("reverse/swap-in-place", 0.2, "early_store"),
    ("vector-add/oversized-grid", 0.08, "idle_blocks"),
    ("vector-add/large-blocks", 0.05, "vector_access"),
    ("matmul/spills", 0.3, "register_spill"),
], always=3))
def test_a_cost_that_no_count_of_bytes_shows_is_modelled(judge, rung, most_error, hint):
    measured = json.loads((ladder.HERE / "measured.json").read_text())["rungs"][rung]["us"]
    result = grade(judge, ladder.HERE / f"{rung}.cu")
    [found] = [found for found in hints_of(result) if found["kind"] == hint]

    assert result["estimate"]["us"] == pytest.approx(measured, rel=most_error)
    assert found["saves_us"] > 0.08 * measured and found["line"] > 0


@pytest.mark.heavy
@pytest.mark.parametrize("problem", sweep(LESSONS, always=["reduction"]))
def test_each_step_gets_the_hint_that_leads_to_the_next(judge, problem):
    for name, wanted in LESSONS[problem].items():
        result = grade(judge, ladder.HERE / problem / f"{name}.cu")

        # The compiler's hint on a spill may be about another rung of the bundle.
        hints = [hint for hint in hints_of(result) if hint["kind"] != "register_spill"]
        savings = [hint["saves_us"] for hint in hints]

        assert wanted in [hint["kind"] for hint in hints] if wanted else hints == [], (name, hints)
        assert savings == sorted(savings, reverse=True)
        assert all(0 <= saving < result["estimate"]["us"] for saving in savings)
        assert all(hint["line"] > 0 and "would save" in hint["message"] for hint in hints)


@pytest.mark.heavy
@pytest.mark.parametrize("problem", ["relu", "vector-add", "softmax", "matmul"])
def test_a_par_gets_no_hint_and_is_near_the_cards_limit(judge, problem):
    result = judge.test(ROOT / "reference" / "par" / f"{problem}.cu", "-p", problem)

    assert hints_of(result) == []
    assert result["estimate"]["us"] < 2 * result["estimate"]["limit_us"] + 6
