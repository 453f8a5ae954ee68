"""Writing a problem for other solvers. An export's solutions are exactly the problem's fills."""

import importlib
import os
from typing import BinaryIO

from cpsolve.errors import InputError
from cpsolve.formula.passes import to_formula
from cpsolve.formula.primitives import ALL_PRIMITIVES, PRIMITIVES
from cpsolve.output.destination import FilePath, opened
from cpsolve.problem.problem import Problem, statement_of

EXPORT_FORMATS = ("dimacs", "cpsat", "xcsp3")


def export(
    problem: Problem, file: FilePath | BinaryIO, format: str, *, tables: str | None = None
) -> None:
    """Write a problem as "dimacs", "cpsat" or "xcsp3", or refuse if that could not be exact.

    `tables` is how tables become clauses, as in a backend's spec. As OR-Tools expects, a CP-SAT
    model is text if its file's name ends in "txt", and binary otherwise; a stream gets text.
    """
    if format not in EXPORT_FORMATS:
        raise InputError(f"cannot export as {format!r}: choose from {', '.join(EXPORT_FORMATS)}")
    statement = statement_of(problem)
    if statement.predicates:
        raise InputError("a Python predicate cannot be exported: state it as a rule instead")
    formula, unsettled = to_formula(statement, PRIMITIVES if format == "xcsp3" else ALL_PRIMITIVES)
    if unsettled:
        raise InputError(
            "the rules treat a fill's orientations differently, so only a filter can keep one of "
            "them, and an export would not be exact: ask for all (--orientations all)"
        )
    writer = importlib.import_module(f"cpsolve.output.export.{format}")
    name = os.fspath(file) if isinstance(file, str | os.PathLike) else None
    with opened(file) as out:
        out.writelines(writer.chunks(formula, statement.grid, tables, name))
