"""The answer of `missing`, which stays packed until somebody asks for a word."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, overload

from cpsolve.problem.fill import Fill
from cpsolve.problem.statement import Statement
from cpsolve.search.core.packed import PackedFills
from cpsolve.search.core.search import Search
from cpsolve.search.tally.key import Key
from cpsolve.search.tally.task import Tallying

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from cpsolve.words.likeness import TrigramModel

# Entries are scored, spelled or held beyond a limit this many at a time.
_CHUNK = 4096


class MissingWord(NamedTuple):
    word: str
    fills: int
    """How many it would complete."""
    example: Fill
    """The first of those, alphabetically."""


class MissingWords(Sequence[MissingWord]):
    """What `missing` gives. The most word-like come first."""

    def __init__(
        self,
        run: Tallying,
        statement: Statement,
        entries: "NDArray[np.void] | None",
        order: "Sequence[int] | NDArray[np.intp]",
    ) -> None:
        self.fills = run.found
        """How many have one non-word, including those of any words past the limit."""
        self.backend = run.backend
        self._task, self._statement = run.task, statement
        self._entries, self._order = entries, order

    def __len__(self) -> int:
        return len(self._order)

    @overload
    def __getitem__(self, key: int) -> MissingWord: ...
    @overload
    def __getitem__(self, key: slice) -> list[MissingWord]: ...
    def __getitem__(self, key: int | slice) -> MissingWord | list[MissingWord]:
        if isinstance(key, slice):
            return list(self._words(self._order[key]))
        return next(self._words([int(self._order[key])]))

    def __iter__(self) -> Iterator[MissingWord]:
        return self._words(self._order)

    def lines(self) -> Iterator[str]:
        """For each, with tabs between: the word, its number of fills, and its example's rows."""
        rows = [symbol for row in self._statement.grid.picture for symbol in (" ", *row)][1:]
        for words, counts, examples in self._chunks(self._order):
            yield from map("{}\t{}\t{}".format, words, counts, examples.texts(rows))

    def _words(self, order: "Sequence[int] | NDArray[np.intp]") -> Iterator[MissingWord]:
        for words, counts, examples in self._chunks(order):
            yield from map(MissingWord, words, counts, examples.fills())

    def _chunks(
        self, order: "Sequence[int] | NDArray[np.intp]"
    ) -> Iterator[tuple[list[str], list[int], PackedFills]]:
        for start in range(0, len(order), _CHUNK):
            assert self._task
            assert self._entries is not None
            chunk = self._entries[order[start : start + _CHUNK]]
            records = chunk["example"].tobytes()
            examples = PackedFills(len(chunk), records, self._statement, self._task.formula)
            yield self._task.grouping.texts(chunk), chunk["count"].tolist(), examples

    def __repr__(self) -> str:
        firsts = [each.word for each in self[:5]] + ["..."] * (len(self) > 5)
        return f"<{len(self):,} missing words{': ' * bool(firsts)}{', '.join(firsts)}>"


class Shortlist(Tallying):
    """With a limit, it keeps only the most word-like strings. Counts play no part in that order,
    so a string that was dropped is dropped again if it comes back."""

    def __init__(self, search: Search, key: Key, limit: int | None) -> None:
        super().__init__(search, key)
        self._statement, self._limit = search.compiled.statement, limit

    def add(self, entries: bytes) -> None:
        super().add(entries)
        if self._limit is not None and len(self.tally) > 2 * self._limit + _CHUNK:
            merged = kept = self.grouping.entries(self.tally)
            try:
                kept = merged[self._order_of(merged)]
            finally:  # a signal must not lose them
                self.tally.add(kept.tobytes())

    def in_order(self) -> MissingWords:
        if not self.found:
            return MissingWords(self, self._statement, None, ())
        merged = self.grouping.entries(self.tally)
        return MissingWords(self, self._statement, merged, self._order_of(merged))

    def _order_of(self, entries: "NDArray[np.void]") -> "NDArray[np.intp]":
        import numpy as np

        unlikeness = np.empty(len(entries))
        for start in range(0, len(entries), _CHUNK):
            letters = self.grouping.padded_letters(entries[start : start + _CHUNK])
            unlikeness[start : start + _CHUNK] = -self._model.likeness(letters)
        order = np.lexsort([entries["number"], *entries["letters"].T[::-1], unlikeness])
        return order[: self._limit]

    @cached_property
    def _model(self) -> "TrigramModel":
        """Of the words that have the length of some slot."""
        import numpy as np

        from cpsolve.formula.spelled import SpelledWords
        from cpsolve.words.likeness import TrigramModel

        words = SpelledWords(self._statement)
        slots = {len(slot): slot for slot in self._statement.grid.slots}
        lists = (np.array(words.rows(slot), np.int64).reshape(-1, n) for n, slot in slots.items())
        return TrigramModel(lists, len(words.alphabet))
