"""What a search says of itself on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from cpsolve.cli import ending, terminal
from cpsolve.errors import Status
from cpsolve.problem.problem import Problem
from cpsolve.search.explain import explain
from cpsolve.search.options import RunOptions
from cpsolve.search.run import Run

_SECONDS_TO_EXPLAIN = 5.0


@contextmanager
def watching(run: Run) -> Iterator[Run]:
    """Closes a run at the end, and lets a signal's message say how far it got."""
    try:
        with run:
            yield run
    except ending.Stop as stop:
        stop.found = run.found
        raise


def summarize(run: Run) -> None:
    if run.optimum:
        terminal.note(f"the optimum is {run.optimum.value:,} (proved)")
    ended = "complete" if run.status is Status.COMPLETE else "stopped at the limit, so not a count"
    terminal.note(f"{terminal.counted(run.found, 'fill')} in {elapsed()} on {run.backend}: {ended}")


def say_why_empty(problem: Problem, backend: str, options: RunOptions) -> None:
    """With no rule to blame, the list is the reason, and another search would add nothing."""
    seconds = min(_SECONDS_TO_EXPLAIN, options.deadline - time.monotonic() - 1)
    if not problem.rules or seconds <= 0 or terminal.is_quiet():
        return
    if reason := explain(problem, backend=backend, time_limit=seconds):
        terminal.note(f"no fill: {reason}")


def elapsed() -> str:
    return terminal.duration(time.monotonic() - ending.STARTED)
