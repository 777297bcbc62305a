"""`judge export --torch` without a GPU or PyTorch: the real nvcc builds the module's library, which
runs against mocks of PyTorch and of CUDA's runtime."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import mock_torch as torch
from exporting import BUILDS, FILES, export, import_path
from harness import ROOT
from mock_torch import Tensor
from sweeps import sweep

RELU = ROOT / "examples" / "relu.cu"
MATMUL = ROOT / "reference" / "samples" / "matmul" / "plain.cu"

# The checksum makes a change to the mock a change of flags, which is built afresh.
RUNTIME = FILES / "mock_runtime.c"
MOCKED = ["-cudart=none", str(RUNTIME), f"-DM{hashlib.sha256(RUNTIME.read_bytes()).hexdigest()}"]

LEGACY_STREAM = 1
CAPTURING_STREAM = 666

HOST_RELU = """
#ifndef FLOOR
#define FLOOR 0
#endif
void solve(float *input, float *output, size_t N)
{
    for (size_t i = 0; i < N; i++)
        output[i] = input[i] > FLOOR ? input[i] : FLOOR;
}
"""


@pytest.fixture(autouse=True)
def calls(monkeypatch, tmp_path):
    """Puts the mocks in place, and gives a function that takes the runtime's calls so far."""
    log = tmp_path / "calls.log"
    monkeypatch.setitem(sys.modules, "torch", torch)
    monkeypatch.setenv("MOCK_CUDA_LOG", str(log))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def take():
        lines = log.read_text().splitlines() if log.exists() else []
        log.write_text("")
        return lines

    return take


def mocked(judge, path, *flags, folder=BUILDS):
    return import_path(export(judge, path)).load([*MOCKED, *flags], folder)


def vector(*values, **details):
    return Tensor([len(values)], **details).assign(values)


def test_names_the_module_and_the_function(judge):
    judge.write("Vector-Add-v2.cu", "// Not built until it is called.\n")
    done = judge.run("export", "--torch", "Vector-Add-v2.cu")
    assert "from Vector_Add_v2_torch import vector_add" in done.stdout

    module = import_path(judge.home / "Vector_Add_v2_torch.py")
    assert module.vector_add is module.solve
    assert repr(module.solve) == "vector_add(A, B, *, C=None, N=None) -> C"
    with pytest.raises(AttributeError, match="its function is vector_add"):
        module.relu


def test_text_stays_text(judge):
    name = 'relu-"\'{x}é.cu'
    source = '// """ """" \\N{DASH} \\\n\t\x1b[2J \u202e \U0001f600 \x0c ends with a quote: "'
    flag = '-DWORDS="a\\b\nc"'
    module_path = export(judge, judge.write(name, source), f"--nvcc-flag={flag}",
                         "--build-dir", os.fsdecode(b'b"\xff'))

    assert re.fullmatch(r"[ -~\n]*", module_path.read_text())
    module = import_path(module_path)
    assert (module.FILE_NAME, module.SOURCE, module.FLAGS) == (name, source, (flag,))
    assert os.fsencode(module.solve.build_dir) == os.fsencode(judge.home) + b'/b"\xff'


def test_module_holds_nothing_of_the_reference(judge):
    text = export(judge, ROOT / "examples" / "softmax.cu").read_text()
    assert "find_parts" in text
    assert "across_block" in (ROOT / "reference" / "softmax.cu").read_text()
    assert "across_block" not in text


def test_replaces_only_its_own_unchanged_module(judge):
    path = export(judge, RELU)
    assert judge.run("export", "--torch", RELU).stdout.startswith("Replaced relu_torch.py")

    for own in (path.read_text() + "extra = 1\n", "print('mine')\n"):
        path.write_text(own)
        done = judge.run("export", "--torch", RELU)
        assert done.returncode == 2 and "relu_torch.py exists" in done.stderr
        assert path.read_text() == own


