"""The 4x4 square of common words with the most vowels, and a proof that none has more."""

import cpsolve

square = cpsolve.square(4, cpsolve.load_words("builtin:everyday").top(600))
square.maximize(square.occurrences("aeiou"))
if optimum := cpsolve.optimize(square, backend="cpsat", time_limit=60):
    print(optimum.fill)
    print(optimum.value, "vowels,", "proved" if optimum.proved else "not proved")
