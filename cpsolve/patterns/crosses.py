"""The central crosses of an odd pattern, which cut the count into independent cases.

The half turn makes the central row and column palindromes, so a cross is two arms and a centre. An
arm is text, read from the border inwards, that also says how each cell meets the crossing line:

    #   a block
    o   white between blocks of the arm, so it must lie in a word of the crossing line
    +   in a word along the arm, and checked by the crossing line
    -   in a word along the arm, and unchecked: the crossing line has a block on each side of it
"""

from collections.abc import Iterator
from typing import NamedTuple

from cpsolve.patterns.automaton import Allows, Fit, at_block, crossings, through
from cpsolve.patterns.rules import WhiteRun

JOINTS = "#o+-"


class Cross(NamedTuple):
    top: str
    left: str
    black_centre: bool
    """Whether the centre may be black. It may be both."""
    white_centre: bool

    @property
    def copies(self) -> int:
        """How many crosses this one stands for, with its transpose."""
        return 1 if self.top == self.left else 2


def fits(allows: Allows) -> list[Fit]:
    """What each of JOINTS asks of the two halves of the crossing line."""

    def in_word(fit: Fit) -> Fit:
        return lambda first, second: bool(first or second) and fit(first, second)

    return [
        at_block(allows),
        in_word(through(allows, (False,))),
        in_word(through(allows, (True,))),
        lambda first, second: not first and not second and allows((True,)),
    ]


def joint_numbers(arm: str) -> list[int]:
    return [JOINTS.index(cell) for cell in arm]


def open_lines(arm: str) -> int:
    """How many lines run through the arm from one quadrant to the next."""
    return arm.count("o") + arm.count("+")


class Crosses:
    """Every cross of one size, once for each pair of transposes."""

    def __init__(self, allows: Allows, half: int) -> None:
        self._centres: dict[str, set[WhiteRun]] = {}
        """For each arm, the centres that it allows: the empty run, or a run of one."""
        for closed, run in _halves(allows, half):
            for centre in ((), *((mark,) for mark in crossings(allows))):
                whole = run + centre + run[::-1] if centre else run
                if allows(whole) and (text := _spell(run, whole)) is not None:
                    self._centres.setdefault(closed + text, set()).add(centre)
        self.arms = sorted(self._centres, key=lambda arm: (open_lines(arm), arm))
        """In the order that picks one of two transposes: the top arm is not after the left.

        Checkpoints depend on it.
        """

    def with_top(self, top: str) -> Iterator[Cross]:
        for left in self.arms[self.arms.index(top) :]:
            black = () in self._centres[top] and () in self._centres[left]
            white = self._takes_white_centre(top, left) and self._takes_white_centre(left, top)
            if black or white:
                yield Cross(top, left, black, white)

    def _takes_white_centre(self, arm: str, other: str) -> bool:
        return (not other.endswith("#"),) in self._centres[arm]


def _halves(allows: Allows, length: int) -> list[tuple[str, WhiteRun]]:
    """Each valid start of a line: its text up to the last block, and the run after that."""
    halves: list[tuple[str, WhiteRun]] = [("", ())]
    for _ in range(length):
        longer = [(closed, (*run, mark)) for closed, run in halves for mark in crossings(allows)]
        for closed, run in halves:
            if allows(run) and (text := _spell(run, run)) is not None:
                longer.append((f"{closed}{text}#", ()))
        halves = longer
    return halves


def _spell(run: WhiteRun, whole: WhiteRun) -> str | None:
    """The text of the start of a whole run. None for a cell that has no white neighbour at all."""
    if len(run) == len(whole) == 1:
        return "o" if run[0] else None
    return "".join("+" if crossed else "-" for crossed in run)
