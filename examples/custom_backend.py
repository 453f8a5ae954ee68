"""A backend of your own: try every value of every variable."""

from itertools import product

import cpsolve
from cpsolve.extend import Backend, Cube, Emit, Formula, Settings, Solver, register_backend


class Exhaustive(Backend):
    spec = "exhaustive"

    def load(self, formula: Formula, settings: Settings) -> Solver:
        return ExhaustiveSolver(formula)


class ExhaustiveSolver(Solver):
    def __init__(self, formula: Formula) -> None:
        self.formula = formula

    def run(self, cube: Cube, emit: Emit) -> None:
        f = self.formula
        tables = [(cube.variables, cube.assignments), *f.tables]
        for values in product(*map(range, f.sizes)):

            def read(variables: tuple[int, ...], of: tuple[int, ...] = values) -> tuple[int, ...]:
                return tuple(of[variable] for variable in variables)

            if (
                all(read(variables) in rows for variables, rows in tables)
                and all(len(set(map(read, d.members))) == len(d.members) for d in f.distincts)
                and all(read(order.smaller) <= read(order.larger) for order in f.orders)
                and all(
                    low <= sum(weight for v, x, weight in terms if values[v] == x) <= high
                    for terms, low, high in f.sums
                )
            ):
                emit(1, f.pack(values))


register_backend("exhaustive", Exhaustive)
square = cpsolve.square(2, ["on", "no", "to", "so", "we", "ow", "ne", "oe", "tw"])
print("agrees:", bool(cpsolve.crosscheck(square, ["native", "exhaustive"])))
