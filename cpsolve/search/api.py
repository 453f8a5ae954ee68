"""The calls that start a search."""

import os
from collections.abc import Callable
from dataclasses import replace

from cpsolve.backends.base import Backend
from cpsolve.errors import Incomplete, InputError
from cpsolve.execution.budget import Budget, Progress
from cpsolve.execution.options import RunOptions, Scheduler
from cpsolve.problem.problem import Problem
from cpsolve.search.core.search import Search
from cpsolve.search.optimize.driver import Optimizer, Optimum
from cpsolve.search.run import Run


def solve(
    problem: Problem,
    *,
    limit: int | None = None,
    backend: str | Backend = "auto",
    jobs: int | None = None,
    time_limit: float | None = None,
    seed: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: Scheduler = None,
    part: tuple[int, int] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Run:
    """Every fill of a problem, each once, as a lazy iterator.

    Args:
        limit: stop after this many fills.
        backend: "auto", "native", "cpsat", "sat", "dimacs", "flatzinc" or "reference", with any
            options after colons.
        jobs: how many workers; by default, the cores that this process may use.
        time_limit: seconds from this call, after which the loop raises Incomplete.
        seed: varies the order of the fills, repeatably. It implies one job.
        checkpoint: a file to carry on from and save to. Its stored fills come first.
        scheduler: a Dask scheduler's address, or a Client, to run on instead of this machine.
        part: (K, N), for only the K-th of N disjoint shares of the search, from 1.
        progress: called a few times a second, in the thread that reads the fills.
    """
    options = RunOptions(jobs, scheduler, checkpoint, seed, part)
    return Run(Search.of(problem, backend, Budget(time_limit, progress), options), limit)


def count(
    problem: Problem,
    *,
    backend: str | Backend = "auto",
    jobs: int | None = None,
    time_limit: float | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: Scheduler = None,
    part: tuple[int, int] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> int:
    """How many fills a problem has. The options are those of `solve`.

    If the search is cut short this raises Incomplete, whose `found` is a lower bound.
    """
    options = RunOptions(jobs, scheduler, checkpoint, part=part)
    return Run(Search.of(problem, backend, Budget(time_limit, progress), options)).count()


def optimize(
    problem: Problem,
    *,
    backend: str | Backend = "auto",
    jobs: int | None = None,
    time_limit: float | None = None,
    seed: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: Scheduler = None,
    progress: Callable[[Progress], object] | None = None,
    on_better: Callable[[Optimum], object] | None = None,
) -> Optimum | None:
    """A best fill of a problem with an objective, or None if it has no fill.

    If the search is cut short this returns the best so far, with `proved` false and the `reason`,
    or raises Incomplete if it has found none. `on_better` is told of each fill that is the best so
    far. The other options are those of `solve`.
    """
    options = RunOptions(jobs, scheduler, checkpoint, seed)
    search = Search.of(problem, backend, Budget(time_limit, progress), options)
    if problem.objective is None:
        raise InputError("the problem has no objective: give it one with maximize() or minimize()")
    optimizer = Optimizer(search, on_better)
    try:
        return optimizer.run()
    except Incomplete as ending:
        if (best := optimizer.best) is None:
            raise
        return replace(best, reason=ending.reason)
