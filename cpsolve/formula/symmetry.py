"""Lex-leader symmetry breaking, for the symmetries that a whole formula provably has."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter, neg

from cpsolve.formula.primitives import (
    Distinct,
    Formula,
    Lookup,
    Operation,
    Order,
    Row,
    Rows,
    Sum,
    Table,
    Term,
    Threshold,
)
from cpsolve.formula.reification import Constraint
from cpsolve.problem.automorphisms import Permutation

Pairs = Sequence[tuple[int, int]]
"""Letter variables, each with one whose value it has in the image of a solution."""


def break_symmetries(
    formula: Formula, symmetries: Iterable[Permutation], may_break: bool
) -> tuple[Formula, tuple[Permutation, ...]]:
    """Demand that a solution be no larger than its image under each symmetry of the formula.

    Also returns the other symmetries, whose images may or may not be solutions.
    """
    describer = Describer()
    original: Hashable = None
    orders, unsettled = [], []
    for symmetry in symmetries:
        pairs = pairs_under(formula, symmetry)
        if all(variable == image for variable, image in pairs):
            continue  # every solution is its own image
        original = original or describer.whole(formula)
        # With more pairs than variables, some variable has two images.
        is_permutation = len(pairs) == formula.letter_variables
        images = [image for _, image in sorted(pairs)]
        if may_break and is_permutation and describer.whole(formula, images) == original:
            orders.append(no_larger(pairs))
        else:
            unsettled.append(symmetry)
    return replace(formula, orders=formula.orders + tuple(orders)), tuple(unsettled)


def is_symmetric(formula: Formula, images: Sequence[int]) -> bool:
    """Whether a permutation of the letter variables provably maps solutions to solutions."""
    describer = Describer()
    return describer.whole(formula, images) == describer.whole(formula)


def are_same(one: Formula, other: Formula) -> bool:
    """Whether two formulas differ only in hints, in order, and in how they number variables."""
    describer = Describer()
    is_alike = (one.alphabet, one.cells) == (other.alphabet, other.cells)
    return is_alike and describer.whole(one) == describer.whole(other)


def pairs_under(formula: Formula, symmetry: Permutation) -> Pairs:
    images = (formula.cells[cell] for cell in symmetry)
    return list(dict.fromkeys(zip(formula.cells, images, strict=True)))


def no_larger(pairs: Pairs) -> Order:
    """The lex-leader constraint, less the pairs that are equal if all the earlier ones are."""
    deciding: dict[frozenset[int], tuple[int, int]] = {}
    for pair in pairs:
        if pair[0] != pair[1]:
            deciding.setdefault(frozenset(pair), pair)
    return Order(*zip(*deciding.values(), strict=True))


def constraints_of(formula: Formula) -> Iterator[Constraint]:
    for kind in (formula.word_tables, formula.distincts, formula.orders, formula.sums):
        yield from kind


class Describer:
    """Gives descriptions that are equal only for constraints that mean the same. The numbers of
    derived variables do not matter, since each is named after its definition."""

    def __init__(self) -> None:
        self._definitions: dict[Hashable, int] = {}
        self._row_numbers: dict[Rows, int] = {}
        self._first_of_length: dict[int, Rows] = {}
        self._sets: dict[Hashable, int] = {}
        self._commuting: dict[Rows, bool] = {}

    def whole(self, formula: Formula, letters: Sequence[int] = ()) -> Hashable:
        names = self.names(formula, letters)
        constraints = frozenset(self.describe(each, names) for each in constraints_of(formula))
        return constraints, _terms(formula.objective or (), names)

    def names(self, formula: Formula, letters: Sequence[int] = ()) -> list[int]:
        """Each variable's name, given the letter variables', which by default are their numbers."""
        names = list(letters or range(formula.letter_variables))
        for definition in formula.definitions:
            meaning: Hashable
            if isinstance(definition, Threshold):
                meaning = _bounded(Sum(*definition[1:]), names)
            elif isinstance(definition, Operation):
                # A remainder's operands cannot be mistaken, since its modulus is in its results.
                sums = sorted((_terms(t, names), constant) for t, constant in definition.operands)
                meaning = definition.operator, tuple(sums), definition.results
            else:
                default = definition.default if isinstance(definition, Lookup) else None
                inputs = [names[variable] for variable in definition.variables[:-1]]
                meaning = self._table(inputs, definition.rows), default
            size = formula.sizes[len(names)]
            names.append(~self._definitions.setdefault((meaning, size), len(self._definitions)))
        return names

    def describe(self, constraint: Constraint, names: Sequence[int]) -> Hashable:
        def line(variables: Iterable[int]) -> tuple[int, ...]:
            return tuple(names[variable] for variable in variables)

        if isinstance(constraint, Table):
            return "table", self._table(line(constraint.variables), constraint.rows)
        if isinstance(constraint, Distinct):
            return "distinct", *sorted(map(line, constraint.members))
        if isinstance(constraint, Order):
            return "order", *map(line, constraint)
        return "sum", _bounded(constraint, names)

    def _table(self, names: Sequence[int], rows: Rows) -> Hashable:
        if len(names) == 2 and self._commutes(rows):
            names = sorted(names)
        return tuple(names), self._number(rows)

    def _commutes(self, rows: Rows) -> bool:
        if rows not in self._commuting:
            self._commuting[rows] = {(b, a, *rest) for a, b, *rest in rows} == set(rows)
        return self._commuting[rows]

    def _number(self, rows: Rows) -> int:
        """The same for the same rows in another order."""
        if rows not in self._row_numbers:
            # Making a set is slow, so it is done only when a second table has as many rows.
            first = self._first_of_length.setdefault(len(rows), rows)
            number = len(self._row_numbers)
            if first is not rows:
                content = frozenset(rows)
                if content.issuperset(first):
                    number = self._row_numbers[first]
                number = self._sets.setdefault(content, number)
            self._row_numbers[rows] = number
        return self._row_numbers[rows]


def _terms(terms: Iterable[Term], names: Sequence[int]) -> tuple[tuple[int, Row, Row], ...]:
    """Each variable's name, with its values and their weights."""
    columns = (zip(*own, strict=True) for _, own in groupby(terms, itemgetter(0)))
    return tuple(sorted((names[each[0]], values, weights) for each, values, weights in columns))


def _bounded(total: Sum, names: Sequence[int]) -> Hashable:
    """The same for a sum and its negation."""
    terms = _terms(total.terms, names)
    if terms and terms[0][2][0] < 0:
        negated = tuple((name, values, tuple(map(neg, weights))) for name, values, weights in terms)
        return negated, -total.high, -total.low
    return terms, total.low, total.high
