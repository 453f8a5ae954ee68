"""The search of a formula, as a task whose units are cubes."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from cpsolve.backends.base import Backend, Request, Settings, Solver, Strategy
from cpsolve.problem.formula import Cube, Formula
from cpsolve.search.cubes import split
from cpsolve.search.task import Emit, Plan, Work, Worker


@dataclass
class FormulaTask:
    formula: Formula
    backend: Backend
    settings: Settings
    few: bool = False
    enough: int | None = None
    """The run ends at this many solutions, so no one cube need give more."""
    context: str = ""
    """Whatever else tells this run's problem from others with the same formula."""
    engine: str = field(init=False, default="")
    """The backend and its choices, once they are known."""

    def identity(self) -> str:
        import hashlib

        formula = self.formula
        digests: dict[int, str] = {}
        for _, rows in formula.tables:
            if id(rows) not in digests:
                digests[id(rows)] = hashlib.sha256(json.dumps(sorted(rows)).encode()).hexdigest()
        description = [
            [self.backend.spec, self.settings.keep_solutions, self.context],
            [formula.alphabet, formula.cells, formula.sizes],
            sorted((variables, digests[id(rows)]) for variables, rows in formula.tables),
            [sorted(formula.distincts), sorted(formula.orders), sorted(formula.sums)],
        ]
        return "fills:" + hashlib.sha256(json.dumps(description).encode()).hexdigest()

    def plan(self, workers: int, small_units: bool) -> Plan:
        strategy = self.backend.strategy(self.formula, Request(workers, self.few, small_units))
        return self._plan(strategy, split(self.formula, strategy, self.settings.seed))

    def sample(self, workers: int, fineness: int, seed: int) -> Plan:
        """Small cubes, cut `fineness` times finer. Their weights are shares of the whole."""
        strategy = self.backend.strategy(self.formula, Request(workers, small_cubes=True))
        finer = replace(strategy, cubes=strategy.cubes * fineness)
        return self._plan(strategy, split(self.formula, finer, seed, sample=True))

    @staticmethod
    def _plan(strategy: Strategy, cubes: list[tuple[Cube, float]]) -> Plan:
        setup = json.dumps({"engine": strategy.name, "tuning": strategy.tuning})
        return Plan(setup, [cube.encode() for cube, _ in cubes], [weight for _, weight in cubes])

    def work(self, setup: str) -> Work:
        choices = json.loads(setup)
        self.engine = choices["engine"]
        settings = replace(self.settings, tuning=choices["tuning"])
        return _FormulaWork(self.formula, self.backend, settings, self.enough)


class _Enough(Exception):
    """Ends a cube early. A cluster's worker would otherwise hold its solutions until the end."""


class _FormulaWork:
    def __init__(
        self, formula: Formula, backend: Backend, settings: Settings, enough: int | None
    ) -> None:
        self._enough = enough
        self._formula = formula
        self._backend = backend
        self._settings = settings
        self._solver: Solver | None = None
        self._loading = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return _FormulaWork, (self._formula, self._backend, self._settings, self._enough)

    @property
    def on_threads(self) -> bool:
        return self._backend.on_threads

    def start(self) -> Worker:
        with self._loading:  # threads share one solver
            solver = self._solver = self._solver or self._backend.load(
                self._formula, self._settings
            )

        def run(unit: bytes, emit: Emit) -> None:
            found = 0

            def forward(size: int, records: bytes) -> None:
                nonlocal found
                emit(size, records if self._settings.keep_solutions else b"")
                found += size
                if self._enough is not None and found >= self._enough:
                    raise _Enough

            with suppress(_Enough):
                solver.run(Cube.decode(unit), forward)

        return run
