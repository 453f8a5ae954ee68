"""The one run loop: any task, under its limits, on this machine or a cluster."""

import os
import time
import weakref
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from inspect import GEN_RUNNING, GEN_SUSPENDED, getgeneratorstate
from typing import NamedTuple, Self

from cpsolve.errors import Incomplete, InputError, Status, notify
from cpsolve.execution.options import Progress, RunOptions
from cpsolve.execution.pool import run_locally
from cpsolve.execution.task import Batch, Task

_SECONDS_BETWEEN_REPORTS = 0.1


class Execution:
    """Gives each solution of a task once, and alone knows how many it gave and how it ended.

    Nothing starts until the first `take`. Dropping or closing it stops the workers.
    """

    def __init__(self, task: Task, options: RunOptions, limit: int | None = None) -> None:
        if limit is not None and limit < 1:
            raise InputError(f"the limit must be at least 1, not {limit}")
        if limit is not None and options.checkpoint is not None:
            raise InputError("a checkpoint is for whole runs, so it cannot go with a limit")
        self._options = options
        self._limit = limit
        self._news = _news(task, options, may_be_brief=limit is not None)
        self._status: Status | None = None
        self._found = 0
        self._in_hand = Batch(0, b"")
        self._taken = 0
        _after_a_fork.add(weakref.WeakMethod(self._disown, _after_a_fork.discard))

    @property
    def status(self) -> Status | None:
        """How it ended, or None while it may have more to give."""
        return self._status

    @property
    def found(self) -> int:
        """How many solutions it has given. This is the count only if the status is COMPLETE."""
        return self._found

    def take(self) -> Batch | None:
        """The next solutions, or None at the end or the limit. Other endings raise Incomplete."""
        size = self._give(None)
        return self._in_hand.slice(self._taken - size, self._taken) if size else None

    def _give(self, most: int | None) -> int:
        """Count some solutions of the batch in hand as given, and return how many."""
        try:
            while self._status is None and self._taken == self._in_hand.size:
                self._read_news()
            if self._status:
                if self._status in (Status.COMPLETE, Status.LIMIT):
                    return 0
                raise Incomplete(self._status)
            self._options.check_time()
        except Incomplete as error:
            self._end(error.status)
            raise Incomplete(error.status, self._found, error.reason) from None
        except BaseException:
            self.close()
            raise
        start, size = self._taken, self._in_hand.size
        self._taken = size if most is None else min(size, start + most)
        self._found += self._taken - start
        if self._found == self._limit:
            self._end(Status.LIMIT)
        return self._taken - start

    def count(self) -> int:
        """Go on to the end, and return `found`."""
        while self._give(None):
            pass
        return self._found

    def _read_news(self) -> None:
        news = next(self._news, None)
        if news is None:
            self._end(Status.COMPLETE)
        elif isinstance(news, Batch):
            if self._limit is not None and self._found + news.size >= self._limit:
                self._news.close()  # the reader may be slow to take these last ones
                news = news.slice(0, self._limit - self._found)
            self._in_hand, self._taken = news, 0
        elif self._options.progress:
            self._options.progress(Progress(news.share, self._found, news.seconds_left))

    def _end(self, status: Status) -> None:
        self._status = self._status or status
        self._news.close()

    def close(self) -> None:
        """Stop the workers. If solutions may be left, the status becomes INTERRUPTED."""
        self._end(Status.INTERRUPTED)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _disown(self) -> None:
        """In a forked child. It has none of the threads, and the files and workers are not its."""
        if getgeneratorstate(self._news) in (GEN_RUNNING, GEN_SUSPENDED):
            import ctypes

            # Leaked, since even freeing it at exit would roll back the parent's checkpoint.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._news))
            self._news, self._taken = _news_after_a_fork(), self._in_hand.size


_after_a_fork: set[weakref.ref[Callable[[], None]]] = set()


def _disown_all() -> None:
    for disown in filter(None, [reference() for reference in list(_after_a_fork)]):
        disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)


class _Headway(NamedTuple):
    share: float
    seconds_left: float | None


_News = Generator[Batch | _Headway, None, None]


def _news_after_a_fork() -> _News:
    yield from ()
    reason = "a run cannot go on in a forked process: start a new one there"
    raise Incomplete(Status.INTERRUPTED, reason=reason)


def _news(task: Task, options: RunOptions, may_be_brief: bool) -> _News:
    """It does not refer to the Execution, so that dropping that closes it at once."""

    def accepted(batch: Batch) -> Generator[Batch, None, None]:
        for kept in task.accepted(batch):
            options.check_time()
            if kept.size:
                yield kept

    options.check_time()
    with ExitStack() as stack:
        cluster = checkpoint = None
        if options.scheduler is not None:
            from cpsolve.execution.cluster import Cluster

            cluster = stack.enter_context(closing(Cluster(options.scheduler, options)))
        # Finding the quota of cores would add a sixth to the time to a first square.
        is_deferred = may_be_brief and options.jobs is None
        jobs = options.most_workers if is_deferred else options.workers
        jobs = cluster.threads if cluster else jobs
        if options.checkpoint is None:
            plan = options.in_time(lambda: task.plan(jobs, small_parts=cluster is not None))
            finished = set[int]()
        else:
            from cpsolve.execution.checkpoint import Checkpoint

            checkpoint = stack.enter_context(closing(Checkpoint(options.checkpoint)))
            plan, finished = options.in_time(partial(checkpoint.open_for, task, jobs))
            if finished:
                notify(
                    f"resuming: the checkpoint has {len(finished):,} of {len(plan.parts):,} parts"
                )
            for batch in checkpoint.stored_batches():
                yield from accepted(batch)

        meter = _Meter(plan.weights, finished)
        parts = {n: part for n, part in enumerate(plan.parts) if n not in finished}
        local_jobs = (lambda: options.workers) if is_deferred else jobs
        worker = options.in_time(task.worker)
        events = (
            cluster.run(worker, parts)
            if cluster
            else run_locally(worker, parts, local_jobs, options.deadline)
        )
        for event in stack.enter_context(closing(events)):
            options.check_time()
            if checkpoint:
                checkpoint.record(event)
            if event and event.batch:
                yield from accepted(event.batch)
            elif event:
                meter.finish(event.part)
            if headway := meter.read_if_due():
                yield headway
        if checkpoint:
            checkpoint.commit()
        yield _Headway(1.0, 0.0)


class _Meter:
    """Turns finished parts into a share of the work, and the time that the rest should take."""

    def __init__(self, weights: Sequence[float], finished: set[int]) -> None:
        total = sum(weights)
        self._shares = [weight / total if total else 1 / len(weights) for weight in weights]
        self._share = self._share_at_start = sum(self._shares[part] for part in finished)
        self._started = self._due = time.monotonic()

    def finish(self, part: int) -> None:
        self._share += self._shares[part]

    def read_if_due(self) -> _Headway | None:
        now = time.monotonic()
        if now < self._due:
            return None
        self._due = now + _SECONDS_BETWEEN_REPORTS
        share = min(self._share, 1.0)
        gained = share - self._share_at_start
        return _Headway(share, (now - self._started) * (1 - share) / gained if gained > 0 else None)
