"""Saying why a problem has no fill, by a minimal unsatisfiable subset (MUS) of its rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cpsolve.backends.base import Backend
from cpsolve.errors import Incomplete, notify, option
from cpsolve.execution.budget import Budget, check_seconds
from cpsolve.execution.options import RunOptions
from cpsolve.problem.problem import Problem
from cpsolve.problem.rules.base import BuiltInRule, Rule
from cpsolve.problem.rules.cells import DistinctWords
from cpsolve.problem.slot_names import slot_label
from cpsolve.problem.statement import Predicate
from cpsolve.search.core.compiled import Compiled
from cpsolve.search.core.search import Search
from cpsolve.search.mus import shrinkings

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
    """Why a problem has no fill: a slot that no word fits, a word given twice, or a minimal set of
    rules, or parts of rules, that conflict. Another set may be smaller.

    None if it has a fill. It is also None, with a Notice, if the time runs out before anything is
    known. If a search has shown that it `has_no_fill`, say so, to spare another. It also gives up
    when any one of its searches without some rules takes more than `patience` seconds.
    """
    check_seconds("patience", patience)
    search = Search.of(problem, backend, Budget(time_limit), RunOptions(jobs))
    statement = search.compiled.statement
    demands: list[Demand] = [*_smallest_parts(statement.added_rules), *statement.predicates]
    search = _demanding(search, demands)
    try:
        if has_no_fill := has_no_fill or search.first() is None:
            return _why_empty(search, demands, patience)
    except Incomplete as ending:
        question = "why there is no fill" if has_no_fill else "whether there is a fill"
        notify(f"gave up looking into {question} ({ending.reason})")
    return None


def _demanding(search: Search, demands: Sequence[Demand]) -> Search:
    statement = replace(
        search.compiled.statement,
        added_rules=tuple(d for d in demands if isinstance(d, Rule)),
        predicates=tuple(d for d in demands if not isinstance(d, Rule)),
        objective=None,
    )
    return search.over(replace(search.compiled.restated(statement), is_any_orientation=True))


def _why_empty(search: Search, everything: Sequence[Demand], patience: float | None) -> str:
    budget = search.budget
    reason = budget.enforce(lambda: next(_plain_reasons(search.compiled), None))

    rules_are_to_blame = False

    def still_fails(demands: Sequence[Demand]) -> bool:
        nonlocal rules_are_to_blame
        budget.check()
        smaller = _demanding(search, demands)
        if reason:  # a plain reason is the most use, so keep the rules that make it so
            return budget.enforce(lambda: reason in _plain_reasons(smaller.compiled))
        has_fill = smaller.within(patience).first() is not None
        rules_are_to_blame |= has_fill
        return not has_fill

    core = everything
    try:
        for core in shrinkings(everything, still_fails):  # noqa: B007 - the last is wanted
            pass
    except Incomplete:
        if reason or rules_are_to_blame or core is not everything:
            return _describe(core, reason, is_minimal=False)
        raise
    return _describe(core, reason, is_minimal=True)


def _smallest_parts(rules: Sequence[Rule]) -> Iterator[Rule]:
    for rule in rules:
        parts = rule.parts() if isinstance(rule, BuiltInRule) else ()
        yield from _smallest_parts(parts) if parts else [rule]


def _plain_reasons(compiled: Compiled) -> Iterator[str]:
    """Those that take no search to see."""
    statement, sizes = compiled.statement, {v: len(r) for v, r in compiled.formula.word_tables}
    must_differ = any(isinstance(rule, DistinctWords) for rule in statement.standing_rules)
    settled: dict[str, str] = {}
    for number, slot in enumerate(statement.grid.slots):
        name, size = slot_label(statement.grid, number), sizes.get(compiled.variables(slot))
        if size == 0:
            yield f"no word fits {name}"
        elif size == 1 and must_differ and statement.lexicon.of_length(len(slot))[1:]:
            (word,) = compiled.words(slot)
            if settled.setdefault(word, name) != name:
                yield f"{word!r} would be used twice, in {settled[word]} and {name}"


def _describe(demands: Sequence[Demand], reason: str | None, is_minimal: bool) -> str:
    listed = "; ".join(
        str(d) if isinstance(d, Rule) else f"the predicate {getattr(d, '__name__', d)}"
        for d in demands
    )
    if reason:
        advice = f"; {option('kind', 'any')} lets words repeat" if "used twice" in reason else ""
        return reason + (f", given that {listed}" if demands else "") + advice
    if not demands:
        return "the word list cannot fill this grid, even with no added rule"
    if not is_minimal:
        return f"these rules cannot all be met, though fewer may be to blame: {listed}"
    if len(demands) == 1:
        return f"this rule alone cannot be met: {listed}"
    return f"these rules are a minimal conflict, in which each plays a part: {listed}"
