"""The public names for writing a backend. docs/adding-a-backend.md shows how."""

from cpsolve.backends.base import Backend, Emit, Request, Settings, Solver, Strategy
from cpsolve.backends.clauses.encode import Clauses, to_clauses
from cpsolve.backends.registry import register_backend
from cpsolve.checking.conformance import check_backend
from cpsolve.formula.primitives import (
    Cube,
    Distinct,
    Formula,
    Lookup,
    Order,
    Sum,
    Table,
    Term,
    Threshold,
)

__all__ = [
    "Backend",
    "Clauses",
    "Cube",
    "Distinct",
    "Emit",
    "Formula",
    "Lookup",
    "Order",
    "Request",
    "Settings",
    "Solver",
    "Strategy",
    "Sum",
    "Table",
    "Term",
    "Threshold",
    "check_backend",
    "register_backend",
    "to_clauses",
]
