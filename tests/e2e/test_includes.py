"""The lint step that keeps includes pointing one way."""
import subprocess

import pytest

from harness import ROOT


def check(tree, file, header):
    (tree / file).parent.mkdir(parents=True)
    (tree / file).write_text(f'#include <stdio.h>\n#include "{header}"\n')
    return subprocess.run([ROOT / "tools/check_includes.py", file], cwd=tree, text=True,
                          capture_output=True)


@pytest.mark.parametrize("file, header", [
    ("runner/core/fault.c", "runner/core/verdict.h"),
    ("runner/grading/rounds.c", "runner/core/verdict.h"),
    ("runner/emulator/emulator.c", "runner/emulator/ptx/module.h"),
    ("cli/main.c", "base/text.h"),
])
def test_an_include_may_point_down(tmp_path, file, header):
    done = check(tmp_path, file, header)

    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("file, header, complaint", [
    ("base/text.c", "runner/core/fault.h", "base/ may not include runner/core/fault.h"),
    ("runner/core/fault.c", "runner/gpu/driver.h", "runner/core/ may not include"),
    ("runner/emulator/ptx/module.c", "runner/emulator/emulator.h", "ptx/ may not include"),
    ("server/store/sql.c", "server/http/page.h", "server/store/ may not include"),
    ("server/new/thing.c", "base/text.h", "server/new/ has no place"),
    ("cli/main.c", "runner/new/thing.h", "runner/new/ has no place"),
])
def test_any_other_include_fails(tmp_path, file, header, complaint):
    done = check(tmp_path, file, header)

    assert done.returncode == 1
    assert f"{file}:2: " in done.stderr and complaint in done.stderr
