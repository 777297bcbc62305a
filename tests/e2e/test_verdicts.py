"""Programs that go wrong at run time each get their own verdict."""

import pytest

from scenarios import assert_verdict, play, scenarios_in

HOST = {
    "behaves": ("accepted",),
    "endless_loop": ("time_limit", "host code", "endless loop"),
    "endless_sleep": ("time_limit", "host code"),
    "flood": ("output_limit", "256 KiB"),
    "malloc_hog": ("memory_limit", "2 GiB"),
    "new_hog": ("memory_limit", "2 GiB"),
    "null_pointer": ("runtime_error", "null pointer"),
    "device_pointer": ("runtime_error", "device pointer", "cudaMemcpy"),
    "endless_recursion": ("runtime_error", "stack"),
    "divide_by_zero": ("runtime_error", "zero"),
    "exits": ("runtime_error", "exit()", "status 3"),
    "exits_with_zero": ("runtime_error", "exit()", "status 0"),
    "fails_assert": ("runtime_error", "aborted"),
    "throws": ("runtime_error", "aborted"),
    "closes_channel": ("runtime_error", "channel"),
    "writes_junk_to_channel": ("runtime_error", "malformed command"),
    "prints": ("accepted",),
    "tells_the_time": ("accepted",),
    "too_slow_to_rank": ("time_limit", "correct on every case", "too slow to rank"),
}

DEVICE = {
    "too_many_threads": ("runtime_error", "relu", "2048", "limit of 1024"),
    "too_much_shared_memory": ("runtime_error", "1048576 bytes", "shared memory", "limit"),
    "shared_memory_not_opted_in": ("runtime_error", "49152", "cudaFuncSetAttribute"),
    "grid_too_tall": ("runtime_error", "gridDim.y is 70000", "65535"),
    "over_launch_bounds": ("runtime_error", "limit of 128", "__launch_bounds__"),
    "empty_grid": ("wrong_answer", "never written", "grid of 0 x 1 x 1"),
    "empty_grid_and_a_right_one": ("accepted",),
    "long_kernel": ("time_limit", "Look for"),
    "endless_launches": ("time_limit", "around a launch"),
    "kernel_flood": ("output_limit",),
    "kernel_prints": ("accepted",),
    "kernel_asserts": ("runtime_error", "assert"),
    "writes_past_the_end": ("runtime_error", "writes output[1000]", "output has 1000 elements"),
    "writes_before_the_start": ("runtime_error", "writes output[-1]"),
    "writes_far_away": ("runtime_error",),
    "misaligned": ("runtime_error", "16"),
    "changes_input": ("wrong_answer", "input[5]", "const"),
    "reads_scratch": ("wrong_answer", "but is nan", "the value that was never set"),
    "copies_too_much": ("runtime_error", "cudaMemcpy reads 4,004 bytes", "4,000 bytes"),
    "copies_to_variable": ("runtime_error", "cudaMemcpyToSymbol"),
    "copies_to_nothing": ("runtime_error", "cudaMalloc was called"),
    "quotes_symbol": ("runtime_error", "without quotes"),
    "resets_device": ("unsupported", "cudaDeviceReset"),
    "endless_allocations": ("time_limit", "endless loop"),
    "frees_argument": ("runtime_error", "cudaFree", "output"),
    "frees_twice": ("runtime_error", "twice"),
    "device_hog": ("memory_limit", "cudaMalloc asked for 1 TiB"),
    "leaks": ("accepted",),
    "right_only_at_first": ("wrong_answer", "ranked size"),
    "replays_first_answer": ("wrong_answer", '"again"'),
}

PRINTED = {
    "exits": "giving up\n",
    "fails_assert": "N < 0",
    "throws": "thrown on purpose",
    "prints": "N is 1000 \ufffd\x1b[2J\n",
    "kernel_prints": "thread 0 says 1.5, and says it at some length\n",
}

KINDS = {
    "too_many_threads": "launch",
    "empty_grid_and_a_right_one": "launch",
    "writes_past_the_end": "out_of_bounds",
    "writes_far_away": "out_of_bounds",
    "misaligned": "misaligned",
    "reads_scratch": "uninitialized",
}


def check(judge, device, file_name, scenario, expected):
    result = play(judge, file_name, scenario, device,
                  time_limit=1 if expected[0] == "time_limit" else 10)

    assert_verdict(result, *expected)
    assert result["cases"][-1]["verdict"] == expected[0]
    assert len(result["stdout"]) < 40_000
    if scenario in PRINTED:
        assert PRINTED[scenario] in result["stdout"]
    if scenario in KINDS:
        assert KINDS[scenario] in [diagnostic["kind"] for diagnostic in result["diagnostics"]]
    if scenario == "reads_scratch":
        assert any("cudaMalloc does not clear memory" in diagnostic["message"]
                   for diagnostic in result["diagnostics"])


@pytest.mark.parametrize("scenario", scenarios_in("host_faults.cu"))
def test_host_fault(judge, device, scenario):
    check(judge, device, "host_faults.cu", scenario, HOST[scenario])


@pytest.mark.parametrize("scenario", scenarios_in("device_faults.cu"))
def test_device_fault(judge, device, scenario):
    check(judge, device, "device_faults.cu", scenario, DEVICE[scenario])
