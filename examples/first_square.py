"""Three 5x5 double word squares from the 2,000 commonest five-letter words."""

import cpsolve

words = cpsolve.load_words("builtin:everyday").top(2000)
for fill in cpsolve.solve(cpsolve.square(5, words), limit=3):
    print(fill, end="\n\n")
