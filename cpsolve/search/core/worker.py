"""What a thread or process does with a cube: run a backend's solver, and send on what it says."""

import os
import threading
import time
from dataclasses import dataclass, field
from typing import Any

from cpsolve.backends.base import Backend, Settings, Solver
from cpsolve.errors import Incomplete
from cpsolve.execution.budget import Budget
from cpsolve.execution.events import Batch, Bound, Done, Send, Statistics
from cpsolve.execution.task import DoPart
from cpsolve.formula.primitives import Cube, Formula


@dataclass
class CubeWorker:
    formula: Formula
    backend: Backend
    settings: Settings
    enough: int | None = None
    """It leaves a cube after this many solutions, since a cluster sends none until then."""
    patience: float | None = None
    """Once it has found any solution, it leaves a cube that has taken this many seconds."""

    solver: Solver | None = field(default=None, init=False)
    _loading: threading.Lock = field(default_factory=threading.Lock, init=False)
    _has_found: bool = field(default=False, init=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return CubeWorker, (self.formula, self.backend, self.settings, self.enough, self.patience)

    @property
    def on_threads(self) -> bool:
        return self.backend.on_threads

    def start(self) -> DoPart:
        return self._search

    def _loaded(self, send: Send) -> Solver:
        with self._loading:  # threads share one solver
            if self.solver is None:
                self.solver = self.backend.load(self.formula, self.settings)
                send(Statistics(os.getpid(), loaded_at=time.time()))
        return self.solver

    def _search(self, part: bytes, send: Send) -> Done:
        solver, allowance = self._loaded(send), Budget(self.patience)
        has_bounds = self.backend.optimizes and self.formula.objective is not None
        is_global = getattr(solver, "has_global_bound", False)
        found, reported = 0, None

        def emit(size: int, records: bytes) -> None:
            nonlocal found, reported
            send(Batch(size, records if self.settings.keep_solutions else b""))
            bound = solver.objective_bound() if has_bounds else None
            if bound is not None and bound != reported:
                reported = bound
                send(Bound(bound + self.formula.objective_constant, is_global))
            found += size
            self._has_found = self._has_found or size > 0
            if self.enough is not None and found >= self.enough:
                allowance.stop()
            if self._has_found:
                allowance.check()

        try:
            solver.run(Cube.decode(part), emit)
        except Incomplete:
            if not (self._has_found and allowance.ending):
                raise
            return Done(is_whole=False)
        return Done()
