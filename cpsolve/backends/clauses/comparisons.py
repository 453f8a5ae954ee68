"""Clauses that compare tuples: for distinct words, and for breaking symmetry."""

from itertools import combinations

from cpsolve.backends.clauses.cnf import Cnf
from cpsolve.formula.primitives import Distinct, Order, Variables


class Comparisons:
    def __init__(self, cnf: Cnf) -> None:
        self._cnf = cnf
        self._equalities: dict[tuple[int, int], int] = {}

    def equal(self, one: int, other: int) -> int:
        """A literal that is true exactly when two variables take the same value."""
        cnf = self._cnf
        if one == other:
            return cnf.true
        key = (min(one, other), max(one, other))
        if key not in self._equalities:
            same = self._equalities[key] = cnf.new_variable()
            for x, y in zip(cnf.literals[one], cnf.literals[other], strict=True):
                cnf.clauses += ([-x, -y, same], [-same, -x, y], [-same, x, -y])
        return self._equalities[key]

    def add_distinct(self, distinct: Distinct, every_pair: bool) -> None:
        """Without `every_pair`, only the pairs that are often equal are kept apart."""
        cnf = self._cnf
        if len(distinct.members[0]) == 1:
            for same_value in zip(*(cnf.literals[v] for (v,) in distinct.members), strict=True):
                cnf.at_most_one(same_value)
            return
        for one, other in combinations(distinct.members, 2):
            if every_pair or _cross_alike(one, other):
                cnf.add(*(-self.equal(*pair) for pair in zip(one, other, strict=True)))

    def add_order(self, order: Order) -> None:
        cnf = self._cnf
        tied = cnf.true
        for smaller, larger in zip(*order, strict=True):
            at_least = -cnf.true  # the larger is at least the value, from the top value down
            for x, y in zip(cnf.literals[smaller][::-1], cnf.literals[larger][::-1], strict=True):
                at_least = cnf.any_of([at_least, y])
                cnf.add(-tied, -x, at_least)
            tied = cnf.all_of(tied, self.equal(smaller, larger))


def _cross_alike(one: Variables, other: Variables) -> bool:
    """Row i and column i share their ith cell, and are equal throughout in a symmetric square."""
    return any(map(int.__eq__, one, other))
