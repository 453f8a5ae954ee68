"""Objectives in order, as stages that each have one number to maximise.

A stage takes as many of the totals as fit in one weighted sum, so that a search which is cut short
has worked on them all. The next stage holds those at their best values.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from cpsolve.errors import InputError
from cpsolve.formula.primitives import MAX_SUM, reach_of
from cpsolve.problem.fill import Fill
from cpsolve.problem.lowering import MAX_WEIGHT
from cpsolve.problem.rules.base import Linear, Total
from cpsolve.problem.rules.in_order import InOrder, Value, Values, signed
from cpsolve.problem.statement import Objective, Statement
from cpsolve.search.core.compiled import Compiled


class Stages(NamedTuple):
    """Plain data, since a checkpoint stores it. It is about scores: totals that are to be high."""

    reaches: Sequence[Sequence[int]]
    """The least and the most that each score might be."""
    ends: Sequence[int]
    """For each stage, how many of the scores are settled once it is over."""
    number: int = 0
    """That of the stage in hand."""

    @property
    def is_last(self) -> bool:
        return self.number == len(self.ends) - 1

    @property
    def _places(self) -> range:
        return range(self.ends[self.number - 1] if self.number else 0, self.ends[self.number])

    def _weights(self) -> Iterator[tuple[int, int]]:
        """By place, from the last. A step in one score outweighs all of those after it."""
        weight = 1
        for place in reversed(self._places):
            yield place, weight
            least, most = self.reaches[place]
            weight *= most - least + 1

    def statement(self, whole: Statement, best: Fill | None) -> Statement:
        """That of the stage in hand, given the best fill of those before it."""
        scores, first = _scores_of(whole), self._places[0]
        for score in scores[:first]:
            assert best
            whole = whole.with_rule(score == score.value(best))
        objective = scores[first]
        if len(self._places) > 1:
            objective = Linear("the objectives", *((w, scores[p]) for p, w in self._weights()))
        return replace(whole, objective=Objective(1, objective))

    def bound(self, objective: Objective, value: Value, ceiling: int | None) -> Values:
        """The best value that is not ruled out, given any ceiling on this stage's objective."""
        scores = [most for _, most in self.reaches]
        scores[: self._places[0]] = signed(objective.sign, value)[: self._places[0]]
        if ceiling is not None:
            weights = sorted(self._weights())
            room = ceiling - sum(weight * self.reaches[place][0] for place, weight in weights)
            for place, weight in weights:
                least, most = self.reaches[place]
                scores[place] = min(most, least + room // weight)
                room -= weight * (scores[place] - least)
        return Values(objective.sign * score for score in scores)


def plan_stages(compiled: Compiled, supported: Set[str], may_share: bool) -> Stages:
    """Unless they `may_share`, each total has a stage of its own."""
    reaches, ends = [], []
    heaviest = whole = 0
    """The greatest weight in the stage's sum so far, and all its weights together."""
    for place, score in enumerate(_scores_of(compiled.statement)):
        alone = compiled.restated(replace(compiled.statement, objective=Objective(1, score)))
        formula = alone.formula_for(supported)
        terms = formula.objective or ()
        least, most = (end + formula.objective_constant for end in reach_of(terms, formula.sizes))
        reaches.append((least, most))
        # A search lowers operations whole even if its backend does not, which gives other weights.
        forms = [[abs(t.weight) for t in each.objective or ()] for each in (formula, alone.formula)]
        own_heaviest, own_whole = max(chain([0], *forms)), max(map(sum, forms))
        heaviest = heaviest * (most - least + 1) + own_heaviest
        whole = whole * (most - least + 1) + own_whole
        if place and not (may_share and heaviest <= MAX_WEIGHT and whole < MAX_SUM):
            ends.append(place)
            heaviest, whole = own_heaviest, own_whole
    return Stages(reaches, [*ends, len(reaches)])


def is_in_order(statement: Statement) -> bool:
    return statement.objective is not None and isinstance(statement.objective.total, InOrder)


def with_one_objective(compiled: Compiled, supported: Set[str]) -> Compiled:
    """For an export, which has no stages."""
    if not is_in_order(compiled.statement):
        return compiled
    stages = plan_stages(compiled, supported, may_share=True)
    if not stages.is_last:
        raise InputError(
            "an export has one objective, and these in order are too large to be weighed into one: "
            f"a weight would pass {MAX_WEIGHT:,}. Export fewer of them, or scale them down"
        )
    return compiled.restated(stages.statement(compiled.statement, None))


def _scores_of(statement: Statement) -> Sequence[Total]:
    assert statement.objective
    score = statement.objective.score
    assert isinstance(score, InOrder)
    return score.totals
