"""The word lists as arrays, and how likely each word is to be in a secret.

A word's weight is the chance that the game's setter would use it, and a grid's weight is the
product of its ten words' weights. The constants are round figures, fitted to no past games.
"""

import string
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cpsolve.errors import InputError
from cpsolve.squareword.board import SIDE, letters_of
from cpsolve.words.lexicon import Lexicon, looks_alphabetical
from cpsolve.words.loading import WordSource, load_words

Codes = NDArray[np.uint8]
"""Letters, as places in an alphabet."""
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Integers = NDArray[np.integer[Any]]

_MOST_LETTERS = 255
# The rank at which a word is as likely as not to be one that a setter would use.
_HALF_WEIGHT_RANK = 3000
# The share of a setter's words that a list lacks, and the share of those that the guesses lack too.
_UNLISTED_SHARE = 0.02
_UNGUESSABLE_SHARE = 0.01


def five_letter_words(source: WordSource | None, name: str = "word list") -> list[str]:
    """In rank order. The default is the built-in English list."""
    if not isinstance(source, Lexicon):
        source = load_words() if source is None else load_words(source)
    if source.spelling.digraphs:
        raise InputError("Squareword has one letter in each cell, so it takes no digraphs")
    words = [
        word
        for word in source.of_length(SIDE)
        if (len(word) == SIDE and word.isascii() and word.isalpha()) or _is_playable(word)
    ]
    if not words:
        raise InputError(f"the {name} has no word of {SIDE} letters")
    return words


def _is_playable(word: str) -> bool:
    letters = letters_of(word)
    return len(letters) == SIDE and all(letter[0].isalpha() for letter in letters)


class Vocabulary:
    """The listed words, then any guesses that are not listed."""

    def __init__(
        self, listed: Sequence[str], guesses: Sequence[str] | None, more_letters: Iterable[str] = ()
    ) -> None:
        self.words = list(dict.fromkeys([*listed, *(guesses or ())]))
        self.listed_count = len(listed)
        text = "".join(self.words)
        is_plain = len(text) == SIDE * len(self.words)
        letters = text if is_plain else list(chain.from_iterable(map(letters_of, self.words)))
        alphabet = {*letters, *more_letters}
        if alphabet.intersection(string.ascii_lowercase):  # a short list may lack a secret's letter
            alphabet.update(string.ascii_lowercase)
        if len(alphabet) > _MOST_LETTERS:
            raise InputError(
                f"the words have {len(alphabet):,} different letters, and Squareword takes at most "
                f"{_MOST_LETTERS}"
            )
        self.alphabet = sorted(alphabet)
        self._code_of = {letter: code for code, letter in enumerate(self.alphabet)}
        self.codes = self.encode(letters).reshape(-1, SIDE)

        accepted = set(guesses or listed)
        is_accepted = [word in accepted for word in self.words]
        self.guesses = [word for word in self.words if word in accepted]
        self.guess_codes = self.codes[is_accepted]

        ranks = np.arange(len(listed)) * (not looks_alphabetical(listed))
        weights = 1 / (1 + (ranks / _HALF_WEIGHT_RANK) ** 2)
        unlisted = _UNLISTED_SHARE * float(weights.sum())
        extra = len(self.words) - len(listed)
        self.weights: Floats = np.append(weights, [unlisted / max(extra, len(listed))] * extra)
        self.stray_weight = unlisted * (_UNGUESSABLE_SHARE if extra else 1)
        """Of all the words that neither list has."""

    def encode(self, letters: Iterable[str]) -> Codes:
        return np.fromiter(map(self._code_of.__getitem__, letters), np.uint8)

    def decode(self, lines: Codes) -> tuple[str, ...]:
        return tuple("".join(self.alphabet[code] for code in line) for line in lines)

    def find(self, lines: Codes) -> Integers:
        """The place in `words` of each line of five letters, or -1."""
        order, keys = self._sorted_keys
        wanted = line_keys(lines)
        places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where(keys[places] == wanted, order[places], -1)

    @cached_property
    def _sorted_keys(self) -> tuple[Integers, Integers]:
        keys = line_keys(self.codes)
        order = np.argsort(keys)
        return order, keys[order]

    @cached_property
    def letter_chain(self) -> Floats:
        """How a word of neither list is spelled: a chance by [place, letter before, letter]."""
        size = len(self.alphabet)
        counts = np.zeros((SIDE, size, size))
        for place in range(SIDE):
            before = self.codes[:, place - 1] if place else np.zeros(len(self.codes), np.uint8)
            np.add.at(counts[place], (before, self.codes[:, place]), 1)
        # Smoothed, so that no spelling is impossible.
        by_place = counts.sum(axis=1, keepdims=True) + 1
        counts += size * by_place / by_place.sum(axis=2, keepdims=True)
        chances: Floats = counts / counts.sum(axis=2, keepdims=True)
        return chances


def line_keys(lines: Codes) -> Integers:
    """One integer for each line of five letters."""
    keys: Integers = lines.astype(np.int64) @ (256 ** np.arange(SIDE, dtype=np.int64))
    return keys


def slots_of(grids: Codes) -> Codes:
    """The five rows and then the five columns of each grid."""
    return np.concatenate([grids, grids.transpose(0, 2, 1)], axis=1)
