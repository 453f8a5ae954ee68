"""A square whose two diagonals, read from the top down, are words too."""

import cpsolve


def build(
    shape: cpsolve.Shape, words: cpsolve.Lexicon, kind: cpsolve.Kind = "double"
) -> cpsolve.Problem:
    problem = cpsolve.Problem(shape, words, kind=kind)
    return problem.add(cpsolve.is_word(problem.diagonal), cpsolve.is_word(problem.antidiagonal))
