"""The fills of the commonest words, found by letting in rarer words a stage at a time.

A stage finds every fill whose words all rank within a bound. Whatever a later stage adds has a
rarer word than any of those, so each stage's fills can be given out, in order, for good.
"""

import heapq
import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress

from cpsolve.backends.base import Backend
from cpsolve.errors import Incomplete, InputError, as_typed
from cpsolve.execution.budget import Budget, Progress
from cpsolve.execution.options import RunOptions, Scheduler
from cpsolve.problem.fill import Fill
from cpsolve.problem.problem import Problem
from cpsolve.search.core.compiled import Compiled
from cpsolve.search.core.reach import MOST_CELLS_WITH_BLOCKS, is_within_reach, open_variables
from cpsolve.search.core.search import Search
from cpsolve.search.select.ranked import RankedFill
from cpsolve.search.select.variety import Chooser, Variety, chosen

# Time and fills grow as high powers of the bound: it leaps only while stages are quick and empty.
_FIRST_BOUND = 20
_LEAP, _STEP = 1.7, 1.2
_QUICK_SECONDS = 0.1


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
    scheduler: Scheduler = None,
    progress: Callable[[Progress], object] | None = None,
) -> Generator[RankedFill, None, None]:
    """Fills in order of their rarest word's rank, then their ranks' sum, then their letters.

    Each is the earliest not yet given that puts no word in more than `max_word_uses` fills, shares
    at most `max_shared_words` with any other, and shares none with the `min_gap` before it.
    At the time limit this raises Incomplete; the fills given until then are exactly the best.
    """
    search = Search.of(problem, backend, Budget(time_limit, progress), RunOptions(jobs, scheduler))
    variety = Variety(limit, max_word_uses, max_shared_words, min_gap)
    if not search.compiled.statement.ranked_lines:
        lack = "its own list" if problem.slots else "wild cells"
        raise InputError(f"every slot has {lack}, so no word has a rank")
    with suppress(Incomplete):  # bad input is refused now, but lack of time only by the loop
        search.budget.enforce(lambda: _check_hopeful(search.compiled))
    problem.words.warn_if_alphabetical()
    return chosen(search, variety, lambda each, chooser: chooser.choose(_in_order(each, chooser)))


def _check_hopeful(compiled: Compiled) -> None:
    grid, open_cells = compiled.statement.grid, len(open_variables(compiled.formula))
    has_blocks = grid.layout is not None and not grid.is_rectangle
    if has_blocks and open_cells > MOST_CELLS_WITH_BLOCKS and not is_within_reach(compiled.formula):
        advice = as_typed(
            "an objective, such as the sum of the slots' ranks, and a time_limit",
            "--minimize rank or --maximize score, and a --time-limit",
        )
        raise InputError(
            f"finding the best fills of a grid with blocks and {open_cells} open cells is hopeless "
            f"(the most is {MOST_CELLS_WITH_BLOCKS}): for a good fill, use `optimize` with {advice}"
        )


def _in_order(search: Search, chooser: Chooser) -> Iterator[RankedFill]:
    """The fills, best first. It may leave out those that the chooser could never take."""
    compiled, statement = search.compiled, search.compiled.statement
    lines = [line for line in statement.ranked_lines if line not in statement.given_lines]
    # A relaxed slot has no table to narrow, so its words are judged only in finished fills.
    strict = [line for line in lines if line not in statement.relaxed_slots]
    by_line = search.budget.enforce(lambda: list(map(compiled.words, strict)))
    lengths = set(map(len, statement.relaxed_slots))
    known = set().union(*by_line, *map(statement.lexicon.of_length, lengths))
    ranks = {word: rank for word in known if (rank := statement.lexicon.rank(word)) is not None}
    least = max((min((ranks.get(w, 0) for w in words), default=0) for words in by_line), default=0)

    def ranked(fill: Fill) -> RankedFill:
        words = list(map(fill.read, lines or statement.ranked_lines))
        own = [ranks.get(word, 0) for word in words]
        return RankedFill(
            fill.grid,
            fill.letters,
            fill.lexicon,
            rarest_word=words[own.index(max(own))],
            rank=max(own),
            rank_sum=sum(own),
            ranked_lines=fill.ranked_lines,
            given=fill.given,
        )

    done, bound, last = -1, max(_FIRST_BOUND, least), max(ranks.values(), default=0)
    bound = bound if strict else last
    while done < last:
        started = time.monotonic()
        allowed = {word for word, rank in ranks.items() if rank <= bound} - chooser.spent
        stage = search.over(compiled.narrowed(strict, allowed.__contains__))
        fills = map(ranked, stage.within(stage=f"ranks up to {bound:,}").fills())
        new = (fill for fill in fills if done < fill.rank <= bound)
        ordered = (
            sorted(new, key=_order)
            if chooser.variety.is_choosy
            else heapq.nsmallest(min(chooser.variety.limit, sys.maxsize), new, key=_order)
        )
        is_quick = not ordered and time.monotonic() - started < _QUICK_SECONDS
        yield from ordered
        done, bound = bound, int(bound * (_LEAP if is_quick else _STEP)) + 1


def _order(fill: RankedFill) -> tuple[int, int, tuple[str, ...]]:
    return fill.rank, fill.rank_sum, fill.letters
