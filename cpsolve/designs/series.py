"""Designing one puzzle after another, each with a new pattern and few repeated words."""

import math
import time
from collections.abc import Callable, Generator
from functools import partial

from cpsolve.designs.brief import Brief, place_name
from cpsolve.designs.checked import checked_design
from cpsolve.designs.clauses import has_pattern
from cpsolve.designs.conventions import Placement, Taste, Tidiness, with_usual_bounds
from cpsolve.designs.design import Design
from cpsolve.designs.instance import Instance
from cpsolve.designs.local_search import Attempt
from cpsolve.designs.population import Population
from cpsolve.designs.vocabulary import Vocabulary
from cpsolve.errors import Incomplete, InputError, Status, notify, option
from cpsolve.execution.budget import Budget
from cpsolve.kernels import _grids
from cpsolve.problem.fill import Fill
from cpsolve.search.select.variety import Chooser, Variety


class _Repeats(Chooser):
    """The words that every puzzle must have do not count as repeats."""

    def __init__(self, variety: Variety, fixed_words: frozenset[str]) -> None:
        super().__init__(variety, ())
        self._fixed_words = fixed_words

    def words(self, fill: Fill) -> frozenset[str]:
        return frozenset(fill.words) - self._fixed_words

    def take(self, fill: Fill) -> None:
        """Of its words, only the shortest may be shared, since those are the hardest to spare."""
        super().take(fill)
        if (most := self.variety.max_shared_words) is not None:
            words = sorted(self.words(fill), key=lambda word: (len(word), word))
            self.spent.update(words[most:])


class Series:
    def __init__(
        self,
        brief: Brief,
        variety: Variety,
        budget: Budget,
        jobs: int,
        seed: int,
        on_better: Callable[[Design], object] | None,
    ) -> None:
        self._brief = brief
        self._limit = variety.limit
        self._repeats = _Repeats(variety, brief.fixed_words)
        self._budget = budget
        self._jobs = jobs
        self._seed = seed
        self._on_better = on_better
        self._done: list[Design] = []
        self._latest: tuple[_grids.Draft, Design] | None = None

    def designs(self) -> Generator[Design, None, None]:
        try:
            self._budget.check()
            brief, taste = with_usual_bounds(self._brief, self._budget)
            while len(self._done) < self._limit and (design := self._next(brief, taste)):
                self._done.append(design)
                self._repeats.take(design)
                yield design
        except Incomplete as error:
            raise Incomplete(error.status, len(self._done), error.reason) from None

    def _next(self, brief: Brief, taste: Taste) -> Design | None:
        """None if it is certain that there is no other."""
        budget, taken = self._budget, [design.pattern for design in self._done]
        tally = f"only {len(taken):,} of the {self._limit:,} puzzles asked for"
        if taken and has_pattern(brief, budget, taken) is False:
            notify(f"there are patterns for {tally}")
            return None
        spent = self._repeats.spent | self._repeats.resting
        vocabulary = budget.enforce(partial(Vocabulary, brief, spent))
        if lack := _what_is_lacking(brief, vocabulary):
            if not taken:
                raise InputError(lack)
            notify(f"there are words for {tally}")
            return None
        instance = Instance(brief, taste, vocabulary, taken)
        population = Population(instance, budget)
        now = time.monotonic()
        due = now + (budget.deadline - now) / (self._limit - len(taken))

        def look() -> None:
            if best := population.best:
                self._note(best, instance)
                if time.monotonic() > due:
                    population.stop()
            self._report(population)

        self._latest = None
        population.run(self._jobs, f"{self._seed} {len(taken)}", look)
        if not (best := population.best):
            status = budget.ending or Status.OUT_OF_TIME
            raise Incomplete(status, reason=_why_none(population.nearest, instance, budget))
        _notify_of_compromise(best, instance)
        return self._note(best, instance)

    def _note(self, best: Attempt, instance: Instance) -> Design:
        if not self._latest or self._latest[0] is not best.draft:
            self._latest = best.draft, checked_design(best.draft, instance)
            if self._on_better:
                self._on_better(self._latest[1])
        return self._latest[1]

    def _report(self, population: Population) -> None:
        budget, now = self._budget, time.monotonic()
        budget.stage = "looking for a first design"
        if self._latest:
            design = self._latest[1]
            budget.stage = (
                f"best so far {len(design.words)} words, {design.pattern.blocks} blocks, "
                + (f"{design.preferred_letters} preferred, " if self._brief.preferred else "")
                + f"{self._brief.measure} {design.value:,}"
            )
        share, left = (len(self._done) + population.share) / self._limit, None
        if budget.deadline < math.inf:
            left = max(budget.deadline - now, 0)
            share = (now - budget.started) / (now - budget.started + left)
        budget.report(share, len(self._done) + bool(self._latest), left)


def _what_is_lacking(brief: Brief, vocabulary: Vocabulary) -> str | None:
    if not vocabulary:
        return "every word that could fit is banned"
    for cell, letters in brief.givens.items():
        if letters.isdisjoint(vocabulary.alphabet):
            return f"no word has {' or '.join(sorted(letters))}, as {place_name(cell)} must"
    return None


def _why_none(nearest: Attempt | None, instance: Instance, budget: Budget) -> str:
    brief = instance.brief
    remedies = [f"a {'longer ' * (budget.deadline < math.inf)}{option('time_limit')}"]
    if nearest:
        words, _, blocks = map(int, nearest.draft.counts)
        for name, count in (("words", words), ("blocks", blocks)):
            if not (bound := getattr(brief.bounds, name)).admits(count):
                remedies.append(
                    option(f"{'min' if count < (bound.least or 0) else 'max'}_{name}", count)
                )
        remedies[1:] = [" with ".join(remedies[1:])]
    else:
        remedies.append("a larger grid or word list")
    return f"no design was found, though there may be one; try {', or '.join(remedies)}"


def _notify_of_compromise(attempt: Attempt, instance: Instance) -> None:
    if attempt.compromise.placement is Placement.ANYWHERE and instance.brief.has_pair:
        notify(
            "no design was found with the included words in mirrored rows, so they went anywhere"
        )
    is_british = instance.brief.rules.style == "british"
    if attempt.compromise.tidiness is Tidiness.ANYTHING and is_british:
        notify("no design was found on the usual lattice, so its blocks went anywhere")
