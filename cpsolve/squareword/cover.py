"""Finishing a known grid: the fewest guesses that have each hidden letter in its column.

CP-SAT finds the guesses to play. Weighing a guess takes the size of hundreds of covers, each in far
less time than CP-SAT needs to start, so a small search of our own finds those.
"""

from functools import cached_property

import numpy as np

from cpsolve.squareword.board import SIDE
from cpsolve.squareword.vocabulary import Codes, Flags, Integers

_COLUMNS = [((1 << SIDE) - 1) << SIDE * column for column in range(SIDE)]


class OutOfSteps(Exception):
    """The search for a size has used up its allowance."""


class Cover:
    """The (column, letter) pairs that one grid still needs, as five bits for each column."""

    def __init__(self, needs: Flags, guesses: Codes) -> None:
        bits = needs * (1 << (needs.cumsum(axis=1) - needs + SIDE * np.arange(SIDE)[:, None]))
        self.masks: Integers = np.sum([bits[c].take(guesses[:, c]) for c in range(SIDE)], axis=0)
        """The pairs that each guess has."""
        self.pairs = int(np.bitwise_or.reduce(self.masks))
        """Those that are needed, and that some guess has."""
        self.steps = 0
        self._most_steps = 0
        self._verdicts: dict[tuple[int, int], bool] = {}

    @cached_property
    def _kinds(self) -> list[int]:
        """The different masks, fullest first."""
        ordered = np.sort(self.masks)
        kinds = ordered[np.diff(ordered, prepend=0) != 0].tolist()
        return sorted(kinds, key=int.bit_count, reverse=True)

    @cached_property
    def _holders(self) -> dict[int, int]:
        """For each pair, the set of the kinds that have it."""
        kinds = np.array(self._kinds, np.int64)
        return {
            pair: int.from_bytes(np.packbits(kinds & pair != 0, bitorder="little"), "little")
            for pair in _bits(self.pairs)
        }

    def solve(self, pairs: int) -> list[int]:
        """The guesses of a smallest cover of some pairs, each the first of its kind in the list."""
        if not pairs:
            return []
        from ortools.sat.python import cp_model

        kinds, firsts = np.unique(self.masks & pairs, return_index=True)
        is_maximal = (kinds[:, None] & ~kinds == 0).sum(axis=1) == 1
        model = cp_model.CpModel()
        is_played = {guess: model.new_bool_var("") for guess in sorted(firsts[is_maximal].tolist())}
        for pair in _bits(pairs):
            model.add_bool_or(flag for guess, flag in is_played.items() if self.masks[guess] & pair)
        model.minimize(cp_model.LinearExpr.sum(list(is_played.values())))
        solver = cp_model.CpSolver()
        solver.parameters.num_workers = 1
        solver.parameters.catch_sigint_signal = False
        solver.parameters.linearization_level = 2  # the linear relaxation nearly always proves it
        solver.parameters.cp_model_presolve = False
        solver.parameters.cp_model_probing_level = 0
        solver.parameters.symmetry_level = 0
        status = solver.solve(model)
        assert status == cp_model.OPTIMAL, status
        return [guess for guess, flag in is_played.items() if solver.value(flag)]

    def size_after(self, guess: int, steps: int) -> int:
        """The size of a smallest cover of what a guess leaves. It raises OutOfSteps."""
        pairs = self.pairs & ~int(self.masks[guess])
        self._most_steps = self.steps + steps
        size = max((pairs & column).bit_count() for column in _COLUMNS)
        while not self._can_cover(pairs, size):
            size += 1
        return size

    def _can_cover(self, pairs: int, size: int) -> bool:
        """No column may need more than `size` letters."""
        if not pairs:
            return True
        if (pairs, size) not in self._verdicts:
            self._verdicts[pairs, size] = self._search(pairs, size)
        return self._verdicts[pairs, size]

    def _search(self, pairs: int, size: int) -> bool:
        self.steps += 1
        if self.steps > self._most_steps:
            raise OutOfSteps
        # A column that needs a letter from every guess left rules out the guesses that give none.
        usable = -1
        holders = []
        for column in _COLUMNS:
            in_column = [self._holders[pair] for pair in _bits(pairs & column)]
            holders += in_column
            if len(in_column) == size:
                usable &= sum(in_column)
        if size == 1:
            return bool(usable)
        scarcest = min([usable & kinds for kinds in holders], key=int.bit_count)
        while scarcest:
            lowest = scarcest & -scarcest
            if self._can_cover(pairs & ~self._kinds[lowest.bit_length() - 1], size - 1):
                return True
            scarcest ^= lowest
        return False


def _bits(number: int) -> list[int]:
    bits = []
    while number:
        bits.append(number & -number)
        number &= number - 1
    return bits
