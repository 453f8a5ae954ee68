"""The words that a list lacks, and that would each complete a fill."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise, product

from cpsolve import kernels
from cpsolve.backends.base import Backend
from cpsolve.errors import InputError, check_limit, notify
from cpsolve.execution.budget import Budget, Progress
from cpsolve.execution.options import RunOptions, Scheduler
from cpsolve.problem.grid import Cells
from cpsolve.problem.problem import Problem
from cpsolve.problem.rules.base import Rule, to_total
from cpsolve.problem.rules.cells import InTable
from cpsolve.problem.rules.relaxed import TooManyStrings
from cpsolve.problem.rules.words import IsWord
from cpsolve.problem.statement import Statement
from cpsolve.search.core.compiled import Compiled
from cpsolve.search.core.search import Search
from cpsolve.search.tally.key import Key
from cpsolve.search.tally.missing_words import MissingWords, Shortlist


def missing(
    problem: Problem,
    *,
    limit: int | None = None,
    backend: str | Backend = "auto",
    jobs: int | None = None,
    time_limit: float | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: Scheduler = None,
    progress: Callable[[Progress], object] | None = None,
    on_stop: Callable[[MissingWords], object] | None = None,
) -> MissingWords:
    """The strings that are not in the list, and that some fill has in one slot, with words in all
    the others. Slots that must be equal count as one. The most word-like come first.

    `limit` keeps only the first few, which saves memory but no searching. If the search is cut
    short this raises Incomplete, having given `on_stop` those found so far. The other options are
    those of `solve`.
    """
    check_limit(limit)
    relaxed = problem.copy().relax() if isinstance(problem, Problem) else problem
    options = RunOptions(jobs, scheduler, checkpoint)
    search = Search.of(relaxed, backend, Budget(time_limit, progress), options)
    kernels.require("finding missing words")
    compiled, key = search.budget.enforce(lambda: _near_misses(search.compiled))
    shortlist = Shortlist(search.over(compiled), key, limit)
    try:
        shortlist.run()
    except BaseException as error:
        if on_stop and not isinstance(error, InputError | MemoryError):
            on_stop(shortlist.in_order())
        raise
    return shortlist.in_order()


def _near_misses(compiled: Compiled) -> tuple[Compiled, Key]:
    """The fills with just one non-word, and a key that reads it."""
    if not compiled.statement.relaxed_slots:
        raise InputError("no slot draws on the word list, so no word is missing from it")
    compiled = _with_functions_as_predicates(compiled)
    statement, cells = compiled.statement, compiled.formula.cells
    by_variables: dict[tuple[int, ...], Cells] = {}
    for slot in filter(statement.relaxed_slots.__contains__, statement.grid.slots):
        by_variables.setdefault(tuple(cells[cell] for cell in slot), slot)
    slots = tuple(by_variables.values())
    flags = [IsWord("a slot is a word", slot, None) for slot in slots]
    for rule in (to_total(sum(flags)) == len(flags) - 1, *_digraphs_kept_whole(statement, slots)):
        statement = statement.with_rule(rule)
    which = to_total(sum(number * (1 - flag) for number, flag in enumerate(flags)))
    return compiled.restated(statement), Key(statement, which, slots, keeps_examples=True)


def _with_functions_as_predicates(compiled: Compiled) -> Compiled:
    """A rule that cannot be tried on every string beforehand is tested on finished fills."""
    statement = compiled.statement

    def can_lower(*rules: Rule) -> bool:
        try:
            return bool(
                compiled.restated(replace(statement, added_rules=rules, objective=None)).formula
            )
        except TooManyStrings:
            return False

    if can_lower(*statement.added_rules):
        return compiled
    lowered: list[Rule] = []
    predicates = list(statement.predicates)
    for rule in statement.added_rules:
        if can_lower(rule):
            lowered.append(rule)
        else:
            notify(f"the rule that {rule} is tested on each finished fill, which is slow")
            predicates.append(rule.holds)
    return compiled.restated(
        replace(statement, added_rules=tuple(lowered), predicates=tuple(predicates))
    )


def _digraphs_kept_whole(statement: Statement, slots: tuple[Cells, ...]) -> Iterator[Rule]:
    """No word could have C and H in two cells, if CH is a letter."""
    spelling = statement.lexicon.spelling
    pairs = product(statement.relaxed_alphabet if spelling.digraphs else (), repeat=2)
    if merging := [pair for pair in pairs if tuple(spelling.letters("".join(pair))) != pair]:
        for cells in dict.fromkeys(cells for slot in slots for cells in pairwise(slot)):
            yield ~InTable("two cells spell a digraph", statement.grid, cells, merging)
