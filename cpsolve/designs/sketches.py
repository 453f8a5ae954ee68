"""The annealed patterns of one job, from which it breeds better layouts of the included words."""

import random
from collections import Counter, defaultdict
from typing import NamedTuple

from cpsolve.designs import tuning
from cpsolve.designs.conventions import Compromise
from cpsolve.designs.layouts import Layout
from cpsolve.kernels import _grids


class Sketch(NamedTuple):
    layout: Layout
    compromise: Compromise
    outline: _grids.Outline


def _value(sketch: Sketch) -> float:
    return sketch.outline.value


class SketchPool:
    def __init__(self) -> None:
        self._best: dict[object, Sketch] = {}
        """For each compromise and layout."""
        self._untried: dict[Compromise, list[Sketch]] = defaultdict(list)
        self._tries: Counter[tuple[int, ...]] = Counter()
        """By an outline's cells, since annealing often finds a pattern again."""

    def add(self, sketch: Sketch) -> None:
        key = sketch.compromise, frozenset(sketch.layout.groups)
        self._best[key] = max(self._best.get(key, sketch), sketch, key=_value)
        self._untried[sketch.compromise].append(sketch)

    def draw(self, compromise: Compromise, chance: random.Random) -> Sketch | None:
        """One that the compromise allows, and most likely a good one."""
        allowed = (one for one in self._best.values() if compromise.allows(one.compromise))
        if not (ranked := sorted(allowed, key=_value, reverse=True)):
            return None
        return chance.choices(ranked, [1 / (n + 2) ** 2 for n in range(len(ranked))])[0]

    def parent(self, compromise: Compromise, chance: random.Random) -> Sketch | None:
        """None if the next layout should be a random one."""
        share = tuning.SHARE_OF_FRESH_LAYOUTS + tuning.FRESH_LAYOUTS / (len(self._best) + 1)
        return None if chance.random() < share else self.draw(compromise, chance)

    def take_best(self, compromise: Compromise) -> Sketch | None:
        if not (ranked := sorted(self._untried[compromise], key=self._promise, reverse=True)):
            return None
        best, *self._untried[compromise] = ranked[: tuning.MOST_UNTRIED_OUTLINES]
        self._tries[tuple(best.outline.cells)] += 1
        return best

    def _promise(self, sketch: Sketch) -> float:
        return _value(sketch) - tuning.COST_OF_A_TRY * self._tries[tuple(sketch.outline.cells)]
