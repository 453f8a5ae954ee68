"""What rules lower themselves onto. It speaks in cells and letters."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

from cpsolve.errors import InputError
from cpsolve.problem.grid import Grid
from cpsolve.words.lexicon import Lexicon

if TYPE_CHECKING:
    from cpsolve.problem.rules.base import BuiltInRule

Variable = SupportsIndex
"""A cell, or what `derive` returned."""

MAX_WEIGHT = 2**40


class Lowering(ABC):
    """Collects what rules demand. A rule's `lower` calls the methods below."""

    grid: Grid
    lexicon: Lexicon
    alphabet: tuple[str, ...]
    """Every letter that a cell might hold."""

    @abstractmethod
    def allow(self, variables: Iterable[Variable], rows: Iterable[Sequence[Hashable]]) -> None:
        """The variables take the values of one of the rows: letters, for cells."""

    @abstractmethod
    def word(
        self,
        cells: Iterable[Variable],
        words: Lexicon | None = None,
        keep: Callable[[str], object] | None = None,
    ) -> None:
        """The cells spell a word that `keep` accepts, from `words` or else from their own list."""

    @abstractmethod
    def same(self, first: Variable, second: Variable) -> None:
        """Two cells hold the same letter."""

    @abstractmethod
    def differ(self, lines: Iterable[Iterable[Variable]]) -> None:
        """No two of these lines of cells read the same."""

    @abstractmethod
    def in_order(self, smaller: Iterable[Variable], larger: Iterable[Variable]) -> None:
        """One line of cells is alphabetically no later than another of the same length."""

    @abstractmethod
    def total(
        self,
        terms: Iterable[tuple[Variable, Hashable, int]],
        low: int | None = None,
        high: int | None = None,
    ) -> None:
        """Bound a sum, to which each (variable, value, weight) adds its weight if it is so."""

    @abstractmethod
    def derive(self, inputs: Iterable[Variable], function: Callable[..., Hashable]) -> int:
        """A new variable, whose value is `function` of the inputs' values.

        The function is tabulated, so give it two or three inputs, and chain calls for more.
        """

    @abstractmethod
    def values(self, variable: Variable) -> tuple[Any, ...]:
        """The values that a variable might take."""

    def built_in(self, rule: "BuiltInRule") -> None:
        """Built-in rules all pass through here, so that a checkpoint can know them by their facts
        rather than by today's lowering."""
        rule.state(self)


def whole_weight(weight: SupportsIndex) -> int:
    """Check a weight in a sum."""
    if not isinstance(weight, SupportsIndex) or abs(operator.index(weight)) > MAX_WEIGHT:
        raise InputError(f"a weight must be a whole number up to {MAX_WEIGHT:,}, not {weight!r}")
    return operator.index(weight)
