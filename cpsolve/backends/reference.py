"""The plainest search that is not hopeless: put a row in each table in turn, then test the rest.

The other backends are tested against it, so it shares no code with them.
"""

from collections.abc import Iterator, Sequence

from cpsolve.backends.base import Backend, Emit, Settings, Solver
from cpsolve.formula.primitives import Cube, Formula, Row, Table, Variables

Values = dict[int, int]


class ReferenceBackend(Backend):
    spec = "reference"

    def load(self, formula: Formula, settings: Settings) -> Solver:
        return ReferenceSolver(formula)


class ReferenceSolver(Solver):
    def __init__(self, formula: Formula) -> None:
        self._formula = formula

    def run(self, cube: Cube, emit: Emit) -> None:
        formula = self._formula
        for values in join([Table(cube.variables, cube.assignments), *formula.tables], {}):
            if satisfies(formula, values):
                emit(1, formula.pack([values[v] for v in range(formula.letter_variables)]))


def join(tables: Sequence[Table], values: Values) -> Iterator[Values]:
    """Every way to extend `values` with one row of each table."""
    if not tables:
        yield values
        return
    variables, rows = smallest = min(tables, key=lambda table: len(table.rows))
    others = [table for table in tables if table is not smallest]
    for row in rows:
        chosen = dict(zip(variables, row, strict=True))
        yield from join([agreeing(table, chosen) for table in others], values | chosen)


def agreeing(table: Table, chosen: Values) -> Table:
    """A table less the rows that contradict some values."""
    rows: Sequence[Row] = table.rows
    for place, variable in enumerate(table.variables):
        if variable in chosen:
            rows = [row for row in rows if row[place] == chosen[variable]]
    return Table(table.variables, tuple(rows))


def satisfies(formula: Formula, values: Values) -> bool:
    def read(variables: Variables) -> Row:
        return tuple(values[variable] for variable in variables)

    return (
        all(len(set(map(read, d.members))) == len(d.members) for d in formula.distincts)
        and all(read(order.smaller) <= read(order.larger) for order in formula.orders)
        and all(
            low <= sum(weight for v, value, weight in terms if values[v] == value) <= high
            for terms, low, high in formula.sums
        )
    )
