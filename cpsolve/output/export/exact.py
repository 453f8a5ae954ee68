"""A formula whose solutions are exactly a problem's fills, with nothing left to a filter."""

from collections.abc import Set

from cpsolve.errors import InputError
from cpsolve.formula.passes import to_formula
from cpsolve.formula.primitives import ALL_PRIMITIVES, Formula
from cpsolve.problem.statement import Statement


def exact_formula(statement: Statement, supported: Set[str] = ALL_PRIMITIVES) -> Formula:
    if statement.predicates:
        raise InputError(
            "a Python predicate cannot be exported or certified: state it as a rule instead"
        )
    formula, unsettled = to_formula(statement, supported)
    if unsettled:
        raise InputError(
            "the rules treat a fill's orientations differently, so only a filter can keep one of "
            "them, and an export or certificate would not be exact: ask for all "
            "(--orientations all)"
        )
    return formula
