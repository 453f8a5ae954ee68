"""Cells and lines of cells, as users name them in order to make rules."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn, overload

from cpsolve.errors import InputError
from cpsolve.problem.fill import Place
from cpsolve.problem.grid import Cells, Grid, check_same_cells, common_grid
from cpsolve.problem.lowering import WordFunction, whole_weight
from cpsolve.problem.notation import AllBut, parse_letter, parse_marks, parse_word
from cpsolve.problem.rules.base import Linear, Operand, Rule, Total
from cpsolve.problem.rules.cells import (
    AllDifferent,
    Before,
    InTable,
    LettersAmong,
    NotLetter,
    SameLetters,
    Text,
)
from cpsolve.problem.rules.different import DifferentTotals
from cpsolve.problem.rules.totals import (
    DistinctLetters,
    ValueIn,
    WordTotal,
    on_each_word,
    rank_of,
    score_of,
)
from cpsolve.problem.rules.words import (
    Bans,
    DifferentKeys,
    IsWord,
    MatchesRegex,
    OwnList,
    Satisfies,
)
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


class _Ordered(Place):
    """Compares with another place, or with text, by code point and letter by letter."""

    @abstractmethod
    def _parse(self, text: str) -> Text: ...

    def _before(self, symbol: str, other: "Place | str") -> Rule:
        if not isinstance(other, Place | str):
            raise TypeError(f"{self} compares with a cell, a line or text, not {other!r}")
        texts = [self.numbers, self._parse(other) if isinstance(other, str) else other.numbers]
        grid = common_grid([self.grid, None if isinstance(other, str) else other.grid])
        first, second = texts if "<" in symbol else texts[::-1]
        return Before(f"{self} {symbol} {other}", grid, first, second, "=" in symbol)

    def __lt__(self, other: "Place | str") -> Rule:
        return self._before("<", other)

    def __le__(self, other: "Place | str") -> Rule:
        return self._before("<=", other)

    def __gt__(self, other: "Place | str") -> Rule:
        return self._before(">", other)

    def __ge__(self, other: "Place | str") -> Rule:
        return self._before(">=", other)

    def __ror__(self, other: object) -> NoReturn:
        raise TypeError("& and | bind more tightly than == and <: put each comparison in brackets")

    __rand__ = __ror__


class Cell(_Ordered):
    """One cell. Compare it with a letter or another cell to make a rule."""

    def __init__(self, scope: Scope, number: int) -> None:
        self.scope = scope
        self.number = number
        self.numbers = (number,)

    @property
    def grid(self) -> Grid:
        return self.scope.grid

    @property
    def row(self) -> int:
        """Counting from 0."""
        return self._position()[0]

    @property
    def column(self) -> int:
        """Counting from 0."""
        return self._position()[1]

    def _position(self) -> tuple[int, int]:
        if self.grid.layout is None:
            raise InputError("this grid has no rows or columns, only slots")
        position: Any = self.grid.labels[self.number]
        return position[0], position[1]

    def one_of(self, letters: Iterable[str]) -> Rule:
        """The cell holds one of some letters, such as "aeiou"."""
        spelling = self.scope.spelling
        texts = [letters] if isinstance(letters, str) else letters
        allowed = frozenset(letter for text in texts for letter in parse_word(text, spelling))
        description = f"{self} is one of {', '.join(sorted(allowed))}"
        return LettersAmong(description, self.grid, [(self.number, allowed)])

    def __eq__(self, other: "Cell | str") -> Rule:  # type: ignore[override]
        if isinstance(other, Cell):
            return Line([self], str(self)) == Line([other], str(other))
        letter = self._letter(other)
        return LettersAmong(f"{self} is {letter}", self.grid, [(self.number, frozenset([letter]))])

    def __ne__(self, other: "Cell | str") -> Rule:  # type: ignore[override]
        if isinstance(other, Cell):
            return Line([self], str(self)) != Line([other], str(other))
        letter = self._letter(other)
        return NotLetter(f"{self} is not {letter}", self.grid, [(self.number, AllBut([letter]))])

    def _parse(self, text: str) -> Text:
        return (self._letter(text),)

    def _letter(self, other: object) -> str:
        if not isinstance(other, str):
            raise TypeError(f"a cell compares with a letter or another cell, not {other!r}")
        return parse_letter(other, self.scope.spelling)

    __hash__ = object.__hash__

    def __index__(self) -> int:
        return self.number

    def __str__(self) -> str:
        return self.scope.grid.cell_name(self.number)

    def __repr__(self) -> str:
        return f"<Cell: {self}>"


class Line(_Ordered):
    """Cells in reading order: a slot, a row, a diagonal, or any that you pass to `Line`.

    Slice it for a part, or with [::-1] for its reverse. Join two with +, or compare them.
    """

    def __init__(self, cells: Iterable[Cell | None], name: str | None = None) -> None:
        self._with_blocks = tuple(cells)
        self._cells = tuple(cell for cell in self._with_blocks if cell is not None)
        if not all(isinstance(cell, Cell) for cell in self._cells):
            raise TypeError("a line is made of cells, such as problem[0, 0]")
        self.numbers: Cells = tuple(cell.number for cell in self._cells)
        self._grid = common_grid(cell.grid for cell in self._cells)
        self._name = name or f"({', '.join(map(str, self._cells))})"

    @property
    def grid(self) -> Grid | None:
        return self._grid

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
            return MatchesRegex(
                f"{self} matches /{pattern.pattern}/", self.scope.grid, slot, pattern
            )
        marks = parse_marks(pattern, self.scope.spelling)
        cells = self._cells if len(marks) == len(self._cells) else self._with_blocks
        if len(marks) != len(cells):
            raise InputError(
                f"the pattern {pattern!r} has {len(marks)} cells, and {self} has {len(cells)}"
            )
        sets = []
        for place, (cell, mark) in enumerate(zip(cells, marks, strict=True), 1):
            if mark.letters if cell is None else mark.is_block:
                gap = "a block or a wild cell" if self.scope.grid.wild else "a block"
                actual = gap if cell is None else "an open cell"
                raise InputError(f"{self} has {actual} at place {place}, unlike {pattern!r}")
            if cell is not None and mark.letters:
                sets.append((cell.number, mark.letters))
        return LettersAmong(f"{self} matches {pattern}", self.scope.grid, sets)

    def uses(self, words: Lexicon | WordSource) -> Rule:
        """This slot draws on its own list, in place of the problem's."""
        slot = self._slot("a list of its own")
        return OwnList(
            f"{self} is a word of its own list", slot, self.scope.lexicon(words), self.grid
        )

    def bans(self, word: str) -> Rule:
        """This slot does not hold a word."""
        letters = parse_word(word, self.scope.spelling)
        return Bans(f"{self} is not {word}", self.scope.grid, [self._slot("a ban")], letters)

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
        return Linear(description, weights=terms, grid=self.grid)

    def distinct_letters(self) -> Total:
        """How many different letters the cells hold."""
        return DistinctLetters(f"the distinct letters in {self}", self.scope.grid, self.numbers)

    def rank(self) -> Total:
        """The rank of this slot's word in the problem's list, or 0 for a given word."""
        return self._of_word("rank", rank_of)

    def score(self) -> Total:
        """The score of this slot's word in the problem's list, or 0 if it has none."""
        return self._of_word("score", score_of)

    def value(self, function: Callable[[str], int] | Mapping[str, int]) -> Total:
        """A function of this slot's word, or what a mapping gives it, which by default is 0."""
        if not isinstance(function, Mapping):
            return self._of_word("value", on_each_word(function))
        normalize = self.scope.spelling.normalize_entry
        values = {normalize(word): whole_weight(value) for word, value in function.items()}
        return self._of_word("value", ValueIn(values))

    def _of_word(self, name: str, function: WordFunction) -> Total:
        return WordTotal(
            f"the {name} of {self}", self.scope.grid, self._slot(f"a {name}"), function
        )

    def satisfies(self, function: Callable[[str], object]) -> Rule:
        """A function is true of this slot's word. It is tried on the whole list, so it prunes."""
        name = getattr(function, "__name__", "").strip("<>").replace("lambda", "") or "its test"
        slot = self._slot("a test of a word")
        return Satisfies(f"{self} satisfies {name}", self.scope.grid, slot, on_each_word(function))

    def _slot(self, purpose: str) -> Cells:
        return _slot_of(self, purpose)

    def __eq__(self, other: "Line") -> Rule:  # type: ignore[override]
        grid = self._grid_with(other)
        pairs = zip(self.numbers, other.numbers, strict=True)
        return SameLetters(f"{self} equals {other}", grid, pairs)

    def __ne__(self, other: "Line") -> Rule:  # type: ignore[override]
        grid = self._grid_with(other)
        return AllDifferent(f"{self} differs from {other}", grid, [self.numbers, other.numbers])

    def _grid_with(self, other: object) -> Grid | None:
        if not isinstance(other, Line):
            raise TypeError("a line compares with another line: for text, use matches() or bans()")
        if len(other) != len(self):
            raise InputError(f"{self} has {len(self)} cells, and {other} has {len(other)}")
        return common_grid([self.grid, other.grid])

    def _parse(self, text: str) -> Text:
        return parse_word(text, self.scope.spelling)

    def __add__(self, other: "Line") -> "Line":
        if not isinstance(other, Line):
            raise TypeError(f"a line is joined to another line, not to {other!r}")
        return Line([*self, *other], f"{self} + {other}")

    def __contains__(self, cell: Cell) -> bool:
        if not isinstance(cell, Cell):
            raise TypeError(
                "`in` asks whether a cell is in a line: for a letter, write line.occurrences(x) > 0"
            )
        check_same_cells(self.grid, cell.grid)
        return cell.number in self.numbers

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
        f"{line} is a word",
        line.numbers,
        None if words is None else scope.lexicon(words),
        line.grid,
    )


