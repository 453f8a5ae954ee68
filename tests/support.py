"""Helpers for tests in any folder."""

import os
import shutil
import subprocess
import sys

import pytest

import cpsolve

COMMAND = [sys.executable, "-m", "cpsolve"]

TOO_MANY_FILLS = [6, "--top", 2000, "--rule", "p.relax(p.columns[2:])"]
"""The search starts at once, and counting its fills would take hours."""

LARGE_GRID = [*(_TOP := ["....#....#...."] * 2 + ["........#....."]), "###...###...##", *_TOP]
"""Rows of a crossword that is easy to fill, and far too large to search whole."""

needs_gecode = pytest.mark.skipif(
    not shutil.which("fzn-gecode"), reason="fzn-gecode is not on the path"
)


def too_many_fills():
    """`TOO_MANY_FILLS`, as a problem."""
    problem = cpsolve.square(6, cpsolve.load_words().top(2000))
    problem.relax(problem.columns[2:])
    return problem


def cli(*arguments, stdin=None, env=None, cwd=None, timeout=120):
    """Run the command line in a process of its own."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
        cwd=cwd,
        timeout=timeout,
    )


def succeeds(*arguments, **options):
    """The standard output of a command that must exit with 0."""
    result = cli(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def refusal(*arguments, **options):
    """The one message of a command that must refuse its input."""
    result = cli(*arguments, **options)
    assert (result.returncode, result.stdout) == (2, ""), result.stderr
    assert "Traceback" not in result.stderr
    errors = [line for line in result.stderr.splitlines() if not line.startswith("note: ")]
    assert len(errors) == 1, result.stderr
    return errors[0]


def write_words(path, words):
    path.write_text("".join(f"{word}\n" for word in words), encoding="utf-8")
    return path
