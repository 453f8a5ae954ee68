"""Searching again in a part of a filled grid, with the rest held as it is.

Such a search takes milliseconds, so it runs in this thread, on the propagation engine.
"""

import heapq
import random
import time
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import replace
from itertools import pairwise

from cpsolve.backends.base import Backend, Request, Settings
from cpsolve.backends.registry import find_backend
from cpsolve.execution.options import RunOptions
from cpsolve.formula.primitives import Cube, Formula, Row, Table
from cpsolve.search.row_sets import RowSets, members

ENGINE = "native:general"


def has_neighbourhoods(backend: Backend) -> bool:
    """Other backends do their own search, so that they can check the native one."""
    return backend.spec.split(":")[0] == "native"


class Neighbourhoods:
    def __init__(self, formula: Formula) -> None:
        self._formula = formula
        self._row_sets = RowSets()
        self._neighbours: list[set[int]] = [set() for _ in range(formula.letter_variables)]
        for table in formula.word_tables:
            letters = (v for v in table.variables if v < formula.letter_variables)
            for one, other in pairwise(letters):
                self._neighbours[one].add(other)
                self._neighbours[other].add(one)

    def around(self, centre: Iterable[int], size: int, chance: random.Random) -> set[int]:
        """Some letter variables and those near them. Steps of random length vary the shape."""
        frontier = [(0.0, variable) for variable in sorted(centre)]
        free: set[int] = set()
        while frontier and (len(free) < size or not frontier[0][0]):
            distance, variable = heapq.heappop(frontier)
            if variable not in free:
                free.add(variable)
                for other in self._neighbours[variable] - free:
                    heapq.heappush(frontier, (distance + chance.uniform(0.5, 1.5), other))
        return free

    def holding(
        self, solution: Row, free: Set[int], changing: int | None = None
    ) -> tuple[Table, dict[int, Table]]:
        """A table that holds the other letters, and by number, what is left of each open table.
        That numbered `changing` loses the solution's own row too."""
        held = {v: value for v, value in enumerate(solution) if v not in free}
        tables = {}
        for number, table in enumerate(self._formula.word_tables):
            if not all(map(held.__contains__, table.variables)):
                kept = self._row_sets.agreeing(table, held)
                if number == changing:
                    kept &= ~self._row_sets.agreeing(table, dict(enumerate(solution)))
                if kept.bit_count() < len(table.rows):
                    table = table._replace(rows=tuple(map(table.rows.__getitem__, members(kept))))
                tables[number] = table
        return Table(tuple(held), (tuple(held.values()),)), tables

    def with_tables(self, held: Table, tables: Iterable[Table]) -> Formula:
        tables = (*tables, held) if held.variables else tuple(tables)
        return replace(self._formula, word_tables=tables, rectangle=None)


class _Over(Exception):
    pass


class Probe:
    """A formula, ready for short searches."""

    def __init__(self, formula: Formula, options: RunOptions, seed: int | None = None) -> None:
        backend = find_backend(ENGINE)
        tuning = backend.strategy(formula, Request(few=True)).tuning
        self._solver = backend.load(formula, Settings(seed, tuning=tuning))
        self._formula = formula
        self._options = options

    def search(
        self, cube: Cube, seconds: float, is_enough: Callable[[Iterator[Row]], bool]
    ) -> bool:
        """Pass each batch, even if empty, to `is_enough`. Returns whether it saw everything."""
        give_up = min(time.monotonic() + seconds, self._options.deadline)

        def emit(size: int, records: bytes) -> None:
            if is_enough(self._formula.unpack(records)) or time.monotonic() > give_up:
                raise _Over

        self._options.check_time()
        try:
            self._solver.run(cube, emit)
        except _Over:
            return False
        return True
