"""What the benchmarks share: a judge in a home of its own, tables, and goals that can be missed."""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

from harness import BINARY, PROBLEMS, ROOT, Judge  # noqa: E402
from serving import Client, Server as SmallServer  # noqa: E402

__all__ = ["PROBLEMS", "ROOT", "Client", "Judge", "Server", "heading", "row", "run"]

missed = []


class Server(SmallServer):
    """With all the built-in problems and their pars, unlike a test's."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, binary=BINARY, **options)


def heading(*columns):
    print(f"\n| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}")


def row(*cells, met=True):
    print(f"| {' | '.join(map(str, cells))} |{'' if met else ' MISSED'}", flush=True)
    if not met:
        missed.append(cells[0])


def run(sections, chosen, *arguments):
    """Runs the chosen sections, or all, and exits with 1 if a goal was missed."""
    by_name = {section.__name__: section for section in sections}
    if set(chosen) - set(by_name):
        sys.exit(f"the sections are {', '.join(by_name)}")

    with tempfile.TemporaryDirectory() as cache:
        for name in chosen or by_name:
            with tempfile.TemporaryDirectory() as home:
                judge = Judge(home)
                judge.environment["XDG_CACHE_HOME"] = cache
                by_name[name](judge, *arguments)
    sys.exit(f"missed: {', '.join(missed)}" if missed else 0)
