"""Rules about whole words."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from cpsolve.problem.fill import Fill
from cpsolve.problem.grid import Cells, Grid
from cpsolve.problem.lowering import Lowering
from cpsolve.problem.rules.base import BuiltInRule
from cpsolve.words.lexicon import Lexicon


class IsWord(BuiltInRule):
    """Some cells spell a word of a list, or of the problem's lexicon if `words` is None."""

    def __init__(self, description: str, cells: Cells, words: Lexicon | None) -> None:
        super().__init__(description)
        self.cells = cells
        self.words = words

    def holds(self, fill: Fill) -> bool:
        lexicon = fill.lexicon if self.words is None else self.words
        letters = [fill.letters[cell] for cell in self.cells]
        word = "".join(letters)
        # Two cells must not pass as one digraph.
        return word in lexicon and list(lexicon.spelling.letters(word)) == letters

    def facts(self) -> tuple[Any, ...]:
        return "word", self.cells, ("words", len(self.cells), self.words)

    def state(self, lowering: Lowering) -> None:
        lowering.word(self.cells, lowering.lexicon if self.words is None else self.words)

    def evidence(self, fill: Fill) -> str:
        return f"{''.join(fill.letters[cell] for cell in self.cells)!r} is not in the list"


class OwnList(IsWord):
    """A slot draws on its own list, in place of the problem's lexicon."""

    words: Lexicon

    def facts(self) -> tuple[Any, ...]:
        return "own list", *super().facts()[1:]


class MatchesRegex(BuiltInRule):
    def __init__(self, description: str, slot: Cells, regex: re.Pattern[str]) -> None:
        super().__init__(description)
        self._slot = slot
        self._regex = regex

    def holds(self, fill: Fill) -> bool:
        return bool(self._regex.fullmatch("".join(fill.letters[cell] for cell in self._slot)))

    def facts(self) -> tuple[Any, ...]:
        return "regex", self._slot, self._regex.pattern, self._regex.flags

    def state(self, lowering: Lowering) -> None:
        lowering.word(self._slot, keep=self._regex.fullmatch)


class _AboutOneWord(BuiltInRule):
    def __init__(self, description: str, slots: Iterable[Cells], letters: tuple[str, ...]) -> None:
        super().__init__(description)
        self._slots = [slot for slot in slots if len(slot) == len(letters)]
        self._letters = letters

    def _is_in(self, fill: Fill) -> bool:
        return any(tuple(fill.letters[c] for c in slot) == self._letters for slot in self._slots)


class Bans(_AboutOneWord):
    """None of some slots holds a word."""

    def holds(self, fill: Fill) -> bool:
        return not self._is_in(fill)

    def facts(self) -> tuple[Any, ...]:
        return "bans", self._slots, self._letters

    def state(self, lowering: Lowering) -> None:
        for slot in self._slots:
            lowering.word(slot, keep="".join(self._letters).__ne__)


class Includes(_AboutOneWord):
    """At least one of some slots holds a word."""

    def holds(self, fill: Fill) -> bool:
        return self._is_in(fill)

    def facts(self) -> tuple[Any, ...]:
        return "includes", self._slots, self._letters

    def state(self, lowering: Lowering) -> None:
        flags = []
        for slot in self._slots:
            matches_so_far = lowering.derive([slot[0]], self._letters[0].__eq__)
            for cell, letter in zip(slot[1:], self._letters[1:], strict=True):
                matches_so_far = lowering.derive([matches_so_far, cell], _and_is(letter))
            flags.append((matches_so_far, True, 1))
        lowering.total(flags, low=1)

    def named_words(self, grid: Grid) -> Iterator[tuple[str, ...]]:
        yield self._letters


def _and_is(wanted: str) -> Callable[[bool, str], bool]:
    return lambda so_far, letter: so_far and letter == wanted
