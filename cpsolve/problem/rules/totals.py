"""Weighted sums over letters, and the rules that compare them."""

import operator
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NoReturn, SupportsIndex

from cpsolve.problem.fill import Fill
from cpsolve.problem.lowering import Lowering, whole_weight
from cpsolve.problem.rules.base import BuiltInRule, Rule


class Total:
    """A whole number that depends on a fill's letters.

    Add, subtract and scale totals. Compare one to make a rule, or maximise or minimise it.
    """

    def __init__(
        self, description: str, weights: Mapping[tuple[int, str], int], constant: int = 0
    ) -> None:
        self._description = description
        self.weights = weights
        self.constant = constant

    def value(self, fill: Fill) -> int:
        """What it comes to in a fill."""
        weight = self.weights.get
        return self.constant + sum([weight(entry, 0) for entry in enumerate(fill.letters)])

    def __add__(self, other: "Total | int") -> "Total":
        return _plus(self, 1, _to_total(other), f"{self} + {other}")

    def __radd__(self, other: int) -> "Total":
        return self if other == 0 else self + other

    def __sub__(self, other: "Total | int") -> "Total":
        return _plus(self, -1, _to_total(other), f"{self} - ({other})")

    def __rsub__(self, other: int) -> "Total":
        return _to_total(other) - self

    def __mul__(self, factor: int) -> "Total":
        return _plus(_to_total(0), whole_weight(factor), self, f"{factor} * ({self})")

    __rmul__ = __mul__

    def __neg__(self) -> "Total":
        return _plus(_to_total(0), -1, self, f"-({self})")

    def __le__(self, other: "Total | int") -> Rule:
        return _Comparison(self, "<=", other)

    def __lt__(self, other: "Total | int") -> Rule:
        return _Comparison(self, "<", other)

    def __ge__(self, other: "Total | int") -> Rule:
        return _Comparison(self, ">=", other)

    def __gt__(self, other: "Total | int") -> Rule:
        return _Comparison(self, ">", other)

    def __eq__(self, other: "Total | int") -> Rule:  # type: ignore[override]
        return _Comparison(self, "==", other)

    def __ne__(self, other: "Total | int") -> Rule:  # type: ignore[override]
        return _Comparison(self, "!=", other)

    def __bool__(self) -> NoReturn:
        raise TypeError(f"a total ({self}) has no value until there is a fill: compare it")

    def __str__(self) -> str:
        return self._description

    def __repr__(self) -> str:
        return f"<Total: {self}>"


def _plus(one: Total, factor: int, other: Total, description: str) -> Total:
    weights = Counter(one.weights)
    weights.update({entry: factor * weight for entry, weight in other.weights.items()})
    return Total(description, weights, one.constant + factor * other.constant)


def terms_of(total: Total) -> Iterator[tuple[int, str, int]]:
    """(cell, letter, weight) for each term. The constant is left out."""
    return ((cell, letter, weight) for (cell, letter), weight in total.weights.items())


def _to_total(value: Total | int) -> Total:
    if isinstance(value, Total):
        return value
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"a total goes with another total or a whole number, not {value!r}")
    return Total(str(value), {}, operator.index(value))


_TESTS: Mapping[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "==": operator.eq,
    "!=": operator.ne,
}


class _Comparison(BuiltInRule):
    def __init__(self, left: Total, symbol: str, right: Total | int) -> None:
        super().__init__(f"{left} {symbol} {right}")
        self._difference = left - right
        self._symbol = symbol

    def holds(self, fill: Fill) -> bool:
        return _TESTS[self._symbol](self._difference.value(fill), 0)

    def facts(self) -> tuple[Any, ...]:
        return (
            "comparison",
            self._symbol,
            (self._difference.constant, sorted(terms_of(self._difference)), []),
        )

    def state(self, lowering: Lowering) -> None:
        bound = -self._difference.constant
        if self._symbol == "!=":
            self._lower_inequality(lowering, bound)
            return
        low = {">=": bound, ">": bound + 1, "==": bound}.get(self._symbol)
        high = {"<=": bound, "<": bound - 1, "==": bound}.get(self._symbol)
        lowering.total(terms_of(self._difference), low, high)

    def _lower_inequality(self, lowering: Lowering, banned: int) -> None:
        """No pair of bounds says "not equal", so derive the running total cell by cell."""
        weights = self._difference.weights

        def add(cell: int) -> Callable[[int, str], int]:
            return lambda so_far, letter: so_far + weights.get((cell, letter), 0)

        running = lowering.derive([0], lambda _: 0)
        for cell in sorted({cell for cell, _ in weights}):
            running = lowering.derive([running, cell], add(cell))
        lowering.allow(
            [running], [[total] for total in lowering.values(running) if total != banned]
        )
