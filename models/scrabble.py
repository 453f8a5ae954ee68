"""The square whose English Scrabble tiles are worth most, with each cell counted once."""

import cpsolve

TILES = {1: "aeilnorstu", 2: "dg", 3: "bcmp", 4: "fhvwy", 5: "k", 8: "jx", 10: "qz"}


def build(
    shape: cpsolve.Shape, words: cpsolve.Lexicon, kind: cpsolve.Kind = "double"
) -> cpsolve.Problem:
    problem = cpsolve.Problem(shape, words, kind=kind)
    values = {letter: value for value, letters in TILES.items() for letter in letters}
    return problem.maximize(problem.weighted(values))
