"""Cells and lines of cells, as users name them in order to make rules."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, overload

from cpsolve.errors import InputError
from cpsolve.problem.fill import Place
from cpsolve.problem.grid import Cells, Grid
from cpsolve.problem.lowering import whole_weight
from cpsolve.problem.notation import parse_letter, parse_marks, parse_word
from cpsolve.problem.rules.base import Rule
from cpsolve.problem.rules.cells import AllDifferent, InTable, LettersAmong, NotLetter, SameLetters
from cpsolve.problem.rules.totals import Total
from cpsolve.problem.rules.words import Bans, IsWord, MatchesRegex, OwnList
from cpsolve.words.lexicon import Lexicon
from cpsolve.words.loading import WordSource, load_words
from cpsolve.words.spelling import Spelling


class Scope(NamedTuple):
    """What a place needs to know of its problem."""

    grid: Grid
    spelling: Spelling

    def lexicon(self, words: Lexicon | WordSource) -> Lexicon:
        if isinstance(words, Lexicon) and words.spelling == self.spelling:
            return words
        return load_words(words, spelling=self.spelling)


class Cell(Place):
    """One cell. Compare it with a letter or another cell, by == or !=, to make a rule."""

    def __init__(self, scope: Scope, number: int) -> None:
        self.scope = scope
        self.number = number

    def one_of(self, letters: Iterable[str]) -> Rule:
        """The cell holds one of some letters, such as "aeiou"."""
        spelling = self.scope.spelling
        texts = [letters] if isinstance(letters, str) else letters
        allowed = frozenset(letter for text in texts for letter in parse_word(text, spelling))
        description = f"{self} is one of {', '.join(sorted(allowed))}"
        return LettersAmong(description, [(self.number, allowed)])

    def __eq__(self, other: "Cell | str") -> Rule:  # type: ignore[override]
        if isinstance(other, Cell):
            return SameLetters(f"{self} equals {other}", [(self.number, other.number)])
        letter = self._letter(other)
        return LettersAmong(f"{self} is {letter}", [(self.number, frozenset([letter]))])

    def __ne__(self, other: "Cell | str") -> Rule:  # type: ignore[override]
        if isinstance(other, Cell):
            return AllDifferent(f"{self} differs from {other}", [(self.number,), (other.number,)])
        letter = self._letter(other)
        return NotLetter(f"{self} is not {letter}", self.number, letter)

    def _letter(self, other: object) -> str:
        if not isinstance(other, str):
            raise TypeError(f"a cell compares with a letter or another cell, not {other!r}")
        return parse_letter(other, self.scope.spelling)

    def read(self, letters: Sequence[str]) -> str:
        return letters[self.number]

    __hash__ = object.__hash__

    def __index__(self) -> int:
        return self.number

    def __str__(self) -> str:
        return self.scope.grid.cell_name(self.number)

    def __repr__(self) -> str:
        return f"<Cell: {self}>"


class Line(Place):
    """Cells in reading order: a slot, a row, a diagonal, or any that you pass to `Line`.

    Slice it for a part, or with [::-1] for its reverse. Two lines compare by == and !=.
    """

    def __init__(self, cells: Iterable[Cell | None], name: str | None = None) -> None:
        self._with_blocks = tuple(cells)
        self._cells = tuple(cell for cell in self._with_blocks if cell is not None)
        if not all(isinstance(cell, Cell) for cell in self._cells):
            raise TypeError("a line is made of cells, such as problem[0, 0]")
        self.numbers: Cells = tuple(cell.number for cell in self._cells)
        self._name = name or f"({', '.join(map(str, self._cells))})"

    @property
    def scope(self) -> Scope:
        if not self._cells:
            raise InputError(f"{self} has no open cell")
        return self._cells[0].scope

    def matches(self, pattern: str | re.Pattern[str]) -> Rule:
        """It matches a pattern such as "s.[aeiou].e", or a slot matches a compiled regex in full.

        The pattern for a row with blocks may have '#' or '.' for each, or leave them all out.
        """
        if isinstance(pattern, re.Pattern):
            slot = self._slot("a regular expression")
            return MatchesRegex(f"{self} matches /{pattern.pattern}/", slot, pattern)
        marks = parse_marks(pattern, self.scope.spelling)
        cells = self._cells if len(marks) == len(self._cells) else self._with_blocks
        if len(marks) != len(cells):
            raise InputError(
                f"the pattern {pattern!r} has {len(marks)} cells, and {self} has {len(cells)}"
            )
        sets = []
        for place, (cell, mark) in enumerate(zip(cells, marks, strict=True), 1):
            if mark.letters if cell is None else mark.is_block:
                actual = "a block" if cell is None else "an open cell"
                raise InputError(f"{self} has {actual} at place {place}, unlike {pattern!r}")
            if cell is not None and mark.letters:
                sets.append((cell.number, mark.letters))
        return LettersAmong(f"{self} matches {pattern}", sets)

    def uses(self, words: Lexicon | WordSource) -> Rule:
        """This slot draws on its own list, in place of the problem's."""
        slot = self._slot("a list of its own")
        return OwnList(f"{self} is a word of its own list", slot, self.scope.lexicon(words))

    def bans(self, word: str) -> Rule:
        """This slot does not hold a word."""
        letters = parse_word(word, self.scope.spelling)
        return Bans(f"{self} is not {word}", [self._slot("a ban")], letters)

    def occurrences(self, letters: str) -> Total:
        """How many of the cells hold a letter, or any of several."""
        weights = dict.fromkeys(parse_word(letters, self.scope.spelling), 1)
        return self._total(f"the count of {letters} in {self}", weights)

    def weighted(self, weights: Mapping[str, int]) -> Total:
        """The sum of the letters' weights, which are whole numbers. Other letters weigh 0."""
        spelling = self.scope.spelling
        checked = {parse_letter(text, spelling): whole_weight(w) for text, w in weights.items()}
        return self._total(f"the weight of {self}", checked)

    def _total(self, description: str, weights: Mapping[str, int]) -> Total:
        uses = Counter(self.numbers).items()
        terms = {(c, letter): n * weight for c, n in uses for letter, weight in weights.items()}
        return Total(description, terms)

    def _slot(self, purpose: str) -> Cells:
        if self.numbers not in self.scope.grid.slots:
            raise InputError(f"{purpose} needs a slot, and {self} is not one")
        return self.numbers

    def __eq__(self, other: "Line") -> Rule:  # type: ignore[override]
        pairs = zip(self.numbers, self._alike(other), strict=True)
        return SameLetters(f"{self} equals {other}", pairs)

    def __ne__(self, other: "Line") -> Rule:  # type: ignore[override]
        return AllDifferent(f"{self} differs from {other}", [self.numbers, self._alike(other)])

    def _alike(self, other: object) -> Cells:
        if not isinstance(other, Line):
            raise TypeError("a line compares with another line: for text, use matches() or bans()")
        if len(other) != len(self):
            raise InputError(f"{self} has {len(self)} cells, and {other} has {len(other)}")
        return other.numbers

    def read(self, letters: Sequence[str]) -> str:
        return "".join(letters[number] for number in self.numbers)

    __hash__ = object.__hash__

    @overload
    def __getitem__(self, key: int) -> Cell: ...
    @overload
    def __getitem__(self, key: slice) -> "Line": ...
    def __getitem__(self, key: int | slice) -> "Cell | Line":
        if not isinstance(key, slice):
            return self._cells[key]
        return Line(self._cells[key], f"{self} reversed" if key == slice(None, None, -1) else None)

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._cells)

    def __len__(self) -> int:
        return len(self._cells)

    def __str__(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"<Line: {self}>"


def is_word(cells: Iterable[Cell], words: Lexicon | WordSource | None = None) -> Rule:
    """Any cells spell a word, of the problem's list or of `words`. It may repeat a slot's word."""
    line = _to_line(cells)
    scope = line.scope
    return IsWord(
        f"{line} is a word", line.numbers, None if words is None else scope.lexicon(words)
    )


def all_different(cells: Iterable[Cell]) -> Rule:
    """No letter repeats among some cells."""
    line = _to_line(cells)
    return AllDifferent(f"no letter repeats in {line}", [(number,) for number in line.numbers])


def table(cells: Iterable[Cell], rows: Iterable[Sequence[str]]) -> Rule:
    """Some cells hold one of the rows, each a string or a sequence of letters."""
    line = _to_line(cells)
    spelling = line.scope.spelling
    parsed = []
    for row in rows:
        if isinstance(row, str):
            parsed.append(parse_word(row, spelling))
        else:
            parsed.append(tuple(parse_letter(letter, spelling) for letter in row))
        if len(parsed[-1]) != len(line):
            raise InputError(f"the table's row {row!r} should have {len(line)} letters")
    return InTable(f"{line} is in its table", line.numbers, parsed)


def _to_line(cells: Iterable[Cell]) -> Line:
    return cells if isinstance(cells, Line) else Line(cells)
