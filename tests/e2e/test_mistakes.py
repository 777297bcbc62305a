"""Ordinary mistakes get the verdict and the line that they deserve, and right code is left alone.

Each file in kernels/mistakes says what it expects in comments at its top, marks the lines that may
be named with `// here`, and becomes its right twin if FIXED is defined. Those in kernels/idioms are
right, but look like mistakes.
"""

import re

import pytest

from scenarios import KERNELS, assert_verdict

pytestmark = pytest.mark.heavy

MISTAKES = sorted((KERNELS / "mistakes").glob("*.cu"))
IDIOMS = sorted((KERNELS / "idioms").glob("*.cu"))

# A busy card may earn any solution these.
OF_THE_CARD = {"noisy", "throttled", "timing"}


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def stated(path, key):
    found = re.search(rf"(?m)^// {key}: (.*)$", path.read_text())
    return found and found[1]


def grade(judge, path, device="cpu"):
    return judge.test(path, "--problem", stated(path, "problem"), device=device)


def assert_line_is_named(path, result):
    marked = {number for number, line in enumerate(path.read_text().splitlines(), 1)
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
    result = grade(judge, path)
    said = [result["message"]] + [diagnostic["message"] for diagnostic in result["diagnostics"]]

    if stated(path, "expect") == "warned":
        assert_verdict(result, "accepted", " warning")
    else:
        assert_verdict(result, stated(path, "expect"))
    assert_line_is_named(path, result)
    assert (stated(path, "says") or "") in " ".join(said)
    if stated(path, "never says"):
        assert stated(path, "never says") not in " ".join(said)


@each(MISTAKES)
def test_mistake_that_a_card_refuses_is_refused_and_explained(judge, gpu, path):
    result = grade(judge, path, gpu)

    if result["verdict"] == "accepted":
        pytest.skip("this card lets the mistake pass")
    assert stated(path, "expect") != "warned"
    assert_line_is_named(path, result)


@each(MISTAKES)
def test_twin_is_left_in_peace(judge, device, path):
    twin = judge.write(path.name, "#define FIXED\n" + path.read_text())

    assert_left_in_peace(grade(judge, twin, device))


@each(IDIOMS)
def test_idiom_is_left_in_peace(judge, device, path):
    assert_left_in_peace(grade(judge, path, device))
