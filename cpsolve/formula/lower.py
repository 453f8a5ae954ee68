"""The first pass: rules speak in cells and letters, and this stores integers."""

import math
import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, product
from typing import Any, cast

from cpsolve.errors import InputError
from cpsolve.formula.primitives import (
    Distinct,
    Formula,
    Order,
    Rows,
    Sum,
    Table,
    Term,
    Variables,
    bounded_sum,
)
from cpsolve.problem.lowering import Lowering, Variable, whole_weight
from cpsolve.problem.rules.totals import terms_of
from cpsolve.problem.statement import Statement
from cpsolve.words.lexicon import Lexicon

MAX_DERIVED_ROWS = 5_000_000


class Builder(Lowering):
    def __init__(self, statement: Statement) -> None:
        grid = self.grid = statement.grid
        lexicon = self.lexicon = statement.lexicon
        own_lists = self._own_lists = statement.own_lists
        self._statement = statement
        self._spelled: dict[tuple[int, Lexicon], Sequence[str]] = {}
        self._encoded: dict[tuple[int, Lexicon], Rows] = {}
        for slot in grid.slots:
            self._spell(len(slot), own_lists.get(slot, lexicon))
        self.alphabet: tuple[str, ...] = tuple(sorted(set().union(*self._spelled.values())))
        codes: dict[Any, int] = {letter: code for code, letter in enumerate(self.alphabet)}
        self._codes = [codes] * len(grid.labels)
        self.equal_cells: list[tuple[int, int]] = []
        self._tables: list[Table] = []
        self._definitions: list[Table] = []
        self._distincts: list[Distinct] = []
        self._orders: list[Order] = []
        self._sums: list[Sum] = []

    def lower_rules(self) -> None:
        for rule in self._statement.standing_rules + self._statement.added_rules:
            try:
                rule.lower(self)
            except InputError as error:
                raise InputError(f"{error} (rule: {rule})") from None

    def formula(self) -> Formula:
        grid, objective = self.grid, self._statement.objective
        return Formula(
            alphabet=self.alphabet,
            cells=tuple(range(len(grid.labels))),
            sizes=tuple(map(len, self._codes)),
            word_tables=tuple(self._tables),
            definitions=tuple(self._definitions),
            distincts=tuple(self._distincts),
            orders=tuple(self._orders),
            sums=tuple(self._sums),
            objective=objective and tuple(self._terms(terms_of(objective.score))),
            rectangle=cast(tuple[Variables, ...], grid.layout) if grid.is_rectangle else None,
        )

    def allow(self, variables: Iterable[Variable], rows: Iterable[Sequence[Hashable]]) -> None:
        numbers = self._numbers(variables)
        codes = [self._codes[number] for number in numbers]
        encoded = []
        for row in rows:
            if len(row) != len(numbers):
                raise InputError(f"the row {row!r} should have {len(numbers)} values")
            if all(map(operator.contains, codes, row)):
                encoded.append(tuple(map(operator.getitem, codes, row)))
        self._tables.append(Table(numbers, tuple(dict.fromkeys(encoded))))

    def word(
        self,
        cells: Iterable[Variable],
        words: Lexicon | None = None,
        keep: Callable[[str], object] | None = None,
    ) -> None:
        numbers = self._cells(cells)
        lexicon = self._own_lists.get(numbers, self.lexicon) if words is None else words
        rows = self._encode(len(numbers), lexicon)
        if keep is not None:
            spell = self.alphabet.__getitem__
            rows = tuple(row for row in rows if keep("".join(map(spell, row))))
        self._tables.append(Table(numbers, rows))

    def same(self, first: Variable, second: Variable) -> None:
        one, other = self._cells([first, second])
        self.equal_cells.append((one, other))

    def differ(self, lines: Iterable[Iterable[Variable]]) -> None:
        by_length: dict[int, list[Variables]] = {}
        for line in map(self._cells, lines):
            by_length.setdefault(len(line), []).append(line)
        self._distincts += [Distinct(tuple(same)) for same in by_length.values() if len(same) > 1]

    def in_order(self, smaller: Iterable[Variable], larger: Iterable[Variable]) -> None:
        order = Order(self._cells(smaller), self._cells(larger))
        if len(order.smaller) != len(order.larger):
            raise InputError("in_order needs two lines of the same length")
        self._orders.append(order)

    def total(
        self,
        terms: Iterable[tuple[Variable, Hashable, int]],
        low: int | None = None,
        high: int | None = None,
    ) -> None:
        self._sums.append(bounded_sum(self._terms(terms), low, high))

    def derive(self, inputs: Iterable[Variable], function: Callable[..., Hashable]) -> int:
        numbers = self._numbers(inputs)
        domains = [self._codes[number] for number in numbers]
        if math.prod(map(len, domains)) > MAX_DERIVED_ROWS:
            raise InputError(f"a derived variable may have {MAX_DERIVED_ROWS:,} inputs at most")
        results = [function(*values) for values in product(*domains)]
        # False comes before True, because searches try a flag's last value first.
        codes = {value: code for code, value in enumerate(sorted(set(results), key=repr))}
        keys = product(*(domain.values() for domain in domains))
        rows = tuple((*key, codes[value]) for key, value in zip(keys, results, strict=True))
        self._definitions.append(Table((*numbers, len(self._codes)), rows))
        self._codes.append(codes)
        return len(self._codes) - 1

    def values(self, variable: Variable) -> tuple[Any, ...]:
        return tuple(self._codes[self._numbers([variable])[0]])

    def _terms(self, terms: Iterable[tuple[Variable, Hashable, int]]) -> list[Term]:
        encoded = []
        for variable, value, weight in terms:
            (number,) = self._numbers([variable])
            if value in self._codes[number]:
                encoded.append(Term(number, self._codes[number][value], whole_weight(weight)))
        return encoded

    def _numbers(self, variables: Iterable[Variable]) -> Variables:
        numbers = tuple(map(operator.index, variables))
        if not numbers or not all(0 <= number < len(self._codes) for number in numbers):
            raise InputError("a rule names no cell, or a cell of another grid")
        return numbers

    def _cells(self, cells: Iterable[Variable]) -> Variables:
        numbers = self._numbers(cells)
        if max(numbers) >= len(self.grid.labels):
            raise InputError("a rule gives a derived variable where only cells will do")
        return numbers

    def _spell(self, length: int, lexicon: Lexicon) -> Sequence[str]:
        """The letters of all the words of a length, end to end."""
        key = (length, lexicon)
        if key not in self._spelled:
            words = lexicon.of_length(length)
            if not words:
                raise InputError(f"the word list has no word of length {length}")
            text = "".join(words)
            self._spelled[key] = (
                text
                if len(text) == length * len(words)
                else list(chain.from_iterable(map(lexicon.spelling.letters, words)))
            )
        return self._spelled[key]

    def _encode(self, length: int, lexicon: Lexicon) -> Rows:
        key = (length, lexicon)
        if key not in self._encoded:
            letters = self._spell(length, lexicon)
            foreign = dict.fromkeys(set(letters).difference(self.alphabet), -1)
            codes = map((self._codes[0] | foreign).__getitem__, letters)
            rows = zip(*[codes] * length, strict=True)
            self._encoded[key] = tuple([r for r in rows if -1 not in r] if foreign else rows)
        return self._encoded[key]
