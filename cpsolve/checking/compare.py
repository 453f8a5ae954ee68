"""Timing backends on one problem, and seeing how their times grow with the list."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cpsolve.backends.base import Backend
from cpsolve.backends.registry import find_backends
from cpsolve.checking.contest import DEFAULT_BACKENDS, DEFAULT_SECONDS, carrying_on
from cpsolve.errors import Status, notify
from cpsolve.execution.options import Progress, RunOptions
from cpsolve.problem.problem import Problem, statement_of
from cpsolve.problem.statement import Statement
from cpsolve.search.run import Run


@dataclass(frozen=True)
class Measurement:
    """One backend on one problem. Times are wall-clock seconds, and None means not known."""

    backend: str
    words: int
    """Of the lengths that the slots need."""
    status: Status
    count: int | None
    """None unless it finished."""
    found: int
    seconds: float
    encoding_seconds: float | None
    """Until a worker was ready to search: lowering, starting its process, and encoding."""
    solving_seconds: float | None
    first_fill_seconds: float | None
    peak_megabytes: float | None
    """Of the largest worker process."""
    variables: int | None
    clauses: int | None
    ratio: float | None = None
    """Its time over that of the fastest backend, if it finished."""


def compare(
    problem: Problem,
    backends: Sequence[str | Backend] = DEFAULT_BACKENDS,
    *,
    jobs: int | None = None,
    time_limit: float | None = DEFAULT_SECONDS,
    seed: int | None = None,
    tops: Iterable[int] | None = None,
    on_measurement: Callable[[Measurement], object] | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> list[Measurement]:
    """Enumerate on each backend in turn, in processes of its own, for up to `time_limit` each.

    With `tops`, do so for each of those sizes of the list. A backend that runs out of time on one
    size sits out the larger ones.
    """
    remaining = find_backends(backends)
    problems = [problem]
    if tops is not None:
        sizes = sorted(tops)
        longest = max(len(problem.words.of_length(len(slot))) for slot in problem.grid.slots)
        if sizes[-1:] > [longest]:
            notify(f"the list has only {longest:,} words of a length, so the sweep stops there")
        problems = [
            problem.copy(problem.words.top(n)) for n in sorted({min(n, longest) for n in sizes})
        ]
    results: list[Measurement] = []
    for sized in problems:
        measured = []
        for backend in remaining:
            measured.append(
                _measure(
                    statement_of(sized),
                    backend,
                    RunOptions(jobs, time_limit, progress=progress, seed=seed).in_stage(
                        backend.spec
                    ),
                )
            )
            if on_measurement:
                on_measurement(measured[-1])
        fastest = min((m.seconds for m in measured if m.count is not None), default=1)
        results += (
            m if m.count is None else replace(m, ratio=m.seconds / fastest) for m in measured
        )
        remaining = [b for b, m in zip(remaining, measured, strict=True) if m.count is not None]
    return results


def _measure(statement: Statement, backend: Backend, options: RunOptions) -> Measurement:
    import tempfile

    from cpsolve.checking.instruments import Instrumented

    with tempfile.TemporaryDirectory() as folder:
        instrumented = Instrumented(backend, Path(folder))
        start = time.time()  # the clock that processes share
        first_fill = None
        with Run(statement, instrumented, options) as run, carrying_on(backend.spec):
            for _ in run.batches():
                first_fill = first_fill or time.time() - start
        seconds = time.time() - start
        workers = instrumented.figures()
    encoding = min((w["loaded_at"] - start for w in workers if "loaded_at" in w), default=None)
    variables, clauses = next(filter(None, (w.get("size") for w in workers)), (None, None))
    lengths = {len(slot) for slot in statement.grid.slots}
    return Measurement(
        backend=run.backend,
        words=sum(len(statement.lexicon.of_length(length)) for length in lengths),
        status=run.status or Status.INTERRUPTED,
        count=run.found if run.status is Status.COMPLETE else None,
        found=run.found,
        seconds=seconds,
        encoding_seconds=encoding,
        solving_seconds=None if encoding is None else seconds - encoding,
        first_fill_seconds=first_fill,
        peak_megabytes=max(filter(None, (w["megabytes"] for w in workers)), default=None),
        variables=variables,
        clauses=clauses,
    )
