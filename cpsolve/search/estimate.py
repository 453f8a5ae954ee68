"""Predicting a count and its time, by searching a random sample of the cubes."""

import math
import random
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass

from cpsolve.backends.base import Backend
from cpsolve.backends.registry import find_backend
from cpsolve.errors import Incomplete, InputError, Status
from cpsolve.problem.problem import Problem
from cpsolve.problem.statement import Statement
from cpsolve.search.enumeration import Enumeration
from cpsolve.search.options import RunOptions
from cpsolve.search.pool import run_locally

SAMPLING_SECONDS = 3.0

_Z_95 = 1.96
# Sampling goes on past its time until it has this many cubes, but not past this many times it.
_FEWEST_CUBES = 10
_MOST_OVERRUN = 5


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
    options = RunOptions(jobs, time_limit=seconds * _MOST_OVERRUN)
    statement = Statement.of(problem)
    if statement.objective:
        raise InputError("a problem with an objective cannot be estimated")
    enumeration = Enumeration(statement, find_backend(backend), keep_fills=False)
    plan = enumeration.task.plan(options.workers, small_units=True)
    order = random.Random(seed).sample(range(len(plan.units)), len(plan.units))
    units = {number: plan.units[number] for number in order}
    events = run_locally(
        enumeration.task.work(plan.setup), units, options.workers, options.deadline
    )

    counts: Counter[int] = Counter()
    finish_times: dict[int, float] = {}
    try:
        with closing(events):
            for event in events:
                if event and event.batch:
                    counts[event.unit] += sum(
                        b.size for b in enumeration.filter(event.batch, options)
                    )
                elif event:
                    finish_times[event.unit] = time.monotonic() - options.started
                if (
                    time.monotonic() - options.started > seconds
                    and len(finish_times) >= _FEWEST_CUBES
                ):
                    break
                options.check_time()
    except Incomplete as error:
        if error.status is not Status.OUT_OF_TIME or len(finish_times) < options.workers + 2:
            reason = (
                "too little was searched to estimate from"
                if error.status is Status.OUT_OF_TIME
                else error.reason
            )
            raise Incomplete(error.status, counts.total(), reason) from None
    if len(finish_times) == len(units):
        return Estimate(counts.total(), 0, time.monotonic() - options.started, 0, 1)

    total = sum(plan.weights)
    shares = [plan.weights[unit] / total for unit in finish_times]
    count, count_margin = _scale_up([counts[unit] for unit in finish_times], shares)
    # Finding nothing in a sample still leaves room for about three samples' worth.
    count_margin = count_margin if count else 3 * (1 - sum(shares)) / sum(shares)
    # Each worker's first cube waited for loading, so time is counted from the last of those.
    times = list(finish_times.values())
    first = min(options.workers, len(times) - 2)
    gaps = [
        after - before for before, after in zip(times[first - 1 :], times[first:], strict=False)
    ]
    searching, seconds_margin = _scale_up(gaps, shares[first:])
    duration = times[first - 1] + searching * (1 - sum(shares[:first]))
    return Estimate(count, count_margin, duration, seconds_margin, sum(shares))


def _scale_up(values: list[float], shares: list[float]) -> tuple[float, float]:
    """The ratio estimate of a total, from a sample drawn without replacement, and its margin."""
    size, sampled = len(values), sum(shares)
    total = sum(values) / sampled
    scatter = sum((value - total * share) ** 2 for value, share in zip(values, shares, strict=True))
    return total, _Z_95 * math.sqrt(max(1 - sampled, 0) * scatter * size / (size - 1)) / sampled
