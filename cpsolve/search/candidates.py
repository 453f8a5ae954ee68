"""The words that a slot has in some fill."""

import random
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import index
from typing import TYPE_CHECKING

from cpsolve.backends.base import Backend
from cpsolve.backends.registry import find_backend
from cpsolve.errors import Incomplete, InputError
from cpsolve.execution.loop import Execution
from cpsolve.execution.options import Progress, RunOptions
from cpsolve.formula.primitives import Cube, Row, Table
from cpsolve.problem.grid import Cells
from cpsolve.problem.places import Line
from cpsolve.problem.problem import Problem, statement_of
from cpsolve.problem.slot_names import find_slot
from cpsolve.problem.statement import Statement
from cpsolve.search.fill_task import FillTask
from cpsolve.search.settling import settle_objective

if TYPE_CHECKING:
    from distributed import Client

# How many cells around the slot are freed, in turn, to fit another word into a known fill.
_REPAIR_SIZES = (15, 30, 45)
_FIRST_PATIENCE_SECONDS = 0.02
_SECONDS_WORTH_A_LOAD = 0.05


def candidates(
    problem: Problem,
    slot: Line | str,
    *,
    backend: str | Backend = "auto",
    jobs: int | None = None,
    time_limit: float | None = None,
    scheduler: "str | Client | None" = None,
    progress: Callable[[Progress], object] | None = None,
    on_word: Callable[[str], object] | None = None,
) -> list[str]:
    """Each word that a slot has in some fill, in any orientation, in rank order.

    The slot is one of `problem.slots`, or a name such as "row1", "col2", "17A" or "3D". At the time
    limit this raises Incomplete. `on_word` is told of each word as it is found.
    """
    options = RunOptions(jobs, time_limit, scheduler=scheduler, progress=progress)
    statement = replace(statement_of(problem), one_orientation=False)
    grid = statement.grid
    cells = find_slot(grid, slot) if isinstance(slot, str) else tuple(map(index, slot))
    if cells not in grid.slots:
        raise InputError(f"{slot} is not a slot")
    chosen = find_backend(backend)
    found: set[str] = set()

    def note(word: str) -> None:
        found.add(word)
        if on_word:
            on_word(word)

    try:
        if (settled := settle_objective(statement, chosen, options)) is None:
            return []
        statement = settled
        _Hunt(statement, cells, chosen, options, note).run()
    except Incomplete as error:
        raise Incomplete(error.status, len(found), error.reason) from None
    lexicon = statement.own_lists.get(cells, statement.lexicon)
    return sorted(found, key=lambda word: (lexicon.rank(word) or 0, word))


class _Hunt:
    """It ends when a complete search has found no fill with any of the words that are left."""

    def __init__(
        self,
        statement: Statement,
        cells: Cells,
        backend: Backend,
        options: RunOptions,
        note: Callable[[str], None],
    ) -> None:
        self._statement = statement
        self._cells = cells
        self._backend = backend
        self._options = options
        self._note = note
        self._formula = formula = FillTask(statement, backend, None).formula
        self._variables = tuple(dict.fromkeys(formula.cells[cell] for cell in cells))
        self._table = next((t for t in formula.word_tables if t.variables == self._variables), None)
        self._left = dict.fromkeys(self._table.rows if self._table else ())
        self._seen: set[Row] = set()
        self._latest: Row = ()

    def run(self) -> None:
        from cpsolve.search.neighbourhoods import has_neighbourhoods  # these modules need numpy
        from cpsolve.search.reach import is_within_reach

        if self._table is None or is_within_reach(self._formula):
            self._search(to_the_end=True)
        elif has_neighbourhoods(self._backend) and not self._statement.predicates:
            self._try_each_word()
        else:
            while self._left and not self._search(to_the_end=False):
                pass

    def _see(self, solution: Row) -> None:
        row = tuple([solution[variable] for variable in self._variables])
        if row not in self._seen:
            self._seen.add(row)
            self._left.pop(row, None)
            self._latest = solution
            letters = self._formula.letters(solution)
            self._note("".join([letters[cell] for cell in self._cells]))

    def _search(self, to_the_end: bool) -> bool:
        """For fills with the words that are left. Returns whether there can be no more words."""
        import numpy as np

        task = FillTask(self._statement, self._backend, None, None if to_the_end else 100)
        task.formula = formula = replace(task.formula, word_tables=self._tables(tuple(self._left)))
        with Execution(task, self._options.in_stage("fills")) as search:
            for batch in iter(search.take, None):
                solutions = np.frombuffer(batch.records, formula.typecode).reshape(batch.size, -1)
                words = np.ascontiguousarray(solutions[:, self._variables])
                as_bytes = words.view(f"V{words[0].nbytes}").ravel()
                for place in np.unique(as_bytes, return_index=True)[1]:
                    self._see(tuple(solutions[place].tolist()))
                if self._table and not (self._left and to_the_end):
                    return not self._left
        return True

    def _tables(self, rows: tuple[Row, ...]) -> tuple[Table, ...]:
        tables = self._formula.word_tables
        return tuple(t._replace(rows=rows) if t is self._table else t for t in tables)

    def _try_each_word(self) -> None:
        """Most words fit a known fill after a small repair, or fail at once. The others get ever
        longer searches, so that a hard one keeps no easy one waiting."""
        from cpsolve.search.neighbourhoods import Neighbourhoods, Probe

        if self._search(to_the_end=False):
            return
        words = len(self._seen) + len(self._left)
        near, chance = Neighbourhoods(self._formula), random.Random(0)
        patience, due = _FIRST_PATIENCE_SECONDS, 0.0

        def is_enough(solutions: Iterator[Row]) -> bool:
            nonlocal due
            if first := next(solutions, None):
                self._see(first)
            if self._options.progress and time.monotonic() > due:
                due = time.monotonic() + 0.1
                self._options.progress(Progress(1 - len(self._left) / words, len(self._seen), None))
            return bool(first)

        while self._left:
            for size in _REPAIR_SIZES:
                held, tables = near.holding(
                    self._latest, near.around(self._variables, size, chance)
                )
                probe = Probe(near.with_tables(held, tables.values()), self._options)
                for row in list(self._left):
                    probe.search(Cube(self._variables, (row,)), _FIRST_PATIENCE_SECONDS, is_enough)
            probe = Probe(self._formula, self._options)
            for row in list(self._left):
                if patience > _SECONDS_WORTH_A_LOAD:  # only a solver's first search has restarts
                    probe = Probe(self._formula, self._options, chance.getrandbits(31))
                if probe.search(Cube(self._variables, (row,)), patience, is_enough):
                    self._left.pop(row, None)
            patience *= 3
