"""The game's rules on arrays: which words fit a board, and how rows answer guesses."""

import numpy as np
from numpy.typing import NDArray

from cpsolve.errors import InputError
from cpsolve.squareword.board import HIDDEN, SIDE, Board, guessed_letters, tried_by_column
from cpsolve.squareword.vocabulary import Codes, Flags, Integers, Vocabulary

PLACES = np.arange(SIDE)
RESPONSES = 1 << 2 * SIDE
Responses = NDArray[np.uint16]


class Clues:
    """All that a board says. Slots are numbered with the rows first, then the columns."""

    def __init__(self, board: Board, vocabulary: Vocabulary) -> None:
        size, encode = len(vocabulary.alphabet), vocabulary.encode
        self.hidden: Flags = np.array(board.cells) == HIDDEN
        untried = np.ones((SIDE, size), bool)
        for column, letters in enumerate(tried_by_column(board.guesses)):
            untried[column, encode(letters)] = False
        allowed = np.zeros((SIDE, SIDE, size), bool)
        hint_bits = np.zeros((2 * SIDE, SIDE, size), np.uint8)
        for row, (cells, hints) in enumerate(zip(board.cells, board.hints, strict=True)):
            allowed[row] = untried
            allowed[row][:, encode({*guessed_letters(board.guesses)} - {*hints})] = False
            hint_bits[row][:, encode(hints)] = 1 << PLACES[: len(hints)]
            for column, cell in enumerate(cells):
                if cell != HIDDEN:
                    allowed[row, column] = np.arange(size) == encode([cell])
                    hint_bits[row, column] = 0
                elif not allowed[row, column].any():
                    raise InputError(
                        f"row {row + 1} ({board.rows[row]}) cannot be right: the guesses leave no "
                        f"letter for column {column + 1}"
                    )
        self.allowed: Flags = np.concatenate([allowed, allowed.transpose(1, 0, 2)])
        """By [slot, place, letter]."""
        self.hint_bits: Codes = hint_bits
        """By [slot, place, letter], a bit for the hint that this letter would account for."""
        self.all_hints = [(1 << len(hints)) - 1 for hints in board.hints] + [0] * SIDE
        self.fitting = [self._fitting(slot, vocabulary.codes) for slot in range(2 * SIDE)]
        """For each slot, the places in the vocabulary of the words that it could hold."""

    def _fitting(self, slot: int, words: Codes) -> Integers:
        kept = np.arange(len(words))
        for place in range(SIDE):
            kept = kept[self.allowed[slot, place].take(words[kept, place])]
        met = np.bitwise_or.reduce(self.hint_bits[slot, PLACES, words[kept]], axis=1)
        fitting: Integers = kept[met == self.all_hints[slot]]
        return fitting


def hidden_places(rows: Codes, hidden: Flags, alphabet_size: int) -> Codes:
    """By [letter, row], a bit for each of the hidden cells that holds the letter."""
    places = np.zeros((alphabet_size, len(rows)), np.uint8)
    for column in np.flatnonzero(hidden).tolist():
        places[rows[:, column], np.arange(len(rows))] |= 1 << column
    return places


def responses(places: Codes, guesses: Codes) -> Responses:
    """By [guess, row], a number below RESPONSES for what the guess would show in the row."""
    matches = [places[guesses[:, column]] for column in range(SIDE)]
    revealed = np.bitwise_or.reduce([match & 1 << c for c, match in enumerate(matches)])
    codes: Responses = revealed.astype(np.uint16)
    for match in matches:
        codes <<= 1
        codes |= match & ~revealed != 0
    return codes
