"""The rules of a pattern as clauses.

They are written afresh here, with nothing taken from the checker or the counters, so that each is
a test of the others. Cells that the symmetry ties together share one variable, true for white.
Connectivity has no compact clauses, so `cuts` supplies those that a solution turns out to break.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product

from pysat.card import ITotalizer
from pysat.formula import IDPool

from cpsolve.patterns.bounds import Bound
from cpsolve.patterns.pattern import WHITE, Cell, Pattern, lines, white_cells
from cpsolve.patterns.rules import SHORTEST_WORD, Rules
from cpsolve.problem.grid import BLOCK

Clause = list[int]
Sides = tuple[int, int]


class Model:
    def __init__(self, size: int, rules: Rules, blocks: Bound, words: Bound, length: Bound) -> None:
        self._size = size
        self._pool = IDPool()
        self._white: dict[Cell, int] = {
            cell: self._pool.id(_representative(cell, size, rules.mirror))
            for cell in product(range(size), range(size))
        }
        self.cell_variables = range(1, self._pool.top + 1)
        self._false = self._pool.id("false")
        self.clauses: list[Clause] = [[-self._false], list(self.cell_variables)]

        starts: list[int] = []
        for direction, line in lines(size, size):
            # A line in the second half repeats one in the first, backwards.
            index = line[0][direction == "down"]
            if 2 * index >= size:
                continue
            white = [self._white[cell] for cell in line]
            if index == 0 and rules.edge_rule:
                self.clauses.append(white)
            self._limit_runs(white, rules.style == "british", length)
            if rules.style == "british":
                self._check_half(white, [self._crossed(cell, direction) for cell in line])
            if not words.is_open:
                starts += self._word_starts(white) * (1 if 2 * index == size - 1 else 2)
        self._limit_count([-variable for variable in self._white.values()], blocks)
        self._limit_count(starts, words)

    def forbid_areas(self, white: Iterable[Sides], black: Iterable[Sides]) -> int:
        """A literal that, while assumed, rules out rectangles of one colour, either way round."""
        switch: int = self._pool.id()
        areas = {
            frozenset(sign * self._white[top + r, left + c] for r, c in product(*map(range, sides)))
            for sign, shapes in ((-1, white), (1, black))
            for shape in shapes
            for sides in (shape, shape[::-1])
            for top, left in product(*(range(self._size - side + 1) for side in sides))
        }
        self.clauses += sorted([-switch, *sorted(area)] for area in areas)
        return switch

    def inner_blocks(self) -> list[int]:
        """A literal for a block at each cell that leaves room for a word towards every border."""
        inner = range(SHORTEST_WORD, self._size - SHORTEST_WORD)
        return sorted({-self._white[cell] for cell in product(inner, inner)})

    def pattern(self, literals: Sequence[int]) -> Pattern:
        """The pattern in which `cell_variables` have these values."""
        colours = "".join(WHITE if literals[v - 1] > 0 else BLOCK for v in self._white.values())
        size = self._size
        return Pattern(tuple(colours[at : at + size] for at in range(0, size * size, size)))

    def cuts(self, pattern: Pattern) -> list[Clause]:
        """Clauses that rule out the way in which a pattern falls apart; none if it is connected."""
        white = white_cells(pattern)
        regions = []
        rest = set(white)
        while rest:
            region = [min(rest)]
            rest.remove(region[0])
            for cell in region:
                touching = rest.intersection(_neighbours(cell))
                rest -= touching
                region += touching
            regions.append(region)
        if len(regions) == 1:
            return []
        clauses = []
        for index, region in enumerate(regions):
            wall = {near for cell in region for near in _neighbours(cell)} - white
            inside, outside = self._white[region[0]], self._white[regions[index - 1][0]]
            clauses.append(sorted({-inside, -outside, *map(self._at, wall)}))
        return clauses

    def _limit_runs(self, white: list[int], allow_single: bool, length: Bound) -> None:
        padded = [self._false, *white, self._false]
        for run in range(2 if allow_single else 1, self._size + 1):
            if run >= SHORTEST_WORD and length.admits(run):
                continue
            too_long = length.most is not None and run > length.most
            for start in range(1, self._size - run + 2):
                ends = [] if too_long else [padded[start - 1], padded[start + run]]
                self.clauses.append(ends + [-cell for cell in padded[start : start + run]])
            if too_long:
                return

    def _check_half(self, white: list[int], crossed: list[int]) -> None:
        """The British rules: half of a word's cells, rounded up, are checked, and spread out."""
        padded = [self._false, *white, self._false]
        for at in range(self._size - 1):
            unchecked_pair = [-white[at], -white[at + 1], crossed[at], crossed[at + 1]]
            for outer in (at - 1, at + 2):
                self.clauses.append([*unchecked_pair, padded[outer + 1]])
                self.clauses.append(
                    [*unchecked_pair, crossed[outer] if 0 <= outer < self._size else self._false]
                )

        # The surplus is a word's checked cells so far, less its unchecked ones. It must end at 0
        # or 1, and a pair of unchecked cells needs a checked one, so it falls by a third at best.
        surplus = {0: -self._false}
        for at in range(self._size):
            left = self._size - 1 - at
            possible = range(-min(at // 3 + 1, left + 1), min(at + 1, left // 3 + 2) + 1)
            after = {value: self._pool.id() for value in possible}
            self.clauses.append([white[at], after[0]])
            for value, holds in surplus.items():
                for change, otherwise in ((1, -crossed[at]), (-1, crossed[at])):
                    result = after.get(value + change, self._false)
                    self.clauses.append([-holds, -white[at], otherwise, result])
            for value in set(possible) - {0, 1}:
                self.clauses.append([-after[value], -padded[at], -white[at], padded[at + 2]])
            surplus = after

    def _crossed(self, cell: Cell, direction: str) -> int:
        """True if a cell has a white neighbour to either side of its line."""
        row, column = cell
        down, right = (1, 0) if direction == "across" else (0, 1)
        sides = (row - down, column - right), (row + down, column + right)
        return -self._all_of(-self._at(side) for side in sides)

    def _word_starts(self, white: list[int]) -> list[int]:
        before = [self._false, *white]
        return [
            self._all_of([-before[at], white[at], white[at + 1]])
            for at in range(self._size - SHORTEST_WORD + 1)
        ]

    def _all_of(self, literals: Iterable[int]) -> int:
        parts = list(literals)
        result: int = self._pool.id()
        self.clauses += [[-result, part] for part in parts]
        self.clauses.append([result, *(-part for part in parts)])
        return result

    def _limit_count(self, literals: Sequence[int], bound: Bound) -> None:
        if bound.most is not None:
            self._at_most(literals, bound.most)
        if bound.least:
            self._at_most([-literal for literal in literals], len(literals) - bound.least)

    def _at_most(self, literals: Sequence[int], most: int) -> None:
        """Symmetry repeats most literals equally often. Counting those once is much faster."""
        if most >= len(literals):
            return
        if most < 0:
            self.clauses.append([self._false])
            return
        repeats = Counter(literals)
        weight = max(repeats.values())
        heavy = self._tally([x for x in repeats if repeats[x] == weight], most // weight + 1)
        light = self._tally([x for x in literals if repeats[x] < weight], most + 1)
        for spent, reached in enumerate(light):
            too_many = (most - spent) // weight + 1
            if too_many < len(heavy):
                self.clauses.append([-reached, -heavy[too_many]])

    def _tally(self, literals: list[int], highest: int) -> list[int]:
        """For each number from 0 to `highest`, a literal that holds if that many of these do."""
        if not literals:
            return [-self._false]
        with ITotalizer(literals, ubound=highest - 1, top_id=self._pool.top) as totalizer:
            self._pool.top = max(self._pool.top, totalizer.top_id)
            self.clauses += totalizer.cnf.clauses
            return [-self._false, *totalizer.rhs[:highest]]

    def _at(self, cell: Cell) -> int:
        """The variable of a cell. Beyond the border, all is black."""
        return self._white.get(cell, self._false)


def _representative(cell: Cell, size: int, mirror: bool) -> Cell:
    row, column = cell
    opposite_row, opposite_column = size - 1 - row, size - 1 - column
    if mirror:
        return min(row, opposite_row), min(column, opposite_column)
    return min(cell, (opposite_row, opposite_column))


def _neighbours(cell: Cell) -> tuple[Cell, ...]:
    row, column = cell
    return (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
