"""A task whose parts share memory, so that it runs only on threads and is never stored."""

from collections.abc import Callable
from typing import Self

from cpsolve.execution.events import Done, Send
from cpsolve.execution.task import DoPart, Plan, Task


class InMemoryTask(Task):
    on_threads = True

    def __init__(self, parts: int, do_part: Callable[[int, Send], object]) -> None:
        """Parts are numbered from 0, and take about equally long."""
        self._parts, self._do_part = parts, do_part

    def plan(self, jobs: int, small_parts: bool) -> Plan:
        return Plan("threads", 1, [b"%d" % n for n in range(self._parts)], [1] * self._parts)

    def worker(self) -> Self:
        return self

    def start(self) -> DoPart:
        def do_part(part: bytes, send: Send) -> Done:
            self._do_part(int(part), send)
            return Done()

        return do_part
