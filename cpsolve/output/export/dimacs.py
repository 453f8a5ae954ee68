"""DIMACS CNF, with the projection that model counters read and a legend of its variables."""

from collections.abc import Iterator

from cpsolve.backends.clauses.encode import encode
from cpsolve.backends.clauses.tables import ENCODINGS
from cpsolve.backends.options import choose
from cpsolve.errors import InputError
from cpsolve.formula.primitives import Formula
from cpsolve.problem.grid import Grid

_CLAUSES_PER_CHUNK = 10_000


def chunks(
    formula: Formula, grid: Grid, encoding: str | None, _name: str | None
) -> Iterator[bytes]:
    if formula.objective is not None:
        raise InputError("DIMACS cannot state an objective: export as cpsat or xcsp3")
    (encoding,) = choose("a DIMACS export", [encoding] if encoding else [], list(ENCODINGS))
    cnf = encode(formula, encoding, "pairs")
    shown = range(1, cnf.literals[formula.letter_variables - 1].stop)
    lines = [
        "c A cpsolve word grid. Each model is one fill: the shown variables fix all the others.",
        f"p cnf {cnf.variables} {len(cnf.clauses)}",
        f"c p show {' '.join(map(str, shown))} 0",
    ]
    for cell, variable in enumerate(formula.cells):
        pairs = zip(cnf.literals[variable], formula.alphabet, strict=True)
        lines += (f"c var {literal} {grid.cell_name(cell)} = {letter}" for literal, letter in pairs)
    yield "".join(f"{line}\n" for line in lines).encode()
    for start in range(0, len(cnf.clauses), _CLAUSES_PER_CHUNK):
        clauses = cnf.clauses[start : start + _CLAUSES_PER_CHUNK]
        yield "".join(f"{' '.join(map(str, clause))} 0\n" for clause in clauses).encode()
