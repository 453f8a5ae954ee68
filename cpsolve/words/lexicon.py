"""Ranked words over an alphabet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from cpsolve.errors import InputError
from cpsolve.words.spelling import Spelling


class Lexicon:
    """Normalised words, ranked within each length. Make one with `load_words`."""

    def __init__(
        self,
        by_length: Mapping[int, Sequence[str]],
        spelling: Spelling,
        scores: Mapping[str, float] | None = None,
    ) -> None:
        self.spelling = spelling
        self._by_length = {length: words for length, words in sorted(by_length.items()) if words}
        self._scores = scores or {}
        self._ranks: dict[int, dict[str, int]] = {}

    @property
    def lengths(self) -> tuple[int, ...]:
        """The lengths, in letters, of which there are words."""
        return tuple(self._by_length)

    def of_length(self, length: int) -> Sequence[str]:
        """The words of one length, in rank order."""
        return self._by_length.get(length, ())

    def rank(self, word: str) -> int | None:
        """A word's place among the words of its length, from 1, or None if it is absent."""
        word = self.spelling.normalize(word)
        length = len(self.spelling.letters(word))
        if length not in self._ranks:
            self._ranks[length] = {w: rank for rank, w in enumerate(self.of_length(length), 1)}
        return self._ranks[length].get(word)

    def score(self, word: str) -> float | None:
        """The score or count that the list gave a word, if any."""
        return self._scores.get(self.spelling.normalize(word)) if word in self else None

    def top(self, count: int) -> "Lexicon":
        """The first `count` words of each length."""
        if count < 1:
            raise InputError(f"top must be at least 1, not {count}")
        return self._keeping({n: words[:count] for n, words in self._by_length.items()})

    def without(self, words: Iterable[str]) -> "Lexicon":
        """This lexicon less some words. Later words move up in rank."""
        gone = {self.spelling.normalize(word) for word in words}
        return self._keeping(
            {n: [w for w in kept if w not in gone] for n, kept in self._by_length.items()}
        )

    def _keeping(self, by_length: Mapping[int, Sequence[str]]) -> "Lexicon":
        return Lexicon(by_length, self.spelling, self._scores)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.rank(word) is not None

    def __iter__(self) -> Iterator[str]:
        for words in self._by_length.values():
            yield from words

    def __len__(self) -> int:
        return sum(map(len, self._by_length.values()))

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self):,} words>"
