"""The square with the most different letters."""

import cpsolve


def build(
    shape: cpsolve.Shape, words: cpsolve.Lexicon, kind: cpsolve.Kind = "double"
) -> cpsolve.Problem:
    problem = cpsolve.Problem(shape, words, kind=kind)
    return problem.maximize(problem.distinct_letters())
