"""Branch and bound on any backend: search for a better fill, until a whole search finds none."""

import json
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import cycle
from typing import TYPE_CHECKING, NamedTuple, cast

from cpsolve.execution.budget import Budget
from cpsolve.execution.events import Bound
from cpsolve.formula.presolve import objective_ceiling, presolve
from cpsolve.problem.fill import Fill
from cpsolve.problem.rules.in_order import Value
from cpsolve.search.core.fill_task import FillTask
from cpsolve.search.core.packed import PackedFills
from cpsolve.search.core.reach import is_within_reach
from cpsolve.search.core.search import Search
from cpsolve.search.optimize.bottleneck import tight_floors
from cpsolve.search.optimize.stages import Stages, is_in_order, plan_stages

if TYPE_CHECKING:
    from cpsolve.execution.checkpoint import Checkpoint

# A backend that does not tighten the bound itself is restarted with a tighter one, once it has
# given this many fills or gone on this long after its first. Its patience doubles each time, so
# that restarts never cost most of the run.
_FILLS_PER_PASS = 5000
_FIRST_PATIENCE_SECONDS = 1.0


@dataclass(frozen=True)
class Optimum:
    """The best fill found, and the objective's value in it."""

    fill: Fill
    value: Value
    """A whole number, or for objectives in order a tuple of them."""
    proved: bool
    """Whether no fill is better. If not, the search was cut short."""
    bound: Value | None = None
    """The best value that is not yet ruled out, if one is known."""
    reason: str | None = None
    """What cut the search short, such as "out of time" or "out of memory"."""


class _Pass(NamedTuple):
    shows_objective: bool
    """Then the backend tightens the bound itself."""
    takes_turns: bool = False
    """Whether it ends when its patience does, even with no fill."""


