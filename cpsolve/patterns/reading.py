"""Reads the pattern of a grid file, with the reader that `cpsolve solve` uses."""

import os

from cpsolve.patterns.pattern import WHITE, Pattern
from cpsolve.problem.files.grids import read_rows
from cpsolve.problem.grid import BLOCK
from cpsolve.words.spelling import Spelling


def read_pattern(path: str | os.PathLike[str]) -> Pattern:
    rows = read_rows(os.fspath(path), Spelling())
    return Pattern(tuple("".join(BLOCK if m.is_block else WHITE for m in row) for _, row in rows))
