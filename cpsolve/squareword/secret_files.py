"""Reading a file of secrets."""

import re
from itertools import groupby

from cpsolve.errors import InputError, notify
from cpsolve.squareword.board import SIDE, Square, letters_of, parse_secret
from cpsolve.words.decoding import read_text
from cpsolve.words.unpacking import FilePath, display_name

_COMMENT = re.compile(r"(^|\s)(#|//).*")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")


def read_secrets(path: FilePath) -> list[Square]:
    """The secrets in a file, or in standard input for `-`.

    Each is a line of 25 letters, a line of five words, or five lines of one word. Numbers, dates,
    punctuation, comments and a heading are passed over.
    """
    name = display_name(path)
    secrets: list[Square] = []
    rows: list[tuple[int, str]] = []  # of a secret that takes five lines

    def pass_over_or_refuse(number: int, text: str, is_heading: bool) -> None:
        if secrets or not is_heading:
            raise InputError(
                f"{name}, line {number}: {text.strip()[:60]!r} is not part of a secret, which is "
                "25 letters, five words on a line, or five lines of one word"
            )
        notify(f"{name}: took line {number}, {text.strip()[:60]!r}, for a heading")

    def end_rows() -> None:
        if len(rows) % SIDE == 1 and not secrets:
            pass_over_or_refuse(*rows.pop(0), is_heading=len(rows) == 0)
        if len(rows) % SIDE:
            raise InputError(
                f"{name}, line {rows[0][0]}: a secret has {SIDE} rows, and {len(rows)} start here"
            )
        for start in range(0, len(rows), SIDE):
            secrets.append(parse_secret(word for _, word in rows[start : start + SIDE]))
        rows.clear()

    for number, line in enumerate(read_text(path).split("\n"), 1):
        words = _words_in(_COMMENT.sub("", _INVISIBLE.sub("", line)))
        if sum(map(len, words)) == SIDE and len(words) in (1, SIDE):
            rows.append((number, "".join(map("".join, words))))
        elif words:
            end_rows()
            if secret := _secret_among(words):
                secrets.append(secret)
            else:
                pass_over_or_refuse(number, line, not _resembles_secret(words))
        elif len(rows) == 1 and not secrets:
            end_rows()
    end_rows()
    if not secrets:
        raise InputError(f"{name} has no secret, which is 25 letters or five words on a line")
    return secrets


def _words_in(line: str) -> list[list[str]]:
    """The runs of letters that touch no digit."""
    runs = groupby(letters_of(line), key=lambda letter: letter[0].isalnum())
    words = (list(letters) for is_word, letters in runs if is_word)
    return [word for word in words if all(letter[0].isalpha() for letter in word)]


def _secret_among(words: list[list[str]]) -> Square | None:
    for length in (SIDE * SIDE, SIDE, 1):
        letters = [letter for word in words if len(word) == length for letter in word]
        if len(letters) == SIDE * SIDE:
            return parse_secret("".join(letters))
    return None


def _resembles_secret(words: list[list[str]]) -> bool:
    """So that a mistyped first secret is not taken for a heading."""
    lengths = list(map(len, words))
    return max(lengths) > 3 * SIDE or lengths.count(SIDE) >= SIDE - 1
