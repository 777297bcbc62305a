"""`judge bench`: its table and its three files."""

import csv
import json
from xml.etree import ElementTree

import pytest

from harness import ROOT

SAMPLES = ROOT / "reference" / "samples"
PLAIN = SAMPLES / "relu" / "plain.cu"
VECTORISED = SAMPLES / "relu" / "vectorised.cu"
SVG = "{http://www.w3.org/2000/svg}"

# Right on every case of the problem, which has none of this size.
WRONG_AT_600 = PLAIN.read_text().replace("void solve(", "void inner(") + """
extern "C" void solve(const float *input, float *output, int N)
{
    inner(input, output, N == 600 ? N - 1 : N);
}
"""


def bench(judge, *arguments, device="cpu", status=0):
    done = judge.run("bench", *arguments, "--device", device, "--json")
    assert done.returncode == status, done.stderr + done.stdout
    return json.loads(done.stdout)


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def shapes(chart, kind):
    """The points of each shape of a class."""
    return [[tuple(map(float, point.split(","))) for point in shape.get("points").split()]
            for shape in chart.iterfind(f".//*[@class='{kind}']")]


def charts(path):
    return ElementTree.parse(path).findall(f"{SVG}g[@class='chart']")


def test_compares_two_solutions(judge, device):
    summary = bench(judge, PLAIN, VECTORISED, "--sweep", "N=1024:262144:x16", device=device)
    time = "median_us" if device == "gpu" else "cycles"
    first, second = summary["solutions"]

    assert (summary["baseline"], summary["device"]["kind"]) == ("plain.cu", device)
    assert [row["sizes"]["N"] for row in second["rows"]] == [1024, 16384, 262144]
    for base, row in zip(first["rows"], second["rows"]):
        assert row["speedup"] == pytest.approx(base[time] / row[time], rel=1e-3)
        if device == "gpu":
            assert row["p20_us"] <= row["median_us"] <= row["p80_us"]
            assert row["gb_per_s"] == pytest.approx(8e-3 * row["sizes"]["N"] / row[time], rel=0.02)

    assert json.loads((judge.home / "relu-bench.json").read_text()) == summary
    assert [(row["solution"], float(row[time])) for row in read_csv(judge.home / "relu-bench.csv")
            ] == [(one["name"], row[time]) for one in (first, second) for row in one["rows"]]

    times, rates = charts(judge.home / "relu-bench.svg")
    assert len(shapes(times, "band")) == (2 if device == "gpu" else 0)
    assert [len(line) for line in shapes(times, "median")] == [3, 3]
    left, middle, right = (x for x, _ in shapes(times, "median")[0])
    assert middle - left == pytest.approx(right - middle, abs=0.3)

    heights = [y for _, y in shapes(rates, "limit")[0]]
    assert len(heights) == 3 and max(heights) - min(heights) < 0.5


def test_one_file_meets_the_reference_at_the_ranked_size(judge):
    path = SAMPLES / "softmax" / "plain.cu"
    summary = bench(judge, path)
    own, reference = summary["solutions"]

    assert (summary["baseline"], reference["file"]) == ("reference", None)
    result = judge.test(path)
    assert own["rows"][0]["cycles"] == result["score"]["value"]
    assert own["rows"][0]["sizes"] == summary["sizes"][0]["sizes"] == result["estimate"]["sizes"]
    assert summary["sizes"][0]["checked_at"] == result["modelled"][0]["sizes"]
    assert reference["rows"][0]["speedup"] == 1


def test_emulated_figures_are_never_a_gpus(judge):
    done = judge.run("bench", PLAIN, "--sweep", "N=1,4096", "--device", "cpu")
    assert "relu on the CPU emulator, modelled for " in done.stdout
    assert "N = 4,096" in done.stdout and "speed-up" in done.stdout

    files = [path.read_text() for path in judge.home.glob("relu-bench.*")]
    assert len(files) == 3
    for text in (done.stdout, *files):
        assert "emulator" in text and "median_us" not in text and "median µs" not in text
    for text in (done.stdout, (judge.home / "relu-bench.svg").read_text()):
        assert "Modelled, not measured. Half of such estimates are within" in text


def test_sweeps_combine(judge):
    summary = bench(judge, SAMPLES / "matmul" / "plain.cu", SAMPLES / "matmul" / "tiled.cu",
                    "--sweep", "M,N=8:24:+8", "--sweep", "K=4,40", "-o", "grid")

    assert summary["axis"] == ["M", "N"]
    assert sorted(tuple(row["sizes"].values()) for row in summary["solutions"][1]["rows"]) == [
        (side, side, k) for side in (8, 16, 24) for k in (4, 40)]
    assert [chart.find(f".//{SVG}tspan").text for chart in charts(judge.home / "grid.svg")] == [
        " at K = 4", " at K = 4", " at K = 40", " at K = 40"]


