"""The native backend: three C++ searches, chosen from the shape of the formula."""

from cpsolve.backends.base import BuiltInBackend, Request, Settings, Solver, Strategy
from cpsolve.backends.native.general import GeneralSolver, general_strategy
from cpsolve.backends.native.lines import Rectangle, find_rectangle
from cpsolve.backends.native.rectangle import RectangleSolver, index_fits, rectangle_strategy
from cpsolve.backends.native.symmetric import SymmetricSolver, symmetric_strategy
from cpsolve.backends.options import choose
from cpsolve.errors import InputError, notify
from cpsolve.formula.primitives import PRIMITIVES, Formula
from cpsolve.kernels import _grids

ENGINES = ("auto", "rectangle", "symmetric", "general")


class NativeBackend(BuiltInBackend):
    on_threads = True
    supports = PRIMITIVES

    def __init__(self, *options: str) -> None:
        self.spec = ":".join(["native", *options])
        self._engine, self._path = choose(
            "the native backend", options, ENGINES, _grids.vector_paths()
        )
        self.named = {self._engine} - {"auto"}

    def variant(self, options: list[str]) -> "NativeBackend":
        return self  # `load` follows the tuning

    def strategy(self, formula: Formula, request: Request) -> Strategy:
        lines = self._lines(formula)
        if lines is None:
            return general_strategy(request)
        if lines.is_symmetric:
            return symmetric_strategy(formula, request)
        strategy = rectangle_strategy(lines, request)
        if index_fits(lines, strategy.tuning["choices"]):
            return strategy
        notify("the list is too large for the rectangle kernel: using the general engine")
        return general_strategy(request)

    def load(self, formula: Formula, settings: Settings) -> Solver:
        if settings.tuning is None:
            return GeneralSolver(formula, settings)
        lines = find_rectangle(formula)
        assert lines
        if settings.tuning["engine"] == "symmetric":
            return SymmetricSolver(lines, settings)
        return RectangleSolver(lines, settings, self._path)

    def _lines(self, formula: Formula) -> Rectangle | None:
        """The formula as a full rectangle, or None if the general engine is to take it."""
        if self._engine == "general":
            return None
        lines = find_rectangle(formula)
        fitting = "general" if lines is None else "symmetric" if lines.is_symmetric else "rectangle"
        if self._engine not in ("auto", fitting):
            raise InputError(
                f"native:{self._engine} cannot take this problem: use native:{fitting}"
            )
        return lines
