"""The square of common words with the most different letters."""

import cpsolve

square = cpsolve.square(5, cpsolve.load_words("builtin:everyday").top(2500))
square.maximize(square.distinct_letters())
if optimum := cpsolve.optimize(square):
    print(optimum.fill)
    print(optimum.value, "different letters")
