"""The assistant: from a board to the next guesses, and whole games."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cpsolve import kernels
from cpsolve.errors import InputError
from cpsolve.squareword.board import (
    Board,
    Square,
    SquareLike,
    feedback,
    guessed_letters,
    letters_of,
    parse_secret,
)
from cpsolve.squareword.candidates import Candidates, find_candidates
from cpsolve.squareword.clues import Clues
from cpsolve.squareword.finishing import Finish
from cpsolve.squareword.ranking import Ranking, Rating
from cpsolve.squareword.row_by_row import likely_grids
from cpsolve.squareword.vocabulary import Vocabulary, five_letter_words, slots_of
from cpsolve.words.loading import WordSource

Basis = Literal["words", "guesses", "rows"]

_NOTES: dict[Basis, str | None] = {
    "words": None,
    "guesses": "no grid of the word list fits, so the search was widened to the guess list",
    "rows": "no grid of listed words fits, so this reasons row by row, and allows unlisted words",
}
_BEAM_WIDTH = 4000
# While the listed grids are this few, grids with an unlisted word are weighed beside them.
_FEW_GRIDS = 300
_HEDGING_BEAM_WIDTH = 600


@dataclass(frozen=True)
class Suggestion:
    guess: str
    expected_turns: float
    """From here to the end, this guess included. An estimate, unless the grid is known."""
    reason: str


@dataclass(frozen=True)
class Advice:
    suggestions: tuple[Suggestion, ...]
    """Best first. A solved board has none."""
    grids: int | None
    """How many are still possible, or None when reasoning row by row."""
    is_estimate: bool
    """Whether `grids` comes from a sample."""
    basis: Basis
    """What the grids are made of: the word list, the guess list too, or any letters."""
    grid: Square | None = None
    """The rows of the only grid that is still possible."""
    plan: tuple[str, ...] = ()
    """The fewest guesses that finish `grid`, starting with the first suggestion."""

    @property
    def note(self) -> str | None:
        """What to tell the player if the word list did not suffice."""
        return _NOTES[self.basis]


class Assistant:
    """Advises on any number of boards, with one pair of lists.

    `words` is the list that grids are made from, commonest first, and by default the built-in one.
    `guesses` is the list that the game accepts, and by default `words`. Each is anything that
    `load_words` takes.
    """

    def __init__(self, words: WordSource | None = None, guesses: WordSource | None = None) -> None:
        kernels.require("the Squareword assistant")  # a solver would take minutes a turn
        self._listed = five_letter_words(words)
        self._guesses = None if guesses is None else five_letter_words(guesses, "guess list")
        self._vocabulary = Vocabulary(self._listed, self._guesses)
        self._opening: dict[int, Advice] = {}

    def suggest(self, board: Board | None = None, limit: int = 5) -> Advice:
        """Up to `limit` next guesses. The same board always gets the same advice."""
        if limit < 1:
            raise InputError(f"the limit must be at least 1, not {limit}")
        if board is not None and board.guesses:
            return self._advise(board, limit)
        if limit not in self._opening:
            self._opening[limit] = self._advise(Board(), limit)
        return self._opening[limit]

    def candidates(self, board: Board) -> list[Square]:
        """The grids that fit a board, likeliest first.

        They are a sample if the advice's count is an estimate, and the likeliest if it has none.
        """
        vocabulary = self._vocabulary_for(board)
        _, found = _find(vocabulary, Clues(board, vocabulary))
        grids = found.grids[np.argsort(-found.weights, kind="stable")]
        return list(dict.fromkeys(map(vocabulary.decode, grids)))  # a sample can repeat a grid

    def play(self, secret: SquareLike) -> Board:
        """Play a whole game, seeing only the feedback. The last board lists the guesses."""
        rows = parse_secret(secret)
        if strange := set(letters_of("".join(rows))).difference(self._vocabulary.alphabet):
            raise InputError(
                f"the secret {'/'.join(rows)} has the letter '{min(strange)}', which no word has"
            )
        board = Board()
        while not board.is_solved:
            board = feedback(rows, [*board.guesses, self.suggest(board, 1).suggestions[0].guess])
        return board

    def _vocabulary_for(self, board: Board) -> Vocabulary:
        guessed = guessed_letters(board.guesses)
        if set(guessed).issubset(self._vocabulary.alphabet):
            return self._vocabulary
        return Vocabulary(self._listed, self._guesses, guessed)

    def _advise(self, board: Board, limit: int) -> Advice:
        vocabulary = self._vocabulary_for(board)
        clues = Clues(board, vocabulary)
        basis, found = _find(vocabulary, clues)
        if board.is_solved:
            return Advice((), 1, False, basis, vocabulary.decode(found.grids[0]))
        ranking = Ranking(vocabulary, clues, _hedged(vocabulary, clues, basis, found))
        if basis != "rows" and len(found.grids) == 1 and not found.is_sample:
            finish = Finish(vocabulary, clues, found.grids[0])
            openings, plan = finish.choose(ranking, limit)
            suggestions = tuple(Suggestion(*opening) for opening in openings)
            return Advice(suggestions, 1, False, basis, vocabulary.decode(found.grids[0]), plan)
        suggestions = tuple(_explain(vocabulary, r) for r in ranking.best(limit)[:limit])
        suggestions = suggestions or (_last_resort(vocabulary, clues, found),)
        return Advice(
            suggestions, None if basis == "rows" else _count(found), found.is_sample, basis
        )


def suggest(
    board: Board | None = None,
    words: WordSource | None = None,
    guesses: WordSource | None = None,
    *,
    limit: int = 5,
) -> Advice:
    """The best next guesses for one board. For several boards, keep an Assistant."""
    return Assistant(words, guesses).suggest(board, limit)


def _find(vocabulary: Vocabulary, clues: Clues) -> tuple[Basis, Candidates]:
    listed = [words[words < vocabulary.listed_count] for words in clues.fitting]
    if len((found := find_candidates(vocabulary, listed)).grids):
        return "words", found
    can_widen = len(vocabulary.words) > vocabulary.listed_count
    if can_widen and len((found := find_candidates(vocabulary, clues.fitting)).grids):
        return "guesses", found
    return "rows", likely_grids(vocabulary, clues, _BEAM_WIDTH)


def _hedged(vocabulary: Vocabulary, clues: Clues, basis: Basis, found: Candidates) -> Candidates:
    """Add the likeliest grids that have a word beyond the basis, as the secret may be one."""
    if basis == "rows" or found.is_sample or len(found.grids) > _FEW_GRIDS:
        return found
    likely = likely_grids(vocabulary, clues, _HEDGING_BEAM_WIDTH)
    words = vocabulary.find(slots_of(likely.grids))
    end = vocabulary.listed_count if basis == "words" else len(vocabulary.words)
    is_new = ((words < 0) | (words >= end)).any(axis=1)
    weights = np.concatenate([found.weights, likely.weights[is_new]])
    grids = np.concatenate([found.grids, likely.grids[is_new]])
    return Candidates(grids, weights, np.ones(len(grids)))


def _count(found: Candidates) -> int:
    """An estimate keeps two figures."""
    count = round(float(found.stands_for.sum()))
    return round(count, 1 - int(math.log10(count or 1))) if found.is_sample else count


def _explain(vocabulary: Vocabulary, rating: Rating) -> Suggestion:
    reason = f"reveals about {rating.cells:.1f} cells"
    if rating.settles is None:
        reason += ", going by a sample of the grids"
    else:
        reason += f", and leaves one likely grid {rating.settles:.0%} of the time"
    return Suggestion(vocabulary.guesses[rating.guess], round(float(rating.turns), 2), reason)


def _last_resort(vocabulary: Vocabulary, clues: Clues, found: Candidates) -> Suggestion:
    """When no listed guess can reveal or tell anything, try a row of the likeliest grid."""
    unsolved = vocabulary.decode(found.grids[found.weights.argmax()][clues.hidden.any(axis=1)])
    reason = "no listed guess would help, so this is a row of the likeliest grid"
    return Suggestion(unsolved[0], float(len(unsolved)), reason)
