"""What a computation provides in order to run on threads, processes or a cluster.

A task is cut into independent units, and its result is the sum of theirs. The word search and the
pattern counter are both tasks, so they share limits, progress, checkpoints and clusters.
"""

from collections.abc import Callable, Generator, Sequence
from typing import NamedTuple, Protocol

from cpsolve.backends.base import Emit as Emit

Worker = Callable[[bytes, Emit], None]
"""Does one unit. On a thread it must emit every tenth of a second or so, if only `(0, b"")`,
because that is when it can be stopped."""


class Batch(NamedTuple):
    """Some solutions: how many, and their records if the task keeps them."""

    size: int
    records: bytes


class Work(Protocol):
    """All that a worker needs, as picklable data. It is sent once to each."""

    @property
    def on_threads(self) -> bool:
        """Whether workers are threads of this process, rather than processes of their own."""

    def start(self) -> Worker:
        """Set up one worker. Each thread or process calls this once."""


class Plan(NamedTuple):
    """How a task is cut up. A checkpoint stores it, so its meaning must outlast a release."""

    setup: str
    """The choices that the units depend on."""
    units: Sequence[bytes]
    """In the order in which to start them."""
    weights: Sequence[float]
    """The estimated work in each unit, on any scale."""


class Task(Protocol):
    def identity(self) -> str:
        """Text that is equal for two tasks only if they may share a checkpoint."""

    def plan(self, workers: int, small_units: bool) -> Plan:
        """Cut the task up. Small units are for checkpoints and clusters, which redo whole ones."""

    def work(self, setup: str) -> Work:
        """The work for a plan, which may have come from a checkpoint."""


class Event(NamedTuple):
    """News of a unit: a batch of its solutions or, as None, that it is finished."""

    unit: int
    batch: Batch | None


Events = Generator[Event | None, None, None]
"""What an executor yields. A bare None comes several times a second when there is no news."""


class Stopped(Exception):
    """Raised by `emit`, to unwind a worker when the run is over."""


class WorkerLost(Exception):
    """A worker's process keeps dying."""
