"""What if the diagonal is a word, no letter repeats in a row, and my name is in it?"""

import cpsolve

square = cpsolve.square(4, "builtin:everyday")
square.add(cpsolve.is_word(square.diagonal))
square.add(cpsolve.all_different(row) for row in square.rows)
square.add(square.includes("omar"))
print(next(cpsolve.solve(square, limit=1)))
