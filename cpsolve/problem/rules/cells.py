"""Rules about the letters in cells."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from cpsolve.problem.fill import Fill
from cpsolve.problem.grid import Cells, Grid
from cpsolve.problem.lowering import Lowering
from cpsolve.problem.rules.base import BuiltInRule


class LettersAmong(BuiltInRule):
    """Each of some cells holds one of its own set of letters."""

    def __init__(self, description: str, sets: Iterable[tuple[int, frozenset[str]]]) -> None:
        super().__init__(description)
        self._sets = tuple(sets)

    def holds(self, fill: Fill) -> bool:
        return all(fill.letters[cell] in letters for cell, letters in self._sets)

    def facts(self) -> tuple[Any, ...]:
        return "letters among", [(cell, sorted(letters)) for cell, letters in self._sets]

    def state(self, lowering: Lowering) -> None:
        for cell, letters in self._sets:
            lowering.allow([cell], [[letter] for letter in sorted(letters)])

    def named_words(self, grid: Grid) -> Iterator[tuple[str, ...]]:
        fixed: Mapping[int, str] = {cell: min(s) for cell, s in self._sets if len(s) == 1}
        for slot in grid.slots:
            if all(cell in fixed for cell in slot):
                yield tuple(fixed[cell] for cell in slot)


class NotLetter(BuiltInRule):
    def __init__(self, description: str, cell: int, letter: str) -> None:
        super().__init__(description)
        self._cell = cell
        self._letter = letter

    def holds(self, fill: Fill) -> bool:
        return fill.letters[self._cell] != self._letter

    def facts(self) -> tuple[Any, ...]:
        return "not letter", self._cell, self._letter

    def state(self, lowering: Lowering) -> None:
        lowering.allow([self._cell], [[x] for x in lowering.alphabet if x != self._letter])


class SameLetters(BuiltInRule):
    """The two cells of each pair hold the same letter."""

    def __init__(self, description: str, pairs: Iterable[tuple[int, int]]) -> None:
        super().__init__(description)
        self._pairs = tuple(pairs)

    def holds(self, fill: Fill) -> bool:
        return all(fill.letters[one] == fill.letters[other] for one, other in self._pairs)

    def facts(self) -> tuple[Any, ...]:
        return "same letters", self._pairs

    def state(self, lowering: Lowering) -> None:
        for one, other in self._pairs:
            lowering.same(one, other)

    def evidence(self, fill: Fill) -> str:
        pair = next(p for p in self._pairs if fill.letters[p[0]] != fill.letters[p[1]])
        return " but ".join(f"{fill.grid.cell_name(c)} is {fill.letters[c]}" for c in pair)


class AllDifferent(BuiltInRule):
    """No two of some lines of cells read the same. A line may be a single cell."""

    def __init__(self, description: str, lines: Iterable[Cells]) -> None:
        super().__init__(description)
        self._lines = tuple(lines)

    def holds(self, fill: Fill) -> bool:
        texts = {tuple([fill.letters[cell] for cell in line]) for line in self._lines}
        return len(texts) == len(self._lines)

    def facts(self) -> tuple[Any, ...]:
        return "all different", self._lines

    def state(self, lowering: Lowering) -> None:
        lowering.differ(self._lines)


class DistinctWords(AllDifferent):
    def __init__(self, grid: Grid) -> None:
        super().__init__("all words are distinct", grid.slots)

    def evidence(self, fill: Fill) -> str:
        words = fill.words
        word = max(words, key=words.count)
        slots = [fill.grid.slot_name(slot) for slot, other in enumerate(words) if other == word]
        return f"{word!r} is in {' and '.join(slots)}"


class InTable(BuiltInRule):
    def __init__(self, description: str, cells: Cells, rows: Iterable[Sequence[str]]) -> None:
        super().__init__(description)
        self._cells = cells
        self._rows = dict.fromkeys(map(tuple, rows))

    def holds(self, fill: Fill) -> bool:
        return tuple(fill.letters[cell] for cell in self._cells) in self._rows

    def facts(self) -> tuple[Any, ...]:
        return "table", self._cells, sorted(self._rows)

    def state(self, lowering: Lowering) -> None:
        lowering.allow(self._cells, self._rows)
