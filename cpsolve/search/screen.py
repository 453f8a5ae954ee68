"""Telling in bulk that most fills have no other orientation, which spares evaluating the rules."""

from collections.abc import Callable, Sequence
from itertools import compress, count

from cpsolve.formula.passes import simplified
from cpsolve.problem.automorphisms import Permutation
from cpsolve.problem.grid import Cells
from cpsolve.problem.statement import Statement


class ImageScreen:
    """An image that is a solution has a row of every table, so the tightest rules out most."""

    def __init__(self, statement: Statement, symmetries: Sequence[Permutation]) -> None:
        formula = simplified(statement)
        cell_of = {variable: cell for cell, variable in enumerate(formula.cells)}
        lines = {
            tuple(map(cell_of.__getitem__, variables)): rows
            for variables, rows in formula.word_tables
            if all(variable in cell_of for variable in variables)
        }

        def room(line: Cells) -> int:
            return max(len(lines[line]), 1) if line in lines else len(formula.alphabet) ** len(line)

        self._tests = []
        for symmetry in symmetries:
            images = {line: tuple(symmetry[cell] for cell in line) for line in lines}
            # The table that lets through the least of what a fill can have in its place.
            line = min(lines, key=lambda each: room(each) / room(images[each]))
            allowed = {tuple(map(formula.alphabet.__getitem__, row)) for row in lines[line]}
            self._tests.append((images[line], allowed))

    def doubtful(self, letters_in: Callable[[int], Sequence[str]]) -> list[int]:
        """The places, in order, of the fills of which some image may be a solution."""
        places: set[int] = set()
        for cells, allowed in self._tests:
            words = zip(*map(letters_in, cells), strict=True)
            places.update(compress(count(), map(allowed.__contains__, words)))
        return sorted(places)
