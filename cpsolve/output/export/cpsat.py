"""A CpModelProto, in which each letter's Boolean is named for its cell."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from ortools.sat.python.cp_model import CpModel

from cpsolve.backends.clauses.cnf import value_literals
from cpsolve.backends.cpsat import CPSAT_ENCODINGS
from cpsolve.backends.cpsat_model import build_model
from cpsolve.backends.cpsat_parameters import as_text, needed_by_presolve
from cpsolve.backends.given import GivenClauses, GivenModel
from cpsolve.backends.options import choose
from cpsolve.errors import notify
from cpsolve.formula.primitives import Formula
from cpsolve.output.export.exact import exact_formula
from cpsolve.problem.grid import Grid
from cpsolve.search.core.compiled import Compiled


def chunks(compiled: Compiled, encoding: str | None, name: str | None) -> Iterator[bytes]:
    formula = exact_formula(compiled)
    (encoding,) = choose("a CP-SAT export", [encoding] if encoding else [], CPSAT_ENCODINGS)
    return _saved(build_model(formula, encoding, "pairs"), formula, compiled.statement.grid, name)


def raw_chunks(given: GivenClauses | GivenModel, grid: Grid, name: str | None) -> Iterator[bytes]:
    return _saved(given.as_model(), given.formula, grid, name)


def _saved(model: CpModel, formula: Formula, grid: Grid, name: str | None) -> Iterator[bytes]:
    if needed := needed_by_presolve(model):
        notify(
            "with weights this large, CP-SAT's presolve can lose solutions: "
            f"solve the model with the parameter {as_text(needed)}"
        )
    for variable, literals in enumerate(value_literals(formula)[: formula.letter_variables]):
        cells = ", ".join(grid.cell_name(c) for c, v in enumerate(formula.cells) if v == variable)
        for literal, letter in zip(literals, formula.alphabet, strict=True):
            model.proto.variables[literal - 1].name = f"{cells} = {letter}"
    # The library can serialise a model only to a file.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.txt" if name is None or name.endswith("txt") else "model.pb")
        if not model.export_to_file(str(path)):
            raise OSError(f"the model could not be written in {folder}")
        yield path.read_bytes()
