"""Iterated local search for one design. The jobs share a few good drafts, and restart from them."""

import math
import operator
import random
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import islice

from cpsolve.designs import tuning
from cpsolve.designs.conventions import Compromise, Placement
from cpsolve.designs.instance import Instance
from cpsolve.designs.local_search import Attempt, LocalSearch, NoPattern
from cpsolve.errors import Incomplete
from cpsolve.execution.budget import Budget
from cpsolve.execution.events import Batch, Send
from cpsolve.execution.in_memory import InMemoryTask
from cpsolve.execution.loop import run_task
from cpsolve.execution.options import RunOptions


class Population:
    def __init__(self, instance: Instance, budget: Budget) -> None:
        self._instance = instance
        self._budget = budget.part()
        self._scale = instance.brief.cells / 15**2
        self._lock = threading.Lock()
        self._members: list[Attempt] = []
        """Best first. The list is replaced and never changed, so reading it needs no lock."""
        self._starts_without_a_pattern: Counter[Compromise] = Counter()
        self._has_had_a_pattern: set[Compromise] = set()
        self.share = 0.0
        """Of the work, if there is no time limit."""

    @property
    def nearest(self) -> Attempt | None:
        """The best attempt, which may yet break a bound."""
        return next(iter(self._members), None)

    @property
    def best(self) -> Attempt | None:
        return attempt if (attempt := self.nearest) and not attempt.draft.excess else None

    def run(self, jobs: int, seed: str, look: Callable[[], object]) -> None:
        """Until the work or the time is spent, or `stop`. It calls `look` now and then."""
        task = InMemoryTask(jobs, lambda job, send: self._work(f"{seed} {job}", send))
        # The jobs watch the population's own budget, and end quietly with it.
        with closing(run_task(task, RunOptions(jobs), Budget())) as events:
            try:
                for _ in events:
                    look()
            finally:
                self.stop()

    def stop(self) -> None:
        self._budget.stop()

    def _work(self, seed: str, send: Send) -> None:
        def check() -> None:
            self._budget.check()
            send(Batch(0, b""))  # raises if the run is over, as after Ctrl-C

        chance = random.Random(seed)
        search = LocalSearch(self._instance, chance, self._budget, check)
        is_timed = self._budget.deadline < math.inf
        end = math.inf if is_timed else tuning.PATIENCE * self._scale
        has_design = False
        polish = (
            tuning.POLISH_WITH_PREFERRED_WORDS if self._instance.brief.preferred else tuning.POLISH
        )

        def goes_on() -> bool:
            nonlocal end, has_design
            check()
            if self.best and not has_design and not is_timed:
                has_design, end = True, search.work + polish * self._scale
            self.share = max(self.share, min(search.work / end, 1))
            return search.work < end

        with suppress(Incomplete):
            while goes_on():
                attempt, turns = self._next_descent(search, chance)
                if attempt:
                    self._descend(attempt, turns, search, goes_on)

    def _next_descent(
        self, search: LocalSearch, chance: random.Random
    ) -> tuple[Attempt | None, int | None]:
        """Where it starts, and any limit on its turns."""
        if not self._instance.brief.preferred:
            return self._start(search, chance), None
        # Long descents would spend the time on the other words, which matter less.
        if best := self.best:
            draw = chance.random()
            if draw < tuning.SHARE_OF_ADDITIONS:
                return search.add_preferred_word(chance.choice([best, best, self._draw(chance)])), 1
            if draw < tuning.SHARE_OF_ADDITIONS + tuning.SHARE_OF_POLISHING:
                return best, tuning.TURNS_WITH_PREFERRED_WORDS
        return self._start(search, chance), tuning.TURNS_WITH_PREFERRED_WORDS

    def _draw(self, chance: random.Random) -> Attempt:
        members = self._members
        return members[int(len(members) * chance.random() ** tuning.BIAS_TO_THE_BEST)]

    def _start(self, search: LocalSearch, chance: random.Random) -> Attempt | None:
        is_full = sum(not member.draft.excess for member in self._members) == tuning.POPULATION
        if is_full and chance.random() > tuning.SHARE_OF_FRESH_STARTS:
            return search.restart(self._draw(chance))
        compromise = self._choose_compromise(search.work, chance)
        try:
            attempt = search.start(compromise)
        except NoPattern:
            with self._lock:
                self._starts_without_a_pattern[compromise] += 1
            return None
        self._has_had_a_pattern.add(compromise)
        return attempt

    def _choose_compromise(self, work: int, chance: random.Random) -> Compromise:
        compromises = self._open_compromises(work)
        laid_out = [each for each in compromises if each.placement is not Placement.ANYWHERE]
        if laid_out and not self.best and chance.random() < tuning.SHARE_OF_THE_LATEST_COMPROMISE:
            return laid_out[-1]
        return chance.choice(compromises)

    def _open_compromises(self, work: int) -> list[Compromise]:
        """Those that a start may make by now, from the least."""
        ladder = self._instance.taste.compromises
        if best := self.best:
            ladder = ladder[: ladder.index(best.compromise) + 1]
        hopeful = [
            each
            for each in ladder
            if each in self._has_had_a_pattern
            or self._starts_without_a_pattern[each] < tuning.HOPELESS_STARTS
        ] or list(ladder)
        if best or self._instance.brief.is_mini:
            return hopeful
        return hopeful[: 1 + int(work / (tuning.WORK_PER_COMPROMISE * self._scale))]

    def _descend(
        self, attempt: Attempt, turns: int | None, search: LocalSearch, goes_on: Callable[[], bool]
    ) -> None:
        self._offer(attempt)
        idle_turns = 0
        for best in islice(search.descend(attempt, int(tuning.TURN * self._scale)), turns):
            idle_turns += 1
            if best is not attempt:
                self._offer(best, attempt)
                # Better words are no progress while a bound stays broken.
                if not 0 < best.draft.excess == attempt.draft.excess:
                    idle_turns = 0
                attempt = best
            is_leader = (
                not attempt.draft.excess and attempt in self._members[: tuning.POPULATION // 2]
            )
            patience = tuning.IDLE_TURNS_OF_A_LEADER if is_leader else tuning.IDLE_TURNS
            if idle_turns >= patience or not goes_on():
                break
        search.learn(not attempt.draft.excess)

    def _offer(self, attempt: Attempt, parent: Attempt | None = None) -> None:
        cells = attempt.draft.cells
        with self._lock:
            members = [member for member in self._members if member is not parent]
            twins = [
                member
                for member in members
                if sum(map(operator.eq, member.draft.cells, cells))
                > tuning.LIKENESS_OF_TWINS * len(cells)
            ]
            kept = [member for member in members if member not in twins]
            kept.append(min([*twins, attempt], key=self._faults))
            self._members = sorted(kept, key=self._faults)[: tuning.POPULATION]

    def _faults(self, attempt: Attempt) -> tuple[float, ...]:
        excess, *others = attempt.draft.faults
        return excess, self._instance.taste.compromises.index(attempt.compromise), *others
