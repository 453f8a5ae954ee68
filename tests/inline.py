"""Running any backend in this process, since one per example would make property tests slow."""

from dataclasses import replace

import cpsolve
from cpsolve.backends.registry import find_backend
from cpsolve.extend import Backend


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
