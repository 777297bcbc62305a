"""Ordinary mistakes get the verdict and the line that they deserve, and right code is left alone.

Each file in kernels/mistakes says what it expects in comments at its top, marks the lines that may
be named with `// here`, and becomes its right twin if FIXED is defined. Those in kernels/idioms are
right, but look like mistakes.

The emulator grades them in bundles. To try one alone, run `judge test FILE -p PROBLEM`.
"""

import re

import pytest

from bundles import Solution, bundle_name, grade_in_bundle
from scenarios import KERNELS, assert_verdict

pytestmark = pytest.mark.heavy

MISTAKES = sorted((KERNELS / "mistakes").glob("*.cu"))
IDIOMS = sorted((KERNELS / "idioms").glob("*.cu"))

# A busy card may earn any solution these.
OF_THE_CARD = {"noisy", "throttled", "timing"}


def stated(path, key):
    found = re.search(rf"(?m)^// {key}: (.*)$", path.read_text())
    return found and found[1]


def each(paths):
    """The tests of one bundle stay in one process, so that it is compiled once.

    Only the largest bundle is graded without --all.
    """
    def case(path):
        bundle = bundle_name(stated(path, "problem"))
        marks = [] if bundle == bundle_name("reduction") else [pytest.mark.sweep]
        return pytest.param(path, id=path.stem,
                            marks=[*marks, pytest.mark.xdist_group(bundle or path.stem)])

    return pytest.mark.parametrize("path", list(map(case, paths)))


def as_written(path):
    return Solution(stated(path, "problem"), path.read_text())


def twin_of(path):
    return Solution(stated(path, "problem"), "#define FIXED\n" + path.read_text())


SOLUTIONS = [*map(as_written, MISTAKES + IDIOMS), *map(twin_of, MISTAKES)]


def grade(judge, solution, device="cpu"):
    """The result, and the number of lines before the solution's own in the graded file."""
    if device == "cpu" and bundle_name(solution.problem):
        return grade_in_bundle(judge, solution, SOLUTIONS)

    path = judge.write("solution.cu", solution.source)
    return judge.test(path, "--problem", solution.problem, device=device), 0


def assert_line_is_named(path, result, offset):
    marked = {offset + number for number, line in enumerate(path.read_text().splitlines(), 1)
              if line.endswith("// here")}
    named = {diagnostic.get(key) for diagnostic in result["diagnostics"]
             if diagnostic["kind"] == stated(path, "diagnostic") for key in ("line", "other_line")}

    assert named & marked, result["diagnostics"]


def assert_left_in_peace(result):
    assert_verdict(result, "accepted")
    assert [diagnostic for diagnostic in result["diagnostics"] if diagnostic["severity"] != "hint"
            and diagnostic["kind"] not in OF_THE_CARD | {"compile"}] == []


@each(MISTAKES)
def test_mistake_is_caught(judge, path):
    result, offset = grade(judge, as_written(path))
    said = [result["message"]] + [diagnostic["message"] for diagnostic in result["diagnostics"]]

    if stated(path, "expect") == "warned":
        assert_verdict(result, "accepted", " warning")
    else:
        assert_verdict(result, stated(path, "expect"))
    assert_line_is_named(path, result, offset)
    assert (stated(path, "says") or "") in " ".join(said)
    if stated(path, "never says"):
        assert stated(path, "never says") not in " ".join(said)


@each(MISTAKES)
def test_mistake_that_a_card_refuses_is_refused_and_explained(judge, gpu, path):
    result, offset = grade(judge, as_written(path), gpu)

    if result["verdict"] == "accepted":
        pytest.skip("this card lets the mistake pass")
    assert stated(path, "expect") != "warned"
    assert_line_is_named(path, result, offset)


@each(MISTAKES)
def test_twin_is_left_in_peace(judge, device, path):
    result, _ = grade(judge, twin_of(path), device)

    assert_left_in_peace(result)


@each(IDIOMS)
def test_idiom_is_left_in_peace(judge, device, path):
    result, _ = grade(judge, as_written(path), device)

    assert_left_in_peace(result)
