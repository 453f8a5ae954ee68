"""Squares with no two related words: no anagrams, and no run of three letters shared."""

import cpsolve

square = cpsolve.square(4, cpsolve.load_words().top(800))
everything = cpsolve.count(square)
square.add(cpsolve.all_different(square.slots, key=lambda word: "".join(sorted(word))))
square.add(square.max_shared_substring(2))
print(cpsolve.count(square), "of", everything, "squares")
