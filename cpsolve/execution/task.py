"""What a computation provides in order to run on threads, processes or a cluster.

A task is cut into independent parts, and its result is the sum of theirs. The word search and the
pattern counter are both tasks, so they share limits, progress, checkpoints and clusters.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

from cpsolve.execution.events import Batch, Done, Send

Emit = Callable[[int, bytes], None]
"""Takes a number of solutions and their equal-sized records: `emit(1, formula.pack(values))`.

It blocks while the reader is behind, and raises when the run is over: let the exception pass.
"""

DoPart = Callable[[bytes, Send], Done]
"""On a thread it must send every tenth of a second or so, if only an empty batch, because that is
when it can be stopped."""


class Worker(Protocol):
    """All that a thread or process needs to do parts, as picklable data. It is sent once."""

    @property
    def on_threads(self) -> bool:
        """Whether it runs on threads of this process, rather than in processes of its own."""

    def start(self) -> DoPart:
        """Each thread or process calls this once."""


class Plan(NamedTuple):
    """How a task is cut up, and for what. A checkpoint stores it, so it outlasts a release."""

    engine: str
    version: int
    """Of the engine. It goes up whenever the same parts would come to mean something else."""
    parts: Sequence[bytes]
    """In the order in which to start them."""
    weights: Sequence[float]
    """The estimated work in each part, on any scale."""


class Stored(NamedTuple):
    """What a checkpoint knows of its task."""

    format: int
    identity: str
    setup: str
    plan: Plan


class ForeignPlan(Exception):
    """A task cannot carry on a stored plan. The message follows the checkpoint's name."""

    def __init__(self, fault: str = "belongs to another problem, backend or command") -> None:
        super().__init__(fault)


class Task(ABC):
    """It makes a plan or resumes one, and then gives the worker for it."""

    @abstractmethod
    def plan(self, jobs: int, small_parts: bool) -> Plan:
        """Small parts are for checkpoints and clusters, which do whole ones again."""

    def identity(self) -> str:
        """Text that is equal for two tasks only if they have the same solutions. A task that takes
        no checkpoint needs neither this nor `resume`."""
        raise NotImplementedError

    def setup(self) -> str:
        """Whatever the parts of the plan just made depend on, beside its engine."""
        return ""

    def resume(self, stored: Stored) -> None:
        """Take on a stored plan and every choice in it, or raise ForeignPlan."""
        raise ForeignPlan

    @abstractmethod
    def worker(self) -> Worker: ...

    def may_spread(self, plan: Plan) -> bool:
        """Whether the parts may start out of order, which steadies the estimate of time left."""
        return False

    def accepted(self, batch: Batch) -> Iterable[Batch]:
        """Those of a worker's solutions that count. A slow filter should give an empty batch for
        each one that it rejects, since the budget is checked between batches."""
        return (batch,)


class WorkerLost(Exception):
    """A worker's process keeps dying."""
