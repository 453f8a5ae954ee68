"""Running parts on this machine: a thread per job, working itself or through a process."""

import atexit
import math
import os
import queue
import threading
import time
import weakref
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from cpsolve.errors import Incomplete, Status, outside_cause
from cpsolve.execution.budget import Budget
from cpsolve.execution.events import Batch, Done, Event, Events, News
from cpsolve.execution.task import Worker, WorkerLost

if TYPE_CHECKING:
    from cpsolve.execution.process import WorkerProcess

_POLL_SECONDS = 0.05
_SECONDS_TO_STOP = 0.5
_SECONDS_TO_STOP_AT_EXIT = 10.0
_SECONDS_ALONE = 0.1

# Workers wait once this many events are unread, so a slow reader costs time and not memory.
_MOST_UNREAD = 32


def run_locally(
    worker: Worker, parts: Mapping[int, bytes], jobs: int | Callable[[], int], budget: Budget
) -> Events:
    """Parts start in the order given. At the deadline workers stop, even if nobody is reading.

    If `jobs` is a function, one job starts, and it is called only if the run lasts a moment.
    """
    pool = _Pool(worker, parts, budget.part())
    try:
        pool.grow_to(1 if callable(jobs) else jobs)
        grow_at = time.monotonic() + _SECONDS_ALONE
        unfinished = len(parts)
        while unfinished:
            if callable(jobs) and unfinished > 1 and time.monotonic() >= grow_at:
                jobs = jobs()
                pool.grow_to(jobs)
            event = pool.next_event()
            unfinished -= event is not None and isinstance(event.news, Done)
            yield event
    except Exception as error:
        if cause := outside_cause(error):
            raise cause from error
        raise
    finally:
        pool.close(_SECONDS_TO_STOP)


class _Pool:
    def __init__(self, worker: Worker, parts: Mapping[int, bytes], budget: Budget) -> None:
        self._worker = worker
        self._parts = parts
        self._budget = budget
        self._waiting: queue.SimpleQueue[int | None] = queue.SimpleQueue()
        for number in parts:
            self._waiting.put(number)
        self._unread: queue.Queue[Event | BaseException] = queue.Queue(_MOST_UNREAD)
        self._threads: list[threading.Thread] = []
        self._processes: list[WorkerProcess] = []
        self._timer: threading.Timer | None = None
        self._lost = 0
        self._owner = os.getpid()
        _pools.add(self)

    def grow_to(self, jobs: int) -> None:
        for job in range(len(self._threads), min(jobs, len(self._parts))):
            if not self._worker.on_threads:
                self._processes.append(self._new_process())
            self._budget.check()
            self._threads.append(threading.Thread(target=self._serve, args=(job,), daemon=True))
            self._threads[job].start()

    def _new_process(self) -> "WorkerProcess":
        from cpsolve.execution.process import WorkerProcess

        if self._processes:
            return self._processes[0].sibling()
        if self._budget.deadline < math.inf:  # a process cannot check the budget, so it is killed
            seconds = min(self._budget.deadline - time.monotonic(), threading.TIMEOUT_MAX)
            self._timer = threading.Timer(seconds, self._stop)
            self._timer.daemon = True
            self._timer.start()
        return WorkerProcess.of(self._worker)

    def next_event(self) -> Event | None:
        try:
            event = self._unread.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            return None
        if isinstance(event, WorkerLost):
            self._lost += 1
            if self._lost == len(self._threads):
                raise Incomplete(Status.INTERRUPTED, reason=f"every worker was lost: {event}")
            return None
        if isinstance(event, BaseException):
            raise event
        return event

    def _serve(self, job: int) -> None:
        number = None

        def send(news: News) -> None:
            assert number is not None
            self._budget.check()
            if not isinstance(news, Batch) or news.size:
                self._put(Event(number, news))

        try:
            do_part = self._processes[job].run if self._processes else self._worker.start()
            while (number := self._waiting.get()) is not None:
                send(do_part(self._parts[number], send))
        except BaseException as error:
            if isinstance(error, WorkerLost):
                self._waiting.put(number)  # for any other job that still has a process
            with suppress(Incomplete):
                self._put(error)

    def _put(self, event: Event | BaseException) -> None:
        while True:
            self._budget.check()
            with suppress(queue.Full):
                return self._unread.put(event, timeout=_POLL_SECONDS)

    def _stop(self) -> None:
        self._budget.stop()
        for _ in self._threads:
            self._waiting.put(None)
        for process in self._processes:
            process.close()

    def close(self, seconds: float) -> None:
        if os.getpid() != self._owner:  # a forked child is exiting
            return
        if self._timer:
            self._timer.cancel()
        self._stop()
        with suppress(queue.Empty):  # wakes any thread that is waiting for room
            while True:
                self._unread.get_nowait()
        # A thread that is still loading cannot be hurried, and will stop at its first report.
        give_up = time.monotonic() + seconds
        for thread in self._threads:
            if thread.is_alive() and thread is not threading.current_thread():
                thread.join(max(give_up - time.monotonic(), 0))


_pools: weakref.WeakSet[_Pool] = weakref.WeakSet()
"""Those that are open, or have a thread left."""


@atexit.register
def _close_every_pool() -> None:
    """A thread that comes back from a kernel while Python shuts down would abort the process."""
    for pool in list(_pools):
        pool.close(_SECONDS_TO_STOP_AT_EXIT)
