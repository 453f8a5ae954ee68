"""What every rule is."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NoReturn

from cpsolve.problem.fill import Fill
from cpsolve.problem.grid import Grid
from cpsolve.problem.lowering import Lowering


class Rule(ABC):
    """One demand on a fill. Subclass it to make your own: the two methods must agree."""

    @abstractmethod
    def holds(self, fill: Fill) -> bool:
        """Whether a finished fill meets the demand. `verify` and `crosscheck` trust this."""

    @abstractmethod
    def lower(self, lowering: Lowering) -> None:
        """State the same demand in the primitives that every backend takes."""

    def __str__(self) -> str:
        return type(self).__name__

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"a rule ({self}) is neither true nor false, so `if`, `and`, `or`, `not`, `in` and "
            "chained comparisons cannot use it: pass each rule to problem.add(), or test a "
            "finished fill in problem.require()"
        )


class BuiltInRule(Rule):
    """A rule that carries its own description, and may name whole words."""

    def __init__(self, description: str) -> None:
        self._description = description

    @abstractmethod
    def facts(self) -> tuple[Any, ...]:
        """What it demands, as plain data. Checkpoints know it by these, so they never change.

        ("words", length, lexicon) stands for some words; with None, for the problem's.
        """

    @abstractmethod
    def state(self, lowering: Lowering) -> None:
        """Its lowering."""

    def lower(self, lowering: Lowering) -> None:
        lowering.built_in(self)

    def named_words(self, grid: Grid) -> Iterator[tuple[str, ...]]:
        """The letters of each word that it asks for in full. These join the lexicon."""
        return iter(())

    def evidence(self, fill: Fill) -> str | None:
        """What is wrong with a fill that breaks it, if the description leaves that unsaid."""
        return None

    def __str__(self) -> str:
        return self._description

    def __repr__(self) -> str:
        return f"<Rule: {self}>"
