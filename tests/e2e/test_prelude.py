"""CUDA's declarations, which the judge prepares once, change nothing that a compile gives."""

import os
import shutil
import subprocess

import pytest

from harness import ROOT, Judge

SOURCE = """\
#include <cuda_runtime.h>
#include <cmath>
#include <cstdio>
#include <cuda_fp16.h>
__global__ void scale(__half *x) { x[threadIdx.x] *= __half(M_PI * __LINE__ + __COUNTER__); }
extern "C" void solve(__half *x, int n) {
    if (x == NULL) printf("%g %g", std::sqrt(n), HUGE_VAL);
    scale<<<max(n, 1), 32>>>(x);
}
"""


@pytest.fixture(scope="module")
def supports(tmp_path_factory):
    """The judge's support folder, and a copy without the prelude."""
    if "clang" in os.environ.get("JUDGE_CXX", ""):
        pytest.skip("clang gets no prelude")

    home = tmp_path_factory.mktemp("prelude")
    Judge(home).test(ROOT / "examples" / "relu.cu", environment={"XDG_CACHE_HOME": str(home)})
    [script] = home.glob("judge/compiled/*/build.sh")
    bare = shutil.copytree(script.parent, home / "bare", ignore=shutil.ignore_patterns("prelude*"))
    return script.parent, bare


def build(support, folder, source):
    """The status, the messages, the PTX and the host's code with its lines."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "submission.cu").write_text(source)
    (folder / "entry.cu").write_text('#include "submission.cu"\n')

    done = subprocess.run(["sh", support / "build.sh", support / "passes.sh", "true"], cwd=folder,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        return done.returncode, done.stdout
    return (0, done.stdout, (folder / "entry.ptx").read_text(),
            subprocess.check_output(["objdump", "-drl", "entry.o"], cwd=folder, text=True))


def test_the_code_is_the_same(supports, tmp_path):
    usual, bare = supports
    folder = tmp_path / "build"
    expected = build(bare, folder, SOURCE)
    assert expected[0] == 0 and "cudaMemcpy" in (folder / "entry.cudafe1.cpp").read_text()

    assert build(usual, folder, SOURCE) == expected
    assert "cudaMemcpy" not in (folder / "entry.cudafe1.cpp").read_text()
    assert len(list(folder.glob("entry.cpp?.ii.rest"))) == 2


@pytest.mark.parametrize("line, said", [
    ("#define M_PI 3", "redefined"),
    ("#include <absent.h>", "absent.h"),
    ("int wrong = cudaMalloc(NULL);", "cudaMalloc"),
])
def test_the_messages_are_the_same(supports, tmp_path, line, said):
    usual, bare = (build(support, tmp_path / "build", f"{line}\n") for support in supports)

    assert said in usual[1]
    assert usual == bare
