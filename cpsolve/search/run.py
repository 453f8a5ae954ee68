"""A lazy search for a problem's fills."""

from collections.abc import Iterator
from contextlib import suppress

from cpsolve.backends.base import Backend
from cpsolve.errors import Incomplete
from cpsolve.execution.loop import Execution
from cpsolve.execution.options import RunOptions
from cpsolve.execution.task import Batch
from cpsolve.problem.fill import Fill
from cpsolve.problem.statement import Statement
from cpsolve.search.fill_task import FillTask, check_storable
from cpsolve.search.optimum import OptimalFillTask, Optimum


class Run(Execution, Iterator[Fill]):
    """The fills of a problem, found as you ask for them. `solve` makes one.

    The loop ends only when there are no more fills or the limit is reached. Any other ending
    raises Incomplete. Dropping or closing the run stops its workers.
    """

    def __init__(
        self, statement: Statement, backend: Backend, options: RunOptions, limit: int | None = None
    ) -> None:
        if options.checkpoint is not None:
            check_storable(statement)
        self.task = (
            OptimalFillTask(statement, backend, options, limit)
            if statement.objective
            else FillTask(statement, backend, options.seed, limit)
        )
        with suppress(Incomplete):  # bad input is refused now, but lack of time only by the loop
            options.in_time(lambda: self.task.formula)
        self._fills: Iterator[Fill] = iter(())
        super().__init__(self.task, options, limit)

    @property
    def backend(self) -> str:
        """The backend, with the engine that runs once the search has begun."""
        return self.task.engine

    @property
    def optimum(self) -> Optimum | None:
        """For a problem with an objective, the best that the search has found."""
        return self.task.optimum if isinstance(self.task, OptimalFillTask) else None

    def count(self) -> int:
        """Go on to the end, passing over the fills, and return `found`."""
        self.task.is_counting = True
        return super().count()

    def batches(self) -> Iterator[Batch]:
        """The rest of the fills as records of `task.formula`, with no object made for each."""
        return iter(self.take, None)

    def __next__(self) -> Fill:
        if not self._give(1):
            raise StopIteration
        if self._taken == 1:
            self._fills = self.task.fills(self._in_hand)
        return next(self._fills)

    def __repr__(self) -> str:
        return f"<Run on {self.backend}: {self.found:,} found, {self.status or 'not finished'}>"
