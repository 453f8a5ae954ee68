"""The threads of one guided run, and the one way by which their fills leave."""

import threading
from collections.abc import Callable

from cpsolve.backends.base import Emit


class Dismissed(Exception):
    """Ends a thread's search, because the run is over."""


class Crew:
    """A run is over once any thread returns or fails."""

    def __init__(self, emit: Emit) -> None:
        self.lock = threading.RLock()
        """Held while `emit` is called."""
        self._emit = emit
        self._over = threading.Event()
        self._failure: BaseException | None = None

    def emit(self, count: int, records: bytes) -> None:
        """A fill still leaves after another thread has returned, whose proof may rest on it."""
        with self.lock:
            if self._failure is None:
                try:
                    self._emit(count, records)
                except BaseException as failure:
                    self._failure = failure
            if self._over.is_set() or self._failure is not None:
                raise Dismissed

    def wait(self, seconds: float | None = None) -> bool:
        """Wait until the run is over, or for some seconds. Returns whether it is over."""
        return self._over.wait(seconds)

    def run(self, jobs: int, search: Callable[[int], None]) -> None:
        """Call `search` with each number below `jobs`, and 0 on this thread."""

        def until_over(job: int) -> None:
            try:
                search(job)
            except Dismissed:
                pass
            except BaseException as failure:
                self._failure = self._failure or failure
            self._over.set()

        others = [threading.Thread(target=until_over, args=[job]) for job in range(1, jobs)]
        try:
            for thread in others:
                thread.start()
            until_over(0)
        finally:
            self._over.set()
            for thread in filter(threading.Thread.is_alive, others):
                thread.join()
        if self._failure is not None:
            raise self._failure
