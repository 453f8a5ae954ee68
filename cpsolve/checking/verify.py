"""Checking a file of fills."""

import os
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from cpsolve.problem.problem import Problem, statement_of


class Fault(NamedTuple):
    line: int
    message: str


@dataclass(frozen=True)
class Verification:
    fills: int
    """How many the file has."""
    faults: tuple[Fault, ...]
    """In order of their lines. Empty if the file is right."""

    def __bool__(self) -> bool:
        return not self.faults


def verify(problem: Problem, file: str | os.PathLike[str]) -> Verification:
    """Check that each fill in a file meets every rule, and that none is there twice.

    Any orientation of a fill is accepted, but with `orientations="one"` two are a repeat. It does
    not search, so it cannot tell whether fills are missing, or whether they are optimal.
    """
    from cpsolve.checking.faults import faults
    from cpsolve.checking.fill_files import read_fills
    from cpsolve.checking.tally import Tally

    statement = statement_of(problem)
    symmetries = statement.symmetries
    found: list[Fault] = []
    fills = 0
    with closing(Tally()) as tally:
        for line, letters, malformed in read_fills(file, problem.grid, problem.words.spelling):
            fills += 1
            reasons = [malformed] if malformed else list(faults(statement, statement.fill(letters)))
            found += (Fault(line, reason) for reason in reasons)
            if not reasons:
                images = (tuple(map(letters.__getitem__, symmetry)) for symmetry in symmetries)
                tally.add(line, [min([letters, *images])])
        how = ", perhaps in another orientation" if symmetries else ""
        for _, (first, *others) in tally.sources_by_fill():
            found += (Fault(line, f"repeats the fill on line {first}{how}") for line in others)
    return Verification(fills, tuple(sorted(found, key=lambda fault: fault.line)))
