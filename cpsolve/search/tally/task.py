"""A search whose batches are the entries of a tally."""

from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING

from cpsolve.errors import Incomplete
from cpsolve.execution.events import Batch
from cpsolve.execution.reducing import Reducing
from cpsolve.execution.task import ForeignPlan, Stored, Worker
from cpsolve.formula.primitives import Formula
from cpsolve.search.core.fill_task import FillTask
from cpsolve.search.core.search import Search
from cpsolve.search.optimize.driver import Optimizer
from cpsolve.search.tally.key import Grouping, Key

if TYPE_CHECKING:
    from cpsolve.kernels import _grids


class TallyTask(FillTask):
    """The workers group the fills, unless a filter here must see each one first."""

    def __init__(self, search: Search, key: Key) -> None:
        super().__init__(search)
        self._key = key

    @property
    def formula(self) -> Formula:
        """The one that is searched, once there is a plan."""
        return self._worker.formula

    @cached_property
    def grouping(self) -> Grouping:
        return self._key.over(self.formula)

    def identity(self) -> str:
        return self._key.identity() + super().identity()

    def resume(self, stored: Stored) -> None:
        if not stored.identity.startswith(mark := self._key.identity()):
            raise ForeignPlan
        super().resume(stored._replace(identity=stored.identity.removeprefix(mark)))

    def worker(self) -> Worker:
        return super().worker() if self._has_filter else Reducing(super().worker(), self.grouping)

    def accepted(self, batch: Batch) -> Iterator[Batch]:
        if not self._has_filter:
            yield batch
            return
        for kept in super().accepted(batch):
            yield Batch(kept.size, self.grouping(kept))


class Tallying:
    """One run of such a task, which merges its entries. It proves any optimum first."""

    def __init__(self, search: Search, key: Key) -> None:
        self._search = search
        self._key = key
        self.task: TallyTask | None = None
        """None if it turned out, in seeking the optimum, that there is no fill."""
        self.found = 0

    def run(self) -> None:
        search = self._search
        try:
            search.budget.check()
            search.budget.enforce(lambda: (search.compiled.formula, self._key.formula))
            with search.holding_checkpoint() as holding:
                if (settled := Optimizer(holding).at_optimum()) is None:
                    return
                self.task = TallyTask(settled, self._key)
                with closing(settled.events(self.task)) as events:
                    for _, news in filter(None, events):
                        if isinstance(news, Batch):
                            self.found += news.size
                            self.add(news.records)
        except Incomplete as error:
            raise Incomplete(error.status, self.found, error.reason) from None

    def add(self, entries: bytes) -> None:
        self.tally.add(entries)

    @property
    def grouping(self) -> Grouping:
        """This and the tally exist once a fill is found."""
        assert self.task
        return self.task.grouping

    @cached_property
    def tally(self) -> "_grids.Tally":
        return self.grouping.new_tally()

    @property
    def backend(self) -> str:
        return self.task.engine if self.task else self._search.backend.spec
