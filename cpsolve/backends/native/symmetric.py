"""The search for symmetric squares."""

from cpsolve.backends.base import Emit, Request, Settings, Solver, Strategy
from cpsolve.backends.native import bridge
from cpsolve.backends.native.lines import Rectangle
from cpsolve.formula.primitives import Cube, Formula
from cpsolve.kernels import _grids


def symmetric_strategy(formula: Formula, request: Request) -> Strategy:
    largest = max(len(table.rows) for table in formula.word_tables)
    cubes = max(400, largest // 4) if request.small_cubes else 64 * request.workers
    order = tuple(range(formula.letter_variables))
    return Strategy("native:symmetric", cubes, order, {"engine": "symmetric"})


class SymmetricSolver(Solver):
    def __init__(self, lines: Rectangle, settings: Settings) -> None:
        convert = bridge.Converter()
        rows = [convert.rows(row) for row in lines.rows]
        self._search = _grids.SymmetricSearch(rows, convert.formula(lines.checks))
        self._value_bytes = bridge.value_bytes(lines.checks, settings)

    def run(self, cube: Cube, emit: Emit) -> None:
        if cube.variables != tuple(range(len(cube.variables))):
            raise ValueError("the symmetric search takes only cubes cut by its own strategy")
        self._search.run(bridge.assignments(cube), emit, self._value_bytes)
