"""A wrapper that runs any backend in processes of its own, and measures it there."""

import json
import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

from cpsolve.backends.base import Backend, Emit, Request, Settings, Solver, Strategy
from cpsolve.formula.primitives import Cube, Formula

_SECONDS_BETWEEN_NOTES = 0.25


class Instrumented(Backend):
    """Each worker keeps its figures in a file, so they outlive a kill at the time limit."""

    def __init__(self, backend: Backend, folder: Path) -> None:
        self.spec = backend.spec
        self.optimizes = backend.optimizes
        self.supports = backend.supports
        self._backend = backend
        self._folder = folder

    def strategy(self, formula: Formula, request: Request) -> Strategy:
        return self._backend.strategy(formula, request)

    def load(self, formula: Formula, settings: Settings) -> Solver:
        return _InstrumentedSolver(self._backend, formula, settings, self._folder)

    def figures(self) -> list[dict[str, Any]]:
        """One for each worker: `megabytes`, and if it had loaded, `loaded_at` and `size`."""
        return [json.loads(path.read_text()) for path in self._folder.glob("*.json")]


class _InstrumentedSolver(Solver):
    def __init__(
        self, backend: Backend, formula: Formula, settings: Settings, folder: Path
    ) -> None:
        self._path = folder / f"{os.getpid()}.json"
        self._figures: dict[str, Any] = {}
        self._writing = threading.Lock()
        threading.Thread(target=self._keep_notes, daemon=True).start()
        self._solver = backend.load(formula, settings)
        self._figures = {"loaded_at": time.time(), "size": self._solver.size}
        self._noted_megabytes = self._note()

    def run(self, cube: Cube, emit: Emit) -> None:
        self._solver.run(cube, emit)
        if _peak_megabytes() != self._noted_megabytes:
            self._noted_megabytes = self._note()

    def _keep_notes(self) -> None:
        while self._path.parent.is_dir():
            self._note()
            time.sleep(_SECONDS_BETWEEN_NOTES)

    def _note(self) -> float | None:
        with self._writing:
            megabytes = _peak_megabytes()
            draft = self._path.with_suffix(".draft")
            draft.write_text(json.dumps({**self._figures, "megabytes": megabytes}))
            draft.replace(self._path)
        return megabytes


def _peak_megabytes() -> float | None:
    if sys.platform == "win32":
        return None
    if sys.platform == "linux":  # its getrusage would count the parent's peak before the exec
        status = Path("/proc/self/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
