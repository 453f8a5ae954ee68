"""From a statement to batches of fills: lower it, search the formula, and filter what is left."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from cpsolve.backends.base import Backend, Settings
from cpsolve.errors import InputError
from cpsolve.problem.fill import Fill
from cpsolve.problem.formula import Formula
from cpsolve.problem.statement import Statement
from cpsolve.search.formula_task import FormulaTask
from cpsolve.search.options import RunOptions
from cpsolve.search.running import execute
from cpsolve.search.task import Batch

# Up to this limit, the search aims at its first fills rather than at finishing.
_FEW = 1000


class FillBatch(NamedTuple):
    """Fills as packed records, so that counting or writing them builds no object for each."""

    size: int
    records: bytes
    formula: Formula
    statement: Statement

    def first(self, count: int) -> "FillBatch":
        return self._replace(size=count, records=self.records[: count * self.formula.record_size])

    def last(self, count: int) -> "FillBatch":
        return self._replace(size=count, records=self.records[-count * self.formula.record_size :])

    def fills(self) -> Iterator[Fill]:
        letters = map(self.formula.letters, self.formula.unpack(self.records))
        return map(self.statement.fill, letters)


class Enumeration:
    """One search for a statement's fills. It ignores any objective's call for the best ones."""

    def __init__(
        self,
        statement: Statement,
        backend: Backend,
        seed: int | None = None,
        *,
        limit: int | None = None,
        keep_fills: bool = True,
        one_orientation: bool = True,
    ) -> None:
        self.statement = statement
        self.formula, unsettled = statement.lower()
        self._unsettled = unsettled if one_orientation else ()
        self._has_filter = bool(self._unsettled or statement.predicates)
        settings = Settings(seed, keep_solutions=keep_fills or self._has_filter)
        context = "one" if self._unsettled else ""
        few = limit is not None and limit <= _FEW
        enough = None if self._has_filter else limit
        self.task = FormulaTask(self.formula, backend, settings, few, enough, context)

    def batches(self, options: RunOptions) -> Generator[FillBatch, None, None]:
        if options.checkpoint is not None and self.statement.predicates:
            raise InputError(
                "a checkpoint cannot go with a Python predicate, which could change between runs"
            )
        found = 0
        if report := options.progress:
            options = replace(options, progress=lambda p: report(replace(p, found=found)))
        with closing(execute(self.task, options)) as batches:
            for batch in batches:
                for kept in self.filter(batch, options):
                    found += kept.size
                    yield kept

    def filter(self, batch: Batch, options: RunOptions) -> Iterator[FillBatch]:
        """Apply predicates, and drop the fills of which a smaller image is a solution too."""
        whole = FillBatch(*batch, self.formula, self.statement)
        if not self._has_filter:
            yield whole
            return
        statement, width = self.statement, self.formula.record_size
        for place, fill in enumerate(whole.fills()):
            options.check_time()
            if statement.passes_predicates(fill) and not any(
                statement.smaller_images(fill, self._unsettled)
            ):
                record = batch.records[place * width : (place + 1) * width]
                yield FillBatch(1, record, self.formula, statement)
