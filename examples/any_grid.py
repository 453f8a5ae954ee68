"""A grid from arbitrary slots: three words around a triangle, sharing its corners."""

import cpsolve

triangle = cpsolve.Grid([["A", 1, 2, "B"], ["B", 3, 4, "C"], ["C", 5, 6, "A"]])
problem = cpsolve.Problem(triangle, cpsolve.load_words("builtin:everyday").top(50))
print(cpsolve.count(problem), "triangles, counting each one's three turns once")
print(next(cpsolve.best(problem)).words)
