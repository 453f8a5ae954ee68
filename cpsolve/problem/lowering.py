"""What rules lower themselves onto. It speaks in cells and letters."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import combinations
from typing import Any, Protocol, SupportsIndex

from cpsolve.errors import InputError
from cpsolve.problem.fill import Fill
from cpsolve.problem.grid import Cells, Grid
from cpsolve.words.lexicon import Lexicon

Variable = SupportsIndex
"""A cell, or what `derive` returned."""

Terms = Iterable[tuple[Variable, Hashable, int]]
"""Each (variable, value, weight) adds its weight to a sum if the variable has that value."""

WordFunction = Callable[[str, Lexicon], Any]
"""Takes a slot's word and the problem's lexicon."""

Facts = tuple[Any, ...]

MAX_WEIGHT = 2**40


class _Always:
    def __index__(self) -> int:
        return -1


ALWAYS = _Always()
"""A term on this variable is a constant."""


class BareRule(ABC):
    """The two faces of a `Rule`, without its operators."""

    @abstractmethod
    def holds(self, fill: Fill) -> bool:
        """Whether a finished fill meets the demand. `verify` and `crosscheck` trust this."""

    @abstractmethod
    def lower(self, lowering: "Lowering") -> None:
        """State the same demand in the primitives that every backend takes."""


class BareTotal(ABC):
    """The two faces of a `Total`, without its operators."""

    @abstractmethod
    def value(self, fill: Fill) -> int:
        """What it comes to in a fill."""

    @abstractmethod
    def lower(self, lowering: "Lowering") -> Terms:
        """The same number as terms. Each (variable, value, weight) adds its weight if it is so."""


Part = BareRule | BareTotal


class RuleWithFacts(Protocol):
    """A built-in rule, as a lowering sees it."""

    grid: Grid | None

    def facts(self) -> Facts: ...

    def state(self, lowering: "InnerLowering") -> None: ...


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
        terms: Terms,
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

    @abstractmethod
    def built_in(self, rule: RuleWithFacts) -> None:
        """Built-in rules all pass through here, so that a checkpoint can know them by their facts
        rather than by today's lowering."""

    @abstractmethod
    def terms_of(self, part: Part) -> Terms:
        """Those of a total, or a flag for whether a rule holds: terms that come to 0 or 1."""


class TotalLowering(Lowering):
    """What else the built-in totals may call."""

    @abstractmethod
    def within(self, terms: Terms, low: int | None, high: int | None) -> Terms:
        """A flag for whether a sum is within bounds."""

    @abstractmethod
    def reach(self, terms: Terms) -> tuple[int, int]:
        """Bounds on what a sum might come to."""

    @abstractmethod
    def of_words(self, slots: Sequence[Cells], function: WordFunction) -> list[int]:
        """For each slot, a variable whose value is a function of its word."""

    def maximum(self, sums: Sequence[Terms]) -> Terms:
        """The greatest of some sums. This and the next two are stated here by thresholds, for a
        lowering that does not keep them whole.

        Bit by bit from the top: a bit is set if any sum reaches it, over those set so far. Unlike
        picking a winner, this treats all the sums alike, and so keeps symmetries.
        """
        least, most = map(max, zip(*map(self.reach, sums), strict=True))
        greatest: Terms = [(ALWAYS, True, least)]
        for bit in reversed(range((most - least).bit_length())):
            below = scaled(greatest, -1)
            reached = [t for terms in sums for t in self.within([*terms, *below], 2**bit, None)]
            greatest = [*greatest, *scaled(self.within(reached, 1, None), 2**bit)]
        return greatest

    def remainder(self, terms: Terms, modulus: int) -> Terms:
        """A sum modulo a positive number."""
        return self.long_division(terms, modulus)[1]

    def all_different(self, sums: Sequence[Terms]) -> Terms:
        """A flag for whether no two of some sums are equal."""
        differences = ([*one, *scaled(other, -1)] for one, other in combinations(sums, 2))
        return self.within([t for terms in differences for t in self.within(terms, 0, 0)], 0, 0)

    def long_division(self, terms: Terms, divisor: int) -> tuple[Terms, Terms]:
        """The quotient and the remainder of a sum by a positive number."""
        quotient = [(variable, value, weight // divisor) for variable, value, weight in terms]
        rest = [(variable, value, weight % divisor) for variable, value, weight in terms]
        for bit in reversed(range((self.reach(rest)[1] // divisor).bit_length())):
            reached = self.within(rest, divisor << bit, None)
            quotient += scaled(reached, 2**bit)
            rest += [*scaled(reached, -divisor)] * 2**bit  # one weight for it might be too large
        return quotient, rest


class InnerLowering(TotalLowering):
    """What else the built-in rules may call."""

    relaxed_slots: frozenset[Cells]
    given_words: frozenset[str]

    @abstractmethod
    def spells(self, cells: Cells, word: Sequence[str]) -> Terms:
        """A flag for whether some cells hold these letters."""

    def is_before(self, signs: Sequence[Terms], if_tied: Terms) -> Terms:
        """A flag for whether the first of some signs, each -1, 0 or 1, that is not 0 is -1."""
        flag = if_tied
        for sign in reversed(signs):
            flag = self.within([*flag, *scaled(sign, -2)], 1, None)
        return flag

    @abstractmethod
    def ban(self, slots: Iterable[Cells], word: Sequence[str]) -> None: ...

    @abstractmethod
    def satisfies(self, slot: Cells, test: Callable[[str], object]) -> None:
        """A test is true of what a slot holds, which if it is relaxed need not be a word."""

    @abstractmethod
    def words_of(self, slot: Cells) -> Sequence[Sequence[int]]:
        """As places in the alphabet. It is cheap to use as a key in a dict."""

    @abstractmethod
    def differ_in_value(self, variables: Iterable[int]) -> None:
        """No two of the variables from one call of `of_words` are equal."""


def scaled(terms: Terms, factor: int) -> Terms:
    if factor == 1:  # a total of a slot's word has a term for each word, so sharing them saves much
        return list(terms)
    return [(variable, value, factor * weight) for variable, value, weight in terms]


def negated(flag: Terms) -> Terms:
    return [(ALWAYS, True, 1), *scaled(flag, -1)]


def whole_weight(weight: object) -> int:
    """Check a weight in a sum."""
    try:
        if abs(whole := operator.index(weight)) <= MAX_WEIGHT:  # type: ignore[arg-type]
            return whole
    except TypeError:
        pass
    raise InputError(f"a weight must be a whole number up to {MAX_WEIGHT:,}, not {weight!r}")
