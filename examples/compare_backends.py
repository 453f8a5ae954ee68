"""Check that three formulations agree, then time them."""

import cpsolve

square = cpsolve.square(4, cpsolve.load_words().top(400))
backends = ["native", "sat:projection", "sat:cadical195:selector"]
assert cpsolve.crosscheck(square, backends)
for result in cpsolve.compare(square, backends, jobs=1):
    print(f"{result.backend:32} {result.count} fills in {result.seconds:.2f} s")
