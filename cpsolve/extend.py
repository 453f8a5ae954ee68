"""The public names for writing a backend. docs/adding-a-backend.md shows how."""

from cpsolve.backends.base import Backend, Emit, Request, Settings, Solver, Strategy
from cpsolve.backends.registry import register_backend
from cpsolve.problem.formula import Cube, Distinct, Formula, Order, Sum, Table, Term

__all__ = [
    "Backend",
    "Cube",
    "Distinct",
    "Emit",
    "Formula",
    "Order",
    "Request",
    "Settings",
    "Solver",
    "Strategy",
    "Sum",
    "Table",
    "Term",
    "register_backend",
]
