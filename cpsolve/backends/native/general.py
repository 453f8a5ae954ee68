"""The propagation engine, which takes any formula."""

from cpsolve.backends.base import Emit, Request, Settings, Solver, Strategy
from cpsolve.backends.native import bridge
from cpsolve.formula.primitives import Cube, Formula
from cpsolve.kernels import _grids


def general_strategy(request: Request) -> Strategy:
    # Restarts find a first fill soonest when no cube ties their hands.
    cubes = 4096 if request.small_cubes else 1 if request.few else 128 * request.workers
    return Strategy("native:general", cubes)


class GeneralSolver(Solver):
    def __init__(self, formula: Formula, settings: Settings) -> None:
        seed = 0 if settings.seed is None else settings.seed % 2**63 + 1
        self._search = _grids.GeneralSearch(bridge.Converter().formula(formula), seed)
        self._value_bytes = bridge.value_bytes(formula, settings)
        # Restarts only hasten the first fill, which is no help to a count or to a later cube.
        self._restart = settings.keep_solutions

    def run(self, cube: Cube, emit: Emit) -> None:
        restart, self._restart = self._restart, False
        self._search.run(cube.variables, bridge.assignments(cube), restart, emit, self._value_bytes)
