"""Clauses over one pool of variables, with one literal for each value of each formula variable."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, combinations

from cpsolve.formula.primitives import Formula

Clause = Sequence[int]

# Up to this many values, "at most one" is a clause per pair; past it, a ladder.
_MOST_PAIRWISE = 64


def value_literals(formula: Formula) -> list[range]:
    """`[variable][value]` is true when the variable takes the value. They count up from 1."""
    starts = accumulate(formula.sizes, initial=1)
    return [range(start, start + size) for start, size in zip(starts, formula.sizes, strict=False)]


class Cnf:
    def __init__(self, formula: Formula) -> None:
        self.literals = value_literals(formula)
        self.variables = sum(formula.sizes)
        self.true = self.new_variable()
        self.clauses: list[Clause] = [[self.true]]

    def new_variable(self) -> int:
        self.variables += 1
        return self.variables

    def new_variables(self, count: int) -> range:
        self.variables += count
        return range(self.variables - count + 1, self.variables + 1)

    def add(self, *literals: int) -> None:
        if self.true not in literals:
            self.clauses.append([x for x in literals if x != -self.true] or [-self.true])

    def any_of(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly when one of some literals is."""
        options = [x for x in literals if x != -self.true]
        if self.true in options:
            return self.true
        if len(options) < 2:
            return options[0] if options else -self.true
        result = self.new_variable()
        self.add(-result, *options)
        self.clauses += [[-option, result] for option in options]
        return result

    def all_of(self, *literals: int) -> int:
        return -self.any_of(-x for x in literals)

    def at_most_one(self, literals: Sequence[int]) -> None:
        if len(literals) <= _MOST_PAIRWISE:
            self.clauses += combinations([-x for x in literals], 2)
            return
        any_so_far = literals[0]
        for literal in literals[1:]:
            self.add(-any_so_far, -literal)
            any_so_far = self.any_of([any_so_far, literal])

    def one_value_each(self) -> None:
        for literals in self.literals:
            self.add(*literals)
            self.at_most_one(literals)


def true_values(literals: Iterable[range], model: Sequence[int]) -> Iterator[int]:
    """Each variable's value in a model, where `model[literal - 1]` is positive if it is true."""
    for choices in literals:
        part = model[choices.start - 1 : choices.stop - 1]
        yield part.index(max(part))
