"""The meaning of `abs`, `//`, `%` and a total times a rule."""

import operator
from collections.abc import Callable

from cpsolve.errors import InputError
from cpsolve.problem.fill import Fill
from cpsolve.problem.lowering import (
    ALWAYS,
    MAX_WEIGHT,
    BareRule,
    BareTotal,
    Facts,
    Part,
    Terms,
    TotalLowering,
    scaled,
)
from cpsolve.problem.rules.built_in import Compound, depth_of, grid_of, shown
from cpsolve.problem.rules.sums import is_number


class _Function(Compound, BareTotal):
    def __init__(self, description: str, *inputs: Part) -> None:
        super().__init__(description, grid_of(inputs))
        self.inputs, self.depth = inputs, 1 + max(map(depth_of, inputs))

    def value(self, fill: Fill) -> int:
        return self.evaluate(fill)


class AbsoluteValue(_Function):
    def __init__(self, total: BareTotal) -> None:
        super().__init__(f"abs({total})", total)

    def combine(self, fill: Fill, value_of: Callable[[Part], int]) -> int:
        return abs(value_of(self.inputs[0]))

    def facts(self) -> Facts:
        return "abs", *self.inputs

    def terms(self, lowering: TotalLowering) -> Terms:
        terms = lowering.terms_of(self.inputs[0])
        least, most = lowering.reach(terms)
        if least >= 0 or most <= 0:
            return scaled(terms, 1 if least >= 0 else -1)
        return lowering.maximum([terms, scaled(terms, -1)])


def _divisor(symbol: str, number: object) -> int:
    if not (is_number(number) and 0 < abs(operator.index(number)) <= MAX_WEIGHT):
        raise InputError(
            f"{symbol} takes a whole number other than 0, up to {MAX_WEIGHT:,}, not {number!r}"
        )
    return operator.index(number)


class Quotient(_Function):
    """As in Python, it is rounded down."""

    def __init__(self, total: BareTotal, divisor: object) -> None:
        self._divisor = _divisor("//", divisor)
        super().__init__(f"({total}) // {self._divisor}", total)

    def combine(self, fill: Fill, value_of: Callable[[Part], int]) -> int:
        return value_of(self.inputs[0]) // self._divisor

    def facts(self) -> Facts:
        return "quotient", *self.inputs, self._divisor

    def terms(self, lowering: TotalLowering) -> Terms:
        terms = scaled(lowering.terms_of(self.inputs[0]), 1 if self._divisor > 0 else -1)
        return lowering.long_division(terms, abs(self._divisor))[0]


class Remainder(_Function):
    """As in Python, it has the sign of the modulus."""

    def __init__(self, total: BareTotal, modulus: object) -> None:
        self._modulus = _divisor("%", modulus)
        super().__init__(f"({total}) % {self._modulus}", total)

    def combine(self, fill: Fill, value_of: Callable[[Part], int]) -> int:
        return value_of(self.inputs[0]) % self._modulus

    def facts(self) -> Facts:
        return "remainder", *self.inputs, self._modulus

    def terms(self, lowering: TotalLowering) -> Terms:
        sign = 1 if self._modulus > 0 else -1
        terms = scaled(lowering.terms_of(self.inputs[0]), sign)
        return scaled(lowering.remainder(terms, abs(self._modulus)), sign)


class Product(_Function):
    """A total where a rule holds, and 0 elsewhere."""

    def __init__(self, total: BareTotal, rule: BareRule) -> None:
        super().__init__(f"({total}) * {shown(rule)}", total, rule)

    def combine(self, fill: Fill, value_of: Callable[[Part], int]) -> int:
        total, rule = self.inputs
        return value_of(rule) and value_of(total)

    def facts(self) -> Facts:
        return "product", *self.inputs

    def terms(self, lowering: TotalLowering) -> Terms:
        """The lesser of the total and a cap, which the flag lifts from its least to its most."""
        total, flag = map(lowering.terms_of, self.inputs)
        least, most = lowering.reach(total)
        above_least, cap = [*total, (ALWAYS, True, -least)], scaled(flag, most - least)
        capped = scaled(lowering.maximum([scaled(above_least, -1), scaled(cap, -1)]), -1)
        return [*scaled(flag, least), *capped]
