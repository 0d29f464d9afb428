"""SIGTERM ends the command wherever it finds it."""

import subprocess
import sys
from pathlib import Path

import pytest
from support import line

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")

SWALLOWED = """
import slr_report.pipeline as pipeline

def careless(*arguments, find=pipeline.find):
    with contextlib.suppress(BaseException):
        signal.raise_signal(signal.SIGTERM)
    return find(*arguments)

pipeline.find = careless
"""
WHILE_WRITING = "os.fsync = lambda _: signal.raise_signal(signal.SIGTERM)"


@pytest.mark.parametrize("patch", [SWALLOWED, WHILE_WRITING], ids=["in code that swallows errors", "while writing"])
def test_it_stops_quietly_and_leaves_no_file(patch):
    line().to_csv("a.csv", index=False)
    before = set(Path().iterdir())
    program = f"import contextlib, os, signal\n{patch}\nfrom slr_report.cli import run\nrun()"
    arguments = ["build", "a.csv", "-y", "y", "-x", "x", "-o", "a.json"]
    result = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    assert (result.returncode, result.stderr) == (143, b"")
    assert set(Path().iterdir()) == before
