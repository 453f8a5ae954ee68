"""Count the squares under a fixed sample of second rows, in this release or any other.

Arguments: a word list, the gap between samples in alphabetical order, and a backend.
"""

import sys
from collections.abc import Callable
from dataclasses import replace

import cpsolve
from cpsolve.backends.registry import find_backend
from cpsolve.extend import Backend, Cube, Emit, Formula, Request, Settings, Solver, Strategy

_WORDS_TOGETHER = 4


class Sampled(Backend, Solver):
    """It keeps all of a backend's choices, but searches only the sample."""

    def __init__(self, spec: str, gap: int) -> None:
        self.spec = spec
        self._backend = find_backend(spec)
        self._gap = gap

    def strategy(self, formula: Formula, request: Request) -> Strategy:
        return replace(self._backend.strategy(formula, request), cubes=1)

    def load(self, formula: Formula, settings: Settings) -> Solver:
        self._search: Callable[[Cube, Emit], None] = self._backend.load(formula, settings).run
        second_row = formula.cells[5:10]
        words = sorted(next(t.rows for t in formula.word_tables if t.variables == second_row))
        # Neighbours stay together, as in a whole run: a solver learns from each for the next.
        self._cubes = [
            Cube(second_row, tuple(words[start : start + _WORDS_TOGETHER]))
            for start in range(self._gap // 2, len(words), self._gap)
        ]
        return self

    def run(self, cube: Cube, emit: Emit) -> None:
        for sampled in self._cubes:
            self._search(sampled, emit)


if __name__ == "__main__":
    words, gap, spec = sys.argv[1:]
    print(cpsolve.count(cpsolve.square(5, words), backend=Sampled(spec, int(gap)), jobs=1))
