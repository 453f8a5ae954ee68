"""Running parts on a Dask cluster. Each part is one Dask task, and comes back whole."""

import logging
import queue
import time
import uuid
from collections import Counter, deque
from collections.abc import Mapping
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

import cpsolve
from cpsolve.errors import Incomplete, InputError, Status, import_extra
from cpsolve.execution.options import RunOptions
from cpsolve.execution.task import Event, Events, Worker, WorkerLost

_SECONDS_TO_CONNECT = 5.0
_SECONDS_WITHOUT_WORKERS = 10.0
_SECONDS_BETWEEN_COUNTS = 1.0
_POLL_SECONDS = 0.05

# Enough that no thread waits for its next part, and few enough that results cannot pile up.
_PARTS_OUT_PER_THREAD = 3
_MOST_LOSSES_OF_A_PART = 3


class Cluster:
    def __init__(self, scheduler: Any, options: RunOptions) -> None:
        self._distributed = import_extra("distributed", "dask", "a cluster")
        self._owns_client = isinstance(scheduler, str)
        self._client = self._connect(scheduler, options) if self._owns_client else scheduler
        try:
            self._check_versions()
            self.threads = max(self._count_threads(), 1)
        except BaseException:
            self.close()
            raise

    def _connect(self, address: str, options: RunOptions) -> Any:
        # What Dask would log of a lost worker or scheduler, we say ourselves.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        seconds = max(min(_SECONDS_TO_CONNECT, options.deadline - time.monotonic()), 0.1)
        try:
            return self._distributed.Client(address, timeout=seconds, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            options.check_time()
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None

    def _check_versions(self) -> None:
        from cpsolve.execution.cluster_worker import check_version

        def installed_version() -> str:  # local, so that it is sent as code, not by its name
            try:
                return str(__import__("cpsolve").__version__)
            except ImportError:
                return "none"

        for worker, version in self._client.run(installed_version, on_error="ignore").items():
            check_version(worker, version, cpsolve.__version__)

    def _count_threads(self) -> int:
        with suppress(OSError, CancelledError):
            if self._client.status == "running":
                return sum(self._client.nthreads().values())
        raise Incomplete(Status.INTERRUPTED, reason="the Dask scheduler was lost")

    def run(self, worker: Worker, parts: Mapping[int, bytes]) -> Events:
        from cpsolve.execution.cluster_worker import TaskPlugin, run_part

        name = f"cpsolve-{uuid.uuid4().hex}"
        waiting = deque(parts)
        out: dict[Any, int] = {}
        done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        losses: Counter[int] = Counter()
        last_count = last_seen_workers = time.monotonic()
        try:
            self._client.register_plugin(TaskPlugin(worker, cpsolve.__version__), name=name)
            while waiting or out:
                while waiting and len(out) < _PARTS_OUT_PER_THREAD * self.threads:
                    number = waiting.popleft()
                    future = self._client.submit(run_part, name, parts[number], pure=False)
                    out[future] = number
                    future.add_done_callback(done.put)
                if time.monotonic() - last_count > _SECONDS_BETWEEN_COUNTS:
                    threads, last_count = self._count_threads(), time.monotonic()
                    if threads:
                        self.threads, last_seen_workers = threads, last_count
                    elif last_count - last_seen_workers > _SECONDS_WITHOUT_WORKERS:
                        raise Incomplete(Status.INTERRUPTED, reason="the cluster has no workers")
                try:
                    future = done.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    yield None
                    continue
                number = out.pop(future)
                batches = self._result(future)
                if batches is not None:
                    yield from (Event(number, batch) for batch in (*batches, None))
                    continue
                self._count_threads()
                losses[number] += 1
                if losses[number] > _MOST_LOSSES_OF_A_PART:
                    raise Incomplete(Status.INTERRUPTED, reason="workers keep dying on one part")
                waiting.appendleft(number)
        finally:
            if self._client.status == "running":
                with suppress(OSError, ValueError, CancelledError):
                    self._client.cancel(list(out))
                    self._client.unregister_worker_plugin(name)

    def _result(self, future: Any) -> Any:
        """A finished part's batches, or None if they were lost and it must be done again."""
        try:
            # A result that died with its worker would otherwise be waited for without end.
            return future.result(timeout=_SECONDS_WITHOUT_WORKERS)
        except (self._distributed.KilledWorker, WorkerLost, MemoryError, CancelledError, OSError):
            return None

    def close(self) -> None:
        if self._owns_client:
            with suppress(OSError):
                self._client.close(timeout=1)
