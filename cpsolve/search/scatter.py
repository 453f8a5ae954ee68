"""Varied fills of a problem too large to search whole: each is the first of a seeded search."""

import random
from collections.abc import Callable, Iterator, Set
from dataclasses import replace

from cpsolve.backends.base import Backend
from cpsolve.execution.loop import Execution
from cpsolve.execution.options import RunOptions
from cpsolve.formula.primitives import Formula, Row, Rows, Table
from cpsolve.problem.fill import Fill
from cpsolve.problem.statement import Statement
from cpsolve.search.fill_task import FillTask
from cpsolve.search.variety import Chooser

# A search with this small a limit aims at its first fills.
_FEW = 100


def scatter(
    statement: Statement, backend: Backend, options: RunOptions, chooser: Chooser, seed: int
) -> Iterator[Fill]:
    """It ends early only when a complete search has found nothing that the chooser can take."""
    seeds = random.Random(str(seed))

    def first(test: Callable[[Fill], bool], avoided: Set[str], limit: int | None) -> Fill | None:
        own_seed = seeds.getrandbits(31)
        task = FillTask(statement, backend, own_seed, limit)
        barred = chooser.spent | chooser.resting
        task.formula = _without(task.formula, statement, chooser, barred, avoided)
        with Execution(task, replace(options, seed=own_seed, scheduler=None), limit) as search:
            fills = (fill for batch in iter(search.take, None) for fill in task.fills(batch))
            return next(filter(test, fills), None)

    def next_fill() -> Fill | None:
        # The later fills of one search differ only in a corner, so a fill that shares too many
        # words is no reason to read on: start again without those words.
        avoided: set[str] = set()
        while fill := first(lambda fill: not chooser.has_given(fill), avoided, _FEW):
            if chooser.can_take(fill):
                return fill
            shared = chooser.words(fill) & chooser.users.keys()
            if avoided >= shared:
                break
            avoided |= shared
        return first(chooser.can_take, set(), None)

    while not chooser.is_done and (fill := next_fill()):
        chooser.take(fill)
        yield fill


def _without(
    formula: Formula, statement: Statement, chooser: Chooser, barred: Set[str], avoided: Set[str]
) -> Formula:
    """Takes words out of the lines' tables. A table keeps avoided words if it has no others."""
    if not barred and not avoided:
        return formula
    codes = {letter: code for code, letter in enumerate(formula.alphabet)}

    def rows_of(words: Set[str]) -> set[Row]:
        spelled = map(statement.lexicon.spelling.letters, words)
        return {tuple(codes[letter] for letter in letters) for letters in spelled}

    barred_rows, avoided_rows = rows_of(barred), rows_of(avoided)
    lines = {tuple(formula.cells[cell] for cell in line) for line in chooser.lines}
    narrowed: dict[int, Rows] = {}

    def narrow(table: Table) -> Table:
        if table.variables not in lines:
            return table
        if id(table.rows) not in narrowed:
            allowed = tuple(row for row in table.rows if row not in barred_rows)
            preferred = tuple(row for row in allowed if row not in avoided_rows)
            narrowed[id(table.rows)] = preferred or allowed
        return table._replace(rows=narrowed[id(table.rows)])

    return replace(formula, word_tables=tuple(map(narrow, formula.word_tables)))
