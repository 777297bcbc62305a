"""Generators, checkers, hidden cases and siblings, and what `judge problem check` finds."""

import json
from pathlib import Path

import pytest

from scenarios import assert_verdict
from serving import NEGATE, NEGATE_YAML

AUTHORED = Path(__file__).parent / "authored"
ARGMAX = (AUTHORED / "argmax.cu").read_text()
ARGMAX_YAML = (AUTHORED / "argmax.yaml").read_text()
LAST_ARGMAX = "#define BEATS >=\n" + ARGMAX
ARGMIN = "#define BEATS <\n" + ARGMAX

RELU = NEGATE.replace("-x[i]", "fmaxf(x[i], 0)")
COPY = NEGATE.replace("-x[i]", "x[i]")
MEAN = """\
__global__ void mean(const float* x, float* y, int N) {
    double sum = 0;
    for (int i = 0; i < N; i++) sum += x[i];
    *y = sum / N;
}
extern "C" void solve(const float* x, float* y, int N) { mean<<<1, 1>>>(x, y, N); }
"""
RACY = NEGATE.replace("y[i] = -x[i];", "{ __shared__ int s[256]; s[threadIdx.x] = i; "
                                       "y[i] = s[threadIdx.x & 1] == -7 ? 0 : -x[i]; }")
FORGERIES = {"unwritten", "zeros", "copy", "other_seed", "last_element", "half_precision"}


def edited(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2]):
        assert old in text
        text = text.replace(old, new)
    return text


def write(judge, yaml=NEGATE_YAML, reference=NEGATE, name="negate"):
    judge.write(f"problems/{name}.cu", reference)
    return judge.write(f"problems/{name}.yaml", yaml)


def grade(judge, source, problem, device):
    return judge.test(judge.write("mine.cu", source), "-p", problem, "--problems", "problems",
                      device=device)


def check(judge, path, device="cpu"):
    """The findings that are not `ok`, as {kind: "severity: message"}, and the kinds that are."""
    done = judge.run("problem", "check", path, "--device", device, "--json")
    report = json.loads(done.stdout)["check"]
    found = {one["kind"]: f"{one['severity']}: {one['message']}" for one in report["findings"]
             if one["severity"] != "ok"}

    assert report["passed"] == all(one["severity"] != "error" for one in report["findings"])
    assert done.returncode == (0 if report["passed"] else 1)
    return found, {one["kind"] for one in report["findings"] if one["severity"] == "ok"}


def test_a_sound_problem_refuses_every_forgery(judge, device):
    found, passed = check(judge, write(judge), device)

    assert not found and FORGERIES <= passed


@pytest.mark.parametrize("tolerance, slipping", [
    ("{atol: 100}", FORGERIES - {"unwritten"}),
    ("{rtol: 1e-2}", {"half_precision"}),
    ("{rtol: 1e-2}\nprecision: half", set()),
])
def test_a_loose_tolerance_is_named(judge, device, tolerance, slipping):
    yaml = edited(NEGATE_YAML, "{atol: 0, rtol: 0}", tolerance)
    found, _ = check(judge, write(judge, yaml), device)

    assert set(found) == slipping
    assert all(message.startswith("error: Slips") and "`rtol`" in message or "random" in message
               for message in found.values())


@pytest.mark.parametrize("reference, fill, slipping", [
    (RELU, "uniform: [1, 2]", {"copy"}),
    (RELU, "uniform: [-2, -1]", {"zeros", "other_seed"}),
    (NEGATE, "constant: 0.1", {"other_seed"}),
    (COPY, "uniform: [1, 2]", set()),
], ids=["positive", "negative", "constant", "copying"])
def test_inputs_that_hide_a_wrong_answer_are_named(judge, device, reference, fill, slipping):
    yaml = edited(NEGATE_YAML, "uniform: [1, 2]", fill)
    found, _ = check(judge, write(judge, yaml, reference), device)

    assert set(found) == slipping
    assert all("wrong for other inputs" in message for message in found.values())


