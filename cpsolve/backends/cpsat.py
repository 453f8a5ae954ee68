"""Enumeration on CP-SAT, with one single-threaded solve for each cube.

With more than one worker of its own, CP-SAT's enumeration repeats or loses solutions and still
reports success. So the parallelism is ours. Only workers import ortools, which is slow to load.
"""

from cpsolve.backends.base import BuiltInBackend, Request, Settings, Solver, Strategy
from cpsolve.backends.clauses.encode import REPEATS
from cpsolve.backends.clauses.tables import ENCODINGS
from cpsolve.backends.options import choose
from cpsolve.formula.primitives import Formula

PLAIN_TABLE = "table"
CPSAT_ENCODINGS = (*ENCODINGS, PLAIN_TABLE)

# Each cube pays to load the model again, so cubes are as few as the run's length allows. The
# work grows with about the cube of the rows that a table has over this many.
_ROWS_FOR_ONE_CUBE = 2500
_ROWS_FOR_ONE_SMALL_CUBE = 1000
_MOST_CUBES = 4096


class CpSatBackend(BuiltInBackend):
    optimizes = True

    def __init__(self, *options: str) -> None:
        self._encoding, self._repeats = choose(
            "the cpsat backend", options, CPSAT_ENCODINGS, REPEATS
        )
        self.named = set(options)
        self.spec = f"cpsat:{self._encoding}:{self._repeats}"

    def strategy(self, formula: Formula, request: Request) -> Strategy:
        if request.few:
            return Strategy(self.spec, 1)
        rows = max(len(table.rows) for table in formula.word_tables)
        if request.small_cubes:
            cubes = max(8, request.workers, int((rows / _ROWS_FOR_ONE_SMALL_CUBE) ** 3))
        else:
            cubes = request.workers * max(1, int((rows / _ROWS_FOR_ONE_CUBE) ** 3))
        return Strategy(self.spec, min(cubes, _MOST_CUBES), dealing="balanced")

    def load(self, formula: Formula, settings: Settings) -> Solver:
        from cpsolve.backends.cpsat_model import build_model
        from cpsolve.backends.cpsat_solver import CpSatSolver

        # A filter could reject the solution that CP-SAT takes for the optimum.
        repeats = self._repeats if formula.objective is None else "pairs"
        model = build_model(formula, self._encoding, repeats)
        return CpSatSolver(formula, model, settings.seed, presolve=self._encoding == PLAIN_TABLE)
