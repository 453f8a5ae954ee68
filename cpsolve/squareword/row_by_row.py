"""Likely grids when a slot may hold a word of no list.

A beam search fills the grid row by row. Each slot holds either a known word or, with a small
weight, any string that is spelled like one. So a grid is found for every board that does not
contradict itself, and the grids with the fewest strange words come first.
"""

from typing import NamedTuple

import numpy as np

from cpsolve.squareword.board import SIDE
from cpsolve.squareword.candidates import Candidates
from cpsolve.squareword.clues import PLACES, Clues
from cpsolve.squareword.vocabulary import Floats, Integers, Vocabulary, line_keys, slots_of

# A partial grid this much lighter than the best has no hope, even if the best goes wrong later.
_HOPELESS = 1e-9
# The secret should be a double square, but symmetric ones are so many that they need a harsh cost.
_REPEATED_WORD_WEIGHT = 1e-4


class _Prefixes(NamedTuple):
    """What each partial grid in the beam has in one slot."""

    node: Integers
    """In the trie of known words, where 0 means that none starts this way."""
    stray_weight: Floats
    last_letter: Integers
    hints_met: Integers
    weight: Floats
    """Of all the ways to complete the slot."""

    def take(self, kept: Integers) -> "_Prefixes":
        return _Prefixes._make(field[kept] for field in self)


class _Slot:
    """Weighs prefixes. `outlook`, by [place, letter], is what the crossing slots expect."""

    def __init__(self, vocabulary: Vocabulary, clues: Clues, slot: int, outlook: Floats) -> None:
        size = len(vocabulary.alphabet)
        self._hint_bits = clues.hint_bits[slot]
        self._chain = vocabulary.letter_chain * clues.allowed[slot][:, None, :]
        zero = np.zeros(1, np.intp)
        self.start = _Prefixes(
            zero + 1, np.array([vocabulary.stray_weight]), zero, zero, np.ones(1)
        )

        words = vocabulary.codes[clues.fitting[slot]]
        weights = vocabulary.weights[clues.fitting[slot]]
        expected = outlook[PLACES, words]
        self._known: list[Floats] = []
        self._children: list[Integers] = []
        nodes = np.ones(len(words), np.intp)
        for place in range(SIDE):
            edges = nodes * size + words[:, place]
            ahead = weights * expected[:, place + 1 :].prod(axis=1)
            known = np.bincount(edges, ahead, (nodes.max(initial=1) + 1) * size).astype(float)
            used = np.flatnonzero(known > 0)
            children = np.zeros(len(known), np.int32)
            children[used] = np.arange(1, len(used) + 1)
            self._known.append(known.reshape(-1, size))
            self._children.append(children.reshape(-1, size))
            nodes = children[edges]

        # By [place][hints met before it, letter], the weight of the strings that can follow.
        self._endings: list[Floats] = []
        met = np.arange(clues.all_hints[slot] + 1)[:, None]
        after = (met == clues.all_hints[slot]) * np.ones(size)
        for place in reversed(range(SIDE)):
            self._endings.insert(0, after[met | self._hint_bits[place], np.arange(size)])
            after = (self._endings[0] * outlook[place]) @ self._chain[place].T

    def options(self, prefixes: _Prefixes, place: int) -> Floats:
        """By [prefix, next letter], the weight of all the completions."""
        stray = self._chain[place][prefixes.last_letter] * self._endings[place][prefixes.hints_met]
        weights: Floats = self._known[place][prefixes.node] + prefixes.stray_weight[:, None] * stray
        return weights

    def extend(self, before: _Prefixes, place: int, letters: Integers, weight: Floats) -> _Prefixes:
        return _Prefixes(
            self._children[place][before.node, letters],
            before.stray_weight * self._chain[place][before.last_letter, letters],
            letters,
            before.hints_met | self._hint_bits[place][letters],
            weight,
        )


def likely_grids(vocabulary: Vocabulary, clues: Clues, width: int) -> Candidates:
    """Up to `width` grids that fit a board, with weights on the scale of the listed ones."""
    size = len(vocabulary.alphabet)
    outlook = np.array([_row_outlook(vocabulary, clues, row) for row in range(SIDE)])
    columns = [_Slot(vocabulary, clues, SIDE + c, outlook[:, c]) for c in range(SIDE)]
    downs = [column.start for column in columns]
    grids = np.zeros((1, SIDE, SIDE), np.uint8)
    weights = np.ones(1)
    for r in range(SIDE):
        row = _Slot(vocabulary, clues, r, np.ones((SIDE, size)))
        across = row.start.take(np.zeros(len(grids), np.intp))
        for c, column in enumerate(columns):
            row_options, column_options = row.options(across, c), column.options(downs[c], r)
            other_slots = weights / (across.weight * downs[c].weight)
            options = (other_slots[:, None] * row_options * column_options).ravel()
            best = np.flatnonzero(options > options.max() * _HOPELESS)
            if len(best) > width:
                best = best[np.argpartition(-options[best], width)[:width]]
            kept, letters = np.divmod(best, size)
            grids, weights = grids[kept], options[best]
            grids[:, r, c] = letters
            downs = [down.take(kept) for down in downs]
            downs[c] = column.extend(downs[c], r, letters, column_options[kept, letters])
            across = row.extend(across.take(kept), c, letters, row_options[kept, letters])
    repeats = (np.diff(np.sort(line_keys(slots_of(grids)))) == 0).sum(axis=1)
    return Candidates(grids, weights * _REPEATED_WORD_WEIGHT**repeats, np.ones(len(grids)))


def _row_outlook(vocabulary: Vocabulary, clues: Clues, row: int) -> Floats:
    """By [column, letter], the chance of the letter, going by this row alone."""
    words, size = clues.fitting[row], len(vocabulary.alphabet)
    weights = vocabulary.weights[words]
    known = np.array([np.bincount(cells, weights, size) for cells in vocabulary.codes[words].T])
    stray_share = vocabulary.stray_weight / vocabulary.weights.sum()
    outlook: Floats = known / (weights.sum() or 1) + stray_share * clues.allowed[row]
    return outlook
