"""Running a CP-SAT model over cubes."""

import random
from collections.abc import Callable, Sequence

from ortools.sat.python import cp_model

from cpsolve.backends.base import Emit, Solver
from cpsolve.backends.clauses.cnf import true_values, value_literals
from cpsolve.backends.clauses.encode import has_repeat
from cpsolve.backends.cpsat_model import boolean
from cpsolve.backends.ordering import narrowest_first
from cpsolve.formula.primitives import Cube, Formula, Row


class CpSatSolver(Solver):
    def __init__(
        self,
        formula: Formula,
        model: cp_model.CpModel,
        seed: int | None,
        *,
        presolve: bool,
        may_repeat: bool = False,
    ) -> None:
        """`may_repeat` is for a model with variables that the letters might not fix."""
        self.size = (len(model.proto.variables), len(model.proto.constraints))
        self._formula = formula
        self._model = model
        self._seed = seed
        self._presolve = presolve
        self._may_repeat = may_repeat
        self._literals = value_literals(formula)[: formula.letter_variables]
        self._order = narrowest_first(formula)

    def run(self, cube: Cube, emit: Emit) -> None:
        formula = self._formula
        seen: set[bytes] = set()

        def report(model: Sequence[int]) -> None:
            values = list(true_values(self._literals, model))
            record = formula.pack(values)
            if record not in seen and not has_repeat(formula, values):
                if self._may_repeat:
                    seen.add(record)
                emit(1, record)

        solver = self._solver()
        status = solver.solve(self._within(cube), _Callback(report, self._literals[-1].stop))
        if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise RuntimeError(
                f"CP-SAT ended as {solver.status_name(status)}: {solver.solution_info()}"
            )

    def _within(self, cube: Cube) -> cp_model.CpModel:
        model = self._model.clone()
        # Each prefix of an assignment implies one of the values that follow it in the cube.
        following: dict[Row, dict[int, None]] = {}
        for assignment in cube.assignments:
            for length, value in enumerate(assignment):
                following.setdefault(assignment[:length], {})[value] = None
        literals = [self._literals[variable] for variable in cube.variables]
        for prefix, values in following.items():
            clause = [-literals[place][value] for place, value in enumerate(prefix)]
            clause += [literals[len(prefix)][value] - 1 for value in values]
            model.proto.constraints.add().bool_or.literals.extend(clause)

        shuffle = random.Random(self._seed).sample
        by_cell = [self._literals[variable] for variable in self._order]
        model.add_decision_strategy(
            [
                boolean(model, literal)
                for choices in by_cell
                for literal in (choices if self._seed is None else shuffle(choices, len(choices)))
            ],
            cp_model.CHOOSE_FIRST,
            cp_model.SELECT_MAX_VALUE,
        )
        return model

    def _solver(self) -> cp_model.CpSolver:
        solver = cp_model.CpSolver()
        parameters = solver.parameters
        parameters.num_workers = 1
        parameters.enumerate_all_solutions = self._formula.objective is None
        parameters.absolute_gap_limit = 0
        parameters.catch_sigint_signal = False
        parameters.random_seed = (self._seed or 0) % 2**31
        if self._formula.rectangle is not None:
            parameters.search_branching = cp_model.FIXED_SEARCH
        elif self._seed is not None:
            parameters.preferred_variable_order = parameters.IN_RANDOM_ORDER
        if not self._presolve:
            # On clauses that already propagate well, none of these repays its time.
            parameters.cp_model_presolve = False
            parameters.cp_model_probing_level = 0
            parameters.symmetry_level = 0
            parameters.linearization_level = 0
            parameters.use_sat_inprocessing = False
        return solver


class _Callback(cp_model.CpSolverSolutionCallback):
    def __init__(self, report: Callable[[Sequence[int]], None], literals: int) -> None:
        super().__init__()
        self._report = report
        self._places = range(literals - 1)

    def on_solution_callback(self) -> None:
        self._report(list(map(self.response_proto.solution.__getitem__, self._places)))
