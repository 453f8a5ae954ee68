"""Running the join engine on a plan's choices."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from cpsolve.backends.base import Emit, Settings
from cpsolve.backends.native.bridge import Converter, KernelSolver
from cpsolve.formula.primitives import Cube, Formula, Lookup, Row, Sum, Table, Term, Variables
from cpsolve.formula.storage import as_tuples
from cpsolve.kernels import _grids

MAX_INDEX_BYTES = 2**30
"""For the short cuts in all the indexes. Past it they are left out, and no answer changes."""

SLICE = (-1, -2, -3, -4, -5)
"""The variables of a cube of the join's own. Its assignments are (case, first row, last row + 1,
residue, modulus): see Slice in the kernel."""


class Choices(NamedTuple):
    """All that one case's cubes depend on. A checkpoint stores these, so add only with defaults."""

    tables: Sequence[int]
    """The places of the formula's tables that prune. The others are tested on finished grids."""
    added: Sequence[Table] = ()
    """Further tables that prune: those that the formula implies, or that make this a case."""
    excluded: Sequence[Table] | None = None
    """If it is one of several cases, the tables of the earlier ones, which it must not satisfy."""
    leads: Sequence[int] = ()
    """The rest are those of JoinPlan in the kernel. These are places in `tables`, then `added`."""
    busiest_step: int = 0
    mirror: Variables = ()
    precedence: Sequence[Sequence[int]] = ()
    may_bound: bool = True

    @classmethod
    def stored(cls, data: Any) -> "Choices":
        choices = cls(*as_tuples(list(data)))
        added, excluded = (each and list(map(Table._make, each)) for each in choices[1:3])
        return choices._replace(added=added or (), excluded=excluded)

    def to_kernel(self, formula: Formula, tables: Sequence[_grids.Table]) -> _grids.JoinPlan:
        choices = self.leads, self.busiest_step, self.mirror, self.precedence
        return _grids.JoinPlan(formula.letter_variables, tables, *choices)


def case_tables(formula: Formula, choices: Choices) -> list[Table]:
    return [*(formula.word_tables[place] for place in choices.tables), *choices.added]


def _checks(formula: Formula, choices: Choices) -> Formula:
    """What is left to test on finished grids. A flag for each earlier case must stay down."""
    others = (t for place, t in enumerate(formula.word_tables) if place not in choices.tables)
    flags = [
        Lookup((*variables, flag), tuple((*row, 1) for row in rows), 0)
        for flag, (variables, rows) in enumerate(choices.excluded or (), len(formula.sizes))
    ]
    none_raised = Sum(tuple(Term(flag.variables[-1], 1, 1) for flag in flags), 0, 0)
    return replace(
        formula,
        word_tables=tuple(others),
        sizes=formula.sizes + (2,) * len(flags),
        definitions=(*formula.definitions, *flags),
        sums=(*formula.sums, none_raised) if flags else formula.sums,
    )


class JoinSolver(KernelSolver):
    def __init__(self, formula: Formula, settings: Settings, path: str) -> None:
        super().__init__(formula, settings)
        cases, convert = list(map(Choices.stored, settings.tuning["cases"])), Converter()
        self._searches = [
            _grids.JoinSearch(
                choices.to_kernel(formula, convert.tables(case_tables(formula, choices))),
                convert.formula(_checks(formula, choices)),
                choices.may_bound,
                path,
                MAX_INDEX_BYTES // len(cases),
                self._progress,
            )
            for choices in cases
        ]
        self._first = case_tables(formula, cases[0])[cases[0].leads[0]]
        self._first_rows: dict[Row, int] = {}

    def run(self, cube: Cube, emit: Emit) -> None:
        if cube.variables != SLICE:
            self._run_letters(cube, emit)
            return
        for case, start, stop, residue, modulus in cube.assignments:
            piece = _grids.Slice(range(start, stop), residue, modulus, (), ())
            self._searches[case].run(piece, emit, self._value_bytes)

    def _run_letters(self, cube: Cube, emit: Emit) -> None:
        """A checkpoint of format 1 has cubes of a first word and perhaps some more letters."""
        variables, rows = self._first
        length = len(variables)
        if cube.variables[:length] != variables:
            raise ValueError("the join engine takes only cubes cut by its own strategy")
        self._first_rows = self._first_rows or {row: place for place, row in enumerate(rows)}
        by_pins: dict[Row, list[int]] = {}
        for assignment in cube.assignments:
            by_pins.setdefault(assignment[length:], []).append(
                self._first_rows[assignment[:length]]
            )
        for pins, places in by_pins.items():
            piece = _grids.Slice(places, 0, 1, cube.variables[length:], pins)
            self._searches[0].run(piece, emit, self._value_bytes)
