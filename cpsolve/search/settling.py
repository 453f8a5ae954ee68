"""Putting a problem with an objective to a search that knows none."""

from cpsolve.backends.base import Backend
from cpsolve.execution.options import RunOptions
from cpsolve.problem.statement import Statement
from cpsolve.search.optimum import at_optimum, find_optimum


def settle_objective(
    statement: Statement, backend: Backend, options: RunOptions
) -> Statement | None:
    """The same fills, with any objective as a rule. None if that shows that there are none."""
    if statement.objective is None:
        return statement
    optimum = find_optimum(statement, backend, options)
    return None if optimum is None else at_optimum(statement, optimum, options)