def all_different(
    cells: Iterable[Cell | Line] | Iterable[Operand], key: Callable[[str], Hashable] | None = None
) -> Rule:
    """No letter repeats among some cells, no two lines read the same, or no two totals are equal.

    With a `key`, they are slots, and no two of their words have the same key.
    """
    if key is not None and not callable(key):
        raise TypeError(f"all_different() takes one list, and a function as its key, not {key!r}")
    places: list[Any] = list(cells)
    if any(isinstance(place, Total | Rule) for place in places):
        if key is not None:
            raise TypeError("a key is a function of a word, so it goes with slots and not totals")
        return DifferentTotals(places)
    if key is None and not any(isinstance(place, Line) for place in places):
        line = cells if isinstance(cells, Line) else Line(places)
        return AllDifferent(f"no letter repeats in {line}", line.grid, zip(line.numbers))
    lines = [place if isinstance(place, Line) else Line([place]) for place in places]
    grid, names = common_grid(line.grid for line in lines), ", ".join(map(str, lines))
    if key is None:
        return AllDifferent(f"no two of ({names}) are the same", grid, [x.numbers for x in lines])
    slots = [_slot_of(line, "a key") for line in lines]
    return DifferentKeys(f"no two of ({names}) have the same key", grid, slots, on_each_word(key))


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
    return InTable(f"{line} is in its table", line.scope.grid, line.numbers, parsed)


def _to_line(cells: Iterable[Cell]) -> Line:
    return cells if isinstance(cells, Line) else Line(cells)


def _slot_of(line: Line, purpose: str) -> Cells:
    if line.numbers not in line.scope.grid.slots:
        raise InputError(f"{purpose} needs a slot, and {line} is not one")
    return line.numbers
