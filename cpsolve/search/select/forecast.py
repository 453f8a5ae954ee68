"""Telling early how long a slow uniform draw will take, since it gives nothing until its end."""

import math
import time
from collections.abc import Callable

from cpsolve.errors import as_typed, notify
from cpsolve.execution.budget import Progress
from cpsolve.execution.meter import duration

_SECONDS_TO_JUDGE = 2.0
_SECONDS_WORTH_TELLING = 3.0


class Forecast:
    """Passes progress on. Once a draw has begun, it gives at most one notice."""

    def __init__(self, progress: Callable[[Progress], object] | None) -> None:
        self._progress = progress
        self._began = math.inf
        self._jobs = 1

    def begin(self, jobs: int) -> None:
        self._began, self._jobs = time.monotonic(), jobs

    def __call__(self, progress: Progress) -> None:
        taken = time.monotonic() - self._began
        if taken >= _SECONDS_TO_JUDGE:
            # Until a part finishes, suppose at best that those in hand are nearly done.
            share = progress.share or min(self._jobs / max(progress.parts, 1), 1 / 4)
            left = progress.seconds_left or taken * (1 - share) / share
            if left >= _SECONDS_WORTH_TELLING:
                self._began = math.inf
                quick = as_typed("solve(problem, limit=1, seed=N)", "`solve --limit 1 --seed N`")
                notify(
                    "a uniform draw must see every fill, which will take "
                    f"{'about' if progress.share else 'probably over'} {duration(left)}: for a "
                    f"quick one that is not uniform, use {quick}"
                )
        if self._progress:
            self._progress(progress)
