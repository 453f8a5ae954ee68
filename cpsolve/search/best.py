"""The fills of the commonest words, found by letting in rarer words a stage at a time.

A stage finds every fill whose words all rank within a bound. Whatever a later stage adds has a
rarer word than any of those, so each stage's fills can be given out, in order, for good.
"""

import heapq
import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from cpsolve.backends.base import Backend
from cpsolve.backends.registry import find_backend
from cpsolve.errors import Incomplete, InputError
from cpsolve.execution.options import Progress, RunOptions
from cpsolve.formula.passes import to_formula
from cpsolve.problem.fill import Fill
from cpsolve.problem.problem import Problem, statement_of
from cpsolve.problem.rules.words import IsWord
from cpsolve.problem.statement import Statement
from cpsolve.search.run import Run
from cpsolve.search.settling import settle_objective
from cpsolve.search.variety import Chooser, Variety
from cpsolve.words.lexicon import Lexicon

if TYPE_CHECKING:
    from distributed import Client

MOST_CELLS_WITH_BLOCKS = 49

# Time and fills grow as high powers of the bound: it leaps only while stages are quick and empty.
_FIRST_BOUND = 20
_LEAP, _STEP = 1.7, 1.2
_QUICK_SECONDS = 0.1


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class RankedFill(Fill):
    """A fill from `best`."""

    rarest_word: str
    rank: int
    """That of its rarest word: the least `top` that gives this fill."""
    rank_sum: int


def best(
    problem: Problem,
    *,
    limit: int = 10,
    max_word_uses: int | None = None,
    max_shared_words: int | None = None,
    min_gap: int = 0,
    backend: str | Backend = "auto",
    jobs: int | None = None,
    time_limit: float | None = None,
    scheduler: "str | Client | None" = None,
    progress: Callable[[Progress], object] | None = None,
) -> Generator[RankedFill, None, None]:
    """Fills in order of their rarest word's rank, then their ranks' sum, then their letters.

    Each is the earliest not yet given that puts no word in more than `max_word_uses` fills, shares
    at most `max_shared_words` with any other, and shares none with the `min_gap` before it.
    At the time limit this raises Incomplete; the fills given until then are exactly the best.
    """
    options = RunOptions(jobs, time_limit, scheduler=scheduler, progress=progress)
    variety = Variety(limit, max_word_uses, max_shared_words, min_gap)
    statement = statement_of(problem)
    with suppress(Incomplete):  # bad input is refused now, but lack of time only by the loop
        options.in_time(lambda: _check_hopeful(statement))
    statement.lexicon.warn_if_alphabetical()
    return _best(statement, variety, find_backend(backend), options)


def _check_hopeful(statement: Statement) -> None:
    grid = statement.grid
    formula = to_formula(statement).formula
    settled = {v for table in formula.word_tables if len(table.rows) < 2 for v in table.variables}
    open_cells = formula.letter_variables - len(settled)
    if not grid.is_rectangle and open_cells > MOST_CELLS_WITH_BLOCKS:
        raise InputError(
            f"finding the best fills of a grid with blocks and {open_cells} open cells is hopeless "
            f"(the most is {MOST_CELLS_WITH_BLOCKS}): for a good fill, use `optimize` with "
            "--minimize rank or --maximize score, and a --time-limit"
        )


def _best(
    statement: Statement, variety: Variety, backend: Backend, options: RunOptions
) -> Generator[RankedFill, None, None]:
    chooser = Chooser(variety, statement.ranked_lines)
    try:
        if (settled := settle_objective(statement, backend, options)) is None:
            return
        statement = settled
        yield from chooser.choose(_Stages(statement, backend, options).fills(chooser))
    except Incomplete as error:
        raise Incomplete(error.status, chooser.given, error.reason) from None
    chooser.notify_if_short(statement, backend, options)


class _Stages:
    def __init__(self, statement: Statement, backend: Backend, options: RunOptions) -> None:
        self._statement = statement
        self._backend = backend
        self._options = options
        self._lines = statement.ranked_lines
        if not self._lines:
            raise InputError("every slot has its own list, so no word has a rank")
        lexicon = statement.lexicon
        self._words = {len(line): lexicon.of_length(len(line)) for line in self._lines}
        self._ranks = {w: lexicon.rank(w) or 0 for words in self._words.values() for w in words}

    def fills(self, chooser: Chooser) -> Iterator[RankedFill]:
        """In order, less some that the chooser could never take."""
        done, bound, last = -1, _FIRST_BOUND, max(self._ranks.values())
        while done < last:
            started = time.monotonic()
            new = (fill for fill in self._stage(bound, chooser.spent) if fill.rank > done)
            ordered = (
                sorted(new, key=_order)
                if chooser.variety.is_choosy
                else heapq.nsmallest(min(chooser.variety.limit, sys.maxsize), new, key=_order)
            )
            is_quick = not ordered and time.monotonic() - started < _QUICK_SECONDS
            yield from ordered
            done, bound = bound, int(bound * (_LEAP if is_quick else _STEP)) + 1

    def _stage(self, bound: int, spent: set[str]) -> Iterator[RankedFill]:
        statement = self._statement
        allowed = {
            length: [word for word in words if self._ranks[word] <= bound and word not in spent]
            for length, words in self._words.items()
        }
        if not all(allowed.values()):
            return
        common = Lexicon(allowed, statement.lexicon.spelling)
        rules = [IsWord("its words are common", line, common) for line in self._lines]
        narrowed = replace(statement, added_rules=(*statement.added_rules, *rules))
        # Unless just the slots are ranked, a fill's image can rank worse, and miss this stage.
        to_check = statement.symmetries if set(self._lines) != set(statement.grid.slots) else ()
        with Run(narrowed, self._backend, self._options.in_stage(f"ranks up to {bound:,}")) as run:
            for fill in run:
                if not any(statement.smaller_images(fill, to_check)):
                    words = self._spell(fill)
                    ranks = list(map(self._ranks.__getitem__, words))
                    rarest = words[ranks.index(max(ranks))]
                    plain = fill.grid, fill.letters, fill.lexicon
                    yield RankedFill(
                        *plain, rarest, max(ranks), sum(ranks), ranked_lines=self._lines
                    )

    def _spell(self, fill: Fill) -> list[str]:
        letter = fill.letters.__getitem__
        return ["".join(map(letter, line)) for line in self._lines]


def _order(fill: RankedFill) -> tuple[int, int, tuple[str, ...]]:
    return fill.rank, fill.rank_sum, fill.letters