def test_a_statistic_that_can_be_guessed_when_timed_gets_a_warning(judge):
    yaml = edited(NEGATE_YAML, "y: {shape: [N]}", "y: {shape: [1]}", "{atol: 0, rtol: 0}",
                  "{rtol: 1e-5 * N}\nprecision: half")
    found, _ = check(judge, write(judge, yaml, MEAN))

    assert found["other_seed"].startswith("warning: Slips through at a ranked size")


def test_round_sizes_get_a_warning(judge):
    path = write(judge, edited(NEGATE_YAML, "N: 3", "N: 256"))
    done = judge.run("problem", "check", path, "--device", "cpu")

    assert done.returncode == 0
    assert "warning No case has a ragged size: N" in done.stdout
    assert done.stdout.endswith("negate passes its check, with 1 warning.\n")


def test_a_race_in_the_reference_fails(judge, device):
    found, _ = check(judge, write(judge, reference=RACY), device)

    assert found["emulator"].startswith("error: The reference, line 2")


def test_a_fault_in_a_small_case_for_the_gpu_is_found_without_one(judge):
    yaml = edited(NEGATE_YAML, "ranked:", "  - {name: few, N: 2, device: gpu}\nranked:")
    found, _ = check(judge, write(judge, yaml, edited(NEGATE, "i < N", "i < max(N, 3)")))

    assert '"few", with N = 2' in found["emulator"] and "x[2]" in found["emulator"]


@pytest.mark.parametrize("yaml, reference, words", [
    (NEGATE_YAML, edited(NEGATE, "i < N", "i < N - 1"), "never wrote 1 of the 3"),
    (NEGATE_YAML + "generator: make\n", NEGATE + "void make(float*) {}", "too many arguments"),
], ids=["unwritten", "unfit generator"])
def test_a_broken_reference_is_the_authors_to_see(judge, yaml, reference, words):
    found, _ = check(judge, write(judge, yaml, reference))

    assert words in found["reference"]
    result = grade(judge, NEGATE, "negate", "cpu")
    assert_verdict(result, "judge_error", "problem's author")
    assert words not in json.dumps(result)


@pytest.mark.parametrize("line, words", [
    ("generator: mkae", "negate.yaml:14: the reference file has no function called mkae"),
    ("requires: [N > 3]", "negate.yaml:10: these sizes break `N > 3`"),
    ("requires: [N << 1]", "negate.yaml:14: each of `requires` compares two expressions"),
    ("requires: [M >= 1]", "negate.yaml:14: in `M `"),
])
def test_a_key_that_does_not_fit_is_refused_at_its_line(judge, line, words):
    done = judge.run("problem", "check", write(judge, f"{NEGATE_YAML}{line}\n"))

    assert done.returncode == 2 and words in done.stderr


def test_an_unknown_sibling_gets_a_warning(judge):
    found, _ = check(judge, write(judge, NEGATE_YAML + "sibling: matmull\n"))

    assert 'did you mean "matmul"' in found["sibling"]


def test_samples_are_held_to_their_verdicts(judge):
    path = write(judge)
    judge.write("problems/samples/negate/right.cu", "// expect: accepted\n" + NEGATE)
    assert "sample" in check(judge, path)[1]

    judge.write("problems/samples/negate/sly.cu",
                "\ufeff// expect: wrong_answer\r\n" + NEGATE)
    assert "sly.cu should get wrong_answer, but gets accepted" in check(judge, path)[0]["sample"]

    judge.write("problems/samples/negate/sly.cu", NEGATE)
    assert "sly.cu declares no verdict" in check(judge, path)[0]["sample"]


def test_a_checker_takes_any_right_answer(judge, device):
    path = write(judge, ARGMAX_YAML, ARGMAX, "argmax")

    assert check(judge, path, device)[0] == {}
    assert_verdict(grade(judge, LAST_ARGMAX, "argmax", device), "accepted")
    assert_verdict(grade(judge, ARGMIN, "argmax", device), "wrong_answer",
                   "The checker refuses the answer: A larger element exists.")


