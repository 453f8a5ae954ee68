"""Saying why a problem has no fill."""

from contextlib import suppress
from dataclasses import replace

from cpsolve.backends.base import Backend
from cpsolve.backends.registry import find_backend
from cpsolve.errors import Incomplete
from cpsolve.execution.options import RunOptions
from cpsolve.formula.passes import to_formula
from cpsolve.problem.problem import Problem, statement_of
from cpsolve.problem.statement import Statement
from cpsolve.search.run import Run


def explain(
    problem: Problem,
    *,
    backend: str | Backend = "auto",
    time_limit: float | None = 10,
    jobs: int | None = None,
    has_no_fill: bool = False,
) -> str | None:
    """Why a problem has no fill: a slot that no word fits, or some rules that conflict.

    None if it has a fill, or if the time runs out before anything is known. If a search has
    shown that it `has_no_fill`, say so, to spare another.
    """
    statement = statement_of(problem)
    search = find_backend(backend), RunOptions(jobs, time_limit)
    with suppress(Incomplete):
        if has_no_fill or not _has_fill(statement, *search):
            return _why_empty(statement, *search)
    return None


def _why_empty(statement: Statement, backend: Backend, options: RunOptions) -> str | None:
    """For a statement with no fill: drop each demand in turn, unless that lets a fill in."""
    demands = len(statement.added_rules) + len(statement.predicates)
    slot = _unfillable_slot(statement)
    core = statement
    try:
        for place in reversed(range(demands)):
            options.check_time()
            smaller = _without(core, place)
            # A slot that no word fits is the plainest reason, so keep the rules that make it so.
            if (
                _unfillable_slot(smaller) == slot
                if slot
                else not _has_fill(smaller, backend, options)
            ):
                core = smaller
    except Incomplete:
        return _describe(core, slot, is_minimal=False) if slot or core is not statement else None
    return _describe(core, slot, is_minimal=True)


def _has_fill(statement: Statement, backend: Backend, options: RunOptions) -> bool:
    with Run(replace(statement, objective=None), backend, options, limit=1) as run:
        return next(run, None) is not None


def _without(statement: Statement, place: int) -> Statement:
    rules, predicates = list(statement.added_rules), list(statement.predicates)
    if place < len(rules):
        del rules[place]
    else:
        del predicates[place - len(rules)]
    return replace(statement, added_rules=tuple(rules), predicates=tuple(predicates))


def _unfillable_slot(statement: Statement) -> str | None:
    formula = to_formula(statement).formula
    empty = {table.variables for table in formula.word_tables if not table.rows}
    for number, slot in enumerate(statement.grid.slots):
        if tuple(dict.fromkeys(formula.cells[cell] for cell in slot)) in empty:
            return statement.grid.slot_name(number)
    return None


def _describe(statement: Statement, slot: str | None, is_minimal: bool) -> str:
    names = [str(rule) for rule in statement.added_rules]
    names += [f"the predicate {getattr(p, '__name__', p)}" for p in statement.predicates]
    listed = "; ".join(names)
    if slot:
        return f"no word fits {slot}" + (f", given that {listed}" if names else "")
    if not names:
        return "the word list cannot fill this grid, even with no added rule"
    if not is_minimal:
        return f"no fill meets these rules, though fewer may be to blame: {listed}"
    if len(names) == 1:
        return f"there are fills, but none in which {listed}"
    return f"these rules conflict, and no fewer do: {listed}"