@pytest.mark.parametrize("arguments, cause", [
    ([RELU], "--torch"),
    (["--torch"], "FILE is missing"),
    (["--torch", "absent.cu"], "absent.cu"),
    (["--torch", RELU, "-p", "rellu"], "relu"),
    (["--torch", RELU, "-o", "relu.cu"], "ends in .py"),
    (["--torch", RELU, "-o", "nowhere/relu.py"], "cannot write nowhere/relu.py"),
    (["--torch", RELU, "--build-dir", RELU], "is not a folder"),
    (["--torch", RELU, "--nvcc-flag", "--use_fast_math"], "--nvcc-flag=--use_fast_math"),
])
def test_bad_usage(judge, arguments, cause):
    done = judge.run("export", *arguments)
    assert done.returncode == 2 and cause in done.stderr
    assert not list(judge.home.glob("*.py"))


def test_every_kind_of_parameter(judge):
    mixed = mocked(judge, FILES / "mixed.cu", "-DON_HOST")
    assert repr(mixed) == ("mixed(x, lambda, step, bias, counts, *, total=None, rows=None, "
                           "pairs=None, cols=None) -> total, counts, pairs")

    x = Tensor([2, 3], torch.float16).assign([1, 2, 3, 4, 5, 6])
    counts = vector(1 << 40, 7, dtype=torch.int64)
    total, same_counts, pairs = mixed(x, 2, -3, counts=counts, bias=0.5)
    assert (pairs.shape, pairs.dtype, pairs.values()) == ((2, 2), torch.float32,
                                                          [2.5, 6.5, 8.5, 12.5])
    assert total.values() == [30]
    assert same_counts is counts and counts.values() == [(1 << 40) - 3, 4] and counts.version == 1

    # An accumulator that the caller supplies starts afresh too.
    assert mixed(x, 1, 0, 0, counts, total=total)[0] is total
    assert total.values() == [14]

    for step, bias, error, cause in [(128, 0, ValueError, "step is of type int8_t"),
                                     (1.5, 0, TypeError, "step must be an integer"),
                                     (1, 1e9, ValueError, "bias is of type half"),
                                     (1, "0", TypeError, "bias must be a number")]:
        with pytest.raises(error, match=cause):
            mixed(x, 1, step, bias, counts)


@pytest.mark.parametrize("call, error, cause", [
    (lambda f, a, b: f(a), TypeError, r"B is missing from the call of matmul\(A, B, \*"),
    (lambda f, a, b: f(a, b, b), TypeError, "too many arguments"),
    (lambda f, a, b: f(a, b, D=b), TypeError, "no argument 'D'"),
    (lambda f, a, b: f(a, b, A=a), TypeError, "A is given twice"),
    (lambda f, a, b: f([1.0], b), TypeError, "A must be a tensor, not list"),
    (lambda f, a, b: f(a, Tensor([3, 4], torch.float64)), TypeError, "float32, not torch.float64"),
    (lambda f, a, b: f(a, Tensor([12])), ValueError, r"B must have the shape \[K, N\], not \[12\]"),
    (lambda f, a, b: f(a, Tensor([5, 4])), ValueError, r"\[K, N\] = \[3, 4\], not \[5, 4\]"),
    (lambda f, a, b: f(a, b, M=7), ValueError, r"A must have the shape \[M, K\] = \[7, 3\]"),
    (lambda f, a, b: f(a, b, C=Tensor([4, 2])), ValueError, r"C must .* \[2, 4\], not \[4, 2\]"),
    (lambda f, a, b: f(a, b, C=a), ValueError, "C is written to, and must not share memory with A"),
    (lambda f, a, b: f(Tensor([1 << 31, 3]), b), ValueError, "M is of type int, which cannot hold"),
    (lambda f, a, b: f(a, Tensor([3, 4], contiguous=False)), ValueError, r"B\.contiguous\(\)"),
    (lambda f, a, b: f(a, Tensor([3, 4], layout="sparse")), ValueError, "B must be dense"),
    (lambda f, a, b: f(a, Tensor([3, 4], offset=4)), ValueError, "B must be aligned"),
    (lambda f, a, b: f(a, Tensor([3, 4], requires_grad=True)), ValueError, "no backward pass"),
    (lambda f, a, b: f(a, Tensor([3, 4], device=torch.device("cpu", 0))), ValueError, "CUDA"),
    (lambda f, a, b: f(a, Tensor([3, 4], device=torch.device("cuda", 1))), ValueError,
     "B is on cuda:1, but A is on cuda:0"),
])
def test_refuses_before_building(judge, call, error, cause):
    matmul = import_path(export(judge, MATMUL)).matmul
    with pytest.raises(error, match=cause):
        call(matmul, Tensor([2, 3]), Tensor([3, 4]))
    assert not matmul.build_dir.exists()


