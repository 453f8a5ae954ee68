"""The first pass: lowering each rule once, and gathering their demands into a formula."""

from collections.abc import Sequence
from typing import TypeVar, cast

from cpsolve.errors import InputError
from cpsolve.formula.encoder import Ban, Demand, Encoder, Equal, LoweredPart
from cpsolve.formula.primitives import (
    Distinct,
    Formula,
    Order,
    Row,
    Sum,
    Table,
    Variables,
    bounded_sum,
)
from cpsolve.formula.reification import Flag
from cpsolve.problem.fill import Place
from cpsolve.problem.grid import Cells
from cpsolve.problem.lowering import BareRule, BareTotal, Part, Terms
from cpsolve.problem.rules.base import BuiltInTotal
from cpsolve.problem.rules.built_in import lowering_order
from cpsolve.problem.rules.in_order import totals_in
from cpsolve.problem.rules.relaxed import TooManyStrings
from cpsolve.problem.statement import Statement

_Kind = TypeVar("_Kind")


class Builder(Encoder):
    """Collects what each rule demands, once. Within logic, the demands are then reified."""

    def __init__(
        self, statement: Statement, *, use_given_letters: bool = True, keeps_operations: bool = True
    ) -> None:
        super().__init__(
            statement, use_given_letters=use_given_letters, keeps_operations=keeps_operations
        )
        self._lowered: dict[int, LoweredPart] = {}
        """By the id of a rule or total."""
        self._flags: dict[int, Terms] = {}

    def build(self, statement: Statement) -> tuple[Formula, Sequence[tuple[int, int]]]:
        """A statement's formula, and the pairs of cells that must be equal."""
        # Look-ups leave out words that the given letters rule out, so those must all still hold.
        if not self._given.items() <= statement.given_letters.items():
            if self._has_used_given:
                self._lowered, self._flags = {}, {}
            self._given = {}
        demands: list[Demand] = []
        for rule in statement.standing_rules + statement.added_rules:
            try:
                demands += self._lower(rule).demands
            except InputError as error:
                kind = TooManyStrings if isinstance(error, TooManyStrings) else InputError
                raise kind(f"{error} (rule: {rule})") from None
        terms, constant = None, 0
        if statement.objective:
            # Of objectives in order, the later ones are for later stages.
            score = self._lower(totals_in(statement.objective.score)[0])
            demands += score.demands
            self._current = LoweredPart(None)
            terms, constant = self._terms(score.terms)

        def all_of_kind(kind: type[_Kind]) -> tuple[_Kind, ...]:
            return tuple(demand for demand in demands if isinstance(demand, kind))

        banned: dict[Cells, set[Row]] = {}
        for slot, rows in all_of_kind(Ban):
            banned.setdefault(slot, set()).update(rows)
        for slot in sorted(self.relaxed_slots.intersection(banned)):  # it has no table to shorten
            flag = self._reifier.among(slot, tuple(sorted(banned.pop(slot))))
            demands.append(bounded_sum(flag.terms, None, 0))
        grid = self.grid
        formula = Formula(
            alphabet=self.alphabet,
            cells=tuple(range(len(grid.labels))),
            sizes=tuple(self._reifier.sizes),
            word_tables=(*all_of_kind(Table), *self._words.tables_without(banned)),
            definitions=tuple(self._reifier.definitions),
            distincts=all_of_kind(Distinct),
            orders=all_of_kind(Order),
            sums=all_of_kind(Sum),
            objective=None if terms is None else bounded_sum(terms, None, None).terms,
            rectangle=cast(tuple[Variables, ...], grid.layout) if grid.is_rectangle else None,
            objective_constant=constant,
            mirror=grid.transpose() or (),
        )
        return formula, all_of_kind(Equal)

    def _lower(self, part: Part) -> LoweredPart:
        if id(part) in self._lowered:
            return self._lowered[id(part)]
        outer, lowered = self._current, LoweredPart(part)
        self._current = lowered
        try:
            if isinstance(part, BareRule):
                part.lower(self)
            elif isinstance(part, BuiltInTotal):
                self._note_grid(part.grid)
                lowered.terms = list(part.terms(self))
            else:
                lowered.terms = list(part.lower(self))
                for variable, _, _ in lowered.terms:
                    self._note_grid(variable.grid if isinstance(variable, Place) else None)
        finally:
            self._current = outer
        self._lowered[id(part)] = lowered
        return lowered

    def terms_of(self, part: Part) -> Terms:
        for each in lowering_order(part, self._lowered):
            lowered = self._lower(each)
        self._note_grid(lowered.grid)
        if isinstance(part, BareTotal):
            self._current.demands += lowered.demands
            return list(lowered.terms)
        if id(part) not in self._flags:
            self._flags[id(part)] = self._decoded(
                self._reifier.all_of(map(self._reified, lowered.demands))
            )
        return self._flags[id(part)]

    def _reified(self, demand: Demand) -> Flag:
        if isinstance(demand, Equal):
            return self._reifier.equal(*demand)
        if isinstance(demand, Ban):
            return self._reifier.among(*demand).negated()
        if (
            isinstance(demand, Table)
            and demand.variables in self.grid.slots
            and demand.variables not in self.relaxed_slots
        ):
            return self._reifier.among_possible(*demand, self._words.rows(demand.variables))
        return self._reifier.flag(demand)
