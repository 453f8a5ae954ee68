"""Every row and column is a word, and no word repeats. The template to copy.

Copy this file, add rules, and run it with: cpsolve solve 5 --model my_model.py
"""

import cpsolve


def build(
    shape: cpsolve.Shape, words: cpsolve.Lexicon, kind: cpsolve.Kind = "double"
) -> cpsolve.Problem:
    problem = cpsolve.Problem(shape, words, kind=kind)
    # Your rules go here, such as:
    #   problem.add(problem.rows[0].matches("s...e"), problem.occurrences("e") <= 3)
    return problem
