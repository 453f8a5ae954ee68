"""The rules of the game: what a player sees, and how a secret answers guesses."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations

from cpsolve.errors import InputError
from cpsolve.words.spelling import Spelling

SIDE = 5
HIDDEN = "."

Letters = tuple[str, ...]
Square = tuple[str, ...]
"""Five rows."""
SquareLike = str | Iterable[str]

_SPELLING = Spelling()
_SEPARATORS = re.compile(r"[\s/,;|]+")


def letters_of(text: str) -> Letters:
    return tuple(_SPELLING.letters(_SPELLING.normalize(text)))


def _is_letter(letter: str) -> bool:
    return letter[0].isalpha()


def parse_guess(text: str) -> str:
    letters = letters_of(text.strip())
    if len(letters) != SIDE or not all(map(_is_letter, letters)):
        raise InputError(f"a guess is a word of {SIDE} letters, not {text!r}")
    return "".join(letters)


def parse_secret(secret: SquareLike) -> Square:
    """Five rows, or text that has them: run together, or parted by slashes, spaces or commas."""
    text = secret if isinstance(secret, str) else "/".join(secret)
    parts = [letters_of(part) for part in _SEPARATORS.split(text) if part]
    letters = [letter for part in parts for letter in part]
    if strays := [letter for letter in letters if not _is_letter(letter)]:
        raise InputError(f"the secret {text[:60]!r} has {strays[0]!r}, which is not a letter")
    if len(parts) == SIDE:
        for number, part in enumerate(parts, 1):
            if len(part) != SIDE:
                raise InputError(
                    f"row {number} of the secret, {''.join(part)[:60]!r}, needs {SIDE} letters"
                )
    if len(letters) != SIDE * SIDE:
        raise InputError(
            f"a secret is {SIDE} rows of {SIDE} letters, and {text[:60]!r} has {len(letters)}: "
            "write it as one argument, like blast/earth/anger/scope/tense"
        )
    return tuple("".join(letters[start : start + SIDE]) for start in range(0, SIDE * SIDE, SIDE))


@dataclass(frozen=True, init=False, repr=False)
class Board:
    """What a player sees: the guesses so far, and each row's revealed cells and hints.

    Give each row as `str(board)` prints it: five cells with "." for a hidden one, then a space and
    any hints, as in "s.... r". A board that contradicts itself raises InputError.
    """

    guesses: tuple[str, ...]
    cells: tuple[Letters, ...]
    """For each row, its letters, with "." for a hidden one."""
    hints: tuple[Letters, ...]
    """For each row, the guessed letters that are in its hidden cells, in the order guessed."""

    def __init__(self, guesses: str | Iterable[str] = (), rows: str | Iterable[str] = ()) -> None:
        guesses = parse_guesses(guesses)
        texts = rows.strip().splitlines() if isinstance(rows, str) else list(rows)
        if not texts and not guesses:
            texts = [HIDDEN * SIDE] * SIDE
        if len(texts) != SIDE:
            raise InputError(f"a board has {SIDE} rows, not {len(texts)}")
        parsed = [parse_row(text, number, guesses) for number, text in enumerate(texts, 1)]
        object.__setattr__(self, "guesses", guesses)
        object.__setattr__(self, "cells", tuple(cells for cells, _ in parsed))
        object.__setattr__(self, "hints", tuple(hints for _, hints in parsed))

    @property
    def rows(self) -> tuple[str, ...]:
        """Each row as text."""
        return tuple(map(row_text, self.cells, self.hints))

    @property
    def is_solved(self) -> bool:
        return not any(HIDDEN in row for row in self.cells)

    def after(self, guess: str, rows: str | Iterable[str]) -> "Board":
        """The board one guess later. Rows that do not follow from this board raise InputError."""
        later = Board([*self.guesses, guess], rows)
        for number, row in enumerate(later.rows, 1):
            check_next_row(self, guess, number, row)
        return later

    def __str__(self) -> str:
        return "\n".join(self.rows)

    def __repr__(self) -> str:
        return f"Board({list(self.guesses)}, {list(self.rows)})"


def feedback(secret: SquareLike, guesses: str | Iterable[str] = ()) -> Board:
    """The board that the game shows after some guesses. None of the words need be in a list."""
    rows = map(letters_of, parse_secret(secret))
    guesses = parse_guesses(guesses)
    tried = tried_by_column(guesses)
    texts = []
    for row in rows:
        cells = [letter if letter in tried[c] else HIDDEN for c, letter in enumerate(row)]
        hidden = {letter for letter, cell in zip(row, cells, strict=True) if cell == HIDDEN}
        texts.append(row_text(cells, [x for x in guessed_letters(guesses) if x in hidden]))
    return Board(guesses, texts)


def parse_guesses(guesses: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(map(parse_guess, guesses.split() if isinstance(guesses, str) else guesses))


def tried_by_column(guesses: Sequence[str]) -> list[set[str]]:
    spelled = list(map(letters_of, guesses))
    return [{letters[column] for letters in spelled} for column in range(SIDE)]


def guessed_letters(guesses: Sequence[str]) -> Letters:
    """Each once, in the order first guessed."""
    return tuple(dict.fromkeys(letter for guess in guesses for letter in letters_of(guess)))


def row_text(cells: Iterable[str], hints: Iterable[str]) -> str:
    return f"{''.join(cells)} {''.join(hints)}".rstrip()


def parse_row(text: str, number: int, guesses: Sequence[str]) -> tuple[Letters, Letters]:
    """The cells and hints of one row, checked against the guesses."""
    # Phones and word processors turn three dots into an ellipsis.
    first, *rest = re.sub(r"[_?]", HIDDEN, text.replace("…", HIDDEN * 3)).split() or [""]
    cells, hints = letters_of(first), letters_of("".join(rest).replace(",", ""))
    if len(cells) != SIDE or not all(map(_is_letter, {*cells} - {HIDDEN} | {*hints})):
        raise InputError(
            f"row {number} should be {SIDE} cells, each a letter or '.', then a space and any "
            f"hint letters, as in 's.... r', not {text!r}"
        )
    if fault := _contradiction(cells, hints, guesses):
        raise InputError(f"row {number} ({text.strip()}) cannot be right: {fault}")
    return cells, tuple(letter for letter in guessed_letters(guesses) if letter in hints)


def check_next_row(board: Board, guess: str, number: int, text: str) -> None:
    """Refuse a row that one more guess could not have led to."""
    cells, hints = parse_row(text, number, [*board.guesses, guess])
    tried = tried_by_column(board.guesses)
    before = [cell if cell in tried[column] else HIDDEN for column, cell in enumerate(cells)]
    was_hidden = {*hints, *(cell for cell, old in zip(cells, before, strict=True) if cell != old)}
    implied = row_text(before, [x for x in guessed_letters(board.guesses) if x in was_hidden])
    if implied != board.rows[number - 1]:
        raise InputError(
            f"row {number} ({text.strip()}) cannot be right: before this guess it would have been "
            f"'{implied}', and it was '{board.rows[number - 1]}'"
        )


def _contradiction(cells: Letters, hints: Letters, guesses: Sequence[str]) -> str | None:
    tried, guessed = tried_by_column(guesses), guessed_letters(guesses)
    for column, cell in enumerate(cells):
        if cell != HIDDEN and cell not in tried[column]:
            return f"it shows '{cell}' in column {column + 1}, where no guess has had it"
    hidden = [column for column, cell in enumerate(cells) if cell == HIDDEN]
    hints = tuple(dict.fromkeys(hints))
    for hint in hints:
        if hint not in guessed:
            return f"it has the hint '{hint}', which is in no guess"
        if all(hint in tried[column] for column in hidden):
            return f"it has the hint '{hint}', but no hidden cell where that letter is untried"
    for columns in permutations(hidden, len(hints)):
        if not any(hint in tried[column] for hint, column in zip(hints, columns, strict=True)):
            return None
    return f"the hints '{''.join(hints)}' do not all fit in its hidden cells"
