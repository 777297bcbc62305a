"""Solutions of shipped problems, joined so that one compile serves all that share a signature.

Most of a small file's compile goes to CUDA's own headers. A bundle has each solution in its own
namespace, and a solve whose extra first parameter picks one. It is graded on a copy of the problem
that has that parameter, against a bundle of the references.
"""

import functools
import re
from dataclasses import dataclass

from harness import ROOT

INCLUDE = re.compile(r"(?m)^#include .*")


@dataclass(frozen=True)
class Solution:
    problem: str
    source: str


def problem_text(problem):
    return (ROOT / "problems" / f"{problem}.yaml").read_text()


@functools.cache
def bundle_name(problem):
    """Its parameters' types. None if it has a generator or a checker, which a bundle would hide."""
    text = problem_text(problem)
    if re.search(r"\b(generator|checker):", text):
        return None

    parameters = re.search(r"(?m)^signature: void solve\((.*)\)", text)[1].split(", ")
    return ", ".join(parameter.removeprefix("const ").rpartition(" ")[0]
                     for parameter in parameters)


def join(sources):
    """The bundle's text, and for each source the number of lines that come before it."""
    distinct = list(dict.fromkeys(sources))
    text = "".join(f"{line}\n" for line in dict.fromkeys(INCLUDE.findall("".join(distinct))))
    offsets = {}

    for number, source in enumerate(distinct):
        text += f"#undef FIXED\nnamespace part{number} {{\n"
        offsets[source] = text.count("\n")
        text += INCLUDE.sub("", source).replace('extern "C" ', "") + "}\n"
        text += "".join(f"#undef {name}\n" for name in re.findall(r"(?m)^#define (\w+)", source))

    text += "template <typename... Rest> void solve(int variant, Rest... rest) {\n"
    for variant, source in enumerate(sources):
        text += f"    if (variant == {variant}) part{distinct.index(source)}::solve(rest...);\n"
    return text + "}\n", [offsets[source] for source in sources]


def with_variant(text, variant):
    """A problem's text, with the parameter added to its signature and to every case."""
    head, cases = text.split("\ncases:\n")
    cases = re.sub(r"(- |\[)\{", rf"\1{{variant: {variant}, ", cases)
    cases = re.sub(r"(?m)^  - (?=\w)", f"  - variant: {variant}\n    ", cases)
    head = head.replace("signature: void solve(", "signature: void solve(int variant, ")
    return f"{head}\nreference: references.cu\ncases:\n{cases}"


def grade_in_bundle(judge, solution, solutions, trim=lambda text: text):
    """Its result on the emulator, and the number of lines before its own in the graded file.

    `trim` may change the problem's text.
    """
    name = bundle_name(solution.problem)
    members = [other for other in solutions if bundle_name(other.problem) == name]
    variant = members.index(solution)
    text, offsets = join([member.source for member in members])
    references, _ = join([(ROOT / "reference" / f"{member.problem}.cu").read_text()
                          for member in members])

    judge.write("problems/references.cu", references)
    judge.write("problems/bundled.yaml",
                with_variant(trim(problem_text(solution.problem)), variant))
    result = judge.test(judge.write("bundled.cu", text), "--problems", "problems")
    return result, offsets[variant]
