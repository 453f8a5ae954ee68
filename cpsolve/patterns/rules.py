"""The rules of a crossword pattern, taken literally. Everything else is tested against these."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from cpsolve.errors import InputError

Style = Literal["american", "british"]
Symmetry = Literal["rotation", "mirror"]

WhiteRun = tuple[bool, ...]
"""A run of white cells: for each, whether it has a white neighbour to either side of the run."""

RunRule = Callable[[WhiteRun], Iterator[tuple[str, str]]]
"""Yields the name of each rule that a run breaks, and how it breaks it."""

SHORTEST_WORD = 3


def american_faults(run: WhiteRun) -> Iterator[tuple[str, str]]:
    if len(run) < SHORTEST_WORD:
        yield "length", f"is {len(run)} long, and a word needs {SHORTEST_WORD}"


def british_faults(run: WhiteRun) -> Iterator[tuple[str, str]]:
    if len(run) == 1:
        return
    if len(run) < SHORTEST_WORD:
        yield from american_faults(run)
        return
    needed = (len(run) + 1) // 2
    if sum(run) != needed:
        yield "checking", f"has {sum(run)} of its {len(run)} cells checked, and needs {needed}"
    if any(not any(run[start : start + 3]) for start in range(len(run) - 2)):
        yield "unchecked", "has three unchecked cells in a row"
    if not any(run[:2]):
        yield "ends", "begins with two unchecked cells"
    if not any(run[-2:]):
        yield "ends", "ends with two unchecked cells"


RUN_RULES: dict[Style, RunRule] = {"american": american_faults, "british": british_faults}


@dataclass(frozen=True)
class Rules:
    """Which patterns are valid."""

    style: Style
    symmetry: Symmetry
    edge_rule: bool

    def __post_init__(self) -> None:
        require_choice("style", self.style, get_args(Style))
        require_choice("symmetry", self.symmetry, get_args(Symmetry))

    @property
    def mirror(self) -> bool:
        return self.symmetry == "mirror"

    def allows(self, run: WhiteRun) -> bool:
        """Whether a run is valid. The empty run, between two blocks, is."""
        return not run or next(RUN_RULES[self.style](run), None) is None


def require_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"unknown {name} {value!r}: choose from {', '.join(choices)}")


def require_whole(name: str, value: int, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or value < least:
        raise InputError(f"{name} must be a whole number, at least {least}, not {value!r}")


def require_size(size: int, largest: int, purpose: str) -> None:
    require_whole("the size", size, SHORTEST_WORD)
    if size > largest:
        raise InputError(f"size {size} is too large: {purpose} goes up to {largest}")
