"""From nothing to a filled 15x15 crossword: make a pattern, then fill it from the built-in list."""

import cpsolve
from cpsolve import patterns

words = cpsolve.load_words("builtin:everyday")
for pattern in patterns.generate(15, max_blocks=42, min_words=76, max_words=78, seed=1):
    try:
        run = cpsolve.solve(cpsolve.Problem(pattern.grid, words), limit=1, seed=1, time_limit=10)
        fills = list(run)
    except cpsolve.Incomplete:
        continue  # a few patterns are too hard to be worth the wait
    if fills:
        print(fills[0])
        break
