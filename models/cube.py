"""A symmetric word cube, which reads the same along each of its three axes.

Its words are distinct unless the kind is "any". A fill lists them layer by layer, leaving out the
rows that an earlier layer has shown.
"""

from itertools import combinations_with_replacement

import cpsolve


def build(
    shape: cpsolve.Shape, words: cpsolve.Lexicon, kind: cpsolve.Kind = "double"
) -> cpsolve.Problem:
    places = range(shape.side)
    # Positions that differ only in the order of their coordinates are one cell.
    slots = [
        [tuple(sorted((layer, row, column))) for column in places]
        for layer, row in combinations_with_replacement(places, 2)
    ]
    # The cube is symmetric already, so that kind adds nothing to "any".
    return cpsolve.Problem(cpsolve.Grid(slots), words, kind="double" if kind == "double" else "any")
