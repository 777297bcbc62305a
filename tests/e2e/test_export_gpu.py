"""`judge export --torch` with the real PyTorch, on a GPU."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from exporting import BUILDS, FILES, export, import_path
from harness import PROBLEMS, ROOT, samples

SOFTMAX = ROOT / "examples" / "softmax.cu"

# About 25 ms of torch.cuda._sleep: far longer than the host needs to get ahead.
DELAY_CYCLES = 50_000_000


@pytest.fixture(scope="module")
def torch(has_gpu):
    if not has_gpu:
        pytest.skip("this machine has no GPU")
    module = pytest.importorskip("torch")
    if not module.cuda.is_available():
        pytest.skip("this PyTorch has no CUDA")
    return module


def load(judge, path, *flags):
    return import_path(export(judge, path)).load(flags, BUILDS)


@pytest.mark.parametrize("path", [
    path for problem in PROBLEMS for path, verdict in samples(problem) if verdict == "accepted"
], ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_accepted_samples_agree_with_torch(judge, torch, path):
    function = load(judge, path)

    for size in (1, 3, 1025):
        shapes, wanted = {
            "vector-add": ([[size], [size]], torch.add),
            "relu": ([[size]], torch.relu),
            "matmul": ([[33, size], [size, 70]], torch.matmul),
            "softmax": ([[size]], lambda x: torch.softmax(x, 0)),
        }[path.parent.name]
        inputs = [torch.rand(shape, device="cuda") * 2 - 1 for shape in shapes]
        torch.testing.assert_close(function(*inputs).double(),
                                   wanted(*(each.double() for each in inputs)),
                                   rtol=1e-4, atol=5e-4 if len(shapes[0]) == 2 else 1e-9)


@pytest.mark.parametrize("on_side_stream", [False, True], ids=["default", "side"])
@pytest.mark.parametrize("flags", [[], ["-rdc=true"]], ids=["plain", "relocatable"])
def test_is_ordered_on_the_current_stream(judge, torch, on_side_stream, flags):
    relu = load(judge, FILES / "relu-streams.cu", *flags)
    stream = torch.cuda.Stream() if on_side_stream else torch.cuda.default_stream()
    x, y, seen = torch.zeros(3, 3072, device="cuda")
    torch.cuda.synchronize()

    # The first round loads the kernels, which may synchronise; the later ones cannot be so lucky.
    with torch.cuda.stream(stream):
        for value in range(1, 6):
            torch.cuda._sleep(DELAY_CYCLES)
            x.fill_(value)
            relu(x, output=y)
            seen.copy_(y)
            x.fill_(99)
            assert seen.tolist() == [value] * len(seen)


def test_threads_on_their_own_streams_share_the_scratch_memory(judge, torch):
    softmax = load(judge, SOFTMAX)

    def work(offset):
        with torch.cuda.stream(torch.cuda.Stream()):
            x = torch.randn(100_000, device="cuda") + offset
            answers = torch.stack([softmax(x) for _ in range(100)])
            torch.testing.assert_close(answers, torch.softmax(x, 0).expand_as(answers),
                                       rtol=1e-4, atol=0)

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, [0, 10, 20, 30]))


def test_every_kind_of_parameter(judge, torch):
    x = torch.tensor([[1, 2, 3], [4, 5, 6]], dtype=torch.float16, device="cuda")
    counts = torch.tensor([1 << 40, 7], device="cuda")
    total, _, pairs = load(judge, FILES / "mixed.cu")(x, 2, -3, 0.5, counts)

    assert pairs.tolist() == [[2.5, 6.5], [8.5, 12.5]]
    assert (total.tolist(), counts.tolist()) == ([30], [(1 << 40) - 3, 4])


def test_checks_real_tensors(judge, torch):
    softmax = load(judge, SOFTMAX)
    x = torch.randn(64, device="cuda")

    for bad, cause in [(x.double(), "dtype"), (x.cpu(), "CUDA device"), (x[::2], "contiguous"),
                       (x.view(8, 8), "shape"), (x[1:], "aligned"), (x.to_sparse(), "dense"),
                       (torch.nn.Parameter(x), "gradient")]:
        with pytest.raises((TypeError, ValueError), match=cause):
            softmax(bad)

    assert softmax(x[:0]).shape == (0,)
    with torch.inference_mode():
        torch.testing.assert_close(softmax(torch.nn.Parameter(x), output=torch.empty_like(x)),
                                   torch.softmax(x, 0))


def test_what_the_judge_forgives_works_and_a_refused_launch_raises(judge, torch):
    copy = load(judge, judge.write("relu.cu", """
        __global__ void nothing() {}
        void solve(const float *input, float *output, size_t N)
        {
            nothing<<<0, 1>>>();
            nothing<<<1, N>>>();
            cudaMemcpy(output, input, 4 * N, cudaMemcpyDeviceToHost);
        }"""))

    with pytest.raises(RuntimeError, match="failed: invalid"):
        copy(torch.ones(2000, device="cuda"))
    assert copy(torch.ones(2, device="cuda")).tolist() == [1, 1]


def test_graph_capture_is_refused(judge, torch):
    softmax = load(judge, SOFTMAX)
    x = torch.randn(64, device="cuda")
    softmax(x)

    with torch.cuda.graph(torch.cuda.CUDAGraph()):
        with pytest.raises(RuntimeError, match="graph cannot capture"):
            softmax(x + 1)
    torch.testing.assert_close(softmax(x), torch.softmax(x, 0))


def test_example(judge, torch):
    export(judge, SOFTMAX, "--build-dir", "builds")
    done = subprocess.run([sys.executable, ROOT / "examples" / "compare_softmax.py"],
                          cwd=judge.home, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "5,000,000" in done.stdout


def test_tensor_maps_reach_the_driver(judge, torch):
    if torch.cuda.get_device_capability() != (9, 0):
        pytest.skip("this GPU is not a Hopper")
    hopper = FILES.parent / "kernels" / "hopper"
    module = import_path(export(judge, hopper / "wgmma.cu", "-p", "half-matmul",
                                "--problems", hopper))
    A, B = (torch.randn(rows, 128, device="cuda", dtype=torch.half) for rows in (100, 48))

    torch.testing.assert_close(module.solve(A, B), A.float() @ B.float().T, atol=1e-3, rtol=1e-3)
