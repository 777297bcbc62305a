"""A result's `launches` on a GPU, and on a mock whose kernels take the time that they name."""

import pytest
from pytest import approx

from harness import ROOT
from mock_driver import build_driver

PROBLEM = """\
title: Idle
statement: Do nothing.
signature: void solve(float* y, int N)
reference: idle.cu
buffers:
  y: {shape: [N], constant: 0}
tolerance: {atol: 0, rtol: 0}
cases:
  - {N: 1}
  - {N: 2, hidden: true}
ranked:
  gpu: [{N: 500}, {N: 1000}]
  cpu: [{N: 1000}]
"""
SOLUTION = """\
__global__ void takes_100() {}
__global__ void takes_300() {}
__global__ void shy_takes_100() {}
__global__ void queued_takes_100() {}
extern "C" void solve(float* y, int N) { %s }
"""


@pytest.fixture(scope="module")
def mock_driver(tmp_path_factory):
    return build_driver(tmp_path_factory.mktemp("driver"), accepts_work=True)


@pytest.fixture
def on_mock(judge, mock_driver):
    def grade(body, verdict="accepted"):
        judge.write("problems/idle.cu", 'extern "C" void solve(float*, int) {}')
        problems = judge.write("problems/idle.yaml", PROBLEM).parent
        result = judge.test(judge.write("idle.cu", SOLUTION % body), "--problems", problems,
                            device="gpu", environment=mock_driver)
        assert result["verdict"] == verdict, result["message"]
        return result

    return grade


def test_a_row_describes_the_last_ranked_size(on_mock):
    result = on_mock("takes_100<<<dim3(N, 2), dim3(32, 8), 1024>>>();")

    assert result["launches"] == [{
        "kernel": "takes_100", "count": 1, "grid": [1000, 2, 1], "block": [32, 8, 1],
        "registers": 64, "shared_bytes": 1024, "occupancy": 0.5, "occupancy_limit": "registers",
        "bound": None, "us": approx(result["timings"][-1]["median_us"], rel=1e-3), "share": 1}]


def test_every_launch_and_copy_has_its_share(on_mock):
    """A busy machine can lengthen the median, and the shares then keep the events' 2%."""
    result = on_mock("""
        float *scratch;
        cudaMalloc(&scratch, 100'000'000);
        for (int i = 0; i < 50; i++) cudaMemset(scratch, 0, 100'000'000);
        for (int i = 0; i < 300; i++) takes_100<<<N, 256>>>();
        for (int i = 0; i < 50; i++) takes_300<<<1, 1024>>>();
        cudaFree(scratch);""")

    assert [(row["kernel"], row["count"], row["bound"], row["share"])
            for row in result["launches"]] == [("takes_100", 300, None, approx(0.6, abs=0.01)),
                                               ("takes_300", 50, "latency", approx(0.3, abs=0.01))]


def test_launches_after_a_copy_to_the_host_are_counted(on_mock):
    [row] = on_mock("""
        float seen;
        for (int i = 0; i < 3; i++) {
            takes_300<<<N, 256>>>();
            cudaMemcpy(&seen, y, sizeof seen, cudaMemcpyDeviceToHost);
        }""")["launches"]

    assert (row["count"], row["us"]) == (3, approx(900, abs=7))


def test_a_fault_in_the_extra_round_costs_only_the_rows(on_mock):
    result = on_mock("shy_takes_100<<<N, 256>>>();")

    assert result["launches"] == [] and "score" in result
    assert result["cases"][-1] == {"name": "hidden case 1", "verdict": "accepted", "hidden": True}
    assert not any(found["severity"] == "error" for found in result["diagnostics"])


def test_only_a_solution_that_creates_streams_gets_several_queues(on_mock):
    on_mock("queued_takes_100<<<1, 1>>>();", "runtime_error")
    on_mock("""
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        queued_takes_100<<<1, 1, 0, stream>>>();
        cudaStreamDestroy(stream);""")


@pytest.mark.parametrize("problem, bound", [("relu", "memory"), ("matmul", "compute")])
def test_a_par_is_at_the_cards_limit(judge, gpu, problem, bound):
    result = judge.test(ROOT / "reference" / "par" / f"{problem}.cu", "-p", problem, device=gpu)
    row = max(result["launches"], key=lambda row: row["share"])

    assert row["bound"] == bound, result
    assert row["registers"] > 0 and 0 < row["occupancy"] <= 1


def test_a_card_shares_out_the_time_of_kernels_that_wait(judge, gpu):
    result = judge.test(judge.write("waits.cu", """
        template <int microseconds> __global__ void pause() {
            unsigned long long start, now;
            asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
            do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
            while (now - start < microseconds * 1000);
        }
        __global__ void nothing() {}
        __global__ void relu(const float* x, float* y, int N) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < N) y[i] = fmaxf(x[i], 0);
        }
        extern "C" void solve(const float* x, float* y, int N) {
            static cudaStream_t stream;
            if (!stream) cudaStreamCreate(&stream);
            pause<600><<<1, 32>>>();
            for (int i = 0; i < 200; i++) nothing<<<1, 32, 0, stream>>>();
            pause<200><<<1, 32, 4096>>>();
            relu<<<(N + 255) / 256, 256>>>(x, y, N);
        }"""), "-p", "relu", device=gpu)
    long, nothing, short, relu = rows = result["launches"]

    assert [row["count"] for row in rows] == [1, 200, 1, 1]
    assert (long["us"], short["us"]) == (approx(600, rel=0.1), approx(200, rel=0.1)), rows
    assert sum(row["share"] for row in rows) == approx(1, abs=0.001)
    assert (long["bound"], nothing["bound"]) == ("latency", "launch"), rows
    assert (short["shared_bytes"], short["occupancy_limit"]) == (4096, "grid")
    assert (relu["grid"], relu["block"], relu["occupancy"]) == ([97657, 1, 1], [256, 1, 1], 1)
