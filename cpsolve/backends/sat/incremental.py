"""One solver for all cubes, so that what it learns from a word serves the next."""

import random
from collections.abc import Sequence

from cpsolve.backends.base import Emit, Solver
from cpsolve.backends.clauses.cnf import Clause, true_values, value_literals
from cpsolve.backends.clauses.encode import has_repeat
from cpsolve.backends.sat.oracle import Oracle
from cpsolve.formula.primitives import Cube, Formula


class IncrementalSolver(Solver):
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
        self._oracle = Oracle(name, clauses)
        if seed is not None:
            self._oracle.prefer(list(map(random.Random(seed).choice, self._literals)))

    def run(self, cube: Cube, emit: Emit) -> None:
        literals, oracle = self._literals, self._oracle
        free = [v for v in range(len(literals)) if v not in cube.variables]
        for assignment in cube.assignments:
            assumed = [literals[v][x] for v, x in zip(cube.variables, assignment, strict=True)]
            switch = None
            while model := oracle.model(assumed):
                values = list(true_values(literals, model))
                if not has_repeat(self._formula, values):
                    emit(1, self._formula.pack(values))
                if switch is None:
                    switch = self._last_variable = self._last_variable + 1
                    assumed.append(switch)
                oracle.add([[-switch, *(-literals[v][values[v]] for v in free)]])
            if switch is not None:
                # This lets the solver drop the blocking clauses, so memory does not grow.
                oracle.add([[-switch]])

    def statistics(self) -> dict[str, int]:
        return self._oracle.statistics()
