"""Handing formulas and cubes to the kernels."""

from array import array

from cpsolve.backends.base import Settings
from cpsolve.formula.primitives import Cube, Formula, Table, weights_by_variable
from cpsolve.kernels import _grids


class Converter:
    """Converts each set of rows once, so that tables which share rows still do in C++."""

    def __init__(self) -> None:
        self._converted: dict[tuple[int, int], _grids.Tuples] = {}

    def rows(self, table: Table) -> _grids.Tuples:
        key = (len(table.variables), id(table.rows))
        if key not in self._converted:
            self._converted[key] = _grids.Tuples(len(table.variables), table.rows)
        return self._converted[key]

    def formula(self, formula: Formula) -> _grids.Formula:
        converted = _grids.Formula(formula.sizes, formula.letter_variables)
        for table in formula.tables:
            converted.add_table(table.variables, self.rows(table))
        for distinct in formula.distincts:
            converted.add_distinct(distinct.members)
        for order in formula.orders:
            converted.add_order(*order)
        for terms, low, high in formula.sums:
            weights = weights_by_variable(terms)
            dense = [[w.get(x, 0) for x in range(formula.sizes[v])] for v, w in weights.items()]
            converted.add_sum(list(weights), dense, low, high)
        return converted


def assignments(cube: Cube) -> _grids.Tuples:
    return _grids.Tuples(len(cube.variables), cube.assignments)


def value_bytes(formula: Formula, settings: Settings) -> int:
    """The size of each value in a record, or 0 for no records."""
    return array(formula.typecode).itemsize if settings.keep_solutions else 0
