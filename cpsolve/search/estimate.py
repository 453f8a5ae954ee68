"""Predicting a count and its time, by searching a random sample of the cubes."""

import math
import random
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise

from cpsolve.backends.base import Backend
from cpsolve.backends.registry import find_backend
from cpsolve.errors import Incomplete, InputError, Status
from cpsolve.execution.options import RunOptions
from cpsolve.execution.pool import run_locally
from cpsolve.execution.task import Plan
from cpsolve.problem.problem import Problem, statement_of
from cpsolve.search.fill_task import FillTask

SAMPLING_SECONDS = 3.0

_Z_95 = 1.96
_FEWEST_CUBES = 10
_FEWEST_AT_A_PINCH = 4
_FINER = 100


@dataclass(frozen=True)
class Estimate:
    """A prediction. Each margin is half the width of a rough 95% interval."""

    count: float
    count_margin: float
    seconds: float
    """For `count`, with the same backend and jobs."""
    seconds_margin: float
    share_sampled: float
    """At 1, the sample was the whole search and the count is exact."""


def estimate(
    problem: Problem,
    *,
    backend: str | Backend = "auto",
    jobs: int | None = None,
    seconds: float = SAMPLING_SECONDS,
    seed: int = 0,
) -> Estimate:
    """Predict how many fills a problem has and how long counting takes, in about `seconds`.

    Raises Incomplete if the search is too large for even a few cubes to finish.
    """
    started = time.monotonic()
    statement = statement_of(problem)
    if statement.objective:
        raise InputError("a problem with an objective cannot be estimated")
    chosen = find_backend(backend)
    task = FillTask(statement, chosen, seed)
    task.is_counting = True
    preparing = time.monotonic() - started
    # A native search can try finer cubes at no cost. A solver must load, so it is given longer.
    attempts = [(_FINER**n, seconds) for n in range(4)] if chosen.on_threads else [(1, 5 * seconds)]
    for fineness, patience in attempts:
        options = RunOptions(jobs)
        plan = task.plan(options.workers, True, fineness)
        counts, times = _search(task, plan, options, seconds, patience, seed)
        shares = [plan.weights[part] for part in times]
        if math.isclose(sum(shares), 1) and len(times) == len(plan.parts):
            return Estimate(counts.total(), 0, time.monotonic() - started, 0, 1)
        if not plan.parts and not task.plan(1, True).parts:
            return Estimate(0, 0, time.monotonic() - started, 0, 1)  # the tables rule all out
        if len(times) >= (_FEWEST_CUBES if fineness < attempts[-1][0] else _FEWEST_AT_A_PINCH):
            found = [counts[part] for part in times]
            finishes = [preparing + finish for finish in times.values()]
            return _extrapolate(found, finishes, shares, options.workers)
    advice = "a shorter list" if chosen.on_threads else "a shorter list, or the native backend"
    reason = f"too little was searched to estimate from; try {advice}"
    raise Incomplete(Status.OUT_OF_TIME, counts.total(), reason)


def _search(
    task: FillTask,
    plan: Plan,
    options: RunOptions,
    seconds: float,
    patience: float,
    seed: int,
) -> tuple[Counter[int], dict[int, float]]:
    """Each cube's count, and when each finished, until there are enough or patience runs out."""
    order = random.Random(seed).sample(range(len(plan.parts)), len(plan.parts))
    parts = {number: plan.parts[number] for number in order}
    counts: Counter[int] = Counter()
    times: dict[int, float] = {}
    start = time.monotonic()
    with closing(run_locally(task.worker(), parts, options.workers, math.inf)) as events:
        for event in events:
            if event and event.batch:
                counts[event.part] += sum(b.size for b in task.accepted(event.batch))
            elif event:
                times[event.part] = time.monotonic() - options.started
            if time.monotonic() - start > (seconds if len(times) >= _FEWEST_CUBES else patience):
                break
    return counts, times


def _extrapolate(
    found: list[int], times: list[float], shares: list[float], workers: int
) -> Estimate:
    count, count_margin = _scale_up(found, shares)
    # Finding nothing in a sample still leaves room for about three samples' worth.
    count_margin = count_margin if count else 3 * (1 - sum(shares)) / sum(shares)
    # Each worker's first cube waited for loading, so time is counted from the last of those.
    first = min(workers, len(times) - 2)
    gaps = [after - before for before, after in pairwise(times[first - 1 :])]
    searching, seconds_margin = _scale_up(gaps, shares[first:])
    duration = times[first - 1] + searching * (1 - sum(shares[:first]))
    return Estimate(count, count_margin, duration, seconds_margin, sum(shares))


def _scale_up(values: Sequence[float], shares: list[float]) -> tuple[float, float]:
    """The ratio estimate of a total, from a sample drawn without replacement, and its margin."""
    size, sampled = len(values), sum(shares)
    total = sum(values) / sampled
    scatter = sum((value - total * share) ** 2 for value, share in zip(values, shares, strict=True))
    return total, _Z_95 * math.sqrt(max(1 - sampled, 0) * scatter * size / (size - 1)) / sampled
