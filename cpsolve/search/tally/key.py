"""What fills are grouped by, and how a batch of them becomes the entries of a tally."""

from array import array
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cpsolve.execution.events import Batch
from cpsolve.formula.passes import simplified
from cpsolve.formula.primitives import Formula
from cpsolve.formula.simplify import without_unused_definitions
from cpsolve.formula.symmetry import break_symmetries
from cpsolve.problem.grid import Cells
from cpsolve.problem.rules.base import Total
from cpsolve.problem.rules.cells import SameLetters
from cpsolve.problem.statement import Objective, Statement
from cpsolve.search.core.packed import spelled

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from cpsolve.kernels import _grids


@dataclass(frozen=True, eq=False)
class Key:
    """The value of a total. If there are lines, the total picks one, and the key is its text."""

    statement: Statement
    total: Total
    lines: tuple[Cells, ...] = ()
    keeps_examples: bool = False

    @cached_property
    def formula(self) -> Formula:
        """It demands nothing, and its objective is the total."""
        # Equal cells may make the key symmetric. Other rules could only hide that it is.
        equalities = tuple(r for r in self.statement.added_rules if isinstance(r, SameLetters))
        statement = replace(self._as_objective, added_rules=equalities)
        formula = simplified(statement)
        return without_unused_definitions(
            replace(formula, word_tables=(), distincts=(), orders=(), sums=())
        )

    @property
    def _as_objective(self) -> Statement:
        return replace(self.statement, objective=Objective(1, self.total))

    def is_symmetric(self) -> bool:
        """Whether it is provably the same in every orientation of a fill."""
        symmetries, cells = self.statement.symmetries, self.formula.cells
        moved = (cells[each[c]] != cells[c] for each in symmetries for x in self.lines for c in x)
        return not any(moved) and not break_symmetries(self.formula, symmetries, True)[1]

    def identity(self) -> str:
        from cpsolve.search.stored.identity import identity

        return f"by {identity(self._as_objective)} {self.lines} {self.keeps_examples}: "

    def over(self, searched: Formula) -> "Grouping":
        places = dict(sorted(zip(self.formula.cells, searched.cells, strict=True)))
        return Grouping(
            self.formula,
            tuple(tuple(self.formula.cells[cell] for cell in line) for line in self.lines),
            tuple(places.values()),
            searched.letter_variables if self.keeps_examples else 0,
        )


@dataclass(frozen=True)
class Grouping:
    """A key for one formula's records, as plain data that workers can be sent."""

    formula: Formula
    lines: tuple[tuple[int, ...], ...]
    places: tuple[int, ...]
    """Of each letter variable, in a record."""
    example_values: int

    def __reduce__(self) -> tuple[Any, ...]:
        return Grouping, (self.formula, self.lines, self.places, self.example_values)

    def __call__(self, batch: Batch) -> bytes:
        return self._grouper.group(batch.records, batch.size)

    def new_tally(self) -> "_grids.Tally":
        from cpsolve.kernels import _grids

        return _grids.Tally(self._layout)

    def entries(self, tally: "_grids.Tally") -> "NDArray[np.void]":
        """Empties a tally. The `number` of a line is its length; that of a total lacks the
        formula's constant."""
        import numpy as np

        code = self.formula.typecode
        fields: list[Any] = [("count", np.uint64), ("number", np.int64)]
        fields += ("letters", code, (self._longest,)), ("example", code, (self.example_values,))
        entries: NDArray[np.void] = tally.take().view(np.dtype(fields))
        return entries

    def texts(self, entries: "NDArray[np.void]") -> list[str]:
        return spelled(self.padded_letters(entries), [*self.formula.alphabet, ""])

    def padded_letters(self, entries: "NDArray[np.void]") -> "NDArray[np.int64]":
        """Past the end of its line, an entry has the size of the alphabet."""
        import numpy as np

        is_letter = np.arange(self._longest) < entries["number"][:, None]
        return np.where(is_letter, entries["letters"].astype(np.int64), len(self.formula.alphabet))

    @property
    def _longest(self) -> int:
        return max(map(len, self.lines), default=0)

    @property
    def _value_bytes(self) -> int:
        return array(self.formula.typecode).itemsize

    @property
    def _layout(self) -> "_grids.EntryLayout":
        from cpsolve.kernels import _grids

        size = self._value_bytes
        return _grids.EntryLayout(size * self._longest, size * self.example_values)

    @cached_property
    def _grouper(self) -> "_grids.Grouper":
        from cpsolve.backends.native.bridge import Converter
        from cpsolve.kernels import _grids

        formula = Converter().formula(self.formula)
        offset = self.formula.objective_constant if self.lines else 0
        return _grids.Grouper(
            formula, self.lines, offset, self.places, self._value_bytes, self._layout
        )
