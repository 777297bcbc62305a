"""What only the newest cards can do is graded there, and is explained elsewhere."""

import pytest

from scenarios import KERNELS, assert_verdict, play, scenarios_in

HOPPER = KERNELS / "hopper"


def assert_timed_on_hopper(result):
    if not any(name in result["device"]["name"] for name in ("H100", "H200", "H800")):
        pytest.skip("this GPU is not a Hopper")

    assert_verdict(result, "accepted")
    assert "timing" not in [diagnostic["kind"] for diagnostic in result["diagnostics"]]
    assert result["timings"][0]["rounds"] >= 5


def grade_wgmma(judge, device):
    return judge.test(HOPPER / "wgmma.cu", "-p", "half-matmul", "--problems", HOPPER, device=device)


@pytest.mark.parametrize("scenario", scenarios_in("hopper/launches.cu"))
def test_special_launch(judge, gpu, scenario):
    assert_timed_on_hopper(play(judge, "hopper/launches.cu", scenario, gpu, ranked=1_000_000))


def test_wgmma_fed_by_tensor_maps(judge, gpu):
    assert_timed_on_hopper(grade_wgmma(judge, gpu))


def test_the_emulator_says_that_wgmma_needs_another_gpu(judge):
    assert_verdict(grade_wgmma(judge, "cpu"), "unsupported", "another kind of GPU")


@pytest.mark.parametrize("body, phrase", [
    ('void *call; cuGetProcAddress("cuMemAlloc", &call, 12000, 0, nullptr);', "cuMemAlloc"),
    ("CUtensorMap map; cuuint64_t size = 4; cuuint32_t one = 1;"
     "cuTensorMapEncodeTiled(&map, {}, 1, 0, &size, &size, &one, &one, {}, {}, {}, {});",
     "emulator lacks tensor maps"),
])
def test_a_missing_driver_call_is_named(judge, body, phrase):
    source = f"#include <cuda.h>\nvoid solve(const float *, float *, int) {{ {body} }}"

    assert_verdict(judge.test(judge.write("relu.cu", source)), "unsupported", phrase)


@pytest.mark.parametrize("header, call", [
    ("cublas_v2.h", "cublasHandle_t handle; cublasCreate(&handle);"),
    ("cudnn.h", "cudnnHandle_t handle; cudnnCreate(&handle);"),
])
def test_kernels_must_be_ones_own(judge, device, header, call):
    source = f"#include <{header}>\nvoid solve(const float *, float *, int) {{ {call} }}"
    result = judge.test(judge.write("relu.cu", source), device=device)

    assert_verdict(result, "unsupported")
    assert result["message"].endswith("the kernels must be your own.")
