"""Fills as they come from a solver, which stay packed until somebody asks for one."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cpsolve.execution.events import Batch
from cpsolve.formula.primitives import Formula
from cpsolve.problem.fill import Fill, fills_like
from cpsolve.problem.statement import Statement

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class PackedFills(Batch):
    statement: Statement
    formula: Formula
    """The one that was searched, which says what the records mean."""

    def fills(self) -> Iterator[Fill]:
        letter = self.formula.alphabet.__getitem__
        by_cell = (map(letter, column) for column in self.columns(self.formula.cells))
        return fills_like(self.statement.fill(()), zip(*by_cell, strict=True))

    def columns(self, variables: Iterable[int]) -> Iterator[Sequence[int]]:
        """For each of some letter variables, its value in each fill."""
        values = array(self.formula.typecode, self.records)
        return (values[v :: self.formula.letter_variables] for v in variables)

    def texts(self, line: Sequence[int | str]) -> list[str]:
        """What some cells read in each fill. Any text among them is copied as it is."""
        import numpy as np

        formula = self.formula
        symbols = [*formula.alphabet, *{part for part in line if isinstance(part, str)}]
        solutions = np.frombuffer(self.records, formula.typecode).reshape(self.size, -1)
        columns = [
            np.full(self.size, symbols.index(part))
            if isinstance(part, str)
            else solutions[:, formula.cells[part]]
            for part in line
        ]
        return spelled(np.column_stack(columns), symbols)


def spelled(codes: "NDArray[Any]", symbols: Sequence[str]) -> list[str]:
    """The text of each row of places among some symbols, which may have any length."""
    import numpy as np

    table = np.array([*symbols, "\n"])  # it pads the shorter ones with NULs
    ended = np.column_stack([codes, np.full(len(codes), len(symbols))])
    text: str = table.astype(table.dtype.newbyteorder("<"))[ended].tobytes().decode("utf-32-le")
    return text.replace("\0", "").split("\n")[:-1]
