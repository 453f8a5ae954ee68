"""A lazy search for a problem's fills."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from cpsolve.errors import InputError, check_limit
from cpsolve.execution.events import Events
from cpsolve.execution.execution import Execution
from cpsolve.problem.fill import Fill
from cpsolve.search.core.fill_task import FillTask
from cpsolve.search.core.packed import PackedFills
from cpsolve.search.core.search import Search
from cpsolve.search.optimize.driver import Optimizer, Optimum


@dataclass
class _RunState:
    """What a Run shares with its events. If they held the Run, dropping it would not end them."""

    is_counting: bool = False
    optimizer: Optimizer | None = None
    task: FillTask | None = None

    def events(self, search: Search, limit: int | None) -> Events:
        search.budget.check()
        with search.holding_checkpoint() as holding:
            self.optimizer = Optimizer(holding)
            if settled := self.optimizer.at_optimum():
                self.task = FillTask(settled, limit, self.is_counting)
                yield from settled.events(self.task, may_be_brief=limit is not None)


class Run(Execution, Iterator[Fill]):
    """The fills of a problem, found as you ask for them. `solve` makes one.

    The loop ends only when there are no more fills or the limit is reached. Any other ending
    raises Incomplete. Dropping or closing the run stops its workers.
    """

    def __init__(self, search: Search, limit: int | None = None) -> None:
        check_limit(limit)
        if limit is not None and search.options.checkpoint is not None:
            raise InputError("a checkpoint is for whole runs, so it cannot go with a limit")
        search.refuse_bad_input()
        self.statement = search.compiled.statement
        self.part = search.options.part
        self._spec = search.backend.spec
        self._state = _RunState()
        self._fills: Iterator[Fill] = iter(())
        super().__init__(self._state.events(search, limit), search.budget, limit)

    @property
    def backend(self) -> str:
        """The backend, with the engine that runs once the search has begun."""
        return self._state.task.engine if self._state.task else self._spec

    @property
    def fingerprint(self) -> str | None:
        """For a share that has begun. Shares make up the whole only if they have the same one."""
        return self._state.task.fingerprint if self._state.task else None

    @property
    def optimum(self) -> Optimum | None:
        """For a problem with an objective, the best that the search has found."""
        return self._state.optimizer.best if self._state.optimizer else None

    def count(self) -> int:
        """Go on to the end, passing over the fills, and return `found`."""
        self._state.is_counting = True
        return super().count()

    def batches(self) -> Iterator[PackedFills]:
        """The rest of the fills, with no object made for each."""
        return cast(Iterator[PackedFills], iter(self.take, None))

    def __next__(self) -> Fill:
        if not self._give(1):
            raise StopIteration
        if self._taken == 1:
            self._fills = cast(PackedFills, self._in_hand).fills()
        return next(self._fills)

    def __repr__(self) -> str:
        return f"<Run on {self.backend}: {self.found:,} found, {self.status or 'not finished'}>"
