"""Putting the encodings together."""

from collections.abc import Sequence

from cpsolve.backends.clauses.cnf import Cnf
from cpsolve.backends.clauses.comparisons import Comparisons
from cpsolve.backends.clauses.sums import add_sum
from cpsolve.backends.clauses.tables import add_tables
from cpsolve.problem.formula import Formula

REPEATS = ("filter", "pairs")
"""How words are kept distinct: the likely pairs in clauses and the rest by `has_repeat`, or
every pair in clauses."""


def encode(formula: Formula, encoding: str, repeats: str) -> Cnf:
    """The whole formula, as clauses alone."""
    cnf = Cnf(formula)
    cnf.one_value_each()
    add_tables(cnf, formula.tables, encoding)
    add_comparisons(cnf, formula, repeats)
    for total in formula.sums:
        add_sum(cnf, total)
    return cnf


def add_comparisons(cnf: Cnf, formula: Formula, repeats: str) -> None:
    comparisons = Comparisons(cnf)
    for distinct in formula.distincts:
        comparisons.add_distinct(distinct, every_pair=repeats == "pairs")
    for order in formula.orders:
        comparisons.add_order(order)


def has_repeat(formula: Formula, values: Sequence[int]) -> bool:
    return any(
        len({tuple([values[v] for v in member]) for member in members}) < len(members)
        for (members,) in formula.distincts
    )
