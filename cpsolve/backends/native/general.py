"""The propagation engine, which takes any formula."""

import random
from dataclasses import replace
from functools import partial

from cpsolve.backends.base import Emit, Request, Settings, Strategy
from cpsolve.backends.native.bridge import Converter, KernelSolver
from cpsolve.formula.primitives import Cube, Definition, Formula, Lookup, Rows, Table
from cpsolve.kernels import _grids

# A look-up on a slot is written out for all its words if it lists this share of them already.
_DENSE = 1 / 8


def general_strategy(formula: Formula, request: Request) -> Strategy:
    if request.small_cubes:
        return Strategy("native:general", 4096)
    if request.few:  # restarts find a first fill soonest when no cube ties their hands
        return Strategy("native:general", 1)
    return Strategy("native:general", 128 * request.workers, cut=partial(_own_cubes, formula))


def _own_cubes(formula: Formula, cubes: int, seed: int | None, _: bool) -> list[tuple[Cube, float]]:
    """Cubes that fix a whole slot would cost the search its choice of where to start."""
    subtrees = general_search(formula, Converter(), None, _grids.Progress()).split(cubes)
    if seed is not None:
        random.Random(seed).shuffle(subtrees)
    return [(Cube(tuple(s.variables), (tuple(s.values),)), s.share) for s in subtrees]


def general_search(
    formula: Formula, convert: Converter, seed: int | None, progress: _grids.Progress
) -> _grids.GeneralSearch:
    """Definitions go in as whole tables where they can, since those propagate best."""
    lines = dict(formula.word_tables)
    written: dict[tuple[int, int, int], Rows] = {}
    tables = list(formula.word_tables)
    others: list[Definition] = []
    for definition in formula.definitions:
        if isinstance(definition, Lookup):
            variables, rows, default = definition
            words = lines.get(variables[:-1], ())
            if words and len(rows) >= _DENSE * len(words):
                if (key := (id(words), id(rows), default)) not in written:
                    results = {row[:-1]: row[-1] for row in rows}
                    written[key] = tuple([(*word, results.get(word, default)) for word in words])
                definition = Table(variables, written[key])
        if isinstance(definition, Table):
            tables.append(definition)
        else:
            others.append(definition)
    restated = replace(formula, word_tables=tuple(tables), definitions=tuple(others))
    converted = convert.formula(restated, formula.letter_variables)
    return _grids.GeneralSearch(converted, 0 if seed is None else seed % 2**63 + 1, progress)


class GeneralSolver(KernelSolver):
    def __init__(self, formula: Formula, settings: Settings) -> None:
        super().__init__(formula, settings)
        self._search = general_search(formula, Converter(), settings.seed, self._progress)
        # A hunt only hastens the first fill, which is no help to a count or to a later cube.
        self._hunt = settings.keep_solutions

    def run(self, cube: Cube, emit: Emit) -> None:
        hunt, self._hunt = self._hunt, False
        assignments = _grids.Tuples(len(cube.variables), cube.assignments)
        self._search.run(cube.variables, assignments, hunt, emit, self._value_bytes)
