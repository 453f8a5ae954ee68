"""What grid files and patterns write for a cell: a letter, `.`, `[aeiou]`, `[^aeiou]` or `#`."""

import re
from dataclasses import replace
from typing import NamedTuple

from cpsolve.errors import InputError, option
from cpsolve.problem.grid import BLOCK
from cpsolve.words.entries import shortened
from cpsolve.words.spelling import Spelling


class AllBut(frozenset[str]):
    """Every letter but some. It iterates over those that it leaves out."""

    def __contains__(self, letter: object) -> bool:
        return not super().__contains__(letter)


class Mark(NamedTuple):
    """What is written in one cell."""

    letters: frozenset[str] | None = None
    """The letters that it may hold, or None for any."""
    is_block: bool = False
    is_wild: bool = False


def parse_marks(text: str, spelling: Spelling) -> list[Mark]:
    """One mark per cell. Spaces are ignored, so they can part two letters that form a digraph."""
    shown = shortened(text)
    if "[" in text.rpartition("]")[2]:
        raise InputError(f"{shown!r} has a '[' with no ']'")
    for listed in re.findall(r"\[([^]]*)]", text):
        if len(spelling.letters(spelling.normalize(listed))) > len(listed):
            raise InputError(f"[{listed}] has a letter that is respelled as two, so fits no cell")
    marks: list[Mark] = []
    choices: set[str] | None = None
    kind: type[frozenset[str]] = frozenset
    for symbol in spelling.letters(spelling.normalize(text)):
        if symbol.isspace():
            continue
        if spelling.is_word(symbol):
            if choices is None:
                marks.append(Mark(frozenset([symbol])))
            else:
                choices.add(symbol)
        elif symbol in (".", BLOCK) and choices is None:
            marks.append(Mark(is_block=symbol == BLOCK))
        elif symbol == "[" and choices is None:
            choices, kind = set(), frozenset
        elif symbol == "^" and choices == set() and kind is frozenset:
            kind = AllBut
        elif symbol == "]" and choices:
            marks.append(Mark(kind(choices)))
            choices = None
        else:
            raise InputError(
                f"unexpected {symbol!r} in {shown!r}: a cell is a letter, '.', '#' or a set of "
                "letters such as [aeiou] or [^aeiou]" + advice_on_digits(symbol, spelling)
            )
    return marks


def parse_word(text: str, spelling: Spelling) -> tuple[str, ...]:
    """The letters of a word that the user typed."""
    if not isinstance(text, str):
        raise TypeError(f"a rule takes one word or letter, as a string, not {text!r}")
    word = spelling.normalize_entry(text.strip())
    if not spelling.is_word(word):
        squeezed = replace(spelling, squeeze=True).normalize_entry(text)
        message = f"{text!r} is not a word: it must be made of letters alone"
        if "," in text:
            message += "; give one word at a time"
        elif len(text) == 3 and text[1] == "-":
            message += "; write out the letters in place of a range"
        elif spelling.is_word(squeezed):
            message += f"; {option('squeeze', True)} reads it as {squeezed!r}"
        raise InputError(message + advice_on_digits(word, spelling))
    return tuple(spelling.letters(word))


def advice_on_digits(no_word: str, spelling: Spelling) -> str:
    if replace(spelling, digits=True).is_word(no_word):
        return f"; {option('digits', True)} makes digits letters too"
    return ""


def parse_letter(text: str, spelling: Spelling) -> str:
    letters = parse_word(text, spelling)
    if len(letters) != 1:
        raise InputError(f"{text!r} is {len(letters)} letters, and a cell holds one")
    return letters[0]
