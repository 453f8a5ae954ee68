"""A lazy search for a problem's fills, which knows how it ended."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Self

from cpsolve.backends.base import Backend
from cpsolve.errors import Incomplete, InputError, Status
from cpsolve.problem.fill import Fill
from cpsolve.problem.statement import Statement
from cpsolve.search.enumeration import Enumeration, FillBatch
from cpsolve.search.optimum import Optimum, at_optimum, find_optimum
from cpsolve.search.options import RunOptions


@dataclass
class _Search:
    """A Run's state. The generator holds this, not the Run, so dropping the Run closes it."""

    statement: Statement
    backend: Backend
    options: RunOptions
    limit: int | None
    keep_fills: bool
    status: Status | None = None
    found: int = 0
    optimum: Optimum | None = None
    enumeration: Enumeration | None = None

    def prepare(self, statement: Statement) -> Enumeration:
        self.enumeration = Enumeration(
            statement, self.backend, self.options.seed, limit=self.limit, keep_fills=self.keep_fills
        )
        return self.enumeration

    def batches(self) -> Generator[FillBatch, None, None]:
        try:
            enumeration = self.enumeration or self._prepare_optimal()
            if enumeration is not None:
                with closing(enumeration.batches(self.options)) as batches:
                    for batch in batches:
                        if self.limit is not None and self.found + batch.size >= self.limit:
                            batches.close()
                            self.status = Status.LIMIT
                            batch = batch.first(self.limit - self.found)
                        self.found += batch.size
                        yield batch
            self.status = self.status or Status.COMPLETE
        except Incomplete as error:
            self.status = error.status
            raise Incomplete(error.status, self.found, error.reason) from None
        finally:
            self.status = self.status or Status.INTERRUPTED

    def _keep_best(self, so_far: Optimum) -> None:
        self.optimum = so_far

    def _prepare_optimal(self) -> Enumeration | None:
        self.optimum = find_optimum(self.statement, self.backend, self.options, self._keep_best)
        if self.optimum is None:
            return None
        return self.prepare(at_optimum(self.statement, self.optimum, self.options))


class Run(Iterator[Fill]):
    """The fills of a problem, found as you ask for them. `solve` makes one.

    The loop ends only when there are no more fills or the limit is reached. Any other ending
    raises Incomplete. Dropping or closing the run stops its workers.
    """

    def __init__(
        self,
        statement: Statement,
        backend: Backend,
        options: RunOptions,
        *,
        limit: int | None = None,
        keep_fills: bool = True,
    ) -> None:
        if limit is not None and limit < 1:
            raise InputError(f"the limit must be at least 1, not {limit}")
        if limit is not None and options.checkpoint is not None:
            raise InputError("a checkpoint is for whole runs, so it cannot go with a limit")
        self._search = _Search(statement, backend, options, limit, keep_fills)
        if statement.objective is None:
            self._search.prepare(statement)  # so that bad input is refused here, not in the loop
        self._batches = self._search.batches()
        self._batch: FillBatch | None = None
        self._in_hand: Iterator[Fill] = iter(())
        self._unread = 0

    @property
    def status(self) -> Status | None:
        """How it ended, or None while it may have more to give."""
        return None if self._unread else self._search.status

    @property
    def found(self) -> int:
        """How many fills it has given. This is the count only if the status is COMPLETE."""
        return self._search.found - self._unread

    @property
    def backend(self) -> str:
        """The backend, with the engine that it chose once the search has begun."""
        enumeration = self._search.enumeration
        return (enumeration and enumeration.task.engine) or self._search.backend.spec

    @property
    def optimum(self) -> Optimum | None:
        """For a problem with an objective, the best that the search has found."""
        return self._search.optimum

    def __next__(self) -> Fill:
        if not self._unread:
            batch = self._batch = self._next_batch()
            if batch is None:
                raise StopIteration
            self._in_hand, self._unread = batch.fills(), batch.size
        try:
            self._search.options.check_time()
        except Incomplete as error:
            self._end(error.status)
            raise Incomplete(error.status, self.found) from None
        self._unread -= 1
        return next(self._in_hand)

    def _next_batch(self) -> FillBatch | None:
        batch = next(self._batches, None)
        status = self._search.status or Status.INTERRUPTED
        if batch is None and status not in (Status.COMPLETE, Status.LIMIT):
            raise Incomplete(status, self.found)
        return batch

    def _end(self, status: Status) -> None:
        search = self._search
        was_over = self.status is not None
        self._batches.close()
        if not was_over:
            search.found, search.status, self._unread = self.found, status, 0

    def close(self) -> None:
        """Stop the workers. If fills were left, the status becomes INTERRUPTED."""
        self._end(Status.INTERRUPTED)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Run on {self.backend}: {self.found:,} found, {self.status or 'not finished'}>"


def statement_of(run: Run) -> Statement:
    return run._search.statement


def batches_of(run: Run) -> Iterator[FillBatch]:
    """The rest of a run's fills, packed. This is the fast way to count or write them."""
    if run._unread and run._batch:
        unread, run._unread = run._unread, 0
        yield run._batch.last(unread)
    while (batch := run._next_batch()) is not None:
        yield batch
