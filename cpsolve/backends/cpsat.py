"""Enumeration on CP-SAT, with one single-threaded solve for each cube.

With more than one worker of its own, CP-SAT's enumeration repeats or loses solutions and still
reports success. So the parallelism is ours. Only workers import ortools, which is slow to load.
"""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from cpsolve.backends import cpsat_parameters
from cpsolve.backends.base import BuiltInBackend, Request, Settings, Solver, Strategy
from cpsolve.backends.clauses.encode import REPEATS
from cpsolve.backends.clauses.payoff import fresh_solvers_pay, fresh_strategy
from cpsolve.backends.clauses.tables import ENCODINGS
from cpsolve.backends.options import choose
from cpsolve.errors import InputError
from cpsolve.formula.primitives import Formula

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

    from cpsolve.backends.cpsat_solver import CpSatSolver

PLAIN_TABLE = "table"
CPSAT_ENCODINGS = (*ENCODINGS, PLAIN_TABLE)

# Each cube pays to load the model again, so cubes are as few as the run's length allows. The
# work grows with about the cube of the rows that a table has over this many.
_ROWS_FOR_ONE_CUBE = 2500
_ROWS_FOR_ONE_SMALL_CUBE = 1000
_MOST_CUBES = 4096

_METHODS = ("auto", "whole", "fresh")
_WORKERS = ("num_workers", "num_search_workers")

# On clauses that already propagate well, none of these repays its time.
_WITHOUT_PRESOLVE = {
    "cp_model_presolve": "false",
    "cp_model_probing_level": "0",
    "symmetry_level": "0",
    "linearization_level": "0",
    "use_sat_inprocessing": "false",
}


class CpSatBackend(BuiltInBackend):
    def __init__(self, *options: str) -> None:
        choices = [option for option in options if "=" not in option]
        self._encoding, self._repeats, self._method = choose(
            "the cpsat backend", choices, CPSAT_ENCODINGS, REPEATS, _METHODS
        )
        if self._method == "fresh" and self._encoding != "projection":
            raise InputError(f"cpsat:fresh takes only projection tables, not {self._encoding}")
        self._parameters = cpsat_parameters.parse([option for option in options if "=" in option])
        settings = [f"{name}={value}" for name, value in self._parameters.items()]
        if self._method == "auto" and (settings or self._encoding != "projection"):
            self._method = "whole"
        self.optimizes = self._method != "fresh"  # the words' models could not share a bound
        self.named = {*choices, *settings} - {"auto"}
        self.spec = ":".join(["cpsat", self._encoding, self._repeats, *settings])
        self.spec += ":fresh" if self._method == "fresh" else ""

    def for_engine(self, engine: str) -> BuiltInBackend | None:
        return super().for_engine(engine if engine.endswith(":fresh") else f"{engine}:whole")

    def strategy(self, formula: Formula, request: Request) -> Strategy:
        wants_all = formula.objective is None and not request.few
        if self._method == "auto" and wants_all and fresh_solvers_pay(formula):
            return CpSatBackend("fresh", self._repeats).strategy(formula, request)
        if self._method != "fresh":
            return self.whole_strategy(formula, request)
        cpsat_parameters.check_can_enumerate(self._parameters)
        return fresh_strategy(self.spec, formula)

    def whole_strategy(self, formula: Formula, request: Request) -> Strategy:
        """For one model, which every cube narrows."""
        if formula.objective is not None:
            # A cube for each job measures better than CP-SAT's own workers, with presolve or not.
            has_own_workers = any(self._parameters.get(name, "1") != "1" for name in _WORKERS)
            cubes = 1 if has_own_workers else request.workers
            return Strategy(self.spec, cubes, dealing="balanced")
        cpsat_parameters.check_can_enumerate(self._parameters)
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

        if settings.tuning is not None:
            from cpsolve.backends.cpsat_fresh import FreshModels

            formula, order = replace(formula, objective=None), tuple(settings.tuning["order"])
            load = partial(self.load_model, formula, settings=settings)
            return FreshModels(formula, self._repeats, order, load)

        # A filter could reject the solution that CP-SAT takes for the optimum.
        repeats = self._repeats if formula.objective is None else "pairs"
        return self.load_model(formula, build_model(formula, self._encoding, repeats), settings)

    def load_model(
        self, formula: Formula, model: "CpModel", settings: Settings, *, may_repeat: bool = False
    ) -> "CpSatSolver":
        from cpsolve.backends.cpsat_solver import CpSatSolver

        cpsat_parameters.check_can_load(self._parameters, model)
        parameters = {} if self._encoding == PLAIN_TABLE else dict(_WITHOUT_PRESOLVE)
        if self._encoding == PLAIN_TABLE or self._parameters:  # or else nothing is presolved
            parameters |= cpsat_parameters.needed_by_presolve(model)
        if self._parameters.keys().isdisjoint(_WORKERS):
            parameters["num_workers"] = "1"
        if formula.rectangle is not None:
            parameters["search_branching"] = "FIXED_SEARCH"
        elif settings.seed is not None:
            parameters["preferred_variable_order"] = "IN_RANDOM_ORDER"
        text = cpsat_parameters.as_text(parameters | self._parameters)
        return CpSatSolver(formula, model, text, settings.seed, may_repeat=may_repeat)