def test_every_size_is_checked(judge, device):
    summary = bench(judge, judge.write("odd.cu", WRONG_AT_600), PLAIN, "--sweep", "N=700,500,600",
                    device=device, status=1)
    odd, plain = summary["solutions"]

    assert odd["verdict"] == "wrong_answer" and "N = 600" in odd["message"]
    assert ["speedup" in row for row in plain["rows"]] == [True, False, False]
    assert [row["verdict"] for row in read_csv(judge.home / "relu-bench.csv")] == [
        "accepted", "wrong_answer", "not_run", "accepted", "accepted", "accepted"]


def test_nothing_passes(judge):
    broken = judge.write("relu.cu", "not CUDA")
    done = judge.run("bench", broken, SAMPLES / "relu" / "copy.cu", "--device", "cpu")

    assert done.returncode == 1
    assert "relu.cu: Compile error" in done.stdout and "copy.cu: Wrong answer" in done.stdout
    assert [shapes(chart, "median") for chart in charts(judge.home / "relu-bench.svg")] == [[], []]


def test_baseline_can_be_chosen(judge):
    summary = bench(judge, PLAIN, VECTORISED, "--baseline", "reference", "--sweep", "N=64")
    assert summary["baseline"] == "reference" and len(summary["solutions"]) == 3

    summary = bench(judge, PLAIN, VECTORISED, "--baseline", VECTORISED, "--sweep", "N=64")
    assert summary["baseline"] == "vectorised.cu" and len(summary["solutions"]) == 2


def test_size_that_does_not_fit_is_left_out(judge):
    summary = bench(judge, PLAIN, "--sweep", "N=64,2e9")
    assert [size["sizes"] for size in summary["sizes"]] == [{"N": 64}]
    assert "29.8 GiB" in summary["skipped"][0]["reason"]


def test_names_stay_text(judge):
    name = '=1+1,"<b>&{{problem}}\x1b[2J\n.cu'
    shown = '=1+1,"<b>&{{problem}}\ufffd[2J .cu'
    done = judge.run("bench", judge.write(name, PLAIN.read_text()), "-p", "relu", "--sweep", "N=8",
                     "--device", "cpu")

    assert shown in done.stdout and "\x1b" not in done.stdout
    assert read_csv(judge.home / "relu-bench.csv")[0]["solution"] == "'" + shown
    legend = ElementTree.parse(judge.home / "relu-bench.svg").find(f"{SVG}g[@class='legend']")
    assert legend.find(f"{SVG}text").text == shown


def test_replaces_its_own_files_and_says_so(judge):
    (judge.home / "out").mkdir()
    for size, verb in ((8, "Wrote"), (9, "Replaced")):
        done = judge.run("bench", PLAIN, "--sweep", f"N={size}", "--device", "cpu", "-o", "out")
        assert f"{verb} out/relu-bench.csv" in done.stdout
        assert read_csv(judge.home / "out" / "relu-bench.csv")[0]["N"] == str(size)


@pytest.mark.parametrize("name, contents", [
    ("mine.csv", "solution,mark\r\n"), ("mine.json", '{"problem": "relu"}'),
    ("mine.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')])
def test_keeps_a_users_own_file(judge, name, contents):
    path = judge.write(name, contents)
    assert f"{name} exists" in bench(judge, PLAIN, "-o", "mine", status=2)["error"]
    assert path.read_bytes() == contents.encode()
    assert list(judge.home.glob("mine*")) == [path]


@pytest.mark.parametrize("arguments, cause", [
    ([], "FILE... is missing"),
    ([PLAIN, "absent.cu"], "absent.cu"),
    ([PLAIN, SAMPLES / "matmul" / "plain.cu"], "say which with -p"),
    ([PLAIN] * 33, "at most 32"),
    ([PLAIN, "--baseline", "refrence"], "--baseline is a file or `reference`"),
    ([PLAIN, "--sweep", "n=4"], 'did you mean "N"'),
    ([PLAIN, "--sweep", "N=4", "--sweep", "N=8"], "swept twice"),
    ([PLAIN, "--sweep", "N=-4"], "not negative"),
    ([PLAIN, "--sweep", "N=2e9"], "no size fits"),
    ([SAMPLES / "matmul" / "plain.cu", "--sweep", "M=1:20:+1", "--sweep", "N=1:20:+1"],
     "more than 256 sizes"),
    ([PLAIN, "-o", "nowhere/out"], "cannot write nowhere/out.csv"),
])
def test_bad_usage(judge, arguments, cause):
    assert cause in bench(judge, *arguments, status=2)["error"]
    assert not list(judge.home.glob("*-bench.*"))
