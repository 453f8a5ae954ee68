"""Finding the rows of a table that agree with some values, without reading the table."""

from collections.abc import Mapping
from itertools import chain

import numpy as np

from cpsolve.formula.primitives import Rows, Table


class RowSets:
    """A set of a table's rows is an integer, with a bit for each row."""

    def __init__(self) -> None:
        # Holding the rows keeps their id from being used again.
        self._indexes: dict[int, tuple[Rows, list[dict[int, int]]]] = {}

    def agreeing(self, table: Table, values: Mapping[int, int]) -> int:
        """The rows that have these values, for whichever of the variables have one."""
        rows = (1 << len(table.rows)) - 1
        for variable, by_value in zip(table.variables, self._index(table.rows), strict=False):
            if variable in values:
                rows &= by_value.get(values[variable], 0)
        return rows

    def _index(self, rows: Rows) -> list[dict[int, int]]:
        if id(rows) not in self._indexes:
            cells = np.fromiter(chain.from_iterable(rows), np.int64)
            index = [
                {
                    value: int.from_bytes(np.packbits(column == value, bitorder="little"), "little")
                    for value in np.unique(column).tolist()
                }
                for column in (cells.reshape(len(rows), -1).T if rows else ())
            ]
            self._indexes[id(rows)] = rows, index
        return self._indexes[id(rows)][1]


def members(rows: int) -> list[int]:
    """The numbers of the rows in a set, in order."""
    packed = np.frombuffer(rows.to_bytes((rows.bit_length() + 7) // 8, "little"), np.uint8)
    numbers: list[int] = np.flatnonzero(np.unpackbits(packed, bitorder="little")).tolist()
    return numbers
