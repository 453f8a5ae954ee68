"""What rules call to lower themselves. They speak in cells and letters; this stores integers."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from cpsolve.errors import InputError, notify
from cpsolve.formula.operations import as_operation
from cpsolve.formula.primitives import (
    Distinct,
    Operator,
    Order,
    Rows,
    Sum,
    Table,
    Term,
    Variables,
    bounded_sum,
    reach_of,
)
from cpsolve.formula.reification import Constraint, Flag, Reifier
from cpsolve.formula.relation import Relation
from cpsolve.formula.spelled import SpelledWords
from cpsolve.problem.fill import Place
from cpsolve.problem.grid import Cells, Grid, check_same_cells, common_grid
from cpsolve.problem.lowering import (
    ALWAYS,
    InnerLowering,
    RuleWithFacts,
    Terms,
    Variable,
    WordFunction,
    whole_weight,
)
from cpsolve.problem.rules.totals import is_zero_elsewhere, score_of
from cpsolve.problem.statement import Statement
from cpsolve.words.lexicon import Lexicon

MAX_DERIVED_ROWS = 5_000_000


class Equal(NamedTuple):
    one: int
    other: int


class Ban(NamedTuple):
    slot: Cells
    rows: Rows


Demand = Constraint | Equal | Ban


@dataclass
class LoweredPart:
    """What one rule or total came to."""

    source: object
    """Held, so that no other object takes its id."""
    demands: list[Demand] = field(default_factory=list)
    terms: Terms = ()
    grid: Grid | None = None
    """That of the cells that it named."""


class Encoder(InnerLowering):
    """Adds what is asked of it to the rule or total in hand. `Builder` says which that is."""

    def __init__(
        self, statement: Statement, *, use_given_letters: bool, keeps_operations: bool
    ) -> None:
        self._keeps_operations = keeps_operations
        self.grid, self.lexicon = statement.grid, statement.lexicon
        self.relaxed_slots = statement.relaxed_slots
        self.given_words = statement.given_words
        self._words = SpelledWords(statement)
        self.alphabet = self._words.alphabet
        cells = range(len(self.grid.labels))
        self._reifier = Reifier(len(self.alphabet) for _ in cells)
        self._value_codes = dict.fromkeys(cells, self._words.codes)
        """For each variable, the code of each of its values."""
        self._given = statement.given_letters if use_given_letters else {}
        self._has_used_given = False
        self._lookups: dict[Hashable, tuple[dict[Any, int], dict[Rows, tuple[Rows, int]]]] = {}
        self._looked_up: dict[Hashable, int] = {}
        self._current = LoweredPart(None)

    def _note_grid(self, grid: Grid | None) -> None:
        if grid is not None and grid is not self._current.grid:
            check_same_cells(self.grid, grid)
            self._current.grid = common_grid([self._current.grid, grid])

    def built_in(self, rule: RuleWithFacts) -> None:
        self._note_grid(rule.grid)
        rule.state(self)

    def _demand(self, demand: Demand) -> None:
        self._current.demands.append(demand)

    def allow(self, variables: Iterable[Variable], rows: Iterable[Sequence[Hashable]]) -> None:
        numbers = self._numbers(variables)
        codes = [self._codes(number) for number in numbers]
        encoded = []
        for row in rows:
            if len(row) != len(numbers):
                raise InputError(f"the row {row!r} should have {len(numbers)} values")
            if all(map(operator.contains, codes, row)):
                encoded.append(tuple(map(operator.getitem, codes, row)))
        self._demand(Table(numbers, Relation(dict.fromkeys(encoded))))

    def word(
        self,
        cells: Iterable[Variable],
        words: Lexicon | None = None,
        keep: Callable[[str], object] | None = None,
    ) -> None:
        numbers = self._cells(cells)
        rows = self._words.rows(numbers, words)
        self._demand(Table(numbers, rows if keep is None else self._words.kept(rows, keep)))

    def satisfies(self, slot: Cells, test: Callable[[str], object]) -> None:
        self._demand(Table(slot, self._words.kept(self.words_of(slot), test)))

    def ban(self, slots: Iterable[Cells], word: Sequence[str]) -> None:
        for slot in slots:
            self._demand(Ban(self._slot(slot), self._words.row_of(word)))

    def spells(self, cells: Cells, word: Sequence[str]) -> Terms:
        return self._decoded(self._reifier.among(cells, self._words.row_of(word)))

    def same(self, first: Variable, second: Variable) -> None:
        self._demand(Equal(*self._cells([first, second])))

    def differ(self, lines: Iterable[Iterable[Variable]]) -> None:
        by_length: dict[int, list[Variables]] = {}
        for line in map(self._cells, lines):
            by_length.setdefault(len(line), []).append(line)
        for members in by_length.values():
            self._add_distinct(members)

    def differ_in_value(self, variables: Iterable[int]) -> None:
        self._add_distinct([(variable,) for variable in variables])

    def _add_distinct(self, members: Sequence[Variables]) -> None:
        if len(members) > 1:
            self._demand(Distinct(tuple(members)))

    def in_order(self, smaller: Iterable[Variable], larger: Iterable[Variable]) -> None:
        order = Order(self._cells(smaller), self._cells(larger))
        if len(order.smaller) != len(order.larger):
            raise InputError("in_order needs two lines of the same length")
        self._demand(order)

    def total(self, terms: Terms, low: int | None = None, high: int | None = None) -> None:
        total = self._sum(terms, low, high)
        variables = {term.variable for term in total.terms}
        if len(variables) != 1 or (variable := min(variables)) < len(self.grid.labels):
            self._demand(total)
            return
        # A bound on one slot's rank is far smaller as the values that it allows.
        weights = {value: weight for _, value, weight in total.terms}
        values = range(self._reifier.sizes[variable])
        allowed = (x for x in values if total.low <= weights.get(x, 0) <= total.high)
        self._demand(Table((variable,), Relation(zip(allowed))))

    def within(self, terms: Terms, low: int | None, high: int | None) -> Terms:
        return self._decoded(self._reifier.within(self._sum(terms, low, high)))

    def reach(self, terms: Terms) -> tuple[int, int]:
        encoded, constant = self._terms(terms)
        least, most = reach_of(encoded, self._reifier.sizes)
        return least + constant, most + constant

    def maximum(self, sums: Sequence[Terms]) -> Terms:
        return self._operation("maximum", sums) or super().maximum(sums)

    def remainder(self, terms: Terms, modulus: int) -> Terms:
        terms = list(terms)
        operands: list[Terms] = [terms, [(ALWAYS, True, modulus)]]
        return self._operation("remainder", operands) or super().remainder(terms, modulus)

    def all_different(self, sums: Sequence[Terms]) -> Terms:
        return self._operation("all different", sums) or super().all_different(sums)

    def _operation(self, name: Operator, sums: Sequence[Terms]) -> Terms | None:
        if self._keeps_operations and (
            result := as_operation(self._reifier, name, map(self._terms, sums))
        ):
            return [(ALWAYS, True, result.constant), *result.terms]
        return None

    def derive(self, inputs: Iterable[Variable], function: Callable[..., Hashable]) -> int:
        numbers = self._numbers(inputs)
        domains = [self._codes(number) for number in numbers]
        if math.prod(map(len, domains)) > MAX_DERIVED_ROWS:
            raise InputError(f"a derived variable may have {MAX_DERIVED_ROWS:,} inputs at most")
        results = [function(*values) for values in product(*domains)]
        # False comes before True, because searches try a flag's last value first.
        codes = {value: code for code, value in enumerate(sorted(set(results), key=repr))}
        keys = product(*(domain.values() for domain in domains))
        rows = tuple((*key, codes[value]) for key, value in zip(keys, results, strict=True))
        return self._define(numbers, rows, codes)

    def values(self, variable: Variable) -> tuple[Any, ...]:
        return tuple(self._codes(self._numbers([variable])[0]))

    def words_of(self, slot: Cells) -> Rows:
        return self._words.possible(self._slot(slot))

    def of_words(self, slots: Sequence[Cells], function: WordFunction) -> list[int]:
        if function is score_of and not self.lexicon.has_scores:
            notify("the word list has no scores, so every word scores 0")
        is_sparse = is_zero_elsewhere(function) and not self.relaxed_slots.isdisjoint(slots)
        fitting = [self._fitting_words(slot, function if is_sparse else None) for slot in slots]
        lists = dict.fromkeys(fitting)
        if (key := (function, is_sparse, *lists)) not in self._lookups:
            codes: dict[Any, int] = {0: 0} if is_sparse else {}
            lookups: dict[Rows, tuple[Rows, int]] = {}
            for rows in sorted(lists, key=lambda rows: rows[:1]):
                results = [function(text, self.lexicon) for text in self._words.texts(rows)]
                values = [codes.setdefault(result, len(codes)) for result in results]
                default = 0 if is_sparse else Counter(values).most_common(1)[0][0]
                pairs = zip(rows, values, strict=True)
                lookups[rows] = Relation([(*r, x) for r, x in pairs if x != default]), default
            self._lookups[key] = codes, lookups
        codes, lookups = self._lookups[key]
        for slot, words in zip(slots, fitting, strict=True):
            if (key, slot) not in self._looked_up:
                listed, default = lookups[words]
                self._looked_up[key, slot] = self._define(slot, listed, codes, default)
        return [self._looked_up[key, slot] for slot in slots]

    def _fitting_words(self, slot: Cells, function: WordFunction | None) -> Rows:
        """A slot's words, less those that the given letters rule out, but never none."""
        words, code = self._words.possible(self._slot(slot), function), self._words.codes.get
        given = {p: {code(self._given[c], -1)} for p, c in enumerate(slot) if c in self._given}
        self._has_used_given |= bool(given)
        return words.restricted(given) or words[:1]

    def _define(
        self, inputs: Variables, rows: Rows, codes: dict[Any, int], default: int | None = None
    ) -> int:
        variable = self._reifier.define(inputs, rows, len(codes), default)
        self._value_codes[variable] = codes
        return variable

    def _codes(self, variable: int) -> dict[Any, int]:
        if variable not in self._value_codes:  # the reifier made it
            self._value_codes[variable] = {x: x for x in range(self._reifier.sizes[variable])}
        return self._value_codes[variable]

    def _decoded(self, flag: Flag) -> Terms:
        """As rules write terms: with values, not their codes."""
        values = list(self._codes(flag.terms[0].variable)) if flag.terms else []
        return [(ALWAYS, True, flag.constant), *((v, values[x], w) for v, x, w in flag.terms)]

    def _sum(self, terms: Terms, low: int | None, high: int | None) -> Sum:
        encoded, constant = self._terms(terms)
        low, high = (None if bound is None else bound - constant for bound in (low, high))
        return bounded_sum(encoded, low, high)

    def _terms(self, terms: Terms) -> tuple[list[Term], int]:
        encoded, constant = [], 0
        last, number, codes = None, 0, self._words.codes
        for variable, value, weight in terms:
            if variable is ALWAYS:
                constant += weight
                continue
            if variable is not last:
                last, (number,) = variable, self._numbers([variable])
                codes = self._codes(number)
            if value in codes:
                encoded.append(Term(number, codes[value], whole_weight(weight)))
        return encoded, constant

    def _numbers(self, variables: Iterable[Variable]) -> Variables:
        variables = list(variables)
        for variable in variables:
            if isinstance(variable, Place):
                self._note_grid(variable.grid)
        numbers = tuple(map(operator.index, variables))
        if not numbers or not all(0 <= number < len(self._reifier.sizes) for number in numbers):
            raise InputError("a rule names no cell, or a cell of another grid")
        return numbers

    def _cells(self, cells: Iterable[Variable]) -> Variables:
        numbers = self._numbers(cells)
        if max(numbers) >= len(self.grid.labels):
            raise InputError("a rule gives a derived variable where only cells will do")
        return numbers

    def _slot(self, cells: Cells) -> Cells:
        if cells not in self.grid.slots:
            raise InputError("a rule names a slot of another grid")
        return cells
