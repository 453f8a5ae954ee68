"""Fills at random."""

import random
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING

from cpsolve.backends.base import Backend
from cpsolve.backends.registry import find_backend
from cpsolve.errors import Incomplete, notify
from cpsolve.execution.options import Progress, RunOptions
from cpsolve.formula.passes import to_formula
from cpsolve.problem.fill import Fill
from cpsolve.problem.problem import Problem, statement_of
from cpsolve.problem.statement import Statement
from cpsolve.search.run import Run
from cpsolve.search.settling import settle_objective
from cpsolve.search.variety import Chooser, Variety

if TYPE_CHECKING:
    from distributed import Client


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
    scheduler: "str | Client | None" = None,
    progress: Callable[[Progress], object] | None = None,
) -> Generator[Fill, None, None]:
    """Different fills, in a random order that a seed repeats with any number of jobs.

    Every fill is equally likely, which takes a whole search. Where that is out of reach, the fills
    come with a notice that they are not uniform, unless `uniform` insists. The other options are
    those of `best`.
    """
    from cpsolve.search.reach import is_within_reach  # these modules need numpy

    options = RunOptions(jobs, time_limit, scheduler=scheduler, progress=progress)
    variety = Variety(limit, max_word_uses, max_shared_words, min_gap)
    statement = statement_of(problem)
    formula = to_formula(statement).formula  # this also refuses bad input now, not in the loop
    seed = random.SystemRandom().getrandbits(64) if seed is None else seed
    is_uniform = uniform or is_within_reach(formula)
    return _sample(statement, variety, seed, is_uniform, find_backend(backend), options)


def _sample(
    statement: Statement,
    variety: Variety,
    seed: int,
    is_uniform: bool,
    backend: Backend,
    options: RunOptions,
) -> Generator[Fill, None, None]:
    from cpsolve.search.lottery import draw
    from cpsolve.search.scatter import scatter

    chooser = Chooser(variety, statement.ranked_lines)
    try:
        if (settled := settle_objective(statement, backend, options)) is None:
            return
        statement = settled
        if is_uniform:
            yield from draw(lambda: Run(statement, backend, options), chooser, seed)
        else:
            notify(
                "the whole search is out of reach, so this sample is not uniform: "
                "--uniform insists, however long it takes"
            )
            yield from scatter(statement, backend, options, chooser, seed)
    except Incomplete as error:
        raise Incomplete(error.status, chooser.given, error.reason) from None
    chooser.notify_if_short(statement, backend, options)
