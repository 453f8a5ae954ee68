"""A puzzle: the fewest given letters that leave a square as the only solution."""

from itertools import combinations

import cpsolve

square = cpsolve.square(4, cpsolve.load_words("builtin:everyday").top(700), orientations="all")
answer = next(cpsolve.best(square))


def is_unique(clues: tuple[cpsolve.Cell, ...]) -> bool:
    puzzle = square.copy().add(cell == answer[cell] for cell in clues)
    puzzle.add(cpsolve.any_of(cell != answer[cell] for cell in square.cells))
    return cpsolve.count(puzzle, jobs=1) == 0


choices = (clues for size in range(17) for clues in combinations(square.cells, size))
clues = cpsolve.Line(next(choice for choice in choices if is_unique(choice)))
for row in square.rows:
    print("".join(answer[cell] if cell in clues else "." for cell in row))
print(len(clues), "clues")
