"""The classic word square, which reads the same across and down."""

import cpsolve


def build(shape: cpsolve.Shape, words: cpsolve.Lexicon) -> cpsolve.Problem:
    return cpsolve.Problem(shape, words, kind="symmetric")
