"""From a statement to the formula that a backend gets, one pass after another."""

from collections.abc import Set
from typing import NamedTuple

from cpsolve.errors import InputError
from cpsolve.formula.expand import expand
from cpsolve.formula.lower import Builder
from cpsolve.formula.primitives import PRIMITIVES, Formula
from cpsolve.formula.simplify import simplify
from cpsolve.formula.symmetry import break_symmetries
from cpsolve.formula.tighten import tighten
from cpsolve.problem.automorphisms import Permutation
from cpsolve.problem.statement import Statement


class Lowered(NamedTuple):
    formula: Formula
    unsettled: tuple[Permutation, ...]
    """Symmetries of the grid that the formula does not break, so a filter must."""


def to_formula(statement: Statement, supported: Set[str] = PRIMITIVES) -> Lowered:
    """`supported` names the primitives that whoever gets the formula can take."""
    formula = simplified(statement)
    may_break = "order" in supported and not statement.predicates
    formula, unsettled = break_symmetries(formula, statement.symmetries, may_break)
    formula = tighten(formula)
    formula = expand(formula, supported)
    if missing := formula.primitives_used() - supported:
        raise InputError(
            f"this problem needs the {min(missing)} primitive, which the backend does not support"
        )
    return Lowered(formula, unsettled)


def simplified(statement: Statement) -> Formula:
    """After the first two passes, in which no rule has yet been carried beyond its own cells."""
    builder = Builder(statement)
    builder.lower_rules()
    formula = builder.formula(statement.objective and statement.objective.score)
    return simplify(formula, builder.equal_cells)
