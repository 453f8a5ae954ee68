"""Reads the pattern of a grid or puzzle file, with the reader that `cpsolve solve` uses."""

import os
from dataclasses import replace

from cpsolve.patterns.pattern import WHITE, Pattern
from cpsolve.problem.files.grids import read_rows
from cpsolve.problem.grid import BLOCK
from cpsolve.problem.shape import GridFile
from cpsolve.words.spelling import Spelling


def read_pattern(source: GridFile | str | os.PathLike[str]) -> Pattern:
    file = source if isinstance(source, GridFile) else GridFile(source)
    rows = read_rows(replace(file, blank=True), Spelling())
    return Pattern(tuple("".join(BLOCK if m.is_block else WHITE for m in row) for _, row in rows))
