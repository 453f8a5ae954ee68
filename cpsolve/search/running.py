"""Running any task, under a time limit, with progress, on this machine or a cluster."""

import time
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing

from cpsolve.errors import Incomplete, notify
from cpsolve.search.options import Progress, RunOptions
from cpsolve.search.pool import run_locally
from cpsolve.search.task import Batch, Task

_SECONDS_BETWEEN_REPORTS = 0.1


def execute(task: Task, options: RunOptions) -> Generator[Batch, None, None]:
    """Yield every solution of a task once, or raise Incomplete. Closing it stops the workers.

    When it resumes from a checkpoint, the solutions stored there come first.
    """
    found = 0
    try:
        with closing(_batches(task, options)) as batches:
            for batch in batches:
                found += batch.size
                yield batch
    except Incomplete as error:
        raise Incomplete(error.status, found, error.reason) from None


def _batches(task: Task, options: RunOptions) -> Generator[Batch, None, None]:
    options.check_time()
    with ExitStack() as stack:
        cluster = checkpoint = None
        if options.scheduler is not None:
            from cpsolve.search.cluster import Cluster

            cluster = stack.enter_context(closing(Cluster(options.scheduler, options)))
        workers = cluster.threads if cluster else options.workers
        if options.checkpoint is None:
            plan = task.plan(workers, small_units=cluster is not None)
            finished: set[int] = set()
        else:
            from cpsolve.search.checkpoint import Checkpoint

            checkpoint = stack.enter_context(closing(Checkpoint(options.checkpoint)))
            plan, finished = checkpoint.resume(task.identity(), lambda: task.plan(workers, True))
            if finished:
                notify(
                    f"resuming: the checkpoint has {len(finished):,} of {len(plan.units):,} parts"
                )
        meter = _Meter(options, plan.weights, finished)
        for batch in checkpoint.stored_batches() if checkpoint else ():
            options.check_time()
            meter.found += batch.size
            yield batch

        units = {n: unit for n, unit in enumerate(plan.units) if n not in finished}
        work = task.work(plan.setup)
        events = (
            cluster.run(work, units)
            if cluster
            else run_locally(work, units, workers, options.deadline)
        )
        for event in stack.enter_context(closing(events)):
            options.check_time()
            if checkpoint:
                checkpoint.record(event)
            if event and event.batch:
                meter.found += event.batch.size
                yield event.batch
            elif event:
                meter.finish(event.unit)
            meter.report()
        if checkpoint:
            checkpoint.commit()
        meter.report_end()


class _Meter:
    """Turns finished units into reports of progress."""

    def __init__(self, options: RunOptions, weights: Sequence[float], finished: set[int]) -> None:
        self.found = 0
        self._callback = options.progress
        total = sum(weights)
        self._shares = [weight / total if total else 1 / len(weights) for weight in weights]
        self._share = self._share_at_start = sum(self._shares[unit] for unit in finished)
        self._started = self._next_report = time.monotonic()

    def finish(self, unit: int) -> None:
        self._share += self._shares[unit]

    def report(self) -> None:
        now = time.monotonic()
        if self._callback is None or now < self._next_report:
            return
        self._next_report = now + _SECONDS_BETWEEN_REPORTS
        share = min(self._share, 1.0)
        gained = share - self._share_at_start
        left = (now - self._started) * (1 - share) / gained if gained > 0 else None
        self._callback(Progress(share, self.found, left))

    def report_end(self) -> None:
        if self._callback is not None:
            self._callback(Progress(1.0, self.found, 0.0))
