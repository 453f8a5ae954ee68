"""What a search says of itself on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from cpsolve.backends.registry import find_backend
from cpsolve.cli import ending, terminal
from cpsolve.errors import Status
from cpsolve.problem.problem import Problem
from cpsolve.problem.statement import Statement
from cpsolve.search.explain import why_empty
from cpsolve.search.options import RunOptions
from cpsolve.search.run import Run

# Within these, an explanation may take as long as the search did.
_LEAST_SECONDS_TO_EXPLAIN, _MOST_SECONDS_TO_EXPLAIN = 1.5, 10.0


@contextmanager
def watching(run: Run) -> Iterator[Run]:
    """Closes a run at the end, and lets a signal's message say how far it got."""
    try:
        with run:
            yield run
    except ending.Stop as stop:
        stop.found = run.found
        raise
    ending.cancel_alarm()


def summarize(run: Run) -> None:
    if run.optimum:
        terminal.note(f"the optimum is {run.optimum.value:,} (proved)")
    ended = "complete" if run.status is Status.COMPLETE else "stopped at the limit, so not a count"
    terminal.note(f"{terminal.counted(run.found, 'fill')} in {elapsed()} on {run.backend}: {ended}")


def say_why_empty(problem: Problem, backend: str, options: RunOptions) -> None:
    """With no rule to blame, the list is the reason, and another search would add nothing."""
    ending.cancel_alarm()
    if not problem.rules or terminal.is_quiet():
        return
    now = time.monotonic()
    seconds = min(max(now - ending.STARTED, _LEAST_SECONDS_TO_EXPLAIN), _MOST_SECONDS_TO_EXPLAIN)
    budget = RunOptions(options.jobs, max(min(seconds, options.deadline - now), 0))
    if reason := why_empty(Statement.of(problem), find_backend(backend), budget):
        terminal.note(f"no fill: {reason}")


def elapsed() -> str:
    return terminal.duration(time.monotonic() - ending.STARTED)
