"""Keeping a maximum, a remainder or a test for different totals whole, as an `Operation`."""

import math
from collections.abc import Iterable, Sequence

from cpsolve.formula.primitives import (
    Operand,
    Operator,
    Term,
    merged,
    reach_of,
)
from cpsolve.formula.reification import Reifier
from cpsolve.problem.lowering import MAX_WEIGHT

# One variable may have this many results, or as many as its operands have terms.
_MOST_RESULTS = 4096


def as_operation(
    reifier: Reifier, operator: Operator, sums: Iterable[tuple[Iterable[Term], int]]
) -> Operand | None:
    """The result, as terms on new variables. None if it is better decomposed."""
    operands = [Operand(merged(terms), constant) for terms, constant in sums]
    if not any(terms for terms, _ in operands) or any(abs(c) > MAX_WEIGHT for _, c in operands):
        return None
    if operator == "maximum":
        return _maximum(reifier, operands)
    count = operands[1].constant if operator == "remainder" else 2
    if count > _most_results(operands):
        return None
    return Operand(_terms(reifier, operator, operands, range(count)), 0)


def _maximum(reifier: Reifier, operands: Sequence[Operand]) -> Operand | None:
    """With too many possible results it is taken a digit at a time, from the top."""
    reaches = [[end + c for end in reach_of(terms, reifier.sizes)] for terms, c in operands]
    least, most = map(max, zip(*reaches, strict=True))
    if most - least > MAX_WEIGHT:
        return None
    operands = [Operand(terms, constant - least) for terms, constant in operands]
    results = _possible_results(operands, most - least)
    if len(results) <= _most_results(operands):
        return Operand(_terms(reifier, "maximum", operands, results), least)
    digits: tuple[Term, ...] = ()
    span = most - least + 1
    while span > 1:
        step = -(-span // _MOST_RESULTS)
        negated = [Term(variable, value, -weight) for variable, value, weight in digits]
        rest = [Operand(merged([*terms, *negated]), constant) for terms, constant in operands]
        digits += _terms(reifier, "maximum", rest, range(0, span, step))
        span = step
    return Operand(digits, least)


def _most_results(operands: Sequence[Operand]) -> int:
    return max(_MOST_RESULTS, sum(len(terms) + 1 for terms, _ in operands))


def _possible_results(operands: Sequence[Operand], most: int) -> Sequence[int]:
    """Rising from 0, with every total from 0 to `most` that an operand might have."""
    numbers = {c + weight for terms, c in operands for weight in (0, *(t.weight for t in terms))}
    if all(terms[0].variable == terms[-1].variable for terms, _ in operands if terms):
        return sorted(number for number in numbers if 0 <= number <= most)
    return range(0, most + 1, math.gcd(*numbers))


def _terms(
    reifier: Reifier, operator: Operator, operands: Sequence[Operand], results: Sequence[int]
) -> tuple[Term, ...]:
    if len(results) == 1:  # which is 0
        return ()
    variable = reifier.operation(operator, tuple(operands), tuple(results))
    return tuple(Term(variable, place, result) for place, result in enumerate(results) if result)
