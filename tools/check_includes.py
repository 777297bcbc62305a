#!/usr/bin/env python3
"""usage: check_includes.py FILE...

Checks that includes point one way. The files are named from the top of the source tree.
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A file may include those of its own folder, and of the folders that come before it here.
ORDER = [
    "base",
    "sandbox",

    "runner/core",
    "runner/problem",
    "runner/job",
    "runner/guest",
    "runner/model",
    "runner/emulator/ptx",
    "runner/emulator/program",
    "runner/emulator/records",
    "runner/emulator/state",
    "runner/emulator/explain",
    "runner/emulator/races",
    "runner/emulator/operations",
    "runner/emulator/vector",
    "runner/emulator/machine",
    "runner/emulator/grid",
    "runner/emulator/cost",
    "runner/emulator/decode",
    "runner/emulator",
    "runner/backend",
    "runner/gpu",
    "runner/compile",
    "runner/executor",
    "runner/referee",
    "runner/grading",
    "runner/audit",
    "runner/worker",

    "server/telemetry",
    "server/display",
    "server/store",
    "server/queue",
    "server/nats",
    "server/http",
    "server/accounts",
    "server/solving",
    "server/standings",
    "server/courses",
    "server/problems",
    "server/rejudging",
    "server/operating",
    "server",

    "cli/command",
    "cli/terminal",
    "cli/local",
    "cli/remote",
    "cli/hosting",
    "cli/marking",
    "cli/bench",
    "cli/export",
    "cli/scaffold",
    "cli/help",
    "cli",
]

INCLUDE = re.compile(r'\s*#\s*include\s*"([^"]+/[^"]+)"')


def complaint_about(file: Path, header: Path) -> str | None:
    own, other = str(file.parent), str(header.parent)

    for folder in (own, other):
        if folder not in ORDER:
            return f"{folder}/ has no place in the order"
    if ORDER.index(other) > ORDER.index(own):
        return f"{own}/ may not include {header}, as {other}/ comes after it"
    return None


def complaints(file: Path) -> Iterator[str]:
    for number, line in enumerate(file.read_text().splitlines(), 1):
        include = INCLUDE.match(line)
        complaint = include and complaint_about(file, Path(include[1]))

        if complaint:
            yield f"{file}:{number}: {complaint}"


def main() -> int:
    found = [complaint for name in sys.argv[1:] for complaint in complaints(Path(name))]

    if found:
        print(*found, "The order of folders is in tools/check_includes.py.", sep="\n",
              file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
