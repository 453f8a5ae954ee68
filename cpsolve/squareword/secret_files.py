"""Reading a file of secrets."""

import re
from itertools import groupby

from cpsolve.errors import InputError, notify
from cpsolve.squareword.board import SIDE, Square, letters_of, parse_secret
from cpsolve.words.files.decoding import read_text
from cpsolve.words.files.unpacking import FilePath, display_name
from cpsolve.words.spelling import Spelling

_COMMENT = re.compile(r"(^|\s)(#(?!\d)|//).*")

_Word = list[str]


def read_secrets(path: FilePath) -> list[Square]:
    """The secrets in a file, or in standard input for `-`.

    Each is a line of 25 letters, a line of five words, or five lines of one word. Numbers, dates,
    punctuation, comments and a heading are passed over.
    """
    reader = _Reader(display_name(path))
    for number, line in enumerate(read_text(path).split("\n"), 1):
        reader.read(number, line)
    reader.end_rows()
    if not reader.secrets:
        raise InputError(f"{reader.name} has no secret: 25 letters, or five words, on a line")
    return reader.secrets


class _Reader:
    def __init__(self, name: str) -> None:
        self.name = name
        self.secrets: list[Square] = []
        self._has_heading = False
        self._rows: list[tuple[int, str]] = []
        """Neighbouring lines of one word, with their numbers."""

    def read(self, number: int, line: str) -> None:
        tokens = _tokens(_COMMENT.sub("", Spelling().normalize_entry(line)))
        words = [token for token in tokens if all(letter[0].isalpha() for letter in token)]
        if sum(map(len, words)) == SIDE and len(words) in (1, SIDE):
            self._rows.append((number, "".join(map("".join, words))))
            return
        self.end_rows()
        is_in_table = self.secrets or (self._has_heading and tokens and tokens[0][0].isdigit())
        if secret := _secret_among(words):
            self.secrets.append(secret)
        elif _resembles_secret(tokens) or (words and is_in_table):
            raise InputError(
                f"{self.name}, line {number}: {line.strip()[:60]!r} is not a secret, which is 25 "
                "letters, five words on a line, or five lines of one word"
            )
        elif words:
            self._skip_heading(number, line)

    def end_rows(self) -> None:
        rows, self._rows = self._rows, []
        if len(rows) == 1 and not self.secrets:
            self._skip_heading(*rows.pop())
        if len(rows) % SIDE:
            raise InputError(
                f"{self.name}, line {rows[0][0]}: a secret has {SIDE} rows, and {len(rows)} "
                "start here"
            )
        for start in range(0, len(rows), SIDE):
            self.secrets.append(parse_secret(word for _, word in rows[start : start + SIDE]))

    def _skip_heading(self, number: int, line: str) -> None:
        self._has_heading = True
        notify(f"{self.name}: took line {number}, {line.strip()[:60]!r}, for a heading")


def _tokens(line: str) -> list[_Word]:
    runs = groupby(letters_of(line), key=lambda letter: letter[0].isalnum())
    return [list(letters) for is_token, letters in runs if is_token]


def _secret_among(words: list[_Word]) -> Square | None:
    for length in (SIDE * SIDE, SIDE, 1):
        letters = [letter for word in words if len(word) == length for letter in word]
        if len(letters) == SIDE * SIDE:
            return parse_secret("".join(letters))
    return None


def _resembles_secret(tokens: list[_Word]) -> bool:
    """So that a mistyped secret is not taken for a heading."""
    lengths = [len(token) for token in tokens if all(map(str.isalpha, token))]
    return lengths.count(SIDE) >= SIDE - 1 or any(len(token) > 3 * SIDE for token in tokens)
