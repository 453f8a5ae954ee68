"""Enumeration on an incremental SAT solver: solve, block the solution, and solve again."""

import random
from collections.abc import Sequence
from contextlib import suppress

from pysat import solvers

from cpsolve.backends.base import BuiltInBackend, Emit, Request, Settings, Solver, Strategy
from cpsolve.backends.clauses.cnf import Clause, true_values, value_literals
from cpsolve.backends.clauses.encode import REPEATS, encode, has_repeat
from cpsolve.backends.clauses.tables import ENCODINGS
from cpsolve.backends.options import choose
from cpsolve.errors import InputError
from cpsolve.formula.primitives import Cube, Formula

_DEFAULT_SOLVER = "glucose4"

# A solver holds the interpreter's lock, so it works in slices, between which an orphaned worker
# notices that its parent has gone.
_CONFLICTS_PER_SLICE = 2000

_ALIASES = {
    alias: name
    for name, aliases in vars(solvers.SolverNames).items()
    if not name.startswith("_")
    for alias in (name, *aliases)
}


class SatBackend(BuiltInBackend):
    def __init__(self, *options: str) -> None:
        named = [_ALIASES.get(option, option) for option in options]
        offered = {
            name for name in _ALIASES.values() if name in named or not name.startswith("kissat")
        }
        names = sorted(offered, key=lambda name: (name != _DEFAULT_SOLVER, name))
        self.solver, self._encoding, self._repeats = choose(
            "the sat backend", named, names, list(ENCODINGS), REPEATS
        )
        self.spec = f"sat:{self.solver}:{self._encoding}:{self._repeats}"
        self.named = set(named)
        _check_sound(self.solver)

    def strategy(self, formula: Formula, request: Request) -> Strategy:
        if request.few and formula.rectangle is None:
            return Strategy(self.spec, 1)  # one bad first word can trap the fill of a crossword
        cubes = 4096 if request.small_cubes else 128 * request.workers
        return Strategy(self.spec, cubes, dealing="promising" if request.few else "alphabetical")

    def load(self, formula: Formula, settings: Settings) -> Solver:
        cnf = encode(formula, self._encoding, self._repeats)
        return SatSolver(formula, self.solver, cnf.clauses, cnf.variables, settings.seed)


class GivenClausesBackend(SatBackend):
    """Solves clauses that are already made: the formula's own, and a user's."""

    def __init__(self, solver: str, clauses: Sequence[Clause]) -> None:
        super().__init__(solver)
        self.spec = f"sat:{self.solver}:raw"
        self._clauses = clauses

    def load(self, formula: Formula, settings: Settings) -> Solver:
        variables = max(abs(literal) for clause in self._clauses for literal in clause)
        return SatSolver(formula, self.solver, self._clauses, variables, settings.seed)


def _check_sound(name: str) -> None:
    if name.startswith("kissat"):
        raise InputError(
            f"{name} cannot enumerate soundly: it ignores assumptions, and cannot take a clause "
            "after solving. Export DIMACS to use it for one solution"
        )
    try:
        solvers.Solver(name=name).delete()
    except solvers.NoSuchSolverError:
        raise InputError(f"this build of PySAT has no solver {name}") from None


class SatSolver(Solver):
    def __init__(
        self,
        formula: Formula,
        name: str,
        clauses: Sequence[Clause],
        variables: int,
        seed: int | None,
    ) -> None:
        self.size = (variables, len(clauses))
        self._formula = formula
        self._literals = value_literals(formula)[: formula.letter_variables]
        self._last_variable = variables
        self._solver = solvers.Solver(name=name)
        self._has_budgets = name != "lingeling"
        self._solver.append_formula(clauses)
        if seed is not None:
            prefer = random.Random(seed).choice
            with suppress(NotImplementedError):  # the seed has shuffled the cubes in any case
                self._solver.set_phases([prefer(choices) for choices in self._literals])

    def run(self, cube: Cube, emit: Emit) -> None:
        free = [v for v in range(len(self._literals)) if v not in cube.variables]
        for assignment in cube.assignments:
            assumed = [
                self._literals[v][x] for v, x in zip(cube.variables, assignment, strict=True)
            ]
            switch = None
            while self._solve(assumed):
                values = list(true_values(self._literals, self._solver.get_model()))
                if not has_repeat(self._formula, values):
                    emit(1, self._formula.pack(values))
                if switch is None:
                    switch = self._last_variable = self._last_variable + 1
                    assumed.append(switch)
                self._solver.add_clause([-switch, *(-self._literals[v][values[v]] for v in free)])
            if switch is not None:
                # This lets the solver drop the blocking clauses, so memory does not grow.
                self._solver.add_clause([-switch])

    def _solve(self, assumptions: Sequence[int]) -> bool:
        if not self._has_budgets:
            return bool(self._solver.solve(assumptions))
        while True:
            self._solver.conf_budget(_CONFLICTS_PER_SLICE)
            if (answer := self._solver.solve_limited(assumptions)) is not None:
                return bool(answer)
