"""A square like SATOR AREPO TENET OPERA ROTAS, which reads the same after a half turn."""

import cpsolve


def build(
    shape: cpsolve.Shape, words: cpsolve.Lexicon, kind: cpsolve.Kind = "symmetric"
) -> cpsolve.Problem:
    problem = cpsolve.Problem(shape, words, kind=kind)
    rows = problem.rows
    return problem.add(
        row == opposite[::-1] for row, opposite in zip(rows, rows[::-1], strict=True)
    )
