"""Predicting a count and its time, by searching a random sample of the cubes."""

import math
import random
import time
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from cpsolve.backends.base import Backend, Strategy
from cpsolve.errors import Incomplete, InputError, Status
from cpsolve.execution.budget import Budget, check_seconds
from cpsolve.execution.events import Batch, Done, Event, Statistics
from cpsolve.execution.options import RunOptions
from cpsolve.execution.task import Plan
from cpsolve.formula.primitives import Cube, Formula
from cpsolve.problem.problem import Problem
from cpsolve.search.core.cubes import split
from cpsolve.search.core.fill_task import FillTask
from cpsolve.search.core.search import Search

SAMPLING_SECONDS = 3.0

_Z_95 = 1.96
_FEWEST_CUBES = 10
_FEWEST_IN_LAST_ATTEMPT = 4
_FINER = 100
_NATIVE_ATTEMPTS = 4
_MOST_WORK_BY_PROXY = 0.5

# Without a time limit, the wait for enough cubes, in multiples of the time asked for.
_PATIENCE = 5
# With one, sampling goes on until the margin is this share of the count.
_GOOD_MARGIN = 0.5


@dataclass(frozen=True)
class Estimate:
    """A prediction. Each margin is half the width of a rough 95% interval."""

    count: float
    """If it is 0, the sample had no fill, and there are probably fewer than `count_margin`."""
    count_margin: float
    seconds: float
    """For `count`, with the same backend and jobs."""
    seconds_margin: float
    share_sampled: float
    """At 1, the sample was the whole search and the count is exact."""
    fingerprint: str | None = None
    """For a share, that of its `Run`."""


def estimate(
    problem: Problem,
    *,
    backend: str | Backend = "auto",
    jobs: int | None = None,
    seconds: float = SAMPLING_SECONDS,
    seed: int = 0,
    time_limit: float | None = None,
    part: tuple[int, int] | None = None,
) -> Estimate:
    """Predict how many fills a problem has and how long counting takes, in about `seconds`.

    With a `time_limit`, a sample that is still too small or has too few fills grows until then.
    Raises Incomplete if the search is too large for even a few cubes to finish.
    With a `part`, the prediction is for that share.
    """
    if problem.objective is not None:
        raise InputError("a problem with an objective cannot be estimated")
    search = Search.of(problem, backend, Budget(time_limit), RunOptions(jobs, part=part))
    check_seconds("seconds", seconds)
    budget, is_native = search.budget, search.backend.on_threads
    budget.enforce(lambda: search.compiled.lowered_for(search.backend.supports))
    preparing = time.monotonic() - budget.started
    # A native search can try finer cubes at little cost. A solver pays for each, so it waits.
    attempts = _NATIVE_ATTEMPTS if is_native else 1
    for attempt in range(attempts):
        is_last = attempt == attempts - 1
        patience = seconds if is_native else _PATIENCE * seconds
        if is_last and time_limit is not None:
            patience = math.inf
        sample = _Sample(search, seed, _FINER**attempt, preparing)
        sample.search(seconds, patience)
        if sample.is_whole:
            taken = time.monotonic() - budget.started
            return Estimate(sample.counts.total(), 0, taken, 0, 1, sample.fingerprint)
        is_last = is_last or budget.ending is not None
        if len(sample.times) >= (_FEWEST_IN_LAST_ATTEMPT if is_last else _FEWEST_CUBES):
            return sample.extrapolated()
        if is_last:
            break
    advice = "more time or a shorter list" + ("" if is_native else ", or the native backend")
    reason = f"too little was searched to estimate from; try {advice}"
    raise Incomplete(Status.OUT_OF_TIME, sample.counts.total(), reason)


class _Sample(FillTask):
    """Some small cubes, in a random order: each one's count, and when each finished."""

    def __init__(self, search: Search, seed: int, fineness: int, preparing: float) -> None:
        super().__init__(search, is_counting=True)
        self._seed = seed
        self._fineness = fineness
        self._origin = time.monotonic() - preparing
        self._shares: list[float] = []
        self._is_proxy = False
        self.counts: Counter[int] = Counter()
        self.times: dict[int, float] = {}
        self.is_whole = False

    def plan(self, jobs: int, small_parts: bool) -> Plan:
        return super().plan(jobs, small_parts=True)

    def _cut(self, formula: Formula, strategy: Strategy) -> list[tuple[Cube, float]]:
        if self._share and self._fineness == 1:
            cubes = list(self._share.cubes)
        else:
            finer = replace(strategy, cubes=strategy.cubes * self._fineness)
            cubes = split(formula, finer, self._seed, sample=True) or split(formula, strategy, None)
        random.Random(self._seed).shuffle(cubes)
        if self._share:
            own = sum(work for _, work in self._share.cubes)
            cubes = [(cube, work / own) for cube, work in cubes]
            if self._fineness > 1:
                # Finer cubes come from the whole search, so they can never count the share exactly.
                so_far = list(accumulate(work for _, work in cubes))
                cubes, self._is_proxy = cubes[: bisect(so_far, _MOST_WORK_BY_PROXY)], True
        self._shares = [share for _, share in cubes]
        return cubes

    def search(self, seconds: float, patience: float) -> None:
        """For `seconds`, or while there are too few cubes, until patience runs out."""
        search, next_look = self._search, 0.0
        # On threads the clock waits for the solver to load, which can outlast a sample.
        began = math.inf if search.backend.on_threads else time.monotonic()
        try:
            with closing(search.events(self)) as events:
                for event in events:
                    now = time.monotonic()
                    match event:
                        case Event(part, Batch(size)):
                            self.counts[part] += size
                        case Event(part, Done()):
                            self.times[part] = now - self._origin
                        case Event(_, Statistics()):
                            began = min(began, now)
                    if len(self.times) < min(_FEWEST_CUBES, len(self._shares)):
                        if now - began > patience:
                            return
                    elif now - began > max(seconds, next_look) and self._shares[len(self.times) :]:
                        if search.budget.deadline == math.inf or self._is_good():
                            return
                        next_look = now - began + seconds
        except Incomplete as ending:
            if ending.status is not Status.OUT_OF_TIME:
                raise
        else:
            is_all = not self._shares or math.isclose(sum(self._shares), 1)
            self.is_whole = is_all and not self._is_proxy

    def _is_good(self) -> bool:
        predicted = self.extrapolated()
        return predicted.count_margin <= _GOOD_MARGIN * predicted.count

    def extrapolated(self) -> Estimate:
        found = [self.counts[part] for part in self.times]
        shares = [self._shares[part] for part in self.times]
        workers = self._search.options.workers
        predicted = _extrapolate(found, list(self.times.values()), shares, workers)
        count = max(predicted.count, self.counts.total())
        return replace(predicted, count=count, fingerprint=self.fingerprint)


def _extrapolate(
    found: list[int], times: list[float], shares: list[float], workers: int
) -> Estimate:
    count, count_margin = _scale_up(found, shares)
    # The rule of three: with none in the sample, 95% of the time the rate is under 3 a sample.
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
    residuals = sum(
        (value - total * share) ** 2 for value, share in zip(values, shares, strict=True)
    )
    return total, _Z_95 * math.sqrt(max(1 - sampled, 0) * residuals * size / (size - 1)) / sampled
