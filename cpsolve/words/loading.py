"""Joining word lists into a lexicon."""

import os
from collections.abc import Iterable

from cpsolve.errors import InputError
from cpsolve.words.decoding import read_text
from cpsolve.words.english import english
from cpsolve.words.lexicon import Lexicon
from cpsolve.words.spelling import Spelling

WordSource = str | os.PathLike[str] | Iterable[str]


def load_words(*sources: WordSource) -> Lexicon:
    """Read word lists: paths of files with one word a line, or iterables of words.

    With no source, the built-in English list.
    """
    if not sources:
        return english()
    spelling = Spelling()
    entries = (spelling.normalize(e.strip()) for source in sources for e in _entries(source))
    by_length: dict[int, list[str]] = {}
    for word in dict.fromkeys(filter(spelling.is_word, entries)):
        by_length.setdefault(len(spelling.letters(word)), []).append(word)
    if not by_length:
        raise InputError("the word list has no words")
    return Lexicon(by_length, spelling)


def _entries(source: WordSource) -> Iterable[str]:
    if not isinstance(source, str | os.PathLike):
        return source
    return read_text(source).splitlines()
