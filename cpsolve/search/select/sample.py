"""Fills at random."""

import random
from collections.abc import Callable, Generator, Iterator

from cpsolve.backends.base import Backend
from cpsolve.errors import notify, option
from cpsolve.execution.budget import Budget, Progress
from cpsolve.execution.options import RunOptions, Scheduler
from cpsolve.formula.presolve import presolve
from cpsolve.problem.fill import Fill
from cpsolve.problem.problem import Problem
from cpsolve.search.core.reach import is_within_reach
from cpsolve.search.core.search import Search
from cpsolve.search.select.forecast import Forecast
from cpsolve.search.select.restarts import draw_by_restarts
from cpsolve.search.select.variety import Chooser, Variety, chosen


def sample(
    problem: Problem,
    *,
    limit: int = 1,
    seed: int | None = None,
    uniform: bool = False,
    max_word_uses: int | None = None,
    max_shared_words: int | None = None,
    min_gap: int = 0,
    backend: str | Backend = "auto",
    jobs: int | None = None,
    time_limit: float | None = None,
    scheduler: Scheduler = None,
    progress: Callable[[Progress], object] | None = None,
) -> Generator[Fill, None, None]:
    """Different fills, in a random order that a seed repeats with any number of jobs.

    Every fill is equally likely, which takes a whole search. Where that is out of reach, the fills
    come with a notice that they are not uniform, unless `uniform` insists. A uniform draw that
    will be slow gives a notice of its time. The other options are those of `best`.
    """
    forecast = Forecast(progress)
    search = Search.of(problem, backend, Budget(time_limit, forecast), RunOptions(jobs, scheduler))
    variety = Variety(limit, max_word_uses, max_shared_words, min_gap)
    search.refuse_bad_input()
    drawn_seed = random.SystemRandom().getrandbits(64) if seed is None else seed

    def is_whole_search_in_reach() -> bool:
        return is_within_reach(presolve(search.compiled.formula))

    def choose(settled: Search, chooser: Chooser) -> Iterator[Fill]:
        if uniform or search.budget.enforce(is_whole_search_in_reach):
            from cpsolve.search.select.uniform import draw_uniformly  # it needs numpy

            forecast.begin(search.options.most_workers)
            return draw_uniformly(settled, chooser, drawn_seed)
        notify(
            "the whole search is out of reach, so this sample is not uniform: "
            f"{option('uniform', True)} insists, however long it takes"
        )
        return draw_by_restarts(settled, chooser, drawn_seed)

    return chosen(search, variety, choose)
