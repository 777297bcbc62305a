"""Exporting a solution and importing its module."""

import importlib.util
import json
from pathlib import Path

from harness import CACHE

FILES = Path(__file__).parent / "export"
BUILDS = CACHE / "exported"


def export(judge, path, *arguments):
    """The path of the module."""
    done = judge.run("export", "--torch", path, "--problems", FILES, "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return judge.home / json.loads(done.stdout)["file"]


def import_path(path):
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