class Optimizer:
    """It works in scores, which are the objective's values, negated if it is to be minimised."""

    def __init__(self, search: Search, on_better: Callable[[Optimum], object] | None = None):
        self._search = search
        self._whole = search.compiled.statement
        self._statement = self._whole
        """For objectives in order, that of the stage in hand."""
        self._stages: Stages | None = None
        self._on_better = on_better
        self._checkpoint: Checkpoint | None = None
        self._fill: Fill | None = None
        self._score = 0
        self._value: Value = 0
        self._floor: int | None = None
        """The score that the pass in hand set out to beat."""
        self._ceiling: int | None = None
        self._is_proved = False

    @property
    def best(self) -> Optimum | None:
        """So far, in its smallest orientation."""
        statement, fill = self._whole, self._fill
        if fill is None or statement.objective is None:
            return None
        sign, total = statement.objective
        value = total.value(fill)
        images = statement.with_rule(total == value).smaller_images(fill, statement.symmetries)
        fill = min([fill, *images], key=lambda image: image.letters)
        ceiling = self._score if self._is_proved else self._ceiling
        ceiling = None if ceiling is None else max(ceiling, self._score)
        if stages := self._stages:
            bound = stages.bound(statement.objective, value, ceiling)
            return Optimum(fill, value, self._is_proved and stages.is_last, bound)
        return Optimum(fill, value, self._is_proved, None if ceiling is None else sign * ceiling)

    def at_optimum(self) -> Search | None:
        """A search for the same fills, with any objective as a rule. None if there is no fill."""
        if self._whole.objective is None:
            return self._search
        if (optimum := self.run()) is None:
            return None
        statement = self._whole.with_rule(self._whole.objective.total == optimum.value)
        compiled = self._search.compiled.restated(replace(statement, objective=None))
        return self._search.over(compiled)

    def run(self) -> Optimum | None:
        """The proved optimum, or None if there is no fill. Any other ending raises Incomplete."""
        with self._search.holding_checkpoint() as search:
            self._checkpoint = cast("Checkpoint | None", search.options.checkpoint)
            self._recall()
            self._prove(search)
            while self._fill and self._stages and not self._stages.is_last:
                self._enter(self._stages._replace(number=self._stages.number + 1), self._fill)
                self._remember(ends_pass=True)
                self._prove(search)
        return self.best

    def _prove(self, search: Search) -> None:
        if self._stages:
            search = search.over(search.compiled.restated(self._statement))
        passes, patience = cycle(self._kinds_of_pass()), _FIRST_PATIENCE_SECONDS
        if self._is_proved:
            return
        floors = search.budget.enforce(lambda: tight_floors(search.compiled.formula))
        while not self._is_proved:
            # Tight floors wait for a first fill, so that a run which is cut short has one.
            wants_one = bool(floors) and self._fill is None
            self._is_proved = self._pass(search, next(passes), patience, wants_one)
            if self._fill:
                self._choose_floor(floors)
            self._remember(ends_pass=True)
            patience *= 2

    def _choose_floor(self, floors: list[int]) -> None:
        """Take the highest floor that is not yet refuted. If the last pass refuted a floor above
        the best score, that lowers the ceiling, but does not prove the best optimal."""
        assert self._ceiling is not None
        if self._is_proved and self._floor is not None and self._floor > self._score:
            self._lower_ceiling(self._floor)
            self._is_proved = self._score >= self._ceiling
        self._floor = max([self._score, *(floor for floor in floors if floor < self._ceiling)])

    def _enter(self, stages: Stages, best: Fill | None) -> None:
        """Begin a stage of objectives in order, with the best fill so far as the one to beat."""
        self._stages, self._statement = stages, stages.statement(self._whole, best)
        self._ceiling, self._is_proved = None, False
        if best and self._statement.objective:
            self._floor = self._score = self._statement.objective.score.value(best)

    def _kinds_of_pass(self) -> list[_Pass]:
        search = self._search
        if not search.backend.optimizes:
            return [_Pass(shows_objective=False)]
        if not self._statement.predicates:
            return [_Pass(shows_objective=True)]
        # A predicate may reject what the backend takes for the best, so no pass that shows it the
        # objective is a proof. On a large grid such a pass still finds the good fills.
        if search.budget.enforce(lambda: is_within_reach(search.compiled.formula)):
            return [_Pass(shows_objective=False)]
        return [_Pass(shows_objective, takes_turns=True) for shows_objective in (True, False)]

    def _pass(self, search: Search, kind: _Pass, patience: float, wants_one: bool) -> bool:
        """Look for fills that beat the floor. True if no fill beats both it and the best so far."""
        assert self._statement.objective
        compiled, objective = search.compiled, self._statement.objective
        if self._floor is not None:
            compiled = compiled.with_rule(objective.score > self._floor)
        compiled = replace(compiled, is_any_orientation=True, shows_objective=kind.shows_objective)
        search = search.over(compiled).within(stage="looking for a first fill")
        self._lower_ceiling(search.budget.enforce(lambda: _ceiling_of(search)))
        is_exact = not (kind.shows_objective and kind.takes_turns)
        found, turn = 0, Budget(patience if kind.takes_turns else None)
        with closing(search.events(FillTask(search))) as events:
            for event in events:
                news = event and event.news
                if isinstance(news, Bound) and is_exact:
                    self._lower_ceiling(news.value)
                elif isinstance(news, PackedFills):
                    self._offer(max(news.fills(), key=objective.score.value))
                    if not (kind.shows_objective or found):
                        turn = turn.part(patience)
                    found += 0 if kind.shows_objective else news.size
                if self._fill and self._ceiling is not None and self._score >= self._ceiling:
                    return True
                if turn.ending or found >= _FILLS_PER_PASS or (wants_one and self._fill):
                    return False
                if self._fill:
                    search.budget.stage = f"improving on {self._value:,}"
        return is_exact

    def _lower_ceiling(self, ceiling: int) -> None:
        """Take in an upper bound on the fills that this pass has yet to give."""
        ceiling = ceiling if self._floor is None else max(ceiling, self._floor)
        self._ceiling = ceiling if self._ceiling is None else min(self._ceiling, ceiling)

    def _offer(self, fill: Fill) -> None:
        assert self._statement.objective
        assert self._whole.objective
        score = self._statement.objective.score.value(fill)
        if self._fill is None or score > self._score:
            self._fill, self._score = fill, score
            self._value = self._whole.objective.total.value(fill)
            self._remember(ends_pass=False)
            if self._on_better and (best := self.best):
                self._on_better(best)

    def _recall(self) -> None:
        search, memo = self._search, None
        if self._checkpoint:
            from cpsolve.search.stored.identity import identity

            memo = self._checkpoint.recall(search.budget.enforce(lambda: identity(self._whole)))
        if memo is None:
            if is_in_order(self._whole):
                asked = search.compiled, search.backend.supports, search.backend.optimizes
                self._enter(search.budget.enforce(lambda: plan_stages(*asked)), None)
            self._remember(ends_pass=True)
            return
        stored = json.loads(memo)
        fill = self._whole.fill(tuple(stored["letters"])) if stored["letters"] else None
        if "stages" in stored:
            self._enter(Stages(*stored["stages"]), fill)
        self._floor, self._is_proved = stored["floor"], stored["proved"]
        if fill:
            self._offer(fill)

    def _remember(self, ends_pass: bool) -> None:
        if self._checkpoint:
            letters = self._fill and self._fill.letters
            memo = {"letters": letters, "floor": self._floor, "proved": self._is_proved}
            stages = {"stages": self._stages} if self._stages else {}
            self._checkpoint.remember(json.dumps({**memo, **stages}), ends_pass)


def _ceiling_of(search: Search) -> int:
    compiled = search.compiled
    if compiled.shows_objective:
        return objective_ceiling(compiled.lowered_for(search.backend.supports).formula)
    return objective_ceiling(presolve(compiled.formula))
