"""The options that every kind of run takes."""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeVar

from cpsolve.errors import Incomplete, InputError, Status
from cpsolve.execution.cutoff import cut_off_at

if TYPE_CHECKING:
    from distributed import Client

MAX_JOBS = 1024

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    """How far a run has got."""

    share: float
    """Of the estimated work, from 0 to 1."""
    found: int
    seconds_left: float | None
    """None until there is something to judge by."""
    stage: str = ""
    """If the job is several searches, the one that these figures are for."""


@dataclass(frozen=True)
class RunOptions:
    """The clock of the time limit starts when these are made."""

    jobs: int | None = None
    time_limit: float | None = None
    checkpoint: str | os.PathLike[str] | None = None
    scheduler: "str | Client | None" = None
    progress: Callable[[Progress], object] | None = None
    seed: int | None = None
    """It implies one job, so that the order is repeatable."""
    started: float = field(default_factory=time.monotonic)

    def __post_init__(self) -> None:
        if self.jobs is not None and not 1 <= self.jobs <= MAX_JOBS:
            raise InputError(f"jobs must be from 1 to {MAX_JOBS:,}, not {self.jobs}")
        if self.time_limit is not None and not self.time_limit >= 0:
            raise InputError(f"the time limit must be 0 seconds or more, not {self.time_limit}")

    @property
    def workers(self) -> int:
        """By default, the cores that this process may use, in its container or batch job."""
        if self.jobs is not None or self.most_workers == 1:
            return self.most_workers
        import proclimits

        return min(self.most_workers, math.ceil(proclimits.get_cpu_limit() or self.most_workers))

    @property
    def most_workers(self) -> int:
        """A bound on `workers` that is quick to find, since it knows nothing of quotas."""
        if self.seed is not None:
            return 1
        if self.jobs is not None:
            return self.jobs
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1

    @property
    def deadline(self) -> float:
        """On the clock of `time.monotonic`."""
        return math.inf if self.time_limit is None else self.started + self.time_limit

    def in_stage(self, stage: str) -> "RunOptions":
        """The same options, with their reports of progress labelled."""
        report = self.progress
        return replace(self, progress=report and (lambda p: report(replace(p, stage=stage))))

    def within(self, seconds: float | None) -> "RunOptions":
        """The same options, but ending no later than so many seconds from now."""
        now = time.monotonic()
        if seconds is None or now + seconds >= self.deadline:
            return self
        return replace(self, time_limit=seconds, started=now)

    def check_time(self) -> None:
        if time.monotonic() >= self.deadline:
            raise Incomplete(Status.OUT_OF_TIME)

    def in_time(self, call: Callable[[], T]) -> T:
        """The result of a call that never checks the time, or Incomplete at the time limit."""
        return cut_off_at(self.deadline, call)
