"""The generated code that calls solve never shows: each message is about the user's own file."""

import re

import pytest

from scenarios import assert_verdict
from serving import add_negate
from sweeps import sweep

KERNEL = """\
__global__ void negate(const float* x, float* y, int N) {
    for (int i = threadIdx.x; i < N; i += blockDim.x) {
        y[i] = -x[i];
    }
}
"""
HEAD = "void solve(const float* x, float* y, int N)"
BODY = " {\n    negate<<<1, 256>>>(x, y, N);\n}\n"
RIGHT = KERNEL + HEAD + BODY
GENERATED = re.compile(r"judge[-_]|entry\.|submission\.cu|_Z\w|__device_stub|tmpxft|stub\.c")

# Each has its source, the line that is blamed, and words of the message.
REFUSED = {
    "no-solve": (RIGHT.replace("solve", "Solve"), None, "defines no function solve"),
    "in-a-namespace": (KERNEL + "namespace mine {\n" + HEAD + BODY + "}\n", 7, "namespace"),
    "too-few": ("// solve\nvoid solve(const float* x, float* y) {}\n", 2, "too few parameters"),
    "too-many": (RIGHT.replace(HEAD, HEAD[:-1] + ", int M)"), 6, "too many parameters"),
    "wrong-type": ("void solve(const float* x, double* y, int N) {}\n", 1,
                   'has the type "double *", but the judge passes float* y there'),
    "a-kernel": (f"__global__ {HEAD} {{}}\n", 1, "must be a host function"),
    "device-code": (f"__device__ {HEAD} {{}}\n", 1, "must be a host function"),
    "a-variable": ("int solve;\n", 1, "other than a function"),
    "undeducible": (KERNEL + "template <int B> " + HEAD + BODY, 6, "is a template"),
    "error-in-template": ("template <class T> void solve(const T* x, T* y, int N) {\n x.f();\n}\n",
                          2, "class type"),
    "open-solve": (RIGHT[:-2], 6, "missing }"),
    "open-kernel": (RIGHT.replace("    }\n", ""), 5, "opens on line 1 is never closed"),
    "open-namespace": ("namespace mine {\n" + RIGHT, 1, "missing }"),
    "open-initialiser": (RIGHT + "int table[] = {1, 2,\n", 9, "missing }"),
    "open-parameters": (RIGHT + "void helper(int a,\n", None, "ends before its code does"),
    "open-if": ("#ifdef FAST\n" + RIGHT, 1, "unterminated #ifdef"),
    "open-comment": (RIGHT + "/* to do\n", 9, "unterminated comment"),
    "only-declared": (KERNEL + HEAD + ";\n", 6, "never defines"),
    "undefined-kernel": ("\n" + KERNEL.split(" {")[0] + ";\n" + HEAD + BODY, 2, "never defined"),
    "undefined-in-kernel": ("__device__ float f(float);\n" + RIGHT.replace("-x[i]", "f(x[i])"), 4,
                            "f is declared and used, but never defined"),
    "defined-twice": (RIGHT + 'extern "C" cudaError_t cudaDeviceReset() { return cudaSuccess; }\n',
                      9, "Choose another name"),
    "macro-breaks-header": ("#define size 3\n#include <vector>\n" + RIGHT, None, "In the header"),
}

ACCEPTED = {
    "static": KERNEL + "static " + HEAD + BODY,
    "template": KERNEL + "template <class T> void solve(const T* x, T* y, int N)" + BODY,
    "deprecated": KERNEL + "[[deprecated]] " + HEAD + BODY,
    "macros": RIGHT + "#define int long long\n#define float double\n#define if(x)\n#define N 4\n"
                      "#define judge_arguments 0\n#define judge_call_solve 0\n",
}


def grade(judge, source):
    return judge.test(judge.write("mine.cu", source), "-p", "negate", "--problems",
                      add_negate(judge))


@pytest.mark.parametrize("name", sweep(REFUSED, always=[
    "no-solve", "wrong-type", "a-kernel", "error-in-template", "open-kernel", "open-parameters",
    "undefined-in-kernel", "defined-twice"]))
def test_a_refusal_is_about_the_users_file(judge, name):
    source, line, words = REFUSED[name]
    result = grade(judge, source)
    errors = [found for found in result["diagnostics"] if found["severity"] == "error"]
    shown = [result["message"], result["compiler_output"],
             *(found["message"] for found in result["diagnostics"])]

    assert_verdict(result, "compile_error", words)
    assert errors[0].get("line") == line
    assert not GENERATED.search("\n".join(shown)), shown


@pytest.mark.parametrize("name", ACCEPTED)
def test_an_unusual_solve_is_called_without_a_word(judge, name):
    result = grade(judge, ACCEPTED[name])

    assert_verdict(result, "accepted")
    assert result["compiler_output"] == ""


def test_the_wrappers_own_name_is_reserved(judge):
    result = grade(judge, "void judge_call_solve(void**, int) {}\n" + RIGHT)

    assert_verdict(result, "compile_error", "Line 1", "reserves the name judge_call_solve")


def test_a_missing_semicolon_is_not_blamed_on_a_brace(judge):
    result = grade(judge, RIGHT.replace("-x[i];", "-x[i]"))

    assert_verdict(result, "compile_error", 'expected a ";"')
    assert "}" not in result["message"]
