"""Varied fills of a problem too large to search whole: each is the first of a seeded search."""

import random
from collections.abc import Callable, Iterator, Set
from contextlib import closing
from dataclasses import replace

from cpsolve.execution.options import RunOptions
from cpsolve.problem.fill import Fill
from cpsolve.search.core.compiled import Compiled
from cpsolve.search.core.search import Search
from cpsolve.search.select.variety import Chooser

# A search with this small a limit aims at its first fills.
_FEW = 100


def draw_by_restarts(search: Search, chooser: Chooser, seed: int) -> Iterator[Fill]:
    """It ends early only when a complete search has found nothing that the chooser can take."""
    seeds = random.Random(str(seed))

    def first(test: Callable[[Fill], bool], avoided: Set[str], limit: int | None) -> Fill | None:
        compiled = search.budget.enforce(lambda: _without(search.compiled, chooser, avoided))
        seeded = replace(search, compiled=compiled, options=RunOptions(seed=seeds.getrandbits(31)))
        with closing(seeded.fills(limit)) as fills:
            return next(filter(test, fills), None)

    def next_fill() -> Fill | None:
        # The later fills of one search differ only in a corner, so a fill that shares too many
        # words is no reason to read on: start again without those words.
        avoided: set[str] = set()
        while fill := first(lambda fill: not chooser.has_given(fill), avoided, _FEW):
            if chooser.can_take(fill):
                return fill
            shared = chooser.words(fill) & chooser.users.keys()
            if avoided >= shared:
                break
            avoided |= shared
        return first(chooser.can_take, set(), None)

    while not chooser.is_done and (fill := next_fill()):
        chooser.take(fill)
        yield fill


def _without(compiled: Compiled, chooser: Chooser, avoided: Set[str]) -> Compiled:
    """Without the words that the next fill may not have, or avoided ones if a slot has others."""
    barred = chooser.spent | chooser.resting
    if not (unwanted := barred | avoided):
        return compiled
    lines = [line for line in chooser.lines if line not in compiled.statement.relaxed_slots]
    has_others = [x for x in lines if not avoided or compiled.words(x).keys() - unwanted]
    without_barred = compiled.narrowed(set(lines) - {*has_others}, lambda w: w not in barred)
    return without_barred.narrowed(has_others, lambda word: word not in unwanted)
