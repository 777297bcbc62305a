"""What real solutions do, and the runtime calls that they make."""

import pytest

from harness import ROOT
from scenarios import KERNELS, assert_verdict, play, scenarios_in
from sweeps import sweep

EXAMPLE = (ROOT / "examples" / "relu.cu").read_text()


@pytest.mark.parametrize("scenario", scenarios_in("runtime_calls.cu"))
def test_runtime_calls(judge, device, scenario):
    result = play(judge, "runtime_calls.cu", scenario, device)

    assert_verdict(result, "accepted")
    if scenario == "device_queries":
        assert f"device: {result['device']['name']}\n" in result["stdout"]


@pytest.mark.parametrize("scenario", ["side_stream", "slow_host_after_a_copy", "many_launches"])
def test_all_work_is_scored(judge, device, scenario):
    plain, burdened = (play(judge, "runtime_calls.cu", name, device)["score"]["value"]
                       for name in ("one_launch", scenario))

    assert burdened > 3 * plain


@pytest.mark.parametrize("habit", sweep(["loose_declaration", "own_main", "own_main_with_thrust"],
                                        always=["loose_declaration", "own_main"]))
def test_habit(judge, device, habit):
    result = judge.test_with_heavy_headers(KERNELS / "habits" / f"{habit}.cu", "-p", "relu",
                                           device=device)

    assert_verdict(result, "accepted")
    assert result["stdout"] == ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_comments_in_any_encoding_with_crlf(judge, encoding):
    source = ("// 线性整流\n" + EXAMPLE).replace("\n", "\r\n").encode(encoding)

    assert_verdict(judge.test(judge.write("relu.cu", source)), "accepted")


def test_reading_a_value_back_costs_the_same_each_time(judge):
    def polling(count):
        source = EXAMPLE.replace("cudaDeviceSynchronize();", (
            f"float seen; for (int i = 0; i < {count}; i++) "
            "cudaMemcpy(&seen, output, 4, cudaMemcpyDeviceToHost);"))
        return judge.test(judge.write("relu.cu", source))["estimate"]["us"]

    plain = judge.test(judge.write("relu.cu", EXAMPLE))["estimate"]["us"]
    once = polling(1) - plain

    assert once > 5 and polling(200) - plain == pytest.approx(200 * once, rel=0.02)
