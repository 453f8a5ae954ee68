"""A problem that is lowered once, and can then be narrowed, bounded and searched again."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, TypeVar, cast

from cpsolve.formula.lower import Builder
from cpsolve.formula.passes import Lowered, for_backend, in_one_orientation, simplified
from cpsolve.formula.primitives import Formula, Row, Rows, Table, Variables
from cpsolve.formula.relation import Relation
from cpsolve.formula.symmetry import break_symmetries
from cpsolve.problem.grid import Cells
from cpsolve.problem.rules.base import Rule
from cpsolve.problem.statement import Statement

T = TypeVar("T")

_Narrowing = tuple[tuple[Cells, ...], Callable[[str], object]]


@dataclass(frozen=True, eq=False)
class Compiled:
    """Each pass runs when its result is first needed, so ask under a budget's `enforce`. What is
    derived from a Compiled shares its work, and no rule is lowered twice."""

    statement: Statement
    narrowings: tuple[_Narrowing, ...] = ()
    is_any_orientation: bool = False
    """Whether a fill may come in several orientations. Only cheap symmetry breaking is done."""
    shows_objective: bool = True
    _idle_builders: dict[bool, Builder] = field(default_factory=dict)
    _made: dict[Hashable, Any] = field(default_factory=dict)

    def restated(self, statement: Statement) -> "Compiled":
        """For the same grid and words, under other rules or another objective."""
        return replace(self, statement=statement, _made={})

    def with_rule(self, rule: Rule) -> "Compiled":
        return self.restated(self.statement.with_rule(rule))

    def narrowed(self, lines: Iterable[Cells], keep: Callable[[str], object]) -> "Compiled":
        """Just those of its fills whose words in some lines pass a test. Orientations are settled
        first, so a fill that fails is not replaced by an image of it that passes."""
        return replace(self, narrowings=(*self.narrowings, (tuple(lines), keep)))

    @property
    def formula(self) -> Formula:
        """With every primitive and in every orientation, before presolve and any narrowing."""
        return self._once("formula", lambda: self._lower(keeps_operations=True))

    def formula_for(self, supported: Set[str]) -> Formula:
        """The same, with its operations decomposed if they are not supported."""
        if "operation" in self.formula.primitives_used() - supported:
            return self._once("decomposed", lambda: self._lower(keeps_operations=False))
        return self.formula

    def _lower(self, keeps_operations: bool) -> Formula:
        # A builder that fails or is broken into is not put back, since it may be half changed.
        builder = self._idle_builders.pop(keeps_operations, None) or Builder(
            self.statement, keeps_operations=keeps_operations
        )
        formula = simplified(self.statement, builder)
        self._idle_builders[keeps_operations] = builder
        return formula

    def words(self, line: Cells) -> dict[str, Row]:
        """Those that a line's own table allows, each with its values for `variables(line)`."""
        table = self._table(dict(self.formula.word_tables), line)
        return dict(zip(self._texts(table, line), table.rows, strict=True))

    def has_table(self, line: Cells) -> bool:
        """Only such a line has `words`, or can be narrowed. Relaxed slots usually have none."""
        variables = self.variables(line)
        return len(variables) == 1 or variables in dict(self.formula.word_tables)

    def variables(self, line: Cells) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.formula.cells[cell] for cell in line))

    def lowered_for(self, supported: Set[str]) -> Lowered:
        """As a backend gets it."""
        key = frozenset(supported), self.is_any_orientation

        def finish() -> Lowered:
            formula, unsettled = self._once(key, lambda: self._oriented(supported))
            if not self.shows_objective:
                formula = replace(formula, objective=None)
            for lines, keep in self.narrowings:
                formula = self._narrow(formula, lines, keep)
            return Lowered(for_backend(formula, supported), unsettled)

        return finish() if self.narrowings else self._once((key, self.shows_objective), finish)

    def _oriented(self, supported: Set[str]) -> Lowered:
        formula, symmetries = self.formula_for(supported), self.statement.symmetries
        if self.statement.predicates:  # only the filter can tell whether an image passes them
            return Lowered(formula, () if self.is_any_orientation else symmetries)
        if self.is_any_orientation:
            return Lowered(break_symmetries(formula, symmetries, "order" in supported)[0], ())
        return in_one_orientation(formula, symmetries, supported)

    def _narrow(
        self, formula: Formula, lines: Sequence[Cells], keep: Callable[[str], object]
    ) -> Formula:
        tables = dict(formula.word_tables)
        kept: dict[Hashable, Relation] = {}
        for line in {(self.variables(x), self._places(x)): x for x in lines}.values():
            variables, rows = table = self._table(tables, line)
            if (key := (rows, self._places(line))) not in kept:
                kept[key] = Relation(compress(rows, map(keep, self._texts(table, line))))
            tables[variables] = kept[key]
        return replace(formula, word_tables=tuple(map(Table._make, tables.items())))

    def _table(self, tables: Mapping[Variables, Rows], line: Cells) -> Table:
        """A line of one variable may have no table of its own, and then gets every letter."""
        if (variables := self.variables(line)) in tables:
            return Table(variables, tables[variables])
        return Table(variables, Relation(zip(range(len(self.formula.alphabet)))))

    def _places(self, line: Cells) -> tuple[int, ...]:
        variables = self.variables(line)
        return tuple(variables.index(self.formula.cells[cell]) for cell in line)

    def _texts(self, table: Table, line: Cells) -> list[str]:
        return Relation(table.rows).cached(_spelled, self.formula.alphabet, self._places(line))

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._made:
            self._made[key] = make()
        return cast(T, self._made[key])


def _spelled(rows: Relation, alphabet: tuple[str, ...], places: tuple[int, ...]) -> list[str]:
    return ["".join([alphabet[row[place]] for place in places]) for row in rows]
