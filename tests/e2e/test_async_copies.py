"""An asynchronous copy with pinned memory is done only when the host code has waited for it."""

import pytest

from scenarios import assert_verdict, marked_line, play, scenarios_in

SOURCE = "async_copies.cu"
RIGHT = [name for name in scenarios_in(SOURCE) if not name.startswith("race_")]

# The marks of the line that does not wait and of the copy, and part of the message.
EARLY_READ = ("rectify", "download", "cudaStreamSynchronize")
RACES = {
    "race_never_waits": EARLY_READ,
    "race_waits_for_another_stream": EARLY_READ,
    "race_waits_for_an_earlier_event": EARLY_READ,
    "race_default_stream_skips_it": EARLY_READ,
    "race_copies_within_the_device": EARLY_READ,
    "race_reads_in_libc": ("race_reads_in_libc", "download", "written yet"),
    "race_rereads_one_value": ("race_rereads_one_value", "download", "written yet"),
    "race_copies_back_on_another_stream": ("copy back", "download", "cudaStreamWaitEvent"),
    "race_reuses_a_source": ("refill", "upload", "overwrites"),
}


def races_in(result):
    return [found for found in result["diagnostics"] if found["kind"] == "race"]


def assert_race(result, early, copy, phrase):
    [race] = races_in(result)

    assert race["line"] == marked_line(SOURCE, early)
    assert race["other_line"] == marked_line(SOURCE, copy)
    assert phrase in race["message"]


@pytest.mark.parametrize("scenario", RIGHT)
def test_right_code_is_accepted_in_silence(judge, device, scenario):
    result = play(judge, SOURCE, scenario, device)

    assert_verdict(result, "accepted")
    assert races_in(result) == []


@pytest.mark.parametrize("scenario", RACES)
def test_race_is_refused_with_both_lines(judge, device, scenario):
    result = play(judge, SOURCE, scenario, device)

    assert_verdict(result, "wrong_answer")
    assert_race(result, *RACES[scenario])


def test_race_is_reported_though_the_host_code_then_dies(judge):
    result = play(judge, SOURCE, "race_then_crashes")

    assert_verdict(result, "runtime_error", "divided")
    assert_race(result, "race_then_crashes", "download", "written yet")


def test_harmless_race_is_a_warning(judge):
    result = play(judge, SOURCE, "race_does_no_harm")

    assert_verdict(result, "accepted", "All 2 cases passed, with 1 warning.")
    assert_race(result, "race_does_no_harm", "download", "written yet")
