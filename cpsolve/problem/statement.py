"""All that a problem demands, frozen: the package's own view of a Problem."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from cpsolve.errors import InputError
from cpsolve.problem.automorphisms import Permutation, symmetries
from cpsolve.problem.fill import Fill
from cpsolve.problem.formula import Formula
from cpsolve.problem.grid import Grid
from cpsolve.problem.lowering import Lowering, finish
from cpsolve.problem.problem import Predicate, Problem
from cpsolve.problem.rules.base import Rule
from cpsolve.problem.rules.totals import Total, terms_of
from cpsolve.problem.rules.words import IsWord, OwnList
from cpsolve.problem.symmetry import break_symmetries
from cpsolve.words.lexicon import Lexicon


class Objective(NamedTuple):
    sign: int
    """1 to maximise, -1 to minimise."""
    total: Total


class Lowered(NamedTuple):
    formula: Formula
    unsettled: tuple[Permutation, ...]
    """Symmetries of the grid that the formula does not break, so a filter must."""


@dataclass(frozen=True, eq=False)
class Statement:
    grid: Grid
    lexicon: Lexicon
    added_rules: tuple[Rule, ...]
    standing_rules: tuple[Rule, ...]
    """Each slot's word, and the kind."""
    predicates: tuple[Predicate, ...]
    objective: Objective | None
    one_orientation: bool

    @classmethod
    def of(cls, problem: Problem) -> "Statement":
        if not isinstance(problem, Problem):
            raise TypeError(f"expected a Problem, such as cpsolve.square(5), not {problem!r}")
        grid = problem.grid
        own_lists = [rule for rule in problem.rules if isinstance(rule, OwnList)]
        slot_rules = [
            IsWord(f"{grid.slot_name(number)} is a word", slot, None)
            for number, slot in enumerate(grid.slots)
            if all(rule.cells != slot for rule in own_lists)
        ]
        return cls(
            grid,
            problem.words,
            tuple(rule for rule in problem.rules if not isinstance(rule, OwnList)),
            (*slot_rules, *own_lists, *problem._kind_rules),
            problem._predicates,
            problem._objective and Objective(*problem._objective),
            problem.orientations == "one",
        )

    def with_rule(self, rule: Rule) -> "Statement":
        return replace(self, added_rules=(*self.added_rules, rule))

    def fill(self, letters: tuple[str, ...]) -> Fill:
        return Fill(self.grid, letters, self.lexicon)

    def broken_rules(self, fill: Fill) -> Iterator[Rule]:
        """By the evaluators alone. Added rules come first, being the likeliest to be broken."""
        return (rule for rule in self.added_rules + self.standing_rules if not rule.holds(fill))

    def passes_predicates(self, fill: Fill) -> bool:
        # In a generator, a predicate's StopIteration cannot pass for the end of the fills.
        return all(predicate(fill) for predicate in self.predicates)

    def is_solution(self, fill: Fill) -> bool:
        return next(self.broken_rules(fill), None) is None and self.passes_predicates(fill)

    def smaller_images(self, fill: Fill, under: tuple[Permutation, ...]) -> Iterator[Fill]:
        """The images of a fill that come before it and are solutions."""
        for symmetry in under:
            letters = tuple(map(fill.letters.__getitem__, symmetry))
            if letters < fill.letters and self.is_solution(image := self.fill(letters)):
                yield image

    @property
    def symmetries(self) -> tuple[Permutation, ...]:
        """Those under which only one orientation is kept."""
        return symmetries(self.grid) if self.one_orientation else ()

    def lower(self) -> Lowered:
        own_lists = {r.cells: r.words for r in self.standing_rules if isinstance(r, OwnList)}
        lowering = Lowering(self.grid, self.lexicon, own_lists)
        for rule in self.standing_rules + self.added_rules:
            try:
                rule.lower(lowering)
            except InputError as error:
                raise InputError(f"{error} (rule: {rule})") from None
        objective = self.objective and terms_of(self.objective.sign * self.objective.total)
        formula = finish(lowering, objective)
        return Lowered(*break_symmetries(formula, self.symmetries, bool(self.predicates)))
