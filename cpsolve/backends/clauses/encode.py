"""Putting the encodings together."""

from collections.abc import Sequence
from typing import NamedTuple

from cpsolve.backends.clauses.cnf import Clause, Cnf, true_values
from cpsolve.backends.clauses.comparisons import Comparisons
from cpsolve.backends.clauses.lookups import add_lookups
from cpsolve.backends.clauses.sums import sum_literal
from cpsolve.backends.clauses.tables import ENCODINGS, add_tables
from cpsolve.backends.options import choose
from cpsolve.formula.primitives import Formula, Sum, Threshold

REPEATS = ("filter", "pairs")
"""How words are kept distinct: the likely pairs in clauses and the rest by `has_repeat`, or
every pair in clauses."""


def encode(formula: Formula, encoding: str, repeats: str) -> Cnf:
    """The whole formula, as clauses alone."""
    cnf = Cnf(formula)
    cnf.one_value_each()
    add_tables(cnf, formula.tables, encoding)
    add_comparisons(cnf, formula, repeats)
    add_lookups(cnf, formula.definitions)
    for definition in formula.definitions:
        if isinstance(definition, Threshold):
            is_within = sum_literal(cnf, Sum(*definition[1:]))
            outside, within = cnf.literals[definition.variable]
            cnf.add(is_within, outside)
            cnf.add(-is_within, within)
    for total in formula.sums:
        cnf.add(sum_literal(cnf, total))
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
        if len(members[0]) > 1  # single variables are always kept apart in clauses
    )


class Clauses(NamedTuple):
    """A formula in CNF, with exactly one model for each solution."""

    clauses: list[Clause]
    """Of DIMACS literals."""
    variables: int
    literals: list[range]
    """`[variable][value]` is true when one of the formula's variables takes that value."""

    def values(self, model: Sequence[int]) -> list[int]:
        """For `Formula.pack`. A model is the literal, true or false, of each variable in turn."""
        return list(true_values(self.literals, model))


def to_clauses(formula: Formula, tables: str = "projection") -> Clauses:
    """The encoding that the sat backend uses. `tables` is "projection", "selector" or "trie"."""
    (encoding,) = choose("the clause encoder", [tables], list(ENCODINGS))
    cnf = encode(formula, encoding, "pairs")
    return Clauses(cnf.clauses, cnf.variables, cnf.literals)
