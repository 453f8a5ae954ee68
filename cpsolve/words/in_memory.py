"""Word lists that are Python objects: iterables, mappings to scores, and lexicons."""

import itertools
import math
import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any

from cpsolve.errors import InputError, notify
from cpsolve.words.entries import Entries, ListReport, shortened
from cpsolve.words.lexicon import Lexicon, OnDemand
from cpsolve.words.spelling import Spelling


def read_collection(source: Iterable[str]) -> tuple[Entries, ListReport]:
    """The entries as given: nothing here is taken for a header or a comment."""
    report = ListReport("the word list", "Python collection", position="item")
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise InputError(f"a word list is a path or a collection of words, not {_shown(source)}")
    words = list(source)
    for word in words:
        if not isinstance(word, str):
            raise InputError(f"a word is a string, not {_shown(word)}")
    if words and not words[0].isalnum() and os.path.isfile(words[0]):
        notify(f"{words[0]!r} was taken as a word: pass files one by one, and not in a list")

    scores = None
    if isinstance(source, Lexicon):
        if len(source.reports) == 1:
            report.name, report.format = source.reports[0].name, source.reports[0].format
        scores = list(map(source.score, words)) if source.has_scores else None
    elif isinstance(source, Mapping):
        scores = [_score(word, source[word]) for word in words]
    elif isinstance(source, set | frozenset):
        words.sort()  # or the ranks would differ from run to run
    texts = [word.strip().replace("\n", " ") for word in words]
    lines = range(1, len(texts) + 1)
    return Entries(texts, lines, scores, is_ranked=isinstance(source, Lexicon)), report


def read_on_demand(source: object, spelling: Spelling) -> tuple[Entries, ListReport] | None:
    """An inflected lexicon, if it can join others without making every length."""
    if not isinstance(source, Lexicon) or source.spelling != spelling or source.has_scores:
        return None
    if not isinstance(words := source.by_length, OnDemand):
        return None
    stems = sum(report.words for report in source.reports)
    report = ListReport("the word list", "inflected lexicon", words=stems)
    entries = Entries([], [], forms=lambda n: list(itertools.chain(*words.part(n).values())))
    return entries, report


def _score(word: str, value: Any) -> float | None:
    if value is None:
        return None
    if hasattr(value, "__index__"):
        return operator.index(value)
    if not hasattr(value, "__float__"):
        raise InputError(f"the score of {word!r} is {_shown(value)}, not a number")
    return None if math.isnan(value) else float(value)


def _shown(value: object) -> str:
    return shortened(repr(value))
