"""A wrapper that runs any backend in processes of its own, and measures it there."""

import json
import os
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from cpsolve.backends.base import Backend, Emit, Request, Settings, Solver, Strategy
from cpsolve.formula.primitives import Cube, Formula

_SECONDS_BETWEEN_NOTES = 0.1
# Looking for a worker's own child processes reads the whole table of processes.
_NOTES_BETWEEN_SURVEYS = 5


class Instrumented(Backend):
    """Each worker keeps its figures in a file, so they outlive a kill at the time limit."""

    def __init__(self, backend: Backend, folder: Path, may_stop_at_a_fill: bool) -> None:
        self.spec = backend.spec
        self.optimizes = backend.optimizes
        self.supports = backend.supports
        self._backend = backend
        self._folder = folder
        self._may_stop_at_a_fill = may_stop_at_a_fill

    def strategy(self, formula: Formula, request: Request) -> Strategy:
        return self._backend.strategy(formula, request)

    def load(self, formula: Formula, settings: Settings) -> Solver:
        notebook = _Notebook(self._folder)
        solver = self._backend.load(formula, settings)
        notebook.watch(solver)
        return _InstrumentedSolver(solver, notebook, self._may_stop_at_a_fill)

    def figures(self) -> list[dict[str, Any]]:
        """One for each worker: `megabytes`, `cpu_seconds` and `stats`, and if it had loaded,
        `loaded_at` and `size`."""
        notes = (path.read_text().partition("\n")[0] for path in self._folder.iterdir())
        return [json.loads(note) for note in notes if note]


class _InstrumentedSolver(Solver):
    def __init__(self, solver: Solver, notebook: "_Notebook", may_stop_at_a_fill: bool) -> None:
        self._solver = solver
        self._notebook = notebook
        self._may_stop_at_a_fill = may_stop_at_a_fill

    def objective_bound(self) -> int | None:
        return self._solver.objective_bound()

    def run(self, cube: Cube, emit: Emit) -> None:
        def note_and_emit(size: int, records: bytes) -> None:
            if size:
                self._notebook.note()
            emit(size, records)

        self._solver.run(cube, note_and_emit if self._may_stop_at_a_fill else emit)
        self._notebook.note()


class _Notebook:
    """A note is one write over the last, which is too quick to affect a timing, or to be torn."""

    def __init__(self, folder: Path) -> None:
        self._file, _ = tempfile.mkstemp(dir=folder)
        self._writing = threading.Lock()
        self._solver: Solver | None = None
        self._loaded_at: float | None = None
        self._children_seconds = self._children_megabytes = 0.0
        threading.Thread(target=self._keep_notes, daemon=True).start()

    def watch(self, solver: Solver) -> None:
        self._solver, self._loaded_at = solver, time.time()
        self.note()

    def _keep_notes(self) -> None:
        while True:
            for _ in range(_NOTES_BETWEEN_SURVEYS):
                self.note()
                time.sleep(_SECONDS_BETWEEN_NOTES)
            self._survey_children()

    def _survey_children(self) -> None:
        """The system accounts for an outside solver only once it has ended."""
        import psutil

        seconds = _seconds_of_ended_children()
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                seconds += sum(child.cpu_times()[:4])
                megabytes = child.memory_info().rss / 1e6
                self._children_megabytes = max(self._children_megabytes, megabytes)
        self._children_seconds = seconds

    def note(self) -> None:
        with self._writing:
            solver = self._solver
            children_seconds = max(self._children_seconds, _seconds_of_ended_children())
            megabytes = _peak_megabytes()
            figures = {
                "loaded_at": self._loaded_at,
                "size": solver.size if solver else None,
                "stats": solver.statistics() if solver else {},
                "cpu_seconds": time.process_time() + children_seconds,
                "megabytes": megabytes and max(megabytes, self._children_megabytes),
            }
            os.lseek(self._file, 0, os.SEEK_SET)
            os.write(self._file, f"{json.dumps(figures)}\n".encode())


def _seconds_of_ended_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _peak_megabytes() -> float | None:
    if sys.platform == "win32":
        return None
    if sys.platform == "linux":  # its getrusage would count the parent's peak before the exec
        status = Path("/proc/self/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
