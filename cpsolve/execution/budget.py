"""The one way to stop a run, and to tell of its progress."""

import copy
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from cpsolve.errors import Incomplete, InputError, Status
from cpsolve.execution.alarm import Alarm

_SECONDS_BETWEEN_REPORTS = 0.1
# Code that checks the budget itself ends more tidily, so it gets this long to do so.
_GRACE_SECONDS = 0.2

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
    parts_done: int = field(default=0, compare=False)
    parts: int = field(default=0, compare=False)
    """The pieces that the work is cut into, or 0 if it has none."""


def check_seconds(name: str, seconds: float | None) -> None:
    if seconds is not None and not seconds >= 0:  # NaN too
        raise InputError(f"{name} must be 0 seconds or more, not {seconds}")


class Budget:
    """A deadline, a stop signal and throttled progress. Its clock starts when it is made.

    Any thread may check or stop it.
    """

    def __init__(
        self, time_limit: float | None = None, progress: Callable[[Progress], object] | None = None
    ) -> None:
        check_seconds("the time limit", time_limit)
        self.started = time.monotonic()
        self.deadline = math.inf if time_limit is None else self.started + time_limit
        self._progress = progress
        self.stage = ""
        self._report_due = 0.0
        self._is_stopped = False
        self._whole: Budget | None = None

    def part(self, seconds: float | None = None, stage: str | None = None) -> "Budget":
        """One that ends with this one, or sooner: after some seconds, or when it is stopped."""
        part = copy.copy(self)
        vars(part).update(_whole=self, stage=stage or self.stage, _report_due=0.0)
        if seconds is not None:
            part.deadline = min(self.deadline, time.monotonic() + seconds)
        return part

    def stop(self) -> None:
        self._is_stopped = True

    @property
    def ending(self) -> Status | None:
        """Why it is over, if it is."""
        if time.monotonic() >= self.deadline:
            return Status.OUT_OF_TIME
        if self._is_stopped:
            return Status.INTERRUPTED
        return self._whole.ending if self._whole else None

    def check(self) -> None:
        if ending := self.ending:
            raise Incomplete(ending)

    def enforce(self, call: Callable[[], T]) -> T:
        """The result of a call that never checks, such as lowering, or Incomplete in time."""
        if self.deadline == math.inf:
            return call()

        class Rung(BaseException):
            """Not an Exception, so nothing swallows it. Each call has its own, so calls nest."""

        alarm = Alarm(Rung, again_after=1)
        try:
            try:
                alarm.set(max(self.deadline, time.monotonic()) + _GRACE_SECONDS)
                return call()
            finally:
                alarm.cancel()
        except BaseException as error:
            alarm.cancel()  # the alarm may have broken into the first cancel
            if isinstance(error, Rung):
                raise Incomplete(Status.OUT_OF_TIME) from None
            raise

    def report(
        self,
        share: float,
        found: int,
        seconds_left: float | None = None,
        parts_done: int = 0,
        parts: int = 0,
    ) -> None:
        """It passes on a few reports a second, and always that of the end."""
        if self._progress and (time.monotonic() >= self._report_due or share >= 1):
            self._report_due = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            self._progress(Progress(share, found, seconds_left, self.stage, parts_done, parts))
