"""From a statement to the formula that a backend gets, one pass after another."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from cpsolve.errors import InputError
from cpsolve.formula.conditional_symmetry import with_conditional_orders
from cpsolve.formula.expand import expand
from cpsolve.formula.lower import Builder
from cpsolve.formula.merging import merge_tables
from cpsolve.formula.presolve import presolve
from cpsolve.formula.primitives import Formula
from cpsolve.formula.simplify import simplify
from cpsolve.formula.symmetry import break_symmetries
from cpsolve.problem.automorphisms import Permutation
from cpsolve.problem.statement import Statement


class Lowered(NamedTuple):
    formula: Formula
    unsettled: tuple[Permutation, ...]
    """Symmetries of the grid that a filter must break: there is a predicate, or no `order`."""


def simplified(statement: Statement, builder: Builder | None = None) -> Formula:
    """Lowered and simplified, but not presolved: no rule has yet pruned beyond its own cells.

    To lower each rule only once, pass one builder with all the statements that differ from its
    own only in their added rules and objective.
    """
    return simplify(*(builder or Builder(statement)).build(statement))


def in_one_orientation(
    formula: Formula, symmetries: Iterable[Permutation], supported: Set[str]
) -> Lowered:
    """Of a simplified formula's solutions that are images of one another, keep the smallest.

    With an objective, an image displaces a solution only if it scores at least as well.
    """
    broken, unbroken = break_symmetries(formula, symmetries, "order" in supported)
    if unbroken and "order" in supported:
        return Lowered(with_conditional_orders(formula, broken.orders, unbroken), ())
    return Lowered(broken, unbroken)


def for_backend(formula: Formula, supported: Set[str]) -> Formula:
    """The last passes, which change no solution: presolve, and expansion to what is supported."""
    formula = expand(presolve(merge_tables(formula)), supported)
    if missing := formula.primitives_used() - supported:
        raise InputError(
            f"this problem needs the {min(missing)} primitive, which the backend does not support"
        )
    return formula
