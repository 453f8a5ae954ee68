"""A rule of your own: vowels and consonants alternate along a line."""

from itertools import pairwise, product

import cpsolve


def alternate(one: str, other: str) -> bool:
    return (one in "aeiou") != (other in "aeiou")


class Alternating(cpsolve.Rule):
    def __init__(self, line: cpsolve.Line) -> None:
        self.pairs = list(pairwise(line))

    def holds(self, fill: cpsolve.Fill) -> bool:
        return all(alternate(fill[one], fill[other]) for one, other in self.pairs)

    def lower(self, lowering: cpsolve.Lowering) -> None:
        allowed = [pair for pair in product(lowering.alphabet, repeat=2) if alternate(*pair)]
        for cells in self.pairs:
            lowering.allow(cells, allowed)


square = cpsolve.square(5, "builtin:everyday")
square.add(map(Alternating, square.slots))
print(next(cpsolve.solve(square, limit=1)))
