"""The first step of presolve: logic over the cells of one line becomes one table of them.

"A word in some rotation" is the union of the rotated lists. "A word backwards, or ends in S" is a
shorter list for the slot. No solution changes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress, repeat, zip_longest
from operator import itemgetter

from cpsolve.formula.primitives import (
    Formula,
    Lookup,
    Operation,
    Row,
    Rows,
    Sum,
    Table,
    Threshold,
    inputs_of,
    reach_of,
    weights_by_variable,
)
from cpsolve.formula.relation import Relation

# In rows times variables, for one sum: about half a second.
_MOST_WORK = 5_000_000


def merge_tables(formula: Formula) -> Formula:
    if not formula.definitions:
        return formula
    merger = _Merger(formula)
    sums = tuple(total for total in formula.sums if not merger.absorbs(total))
    return replace(
        formula,
        word_tables=tuple(map(Table._make, merger.tables.items())),
        definitions=tuple(merger.definitions),
        sums=sums,
    )


class _Merger:
    def __init__(self, formula: Formula) -> None:
        self._sizes, self._first = formula.sizes, formula.letter_variables
        self.tables = dict(formula.word_tables)
        self.definitions = list(formula.definitions)
        self._scopes: list[frozenset[int]] = [frozenset([v]) for v in range(self._first)]
        """The letter variables that each variable depends on."""
        for place, definition in enumerate(formula.definitions):
            self._scopes.append(self._scope(inputs_of(definition)))
            if isinstance(definition, Threshold):
                total = Sum(*definition[1:])
                if table := self._satisfying(total, self._union(total)):
                    rows = Relation([(*row, 1) for row in table.rows])
                    variables = (*table.variables, definition.variable)
                    self.definitions[place] = Lookup(variables, rows, 0)

    def absorbs(self, total: Sum) -> bool:
        """State a sum as a table, if it can be. The rest of presolve sees to simpler ones."""
        variables = {term.variable for term in total.terms}
        if len(variables) < 2 or max(variables) < self._first:
            return False
        scope = self._scope(variables)
        lines = [line for line in self.tables if scope.issubset(line) and max(line) < self._first]
        possible = Table(lines[0], self.tables[lines[0]]) if lines else self._union(total)
        if table := self._satisfying(total, possible):
            self.tables[table.variables] = table.rows
        return table is not None

    def _scope(self, variables: Iterable[int]) -> frozenset[int]:
        return frozenset().union(*map(self._scopes.__getitem__, variables))

    def _union(self, total: Sum) -> Table | None:
        """The union of the look-ups that span a sum's cells, if the sum fails when none matches."""
        weights = weights_by_variable(total.terms)
        scope = self._scope(weights)
        lookups = {
            variable: lookup
            for variable in weights
            if variable >= self._first
            and isinstance(lookup := self.definitions[variable - self._first], Lookup)
            and set(inputs_of(lookup)) == scope
        }
        if not lookups or len(weights) < 2:
            return None
        usual = sum(weights[v].get(lookup.default, 0) for v, lookup in lookups.items())
        least, most = reach_of((t for t in total.terms if t.variable not in lookups), self._sizes)
        if usual + most >= total.low and usual + least <= total.high:
            return None
        line = tuple(sorted(scope))
        lists = (_columns(each.rows, map(each.variables.index, line)) for each in lookups.values())
        # Taking a row from each in turn keeps common words first.
        in_turn = (row for rows in zip_longest(*lists) for row in rows if row)
        return Table(line, tuple(dict.fromkeys(in_turn)))

    def _satisfying(self, total: Sum, possible: Table | None) -> Table | None:
        """Those of a table's rows under which a sum is within its bounds."""
        if possible is None:
            return None
        line, rows = possible
        needed = {term.variable for term in total.terms}
        for variable in range(max(needed), self._first - 1, -1):
            if variable in needed:
                needed.update(inputs_of(self.definitions[variable - self._first]))
        if len(rows) * len(needed) > _MOST_WORK:
            return None
        columns = {v: list(map(itemgetter(at), rows)) for at, v in enumerate(line) if v in needed}
        for variable in sorted(needed.difference(line)):
            definition = self.definitions[variable - self._first]
            if isinstance(definition, Operation):
                return None
            if isinstance(definition, Threshold):
                columns[variable] = _is_within(Sum(*definition[1:]), columns)
                continue
            keys = zip(*map(columns.__getitem__, inputs_of(definition)), strict=True)
            default = definition.default if isinstance(definition, Lookup) else 0
            results = Relation(definition.rows).cached(_results)
            columns[variable] = list(map(results.get, keys, repeat(default)))
        return Table(line, Relation(compress(rows, _is_within(total, columns))))


def _columns(rows: Rows, places: Iterable[int]) -> Iterator[Row]:
    return zip(*(map(itemgetter(place), rows) for place in places), strict=True)


def _results(rows: Rows) -> dict[Row, int]:
    return {row[:-1]: row[-1] for row in rows}


def _is_within(total: Sum, columns: dict[int, list[int]]) -> list[int]:
    weights = weights_by_variable(total.terms).items()
    parts = zip(*(map(w.get, columns[v], repeat(0)) for v, w in weights), strict=True)
    return [total.low <= sum(each) <= total.high for each in parts]
