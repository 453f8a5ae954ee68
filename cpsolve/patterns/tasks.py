"""The two counting methods as tasks, for the machinery that the word search also runs on."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from math import prod
from typing import ClassVar, Self

from cpsolve import kernels
from cpsolve.errors import InputError
from cpsolve.patterns import crosses, memory
from cpsolve.patterns.automaton import Automaton, at_block, derive, through
from cpsolve.patterns.rules import Rules
from cpsolve.search.task import Emit, Plan, Worker

# Large units are faster, since the top arms in one share their first rows. These are the least
# that let workers finish together, show progress, and lose little when a unit is done again.
_UNITS_PER_WORKER = 8
_UNITS = 24
_SMALL_UNITS = 128

_WORK_PER_CELL = {"#": 1.0, "o": 1.5, "+": 1.3, "-": 0.7}
"""Roughly how each cell of the top arm multiplies the time that a cross takes."""


@dataclass(frozen=True)
class _Counting:
    """What the two tasks have in common. Each is small and picklable, so it is its own `Work`."""

    size: int
    rules: Rules

    method: ClassVar[str]
    largest_size: ClassVar[int]
    setup: ClassVar[str]
    """Names the meaning of the units. A release that changes their meaning must change it."""

    def identity(self) -> str:
        edge_rule = "edge rule" if self.rules.edge_rule else "no edge rule"
        return (
            f"patterns by {self.method}: size {self.size}, {self.rules.style}, "
            f"{self.rules.symmetry}, {edge_rule}"
        )

    def work(self, setup: str) -> Self:
        if setup != self.setup:
            raise InputError("the checkpoint is from a release that cuts the count up differently")
        return self

    @property
    def on_threads(self) -> bool:
        return True

    def workers_that_fit(self) -> int:
        """How many workers this machine can run. Refuses if it can run none."""
        kernels.require("counting patterns")
        return memory.workers_that_fit(self.method, self.size, self.rules, memory.machine_bytes())


class Rows(_Counting):
    """One unit: each row needs all of the row before."""

    method = "rows"
    largest_size = 15
    setup = "whole"

    def plan(self, workers: int, small_units: bool) -> Plan:
        return Plan(self.setup, [b""], [1.0])

    def start(self) -> Worker:
        self.workers_that_fit()
        from cpsolve.kernels._patterns import count_by_rows

        size, rules, allows = self.size, self.rules, cache(self.rules.allows)
        if size % 2:
            fits = [at_block(allows), through(allows, (False,)), through(allows, (True,))]
        else:
            fits = [through(allows, ())]
        lines = derive(allows, size // 2, fits)

        def count(unit: bytes, emit: Emit) -> None:
            emit(count_by_rows(lines, size, rules.edge_rule, rules.mirror, _poll(emit)), b"")

        return count


class Quadrants(_Counting):
    """A unit is the start of a top arm, in ASCII, and stands for the crosses that have it."""

    method = "quadrants"
    largest_size = 25
    setup = "starts of top arms"

    def plan(self, workers: int, small_units: bool) -> Plan:
        arms = self._crosses.arms
        wanted = max(_UNITS_PER_WORKER * workers, _SMALL_UNITS if small_units else _UNITS)
        length = 0
        while length < self.size // 2 and len({arm[:length] for arm in arms}) < wanted:
            length += 1
        weights: defaultdict[bytes, float] = defaultdict(float)
        for index, top in enumerate(arms):
            # A top arm's own rows take about as long as a third of the left arms.
            crosses_worth = len(arms) - index + len(arms) / 3
            work_per_cross = prod(_WORK_PER_CELL[cell] for cell in top)
            weights[top[:length].encode()] += crosses_worth * work_per_cross
        units = sorted(weights, key=weights.__getitem__, reverse=True)
        return Plan(self.setup, units, [weights[unit] for unit in units])

    def start(self) -> Worker:
        self.workers_that_fit()
        from cpsolve.kernels._patterns import QuadrantCounter

        counter = QuadrantCounter(self._lines, self.rules.edge_rule, self.rules.mirror)
        joints = {arm: crosses.joint_numbers(arm) for arm in sorted(self._crosses.arms)}

        def count(unit: bytes, emit: Emit) -> None:
            for top in joints:
                if not top.startswith(unit.decode()):
                    continue
                cases = list(self._crosses.with_top(top))
                lefts = [
                    (joints[case.left], case.black_centre, case.white_centre) for case in cases
                ]
                counts = counter.count(joints[top], lefts, _poll(emit))
                emit(sum(case.copies * n for case, n in zip(cases, counts, strict=True)), b"")

        return count

    def work(self, setup: str) -> Self:
        self._lines  # noqa: B018 - derived once here, and not by every worker
        return super().work(setup)

    @cached_property
    def _lines(self) -> Automaton:
        allows = cache(self.rules.allows)
        return derive(allows, self.size // 2, crosses.fits(allows), self.rules.mirror)

    @cached_property
    def _crosses(self) -> crosses.Crosses:
        return crosses.Crosses(cache(self.rules.allows), self.size // 2)


def _poll(emit: Emit) -> Callable[[], None]:
    return partial(emit, 0, b"")
