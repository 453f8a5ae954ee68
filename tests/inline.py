"""Running any backend in this process, since one per example would make property tests slow."""

from dataclasses import replace
from math import prod

import cpsolve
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