def shaped(judge, dimensions):
    """A function whose output has these dimensions, and whose solve does nothing."""
    judge.write("own/max.cu", "void solve(const float *x, float *y, int N, int in) {}\n")
    judge.write("own/max.yaml", f"""
        title: Shapes
        statement: None.
        signature: void solve(const float* x, float* y, int N, int in)
        reference: max.cu
        buffers: {{x: {{shape: [N], constant: 1}}, y: {{shape: {dimensions}}}}}
        tolerance: {{atol: 0}}
        cases: [{{N: 16, in: 2}}]
        ranked: {{cpu: [{{N: 16, in: 2}}]}}""")
    return import_path(export(judge, "own/max.cu", "--problems", "own")).load(MOCKED, BUILDS)


def test_shapes_follow_the_problems_arithmetic(judge):
    function = shaped(judge, ["(in - N) / 3 + 09", "5 + -N % 3", "max(sqrt(N), 1) * log2 (in)",
                              "1_0e-1 + 0x2 - -in", "min(N, in*in)"])
    assert function(Tensor([16]), 2).shape == (5, 4, 4, 5, 4)


@pytest.mark.parametrize("size, cause", [(2, r"is \[-1.0\]"), (0, "cannot be worked out")])
def test_impossible_shape(judge, size, cause):
    with pytest.raises(ValueError, match=cause):
        shaped(judge, ["N / in - 2"])(Tensor([3]), size)


def test_default_stream_needs_no_events(judge, calls):
    mocked(judge, judge.write("relu.cu", HOST_RELU))(vector(1))
    assert calls() == ["device 0"]


def test_solve_is_ordered_within_the_current_stream(judge, calls, monkeypatch, tmp_path):
    monkeypatch.setattr(torch.stream, "cuda_stream", 1 << 40)
    relu = mocked(judge, FILES / "relu-streams.cu", folder=tmp_path)
    relu(Tensor([30]))
    assert calls() == [
        "device 0", f"record {1 << 40}", f"wait {LEGACY_STREAM}",
        "create 100 blocking", "create 101 blocking", "launch 0", "launch 101",
        "record 101", f"wait {LEGACY_STREAM}", "destroy 101", "launch 100",
        f"record {LEGACY_STREAM}", f"wait {1 << 40}"]

    # Two of the three launches have no blocks.
    relu(Tensor([2]))
    assert [call for call in calls() if "launch" in call] == ["launch 100"]

    assert relu(Tensor([0])).shape == (0,)
    assert calls() == []

    monkeypatch.setattr(torch.stream, "cuda_stream", CAPTURING_STREAM)
    with pytest.raises(RuntimeError, match="graph cannot capture"):
        relu(Tensor([30]))
    assert calls() == ["device 0"]


def test_failures_are_raised_and_then_forgotten(judge, calls, monkeypatch):
    monkeypatch.setattr(torch.stream, "cuda_stream", 7)
    relu = mocked(judge, judge.write("relu.cu", """
        __global__ void nothing() {}
        void solve(const float *input, float *output, int N)
        {
            if (N == 2)
                throw N;
            nothing<<<1, N>>>();
            cudaMemcpy(output, input, 4 * N, cudaMemcpyHostToDevice);
        }
        void only_in_a_library();
        int main() { only_in_a_library(); }"""))

    for size, cause in [(2000, r"relu \(relu.cu\) failed: invalid configuration"), (2, "threw")]:
        with pytest.raises(RuntimeError, match=cause):
            relu(Tensor([size]))
        assert calls()[-1] == "wait 7"

    assert relu(vector(5)).values() == [5]
    assert "copy of kind 4" in calls()


