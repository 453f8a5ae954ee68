"""Predicting a count and its time, by searching a random sample of the cubes."""

import math
import random
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import pairwise

from cpsolve.backends.base import Backend
from cpsolve.backends.registry import find_backend
from cpsolve.errors import Incomplete, InputError, Status
from cpsolve.execution.options import RunOptions
from cpsolve.execution.pool import run_locally
from cpsolve.execution.task import DoPart, Plan, Worker
from cpsolve.problem.problem import Problem, statement_of
from cpsolve.search.fill_task import FillTask

SAMPLING_SECONDS = 3.0

_Z_95 = 1.96
_FEWEST_CUBES = 10
_FEWEST_AT_A_PINCH = 4
_FINER = 100
_FINENESSES = 4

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


def estimate(
    problem: Problem,
    *,
    backend: str | Backend = "auto",
    jobs: int | None = None,
    seconds: float = SAMPLING_SECONDS,
    seed: int = 0,
    time_limit: float | None = None,
) -> Estimate:
    """Predict how many fills a problem has and how long counting takes, in about `seconds`.

    With a `time_limit`, a sample that is still too small or has too few fills grows until then.
    Raises Incomplete if the search is too large for even a few cubes to finish.
    """
    options = RunOptions(jobs, time_limit)
    statement = statement_of(problem)
    if statement.objective:
        raise InputError("a problem with an objective cannot be estimated")
    chosen = find_backend(backend)
    task = FillTask(statement, chosen, seed)
    options.in_time(lambda: task.formula)
    task.is_counting = True
    preparing = time.monotonic() - options.started
    # A native search can try finer cubes at little cost. A solver pays for each, so it waits.
    attempts = _FINENESSES if chosen.on_threads else 1
    for attempt in range(attempts):
        is_last = attempt == attempts - 1
        patience = seconds if chosen.on_threads else _PATIENCE * seconds
        if is_last and time_limit is not None:
            patience = math.inf
        sample = _Sample(task, options, _FINER**attempt, preparing)
        if not sample.plan.parts and not task.plan(1, True).parts:
            return Estimate(
                0, 0, time.monotonic() - options.started, 0, 1
            )  # the tables rule all out
        sample.search(seed, seconds, patience)
        if sample.is_whole:
            return Estimate(sample.counts.total(), 0, time.monotonic() - options.started, 0, 1)
        is_last = is_last or time.monotonic() >= options.deadline
        if len(sample.times) >= (_FEWEST_AT_A_PINCH if is_last else _FEWEST_CUBES):
            return sample.extrapolated()
        if is_last:
            break
    advice = "more time or a shorter list" + (
        "" if chosen.on_threads else ", or the native backend"
    )
    reason = f"too little was searched to estimate from; try {advice}"
    raise Incomplete(Status.OUT_OF_TIME, sample.counts.total(), reason)


class _Sample:
    """Some cubes of one plan, in a random order: each one's count, and when each finished."""

    def __init__(
        self, task: FillTask, options: RunOptions, fineness: int, preparing: float
    ) -> None:
        self._task = task
        self._options = options
        self._jobs = options.workers
        self._origin = time.monotonic() - preparing
        self.plan: Plan = options.in_time(lambda: task.plan(self._jobs, True, fineness))
        self.counts: Counter[int] = Counter()
        self.times: dict[int, float] = {}

    @property
    def is_whole(self) -> bool:
        return len(self.times) == len(self.plan.parts) and math.isclose(sum(self.plan.weights), 1)

    def search(self, seed: int, seconds: float, patience: float) -> None:
        """For `seconds`, or while there are too few cubes, until patience runs out."""
        order = random.Random(seed).sample(range(len(self.plan.parts)), len(self.plan.parts))
        parts = {number: self.plan.parts[number] for number in order}
        worker = _Clocked(self._task.worker())
        next_look = 0.0
        events = run_locally(
            worker if worker.on_threads else worker.inner, parts, self._jobs, math.inf
        )
        with closing(events):
            for event in events:
                now = time.monotonic()
                if event and event.batch:
                    self.counts[event.part] += sum(b.size for b in self._task.accepted(event.batch))
                elif event:
                    self.times[event.part] = now - self._origin
                searched = now - worker.began
                if now >= self._options.deadline:
                    break
                if len(self.times) < _FEWEST_CUBES:
                    if searched > patience:
                        break
                elif searched > max(seconds, next_look):
                    if self._options.time_limit is None or self._is_good():
                        break
                    next_look = searched + seconds

    def _is_good(self) -> bool:
        predicted = self.extrapolated()
        return predicted.count_margin <= _GOOD_MARGIN * predicted.count

    def extrapolated(self) -> Estimate:
        found = [self.counts[part] for part in self.times]
        shares = [self.plan.weights[part] for part in self.times]
        predicted = _extrapolate(found, list(self.times.values()), shares, self._jobs)
        return replace(predicted, count=max(predicted.count, self.counts.total()))


class _Clocked:
    """Notes when a worker on threads has loaded, which on a long list can outlast a sample."""

    def __init__(self, inner: Worker) -> None:
        self.inner = inner
        self.on_threads = inner.on_threads
        self.began = math.inf if self.on_threads else time.monotonic()

    def start(self) -> DoPart:
        do_part = self.inner.start()
        self.began = min(self.began, time.monotonic())
        return do_part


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
