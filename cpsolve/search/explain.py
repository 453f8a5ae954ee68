"""Saying why a problem has no fill."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from cpsolve.backends.base import Backend
from cpsolve.backends.registry import find_backend
from cpsolve.errors import Incomplete
from cpsolve.execution.options import RunOptions
from cpsolve.formula.passes import simplified
from cpsolve.problem.problem import Problem, statement_of
from cpsolve.problem.rules.base import BuiltInRule, Rule
from cpsolve.problem.rules.cells import DistinctWords
from cpsolve.problem.statement import Predicate, Statement
from cpsolve.search.run import Run
from cpsolve.search.shrink import shrinkings

Demand = Rule | Predicate


def explain(
    problem: Problem,
    *,
    backend: str | Backend = "auto",
    time_limit: float | None = 10,
    jobs: int | None = None,
    has_no_fill: bool = False,
    patience: float | None = None,
) -> str | None:
    """Why a problem has no fill: a slot that no word fits, a word given twice, or the fewest rules,
    or parts of rules, that conflict.

    None if it has a fill, or if the time runs out before anything is known. If a search has
    shown that it `has_no_fill`, say so, to spare another. It also gives up when any one of its
    searches without some rules takes more than `patience` seconds.
    """
    statement = replace(statement_of(problem), objective=None)
    search = find_backend(backend), RunOptions(jobs, time_limit)
    with suppress(Incomplete):
        if has_no_fill or not _has_fill(statement, *search):
            return _why_empty(statement, *search, patience)
    return None


def _why_empty(
    statement: Statement, backend: Backend, options: RunOptions, patience: float | None
) -> str | None:
    reason = options.in_time(lambda: next(_plain_reasons(statement), None))

    def still_fails(demands: Sequence[Demand]) -> bool:
        options.check_time()
        smaller = replace(
            statement,
            added_rules=tuple(d for d in demands if isinstance(d, Rule)),
            predicates=tuple(d for d in demands if not isinstance(d, Rule)),
        )
        # A plain reason is the most use, so keep the rules that make it so.
        return (
            options.in_time(lambda: reason in _plain_reasons(smaller))
            if reason
            else not _has_fill(smaller, backend, options.within(patience))
        )

    everything: list[Demand] = [*_smallest_parts(statement.added_rules), *statement.predicates]
    core: Sequence[Demand] = everything
    try:
        for core in shrinkings(everything, still_fails):  # noqa: B007 - the last is wanted
            pass
    except Incomplete:
        return (
            _describe(core, reason, is_minimal=False) if reason or core is not everything else None
        )
    return _describe(core, reason, is_minimal=True)


def _smallest_parts(rules: Sequence[Rule]) -> Iterator[Rule]:
    for rule in rules:
        parts = rule.parts() if isinstance(rule, BuiltInRule) else ()
        yield from _smallest_parts(parts) if parts else [rule]


def _has_fill(statement: Statement, backend: Backend, options: RunOptions) -> bool:
    with Run(statement, backend, options, limit=1) as run:
        return next(run, None) is not None


def _plain_reasons(statement: Statement) -> Iterator[str]:
    """Those that take no search to see."""
    formula, grid = simplified(statement), statement.grid
    tables = dict(formula.word_tables)
    must_differ = any(isinstance(rule, DistinctWords) for rule in statement.standing_rules)
    settled: dict[str, str] = {}
    for number, slot in enumerate(grid.slots):
        name, variables = grid.slot_name(number), [formula.cells[cell] for cell in slot]
        different = tuple(dict.fromkeys(variables))
        rows = tables.get(different)
        if rows == ():
            yield f"no word fits {name}"
        elif rows and len(rows) == 1 and must_differ and statement.lexicon.of_length(len(slot))[1:]:
            word = "".join(formula.alphabet[rows[0][different.index(v)]] for v in variables)
            if settled.setdefault(word, name) != name:
                yield f"{word!r} would be used twice, in {settled[word]} and {name}"


def _describe(demands: Sequence[Demand], reason: str | None, is_minimal: bool) -> str:
    listed = "; ".join(
        str(d) if isinstance(d, Rule) else f"the predicate {getattr(d, '__name__', d)}"
        for d in demands
    )
    if reason:
        advice = "; --kind any lets words repeat" if "used twice" in reason else ""
        return reason + (f", given that {listed}" if demands else "") + advice
    if not demands:
        return "the word list cannot fill this grid, even with no added rule"
    if not is_minimal:
        return f"no fill meets these rules, though fewer may be to blame: {listed}"
    if len(demands) == 1:
        return f"there are fills, but none in which {listed}"
    return f"these rules conflict, and no fewer do: {listed}"
