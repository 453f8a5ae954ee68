"""How many fills have each value of a total or a line."""

import os
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

from cpsolve import kernels
from cpsolve.backends.base import Backend
from cpsolve.errors import InputError, notify, option
from cpsolve.execution.budget import Budget, Progress
from cpsolve.execution.options import RunOptions, Scheduler
from cpsolve.problem.grid import check_same_cells
from cpsolve.problem.places import Cell, Line
from cpsolve.problem.problem import Problem
from cpsolve.problem.rules.base import Rule, Total, to_total
from cpsolve.problem.statement import Statement
from cpsolve.search.core.search import Search
from cpsolve.search.tally.key import Key
from cpsolve.search.tally.task import Tallying

_Value = TypeVar("_Value", int, str)


class Counts(dict[_Value, int]):
    """A dict that also has the `backend` and `fingerprint` of its run."""

    backend: str
    fingerprint: str | None


def count_by(
    problem: Problem,
    key: Total | Rule | Line | Cell,
    *,
    backend: str | Backend = "auto",
    jobs: int | None = None,
    time_limit: float | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: Scheduler = None,
    part: tuple[int, int] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Counts[Any]:
    """How many of the fills that `solve` gives have each value of a key, in order of value.

    A total's value is a number, a rule's is 0 or 1, and a line's or a cell's is its text. The
    options are those of `solve`. If the search is cut short this raises Incomplete.
    """
    options = RunOptions(jobs, scheduler, checkpoint, part=part)
    search = Search.of(problem, backend, Budget(time_limit, progress), options)
    kernels.require("counting by a key")
    grouped_by = _key_of(search.compiled.statement, key)
    if not search.budget.enforce(grouped_by.is_symmetric):
        notify(
            f"{key} can differ between a fill's orientations, and only one of those is counted: "
            f"{option('orientations', 'all')} counts each"
        )
    run = Tallying(search, grouped_by)
    run.run()
    found: Counter[Any] = Counter()
    if run.found:
        merged, constant = run.grouping.entries(run.tally), grouped_by.formula.objective_constant
        numbers = (number + constant for number in merged["number"].tolist())
        values = run.grouping.texts(merged) if grouped_by.lines else numbers
        for value, count in zip(values, merged["count"].tolist(), strict=True):
            found[value] += count  # a digraph reads the same as its two letters
    counts: Counts[Any] = Counts(sorted(found.items()))
    counts.backend, counts.fingerprint = run.backend, run.task.fingerprint if run.task else None
    return counts


def _key_of(statement: Statement, key: object) -> Key:
    if isinstance(key, Total | Rule):
        return Key(statement, to_total(key))
    if not isinstance(key, Line | Cell):
        raise TypeError(
            "count_by() takes a total or a line, such as problem.occurrences('e') or "
            f"problem.diagonal, not {key!r}"
        )
    check_same_cells(statement.grid, key.grid)
    if not key.numbers:
        raise InputError(f"{key} has no open cell")
    return Key(statement, to_total(0), (key.numbers,))
