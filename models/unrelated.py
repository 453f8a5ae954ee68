"""A grid in which no two words are anagrams, or share a run of four letters."""

import cpsolve


def build(shape: cpsolve.Shape, words: cpsolve.Lexicon) -> cpsolve.Problem:
    problem = cpsolve.Problem(shape, words)
    return problem.add(
        cpsolve.all_different(problem.slots, key=lambda word: "".join(sorted(word))),
        problem.max_shared_substring(3),
    )
