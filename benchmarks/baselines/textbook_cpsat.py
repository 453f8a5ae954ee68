"""Textbook CP-SAT baseline: count the N x N double word squares.

Usage: textbook_cpsat.py WORD_FILE N W

Uses the first W distinct N-letter words of WORD_FILE. All 2N words of a square
are distinct, and one square of each transpose pair is counted.
"""

import sys

from ortools.sat.python import cp_model


class Counter(cp_model.CpSolverSolutionCallback):
    def __init__(self) -> None:
        super().__init__()
        self.count = 0

    def on_solution_callback(self) -> None:
        self.count += 1


def build(words: list[str], n: int) -> cp_model.CpModel:
    # Sorted, so that comparing word indices compares words lexicographically.
    words = sorted(words)
    code = {ch: i for i, ch in enumerate(sorted(set("".join(words))))}
    table = [[code[ch] for ch in word] + [i] for i, word in enumerate(words)]

    model = cp_model.CpModel()
    grid = [[model.new_int_var(0, len(code) - 1, f"x{r}_{c}") for c in range(n)] for r in range(n)]
    lines = grid + [list(column) for column in zip(*grid, strict=True)]
    index = [model.new_int_var(0, len(words) - 1, f"w{i}") for i in range(2 * n)]
    for line, word_index in zip(lines, index, strict=True):
        model.add_allowed_assignments([*line, word_index], table)
    model.add_all_different(index)
    model.add(index[0] < index[n])  # first row < first column
    return model


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    path, n, limit = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    with open(path, encoding="utf-8") as f:
        words = list(dict.fromkeys(w for w in f.read().split() if len(w) == n))[:limit]
    if not words:
        sys.exit(f"no {n}-letter words in {path}")

    model = build(words, n)
    solver = cp_model.CpSolver()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    counter = Counter()
    status = solver.solve(model, counter)
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        sys.exit(f"incomplete ({solver.status_name(status)}) after {counter.count} squares")
    print(counter.count)


if __name__ == "__main__":
    main()
