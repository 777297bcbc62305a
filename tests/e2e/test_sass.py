"""SASS beside the source: made only on demand, by nvdisasm in the compiler's sandbox."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from browsing import browse
from serving import NEGATE, NEGATE_BROKEN, Server, add_negate, eventually

INLINED = """\
__device__ __noinline__ float opposite(float value) {
    return -value;
}
__device__ float fetch(const float* from) {
    return __ldg(from);
}
__global__ void negate(const float* x, float* y, int N) {
    for (int i = threadIdx.x; i < N; i += blockDim.x) {
        float value = opposite(fetch(x + i));
        y[i] = value;
    }
}
extern "C" void solve(const float* x, float* y, int N) { negate<<<1, 256>>>(x, y, N); }
"""


@pytest.fixture
def nvdisasm(judge):
    """The real one. A judge under test has a home of its own, so it must be told where."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "judge"
    folders = [os.environ["PATH"], "/usr/local/cuda/bin", data / "toolkit" / "bin",
               data / "nvdisasm" / "bin"]
    path = os.environ.get("JUDGE_NVDISASM") or shutil.which(
        "nvdisasm", path=os.pathsep.join(map(str, folders)))
    if not path:
        pytest.skip("there is no nvdisasm")
    judge.environment["JUDGE_NVDISASM"] = path


def mock_nvdisasm(judge, script):
    path = judge.write("tools/nvdisasm", f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    judge.environment["JUDGE_NVDISASM"] = str(path)


def grade(judge, source, *options, device="cpu"):
    return judge.test(judge.write("negate.cu", source), "--problems", add_negate(judge), *options,
                      device=device)


def lines_of(function, opcode):
    return {stretch["line"] for stretch in function["lines"]
            for instruction in stretch["sass"] if re.search(rf"\b{opcode}\b", instruction)}


def test_instructions_go_to_the_innermost_line_of_the_users(judge, nvdisasm, device):
    sass = grade(judge, INLINED, "--sass", device=device)["sass"]
    functions = {function["name"]: function for function in sass["functions"]}
    text = [line for stretch in functions["negate"]["lines"] for line in stretch["sass"]]
    targets = set(re.findall(r"`\((\.L_\w+)\)", "\n".join(text)))

    assert sass["architecture"].startswith("sm_") and "message" not in sass
    assert set(functions) == {"negate", "opposite"}
    assert lines_of(functions["negate"], "LDG") == {5}
    assert lines_of(functions["negate"], "STG") == {10}
    assert lines_of(functions["opposite"], "FADD") == {2}
    assert targets and {f"{target}:" for target in targets} <= set(text)
    assert functions["opposite"]["lines"][-1]["sass"][-1].startswith("RET")


def test_the_terminal_shows_it_beside_the_source(judge, nvdisasm):
    done = judge.run("test", judge.write("negate.cu", INLINED), "--problems", add_negate(judge),
                     "--device", "cpu", "--sass")

    assert re.search(r"SASS \(sm_\w+\) of negate:", done.stdout)
    assert re.search(r"(?m)^  10 +y\[i\] = value; +\S", done.stdout) and "STG.E" in done.stdout


def test_it_is_made_only_on_demand(judge):
    mock_nvdisasm(judge, "exit 1")
    result = grade(judge, NEGATE, "--ptx")

    assert result["sass_available"] and "sass" not in result
    assert "sass" not in grade(judge, NEGATE_BROKEN, "--sass")


def test_without_nvdisasm_it_says_how_to_get_it(judge):
    judge.environment["JUDGE_NVDISASM"] = str(judge.home / "missing")
    result = grade(judge, NEGATE, "--sass")

    assert result["verdict"] == "accepted" and result["sass"]["functions"] == []
    assert "cuda-nvdisasm" in result["sass"]["message"]
    assert grade(judge, NEGATE, "--ptx")["sass_available"] is False


def test_nvdisasm_is_confined_and_its_failure_changes_no_verdict(judge):
    secret = judge.write("tools/secret", "the answers")
    mock_nvdisasm(judge, f"cat {secret}; exit 7")
    result = grade(judge, NEGATE, "--sass")

    assert result["verdict"] == "accepted"
    assert "status 7 (cat: " in result["sass"]["message"]
    assert "the answers" not in str(result)


def test_endless_output_is_cut(judge):
    mock_nvdisasm(judge, "echo '.type endless,@function'\n"
                         "echo '//## File \"submission.cu\", line 2'\n"
                         "exec yes '/*0000*/ MOV R1, R2 ;'")
    sass = grade(judge, NEGATE, "--sass")["sass"]

    assert sass["functions"] == [
        {"name": "endless", "lines": [{"line": 2, "sass": ["MOV R1, R2"] * 20000}]}]
    assert "too long" in sass["message"]


def test_a_huge_cubin_is_not_disassembled(judge):
    mock_nvdisasm(judge, "exit 1")
    result = grade(judge, "__device__ int table[1100000] = {1};\n" + NEGATE, "--sass")

    assert result["verdict"] == "accepted"
    assert "larger than 4 MiB" in result["sass"]["message"]


def test_a_server_makes_it_for_those_who_ask_and_may_see_the_source(judge):
    mock_nvdisasm(judge, "echo '.type <i>,@function'\n"
                         "echo '//## File \"submission.cu\", line 2'\n"
                         "echo '/*0000*/ <b>MOV ;'")

    with Server(judge, "--problems", add_negate(judge)) as server:
        student = server.user()
        owner, stranger = server.browser(student), server.browser()
        first = student.done(student.submit(NEGATE))
        page = owner.get("/submissions/1")
        assert "sass" not in first["result"] and "Show the SASS" in page.text

        action = "/submissions/1/sass"
        assert stranger.post_fields(action, csrf=stranger.get("/").csrf).status == 403
        assert owner.post_fields(action, csrf=page.csrf).headers["Location"] == (
            "/submissions/2#sass")
        assert student.done(2)["run"] == {} and student.done(1) == first

        page = owner.get("/submissions/2").text
        assert "&lt;b&gt;MOV" in page and "<i>" not in page and "Show the SASS" not in page
        assert student.done(student.submit(NEGATE, sass=True))["result"]["sass"]["functions"]
        body = json.dumps({"problem": "negate", "source": NEGATE, "sass": "yes"})
        assert student.request("POST", "/api/submissions", body).status == 400

        (judge.home / "tools" / "nvdisasm").unlink()
        student.done(student.submit(NEGATE))
        assert "SASS" not in owner.get("/submissions/4").text


@pytest.mark.heavy
def test_the_editors_report_leads_to_it(judge, nvdisasm):
    in_sight = "return document.getElementById('sass').getBoundingClientRect().top < innerHeight"

    with Server(judge, "--problems", add_negate(judge)) as server, browse(server) as browser:
        browser.driver.set_window_size(1400, 400)
        browser.sign_in(server.user())
        browser.open("/problems/negate")
        browser.paste(INLINED)
        browser.one("button[value=submit]").click()
        browser.one("details:has(form) summary").click()
        browser.one("details form button").click()

        browser.wait_for("#sass .statements", "STG.E")
        assert eventually(lambda: browser.driver.execute_script(in_sight))
