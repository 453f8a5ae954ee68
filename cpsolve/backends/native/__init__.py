"""The native backend: three C++ searches, chosen from the shape of the formula."""

from cpsolve.backends.base import Backend, Request, Settings, Solver, Strategy
from cpsolve.backends.native.general import GeneralSolver, general_strategy
from cpsolve.backends.native.lines import Lines, find_lines
from cpsolve.backends.native.rectangle import RectangleSolver, rectangle_strategy
from cpsolve.backends.native.symmetric import SymmetricSolver, symmetric_strategy
from cpsolve.backends.options import choose
from cpsolve.errors import InputError, notify
from cpsolve.kernels import _grids
from cpsolve.problem.formula import Formula

ENGINES = ("auto", "rectangle", "symmetric", "general")


class NativeBackend(Backend):
    on_threads = True

    def __init__(self, *options: str) -> None:
        self.spec = ":".join(["native", *options])
        self._engine, self._path = choose(
            "the native backend", options, ENGINES, _grids.vector_paths()
        )

    def strategy(self, formula: Formula, request: Request) -> Strategy:
        lines = self._lines(formula)
        if lines is None:
            return general_strategy(request)
        if lines.is_symmetric:
            return symmetric_strategy(formula, request)
        return rectangle_strategy(lines, request)

    def load(self, formula: Formula, settings: Settings) -> Solver:
        lines = self._lines(formula)
        if lines is None:
            return GeneralSolver(formula, settings)
        if lines.is_symmetric:
            return SymmetricSolver(lines, settings)
        try:
            return RectangleSolver(lines, settings, self._path)
        except _grids.IndexTooLarge:
            notify("the list is too large for the rectangle kernel: using the general engine")
            return GeneralSolver(formula, settings)

    def _lines(self, formula: Formula) -> Lines | None:
        """The formula as a full rectangle, or None if the general engine is to take it."""
        if self._engine == "general":
            return None
        lines = find_lines(formula)
        fitting = "general" if lines is None else "symmetric" if lines.is_symmetric else "rectangle"
        if self._engine not in ("auto", fitting):
            raise InputError(
                f"native:{self._engine} cannot take this problem: use native:{fitting}"
            )
        return lines
