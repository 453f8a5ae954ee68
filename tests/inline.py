"""Running any backend in this process, since one per example would make property tests slow."""

from dataclasses import replace
from math import prod
from unittest import mock

import cpsolve
from cpsolve.backends.native import planning
from cpsolve.backends.native.order import Route
from cpsolve.backends.registry import find_backend
from cpsolve.extend import Backend, Table


class Inline(Backend):
    """A backend on one thread, cut into a chosen number of cubes."""

    on_threads = True

    def __init__(self, spec, cubes=None):
        self._backend = find_backend(spec)
        self._cubes = cubes
        self.spec = self._backend.spec
        self.supports = self._backend.supports
        self.optimizes = self._backend.optimizes

    def strategy(self, formula, request):
        strategy = self._backend.strategy(formula, request)
        return replace(strategy, cubes=self._cubes or strategy.cubes)

    def load(self, formula, settings):
        return self._backend.load(formula, settings)


def fills_on(spec, problem, cubes=None):
    """Every fill's letters, sorted, with any repeats kept."""
    run = cpsolve.solve(problem, backend=Inline(spec, cubes), jobs=1)
    return sorted(fill.letters for fill in run)


class FourPrimitives(Inline):
    """As a backend written for the first release, which may count on whole tables."""

    def __init__(self):
        super().__init__("reference", cubes=2)
        self.supports = Backend.supports

    def load(self, formula, settings):
        for variable, definition in enumerate(formula.definitions, formula.letter_variables):
            assert type(definition) is Table
            *inputs, output = definition.variables
            assert output == variable > max(inputs)
            keys = {row[:-1] for row in definition.rows}
            assert len(keys) == len(definition.rows) == prod(formula.sizes[v] for v in inputs)
        return super().load(formula, settings)


class InOrder(Inline):
    """The join engine, made to take its tables in some order, whatever its estimates say."""

    def __init__(self, spec, order, cubes=None):
        super().__init__(spec, cubes)
        self._order = order

    def strategy(self, formula, request):
        def route(tables, estimator, choices):
            leads, known = [], set()
            for table in [*self._order, *range(len(tables))]:
                if table < len(tables) and not known.issuperset(tables[table].variables):
                    leads.append(table)
                    known.update(tables[table].variables)
            return Route(1, tuple(leads), (1,), False)

        with mock.patch.object(planning, "_route", route):
            return super().strategy(formula, request)
