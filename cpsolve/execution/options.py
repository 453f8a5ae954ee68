"""Where a run does its work, and where it saves it."""

import math
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from cpsolve.errors import InputError, option
from cpsolve.execution.budget import Budget

if TYPE_CHECKING:
    from distributed import Client

    from cpsolve.execution.checkpoint import Checkpoint

Scheduler: TypeAlias = "str | Client | None"

MAX_JOBS = 1024
MAX_SHARES = 10_000


@dataclass(frozen=True)
class RunOptions:
    jobs: int | None = None
    scheduler: Scheduler = None
    checkpoint: "str | os.PathLike[str] | Checkpoint | None" = None
    seed: int | None = None
    """It implies one job, so that the order is repeatable."""
    part: tuple[int, int] | None = None
    """(K, N): only the K-th of N shares of the search, from 1."""

    def __post_init__(self) -> None:
        if self.jobs is not None and not 1 <= self.jobs <= MAX_JOBS:
            raise InputError(f"{option('jobs')} must be from 1 to {MAX_JOBS:,}, not {self.jobs}")
        match self.part:
            case None:
                pass
            case int(number), int(shares):
                if not 1 <= number <= shares <= MAX_SHARES:
                    raise InputError(
                        f"there is no share {number} of {shares}: {option('part')} counts from 1, "
                        f"and takes at most {MAX_SHARES:,} shares"
                    )
            case _:
                raise InputError(f"part is two whole numbers, such as (2, 7), not {self.part!r}")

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

    @contextmanager
    def open_checkpoint(self, budget: Budget) -> Iterator["Checkpoint | None"]:
        """One that is open already stays so, for the next stage of its run."""
        if isinstance(self.checkpoint, str | os.PathLike):
            from cpsolve.execution.checkpoint import Checkpoint

            with closing(budget.enforce(partial(Checkpoint, self.checkpoint))) as checkpoint:
                yield checkpoint
        else:
            yield self.checkpoint
