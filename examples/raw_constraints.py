"""A raw CP-SAT constraint: the corner letters' places in the alphabet sum to at least 70."""

import cpsolve

square = cpsolve.square(3, cpsolve.load_words("builtin:everyday").top(300))
raw = cpsolve.RawCpSat(square)
corners = [raw.variable(square[row, column]) for row in (0, 2) for column in (0, 2)]
raw.model.add(sum(corners) >= 70)
print(next(raw.solve(limit=1)))
