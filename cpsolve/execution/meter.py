"""Judging how far a run has got, and how long the rest will take, from its finished parts."""

import math
import time
from collections.abc import Sequence, Set

_FIRST_IN_ORDER = 4
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2

# The time left is told once its 95% margin is this small, or this share of the work is timed.
_GOOD_MARGIN, _ENOUGH_WORK = 0.3, 0.05
_FEWEST_PARTS = 20
_Z_95 = 1.96


def spread(parts: Sequence[int]) -> list[int]:
    """A low-discrepancy order, in which those done so far are always a fair sample of all. The
    first few keep their places, since they give the first solutions."""
    rest = sorted(parts[_FIRST_IN_ORDER:], key=lambda part: part * _GOLDEN_RATIO % 1)
    return [*parts[:_FIRST_IN_ORDER], *rest]


class Meter:
    """The pace is a ratio estimate: the gaps between finished parts, over those parts' weights."""

    def __init__(self, weights: Sequence[float], finished: Set[int], jobs: int) -> None:
        total = sum(weights)
        self._shares = [weight / total if total else 1 / len(weights) for weight in weights]
        self.share = sum(self._shares[part] for part in finished)
        self.parts_done = len(finished)
        self._last_finish = time.monotonic()
        # The first parts are no fair sample, and each job's first waits for the solver to load.
        self._untimed = min(max(_FIRST_IN_ORDER, jobs), (len(weights) - len(finished)) // 20)
        self._timed = 0
        self._seconds = self._work = 0.0
        self._seconds_squared = self._seconds_by_work = self._work_squared = 0.0
        self._is_steady = False

    def finish(self, part: int) -> None:
        now, work = time.monotonic(), self._shares[part]
        seconds, self._last_finish = now - self._last_finish, now
        self.share = min(self.share + work, 1.0)
        self.parts_done += 1
        if self._untimed:
            self._untimed -= 1
            return
        self._timed += 1
        self._seconds += seconds
        self._work += work
        self._seconds_squared += seconds * seconds
        self._seconds_by_work += seconds * work
        self._work_squared += work * work
        self._is_steady = self._is_steady or self._work >= _ENOUGH_WORK or self._has_good_margin()

    def _has_good_margin(self) -> bool:
        if self._timed < _FEWEST_PARTS or not self._work:
            return False
        pace = self._seconds / self._work
        residuals = self._seconds_squared - pace * (
            2 * self._seconds_by_work - pace * self._work_squared
        )
        return _Z_95**2 * residuals <= (_GOOD_MARGIN * self._seconds) ** 2

    @property
    def seconds_left(self) -> float | None:
        if not self._is_steady:
            return None
        # A wait for a part counts only once it is longer than the usual gap.
        overdue = max(time.monotonic() - self._last_finish - self._seconds / self._timed, 0)
        return (self._seconds + overdue) / self._work * (1 - self.share)


def duration(seconds: float) -> str:
    for unit, size in (("years", 365.25 * 86400), ("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.1f} {unit}"
    return f"{seconds:.{0 if seconds >= 10 else 1 if seconds >= 1 else 2}f} s"
