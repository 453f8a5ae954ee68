"""Finishing a known grid in the fewest turns.

The grid is only the last one that the list allows, and the secret may have a word that the list
lacks. So of all the guesses that start a shortest finish, the ranking picks the best for that case.
"""

from typing import NamedTuple

import numpy as np

from cpsolve.squareword.board import SIDE
from cpsolve.squareword.clues import PLACES, Clues
from cpsolve.squareword.cover import Cover, OutOfSteps
from cpsolve.squareword.ranking import Ranking
from cpsolve.squareword.vocabulary import Codes, Vocabulary

_STEPS_PER_GUESS = 500


class Opening(NamedTuple):
    guess: str
    turns: float
    reason: str


class Finish:
    def __init__(self, vocabulary: Vocabulary, clues: Clues, grid: Codes) -> None:
        self._vocabulary = vocabulary
        self._hidden, self._grid = clues.hidden, grid
        needs = np.zeros((SIDE, len(vocabulary.alphabet)), bool)
        needs[np.nonzero(clues.hidden)[1], grid[clues.hidden]] = True
        unguessable = needs.copy()
        unguessable[PLACES, vocabulary.guess_codes] = False
        # A letter that no listed guess has in its column can only be had from its own row.
        self._unlisted: list[str] = []
        for row, word in zip(grid, vocabulary.decode(grid), strict=True):
            if unguessable[PLACES, row].any():
                self._unlisted.append(word)
                needs[PLACES, row] = unguessable[PLACES, row] = False
        self._cover = Cover(needs, vocabulary.guess_codes)

    def choose(self, ranking: Ranking, limit: int) -> tuple[list[Opening], tuple[str, ...]]:
        """Guesses that start a shortest finish, best first, and the whole finish for the first."""
        cover, words = self._cover, self._vocabulary.guesses
        plan = cover.solve(cover.pairs)
        turns = len(plan) + len(self._unlisted)
        if not plan:
            reason = "a row of the grid, with a letter that no listed guess has in that column"
            return [Opening(w, turns, reason) for w in self._unlisted[:limit]], (*self._unlisted,)
        starts = []
        for guess in dict.fromkeys([*(r.guess for r in ranking.best(limit, plan)), *plan]):
            if guess in plan or self._leaves_fewer(guess, len(plan)):
                starts.append(guess)
                if len(starts) == limit:
                    break
        first = starts[0]
        rest = plan if first in plan else cover.solve(cover.pairs & ~int(cover.masks[first]))
        whole = (words[first], *(words[guess] for guess in rest if guess != first), *self._unlisted)
        return [Opening(words[guess], turns, self._reason(guess, turns)) for guess in starts], whole

    def _leaves_fewer(self, guess: int, size: int) -> bool:
        try:
            return self._cover.size_after(guess, _STEPS_PER_GUESS) < size
        except OutOfSteps:
            return False

    def _reason(self, guess: int, turns: int) -> str:
        if turns == 1:
            return "finishes the grid"
        cells = ((self._grid == self._vocabulary.guess_codes[guess]) & self._hidden).sum()
        return f"reveals {cells} of {self._hidden.sum()} hidden cells, and starts a shortest finish"