def test_both_sides_get_what_a_generator_made(judge, device):
    """Without the checker, the last of the largest is wrong only where there are ties."""
    write(judge, edited(ARGMAX_YAML, "checker: is_a_largest", "tolerance: {}"), ARGMAX, "argmax")

    assert_verdict(grade(judge, ARGMAX, "argmax", device), "accepted")
    assert_verdict(grade(judge, LAST_ARGMAX, "argmax", device), "wrong_answer", '"ties"')


def test_a_checker_that_takes_anything_fails_the_check(judge):
    lax = edited(ARGMAX, "    if (chosen < 0", "    return nullptr;\n    if (chosen < 0")
    found, _ = check(judge, write(judge, ARGMAX_YAML, lax, "argmax"))

    assert {"unwritten", "zeros"} <= set(found) and "checker" in found["zeros"]


SPY = """\
#include <cassert>
#include <cstdio>
__global__ void negate(const float* x, float* y, int N) {
    if (threadIdx.x == 0) printf("device %d\\n", N);
    for (int i = threadIdx.x; i < N; i += blockDim.x) y[i] = N == 7771 ? N : -x[i];
    if (N == 7772) y[N] = 0;
}
extern "C" void solve(const float* x, float* y, int N) {
    static int before;
    printf("host %d, before that %d\\n", N, before);
    before = N;
    assert(N != 7773);
    negate<<<1, 256>>>(x, y, N);
}
"""


@pytest.mark.parametrize("size, verdict", [
    (7770, "accepted"), (7771, "wrong_answer"), (7772, "runtime_error"), (7773, "runtime_error")])
def test_a_hidden_case_shows_only_its_verdict(judge, device, size, verdict):
    write(judge, edited(NEGATE_YAML, "cases:\n",
                        f"cases:\n  - {{name: secret, hidden: true, N: {size}}}\n"))
    result = grade(judge, SPY, "negate", device)
    words = json.dumps([result[key] for key in ("message", "diagnostics", "stdout")])

    assert result["cases"][-1] == {"name": "hidden case 1", "verdict": verdict, "hidden": True}
    assert "host 3" in result["stdout"] and "device 3" in result["stdout"]
    assert str(size) not in words and "secret" not in json.dumps(result)
    assert result.get("profile", {}).get("sizes") != {"N": size} and "emulator" not in result
    assert ("score" in result) == (verdict == "accepted")


def test_a_parameter_may_be_called_hidden(judge):
    write(judge, NEGATE_YAML.replace("[N]", "[hidden]").replace("N:", "hidden:")
          .replace("int N", "int hidden"))

    assert grade(judge, NEGATE, "negate", "cpu")["cases"][0]["sizes"] == {"hidden": 3}


def test_a_solution_of_the_sibling_is_told_so(judge, device):
    write(judge, NEGATE_YAML + "sibling: copy\n")
    write(judge, edited(NEGATE_YAML, "negate.cu", "copy.cu"), COPY, "copy")
    fitting, neither = (grade(judge, source, "negate", device)
                        for source in (COPY, NEGATE.replace("-x[i]", "0")))

    assert_verdict(fitting, "wrong_answer", "passes the small cases of copy", "-p copy")
    assert "sibling" in [diagnostic["kind"] for diagnostic in fitting["diagnostics"]]
    assert neither["verdict"] == "wrong_answer" and "copy" not in neither["message"]


def test_an_input_that_looks_like_the_poison_is_not_taken_for_unset(judge):
    source = NEGATE.replace("const float* x, float* y", "int* y").replace("(x, y,", "(y,")
    write(judge, edited(NEGATE_YAML, "const float* x, float* y", "int* y",
                        "  x: {shape: [N], uniform: [1, 2]}\n", "",
                        "y: {shape: [N]}", f"y: {{shape: [N], constant: {0xfff5ffa5 - 2 ** 32}}}"),
          source.replace("x[i]", "y[i]"))
    result = judge.test("problems/negate.cu", "--problems", "problems")

    assert_verdict(result, "accepted")
    assert "uninitialized" not in [diagnostic["kind"] for diagnostic in result["diagnostics"]]