def test_builds_are_cached_by_source_and_flags(judge, tmp_path):
    path = judge.write("relu.cu", HOST_RELU)
    folder = tmp_path / "odd $name's \"folder\""
    options = [f"--nvcc-flag={flag}" for flag in MOCKED] + ["--build-dir", folder]

    def builds():
        return {(each.name, each.stat().st_ino) for each in folder.iterdir()}

    module = import_path(export(judge, path, *options))
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda _: module.load()(vector(-2, 3)).values(), range(2))
    assert list(answers) == [[0, 3]] * 2
    first = builds()
    assert len(first) == 1

    assert import_path(export(judge, path, *options)).relu(vector(-1)).values() == [0]
    assert builds() == first

    assert module.load(["-DFLOOR=2"])(vector(-2, 3)).values() == [2, 3]
    path.write_text("#define FLOOR 1" + HOST_RELU)
    assert import_path(export(judge, path, *options)).relu(vector(-2, 3)).values() == [1, 3]
    assert module.relu(vector(-2, 3)).values() == [0, 3]
    assert len(builds()) == 3


def test_damaged_build_is_made_again(judge, tmp_path):
    path = judge.write("relu.cu", HOST_RELU)
    mocked(judge, path, folder=tmp_path / "good")(vector(1))

    (tmp_path / "bad").mkdir()
    for library in (tmp_path / "good").iterdir():
        (tmp_path / "bad" / library.name).write_bytes(b"")
    assert mocked(judge, path, folder=tmp_path / "bad")(vector(-4, 4)).values() == [0, 4]


def test_each_gpu_has_its_own_statics(judge, calls, tmp_path):
    count = mocked(judge, judge.write("relu.cu", """
        void solve(const float *, float *output, int) { static int calls; *output = ++calls; }
        """), folder=tmp_path)
    outputs = [count(vector(0, device=torch.device("cuda", index))) for index in (0, 0, 1)]
    assert [(each.device.index, *each.values()) for each in outputs] == [(0, 1), (0, 2), (1, 1)]
    assert calls() == ["device 0", "device 0", "device 1"]


def test_compile_error_names_the_file_and_line(judge):
    relu = import_path(export(judge, judge.write("relu-v3.cu", "\n\nint x = absent;\n"))).relu
    with pytest.raises(RuntimeError, match=r'relu-v3\.cu\(3\): error: identifier "absent"'):
        relu(vector(1))
    assert list(relu.build_dir.iterdir()) == []
    assert relu.build_dir == judge.home / "cache" / "judge-torch"


def test_bad_build_settings(judge, monkeypatch):
    module = import_path(export(judge, RELU))
    with pytest.raises(TypeError, match="must be a list"):
        module.load("-O2")
    with pytest.raises(RuntimeError, match="no-such-flag"):
        module.load(["--no-such-flag"])(vector(1))

    monkeypatch.setenv("JUDGE_NVCC", str(judge.home / "nvcc"))
    with pytest.raises(RuntimeError, match="JUDGE_NVCC is .* not a program"):
        module.relu(vector(1))


@pytest.mark.parametrize("flags", sweep([[], ["-rdc=true", "-arch=sm_80"]], always=1),
                         ids=["plain", "relocatable"])
def test_links_with_cudas_own_runtime(judge, has_gpu, flags):
    if has_gpu:
        pytest.skip("the mock's tensors must not reach a GPU")
    softmax = import_path(export(judge, ROOT / "examples" / "softmax.cu")).load(flags, BUILDS)
    with pytest.raises(RuntimeError, match=r"softmax \(softmax.cu\) failed: .*CUDA"):
        softmax(vector(1))


@pytest.mark.parametrize("tool", [["flake8"], ["mypy", "--cache-dir", "mypy"]], ids=lambda t: t[0])
def test_module_passes_the_linters(judge, tool):
    if not shutil.which(tool[0]):
        pytest.skip(f"{tool[0]} is not installed")
    path = export(judge, FILES / "mixed.cu", "--nvcc-flag=-D" + "LONG" * 30)
    shutil.copy(ROOT / "setup.cfg", judge.home)
    done = subprocess.run([*tool, path], cwd=judge.home, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_example_is_accepted(judge, device):
    assert judge.test(ROOT / "examples" / "softmax.cu", device=device)["verdict"] == "accepted"
