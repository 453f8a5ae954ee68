"""A compiled problem on a backend, under a budget."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Protocol, cast

from cpsolve.backends.base import Backend
from cpsolve.backends.registry import find_backend
from cpsolve.errors import Incomplete, InputError, option
from cpsolve.execution.budget import Budget
from cpsolve.execution.events import Events, Statistics
from cpsolve.execution.execution import Execution
from cpsolve.execution.loop import run_task
from cpsolve.execution.options import RunOptions
from cpsolve.execution.task import Worker
from cpsolve.problem.fill import Fill
from cpsolve.problem.problem import Problem, statement_of
from cpsolve.search.core.compiled import Compiled
from cpsolve.search.core.fill_task import FillTask
from cpsolve.search.core.packed import PackedFills
from cpsolve.search.core.worker import CubeWorker


class Observer(Protocol):
    def instrumented(self, worker: CubeWorker) -> Worker:
        """One that does the same, and sends more statistics."""

    def note(self, statistics: Statistics) -> None: ...


@dataclass(frozen=True)
class Search:
    """It holds no state, so each call searches afresh.

    It does not optimise: `optimize/` does. A backend that is shown an objective may only use it to
    leave out fills that are no better than its last.
    """

    compiled: Compiled
    backend: Backend
    budget: Budget
    options: RunOptions
    observer: Observer | None = None

    def __post_init__(self) -> None:
        if self.options.checkpoint is not None and self.compiled.statement.predicates:
            raise InputError(
                "a checkpoint cannot go with a Python predicate, which could change between runs"
            )
        if self.options.part and self.compiled.statement.objective:
            raise InputError(
                f"{option('part')} cannot go with an objective, since no share can tell what is "
                "best: state a bound as a rule instead"
            )

    @classmethod
    def of(
        cls, problem: Problem, backend: str | Backend, budget: Budget, options: RunOptions
    ) -> "Search":
        return cls(Compiled(statement_of(problem)), find_backend(backend), budget, options)

    def over(self, compiled: Compiled) -> "Search":
        return replace(self, compiled=compiled)

    def within(self, seconds: float | None = None, stage: str | None = None) -> "Search":
        return replace(self, budget=self.budget.part(seconds, stage))

    @contextmanager
    def holding_checkpoint(self) -> Iterator["Search"]:
        """For several searches in a row, which keep any checkpoint open and locked between them."""
        with self.options.open_checkpoint(self.budget) as checkpoint:
            yield replace(self, options=replace(self.options, checkpoint=checkpoint))

    def refuse_bad_input(self) -> None:
        """Lower the problem now. A lazy question reports lack of time later, from its loop."""
        with suppress(Incomplete):
            self.budget.enforce(lambda: self.compiled.formula)

    def events(self, task: FillTask, may_be_brief: bool = False) -> Events:
        """Those of a task of this search. Their batches are PackedFills."""
        with closing(run_task(task, self.options, self.budget, may_be_brief)) as events:
            for event in events:
                if self.observer and event and isinstance(event.news, Statistics):
                    self.observer.note(event.news)
                yield event

    def batches(self, limit: int | None = None) -> Generator[PackedFills, None, None]:
        with self._execution(limit, is_counting=False) as execution:
            yield from cast(Iterator[PackedFills], iter(execution.take, None))

    def fills(self, limit: int | None = None) -> Generator[Fill, None, None]:
        with closing(self.batches(limit)) as batches:
            for batch in batches:
                yield from batch.fills()

    def first(self) -> Fill | None:
        with closing(self.fills(1)) as fills:
            return next(fills, None)

    def count(self, limit: int | None = None) -> int:
        return self._execution(limit, is_counting=True).count()

    def _execution(self, limit: int | None, is_counting: bool) -> Execution:
        events = self.events(FillTask(self, limit, is_counting), may_be_brief=limit is not None)
        return Execution(events, self.budget, limit)
