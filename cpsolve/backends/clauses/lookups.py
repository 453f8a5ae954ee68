"""Look-ups in clauses: a gate for each row, true exactly when the inputs match it."""

from collections.abc import Iterable

from cpsolve.backends.clauses.cnf import Cnf
from cpsolve.formula.primitives import Definition, Lookup, Row


def add_lookups(cnf: Cnf, definitions: Iterable[Definition]) -> None:
    gates: dict[Row, int] = {}
    for lookup in definitions:
        if not isinstance(lookup, Lookup):
            continue
        *inputs, outputs = (cnf.literals[variable] for variable in lookup.variables)
        supports: list[list[int]] = [[] for _ in outputs]
        for row in lookup.rows:
            literals = tuple(map(range.__getitem__, inputs, row))
            if literals not in gates:
                gates[literals] = cnf.all_of(*literals)
            cnf.add(-gates[literals], outputs[row[-1]])
            supports[row[-1]].append(gates[literals])
        for value, output in enumerate(outputs):
            if value != lookup.default:
                cnf.add(-output, *supports[value])
