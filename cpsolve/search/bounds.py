"""Bringing solvers' bounds on an objective back from the workers, among the solutions.

A worker's only channel is its records, which are all of one size. So each gains a tail, and one
with a blank solution is sent whenever the bound falls.
"""

import struct
from collections.abc import Iterator

from cpsolve.backends.base import Backend, Emit, Request, Settings, Solver, Strategy
from cpsolve.execution.task import Batch, Plan
from cpsolve.formula.primitives import Cube, Formula
from cpsolve.problem.statement import Statement
from cpsolve.search.fill_task import FillTask

_TAIL = struct.Struct("<?8sq")
"""Whether the record is a solution; if not, the name of a cube, and the bound in it."""
_NOTHING_LEFT = -(2**63)


class BoundingTask(FillTask):
    """For a backend that optimises."""

    def __init__(self, statement: Statement, backend: Backend, seed: int | None) -> None:
        super().__init__(statement, _Reporting(backend), seed)
        self._bounds: dict[bytes, int | None] = {}

    @property
    def ceiling(self) -> int | None:
        """No fill that is yet to come scores more. It is known once every cube has a bound."""
        known = [bound for bound in self._bounds.values() if bound is not None]
        if not known or len(known) < len(self._bounds):
            return None
        return max(known) + self.formula.objective_constant

    def plan(self, jobs: int, small_parts: bool, sample_fineness: int | None = None) -> Plan:
        plan = super().plan(jobs, small_parts, sample_fineness)
        self._bounds = dict.fromkeys(map(_name, plan.parts))
        return plan

    def accepted(self, batch: Batch) -> Iterator[Batch]:
        for place in range(batch.size):
            record = batch.slice(place, place + 1).records
            is_solution, cube, bound = _TAIL.unpack(record[-_TAIL.size :])
            if is_solution:
                yield from super().accepted(Batch(1, record[: -_TAIL.size]))
            else:
                self._bounds[cube] = bound


def _name(cube: bytes) -> bytes:
    import hashlib

    return hashlib.blake2b(cube, digest_size=8).digest()


class _Reporting(Backend):
    optimizes = True

    def __init__(self, backend: Backend) -> None:
        self.spec = backend.spec
        self.on_threads = backend.on_threads
        self.supports = backend.supports
        self._backend = backend

    def strategy(self, formula: Formula, request: Request) -> Strategy:
        return self._backend.strategy(formula, request)

    def load(self, formula: Formula, settings: Settings) -> Solver:
        return _ReportingSolver(self._backend.load(formula, settings), formula.record_size)


class _ReportingSolver(Solver):
    def __init__(self, solver: Solver, record_size: int) -> None:
        self._solver = solver
        self._size = record_size

    def run(self, cube: Cube, emit: Emit) -> None:
        name, size = _name(cube.encode()), self._size
        reported = None

        def report(bound: int | None) -> None:
            nonlocal reported
            if bound is not None and bound != reported:
                reported = bound
                emit(1, bytes(size) + _TAIL.pack(False, name, bound))

        def forward(count: int, records: bytes) -> None:
            tail = _TAIL.pack(True, name, 0)
            emit(count, b"".join(records[n * size : (n + 1) * size] + tail for n in range(count)))
            report(self._solver.objective_bound())

        self._solver.run(cube, forward)
        report(_NOTHING_LEFT)
