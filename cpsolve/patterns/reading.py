"""Reads the pattern of a grid file, with the reader that `cpsolve solve` uses."""

import os
from itertools import pairwise

from cpsolve.errors import InputError
from cpsolve.patterns.pattern import WHITE, Pattern
from cpsolve.problem.grid import BLOCK
from cpsolve.problem.shape import read_rows
from cpsolve.words.spelling import Spelling


def read_pattern(path: str | os.PathLike[str]) -> Pattern:
    marks = read_rows(os.fspath(path), Spelling())
    rows = tuple(
        "".join(BLOCK if mark.is_block else WHITE for mark in row) for row in marks.values()
    )
    # The reader skips blank lines, so a listing of patterns would pass for one tall pattern.
    gaps = [index for index, (a, b) in enumerate(pairwise(marks), 1) if b > a + 1]
    width = len(rows[0])
    if gaps and width > 1 and gaps == list(range(width, len(rows), width)):
        raise InputError(f"{os.fspath(path)} holds {len(gaps) + 1} patterns: give one to a file")
    return Pattern(rows)
