"""Files that do not compile or link."""

import pytest

from harness import ROOT
from scenarios import assert_verdict

EXAMPLE = (ROOT / "examples" / "relu.cu").read_text()
SIGNATURE = 'extern "C" void solve(const float* input, float* output, int N)'


def grade(judge, source, name="relu.cu"):
    return judge.test(judge.write(name, source), "-p", "relu")


def with_call(declaration, call):
    return declaration + EXAMPLE.replace("cudaDeviceSynchronize()", call)


def test_error_has_the_users_file_name_and_line(judge):
    source = ("// Größe\n" + EXAMPLE.replace("fmaxf", "fmaxx")).replace("\n", "\r\n")
    line = 1 + source[:source.index("fmaxx")].count("\n")
    result = grade(judge, source, "my $(ReLU) 1.cu")

    assert_verdict(result, "compile_error", f"Line {line}:", "fmaxx")
    assert f"my $(ReLU) 1.cu({line}): error" in result["compiler_output"]
    assert "submission.cu" not in result["compiler_output"]
    assert "entry.cu" not in result["compiler_output"]
    assert [(d["kind"], d["severity"], d["line"]) for d in result["diagnostics"]] == [
        ("compile", "error", line)]


def test_warning_is_reported_also_from_the_cache(judge):
    source = with_call("", "int unused")
    for name in ("first.cu", "second.cu"):
        result = grade(judge, source, name)

        assert_verdict(result, "accepted")
        assert f"{name}(" in result["compiler_output"]
        assert [diagnostic["severity"] for diagnostic in result["diagnostics"]
                if diagnostic["kind"] == "compile"] == ["warning"]


@pytest.mark.parametrize("source", [
    "int main() { return 0; }\n",
    'extern "C" void solve(const float* input, float* output) {}\n',
    "void solve(const double* input, double* output, int N) {}\n",
    "__global__ void solve(const float* input, float* output, int N) {}\n",
    "void solve(const float* input, float* output, int N);\n",
], ids=["only-main", "too-few", "wrong-type", "a-kernel", "only-declared"])
def test_missing_or_wrong_solve_is_shown_the_signature(judge, source):
    assert_verdict(grade(judge, source), "compile_error", SIGNATURE)


@pytest.mark.parametrize("source, verdict, phrases", [
    ("#include <torch/extension.h>\n" + EXAMPLE, "compile_error",
     ["torch/extension.h", "One file is graded"]),
    ('#include "utils.cuh"\n' + EXAMPLE, "compile_error", ["Line 1", "utils.cuh"]),
    ('#include "/dev/zero"\n' + EXAMPLE, "compile_error", ["/dev/zero", "not available"]),
    (EXAMPLE.rstrip()[:-1], "compile_error", ["missing }"]),
    (with_call("void helper(int);", "helper(N)"), "compile_error",
     ["helper(int)", "never defined"]),
    (EXAMPLE.replace("if (i < N)", "__shared__ volatile float big[20000]; big[i] = 0; if (i < N)"),
     "compile_error", ["too much shared"]),
    (with_call("", "cudaGraphCreate(nullptr, 0)"), "unsupported", ["cudaGraphCreate"]),
    (with_call("", "cudaMallocManaged((void **)nullptr, 4)"), "unsupported", ["cudaMallocManaged"]),
    (with_call('extern "C" int cublasCreate_v2(void *);', "cublasCreate_v2(0)"), "unsupported",
     ["cuBLAS", "cublasCreate", "your own"]),
    (with_call("volatile char huge[2100000000];", "huge[N] = 1"), "memory_limit", ["2 GiB"]),
], ids=["torch", "private-header", "endless-header", "open-brace", "undefined", "static-shared",
        "graph", "managed", "cublas", "huge-array"])
def test_failure_is_explained(judge, source, verdict, phrases):
    result = grade(judge, source)

    assert_verdict(result, verdict, *phrases)
    assert "undefined reference" not in result["message"] + result["compiler_output"]


def test_error_after_many_warnings_is_still_shown(judge):
    warnings = "".join(f"void f{i}() {{ int never_used; }}\n" for i in range(400))
    result = grade(judge, warnings + EXAMPLE.replace("fmaxf", "fmaxx"))

    assert_verdict(result, "compile_error", "fmaxx")
    assert "fmaxx" in result["compiler_output"]
    assert len(result["compiler_output"]) < 40_000


@pytest.mark.parametrize("guard", ["", "#ifndef __CUDACC_EXTENDED_LAMBDA__\n#error\n#endif"])
def test_a_device_lambda_gets_its_flag(judge, guard):
    source = guard + """
        template <class F> __global__ void each(int N, F function) {
            if (blockIdx.x * 256 + threadIdx.x < N) function(blockIdx.x * 256 + threadIdx.x);
        }
        void solve(const float *input, float *output, int N) {
            each<<<N / 256 + 1, 256>>>(N, [=] __device__(int i) {
                output[i] = fmaxf(input[i], 0);
            });
        }"""
    result = judge.test(judge.write("relu.cu", source))

    assert_verdict(result, "accepted")
    assert result["compiler_output"] == ""
