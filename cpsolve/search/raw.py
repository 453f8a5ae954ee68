"""A problem's CP-SAT model or clause list, for constraints that no rule can state.

Raw constraints have no evaluator, so nothing can tell whether a fill's mirror image meets them.
These models therefore break no symmetry, and give every orientation.
"""

import operator
from typing import TYPE_CHECKING, Any

from cpsolve.backends.base import Settings, Solver
from cpsolve.backends.clauses.cnf import true_values, value_literals
from cpsolve.backends.clauses.encode import encode
from cpsolve.backends.cpsat import CpSatBackend
from cpsolve.errors import InputError
from cpsolve.formula.passes import to_formula
from cpsolve.formula.primitives import ALL_PRIMITIVES, Formula
from cpsolve.problem.fill import Fill
from cpsolve.problem.notation import parse_letter
from cpsolve.problem.places import Cell
from cpsolve.problem.problem import Problem, statement_of
from cpsolve.search.api import solve
from cpsolve.search.run import Run

if TYPE_CHECKING:
    from ortools.sat.python import cp_model


class _RawModel:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem.copy()
        self._problem.orientations = "all"
        self._statement = statement_of(self._problem)
        if self._statement.objective:
            raise InputError("a raw model takes a problem with no objective")
        self._formula = to_formula(self._statement, ALL_PRIMITIVES).formula
        self._literals = value_literals(self._formula)
        self.alphabet = self._formula.alphabet
        """Every letter that a cell might hold, in code-point order."""

    def _choices(self, cell: Cell) -> range:
        return self._literals[self._formula.cells[operator.index(cell)]]

    def _literal(self, cell: Cell, letter: str) -> int | None:
        letter = parse_letter(letter, self._problem.words.spelling)
        return dict(zip(self.alphabet, self._choices(cell), strict=True)).get(letter)


class RawClauses(_RawModel):
    """A problem as clauses. Append your own to `clauses`, as lists of DIMACS literals."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._cnf = encode(self._formula, "projection", "pairs")
        self.clauses = self._cnf.clauses

    def literal(self, cell: Cell, letter: str) -> int:
        """It is true when a cell holds a letter."""
        return self._literal(cell, letter) or -self._cnf.true

    def new_variable(self) -> int:
        """A variable of your own. Fills are given once each, whatever values it can take."""
        return self._cnf.new_variable()

    def solve(self, solver: str = "glucose4", **options: Any) -> Run:
        """The fills, on a PySAT solver. The options are those of `cpsolve.solve`."""
        from cpsolve.backends.sat import GivenClausesBackend

        _refuse_checkpoint(options)
        clauses = [list(map(operator.index, clause)) for clause in self.clauses]
        if any(0 in clause for clause in clauses):
            raise InputError("0 is not a literal: leave it off the end of a clause")
        return solve(self._problem, backend=GivenClausesBackend(solver, clauses), **options)


class RawCpSat(_RawModel):
    """A problem as a CP-SAT model. Add your own constraints to `model`."""

    def __init__(self, problem: Problem) -> None:
        from cpsolve.backends.cpsat_model import build_model

        super().__init__(problem)
        self.model: cp_model.CpModel = build_model(self._formula, "projection", "pairs")

    def literal(self, cell: Cell, letter: str) -> "cp_model.IntVar":
        """A Boolean that is true when a cell holds a letter."""
        from cpsolve.backends.cpsat_model import boolean

        literal = self._literal(cell, letter)
        return self.model.new_constant(0) if literal is None else boolean(self.model, literal)

    def variable(self, cell: Cell) -> "cp_model.IntVar":
        """An integer: the place of a cell's letter in `alphabet`."""
        from cpsolve.backends.cpsat_model import integer_variable

        return integer_variable(self.model, self._choices(cell))

    def solve(self, **options: Any) -> Run:
        """The fills, each once. The options are those of `cpsolve.solve`."""
        _refuse_checkpoint(options)
        if self.model.has_objective():
            raise InputError(
                "solve a model with an objective on a CpSolver, and pass that to fill()"
            )
        if fault := self.model.validate():
            raise InputError(f"the CP-SAT model is invalid: {fault}")
        return solve(self._problem, backend=_GivenModelBackend(str(self.model.proto)), **options)

    def fill(self, solver: "cp_model.CpSolver") -> Fill:
        """The fill that a solver of your own has found."""
        literals = self._literals[: self._formula.letter_variables]
        values = tuple(true_values(literals, list(solver.response_proto.solution)))
        return self._statement.fill(self._formula.letters(values))


class _GivenModelBackend(CpSatBackend):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.spec = "cpsat:raw"
        self._text = text  # a model cannot be pickled

    def load(self, formula: Formula, settings: Settings) -> Solver:
        from ortools.sat.python import cp_model

        from cpsolve.backends.cpsat_solver import CpSatSolver

        model = cp_model.CpModel()
        model.proto.parse_text_format(self._text)
        return CpSatSolver(formula, model, settings.seed, presolve=False, may_repeat=True)


def _refuse_checkpoint(options: dict[str, Any]) -> None:
    if options.get("checkpoint") is not None:
        raise InputError("a checkpoint cannot go with raw constraints")
