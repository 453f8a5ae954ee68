"""Recognising the formulas that the rectangle and symmetric kernels can take."""

from dataclasses import dataclass, replace

from cpsolve.formula.primitives import Formula, Table
from cpsolve.kernels import _grids


@dataclass(frozen=True)
class Rectangle:
    """A formula as the rows and columns of a full rectangle, and whatever else it demands."""

    rows: tuple[Table, ...]
    columns: tuple[Table, ...]
    checks: Formula
    """The kernels test these on each finished grid."""

    @property
    def is_symmetric(self) -> bool:
        return self.rows[0].variables == self.columns[0].variables

    @property
    def is_transposable(self) -> bool:
        """Whether the transpose of a grid of words is always one too."""
        return [id(row.rows) for row in self.rows] == [id(c.rows) for c in self.columns]

    def transposed(self) -> "Rectangle":
        return Rectangle(self.columns, self.rows, self.checks)


def find_rectangle(formula: Formula) -> Rectangle | None:
    rows = formula.rectangle
    if rows is None or formula.definitions or len(formula.alphabet) > _grids.MAX_LETTERS:
        return None
    columns = tuple(zip(*rows, strict=True))
    free_cells = len(rows) * (len(rows) + 1) // 2 if rows == columns else len(formula.cells)
    tables = {table.variables: table for table in formula.word_tables}
    lines = {*rows, *columns}
    if (
        formula.letter_variables != free_cells
        or min(len(rows), len(columns)) < 2
        or not lines <= tables.keys()
    ):
        return None
    others = tuple(table for table in formula.word_tables if table.variables not in lines)
    return Rectangle(
        tuple(tables[row] for row in rows),
        tuple(tables[column] for column in columns),
        replace(formula, word_tables=others),
    )
