"""What a search says of itself on standard error."""

import functools
import time
from collections.abc import Iterator
from contextlib import contextmanager

from cpsolve import Problem, Run, Status, explain
from cpsolve.cli import ending, terminal
from cpsolve.cli.run_options import RunFlags

# An explanation may add this share of the search's time or, to a brief search, most of a second.
_SHARE_TO_EXPLAIN = 0.4
_BRIEF_SECONDS, _SECONDS_AFTER_A_BRIEF_SEARCH = 1.0, 0.8
_MOST_SECONDS_TO_EXPLAIN = 10.0
# A grid that is much harder without its rules would only keep the user waiting.
_LEAST_PATIENCE = 0.4
# After a brief search, which of several rules are to blame is worth a longer wait.
_SECONDS_FOR_SEVERAL_RULES, _PATIENCE_FOR_SEVERAL_RULES = 5.0, 2.5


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
    fills = terminal.counted(run.found, "fill")
    terminal.note(
        f"{share_label(run.part, run.fingerprint)}{fills} in {elapsed()} on {run.backend}: {ended}"
    )


def share_label(part: tuple[int, int] | None, fingerprint: str | None) -> str:
    return f"share {part[0]}/{part[1]}, fingerprint {fingerprint}: " if part else ""


def say_why_empty(problem: Problem, backend: str, flags: RunFlags) -> None:
    """With no rule to blame, the list is the reason, and another search would add nothing."""
    ending.cancel_alarm()
    if problem.rules and not terminal.is_quiet() and (reason := why_empty(problem, backend, flags)):
        terminal.note(f"no fill: {reason}")


@functools.cache  # a page and the summary both ask
def why_empty(problem: Problem, backend: str, flags: RunFlags) -> str | None:
    ending.cancel_alarm()
    taken = time.monotonic() - ending.STARTED
    seconds = min(_SHARE_TO_EXPLAIN * taken, _MOST_SECONDS_TO_EXPLAIN)
    patience = max(taken, _LEAST_PATIENCE)
    if taken < _BRIEF_SECONDS:
        seconds = _SECONDS_AFTER_A_BRIEF_SEARCH
        if len(problem.rules) > 1:
            seconds, patience = _SECONDS_FOR_SEVERAL_RULES, _PATIENCE_FOR_SEVERAL_RULES
    if (left := flags.seconds_left) is not None:
        seconds = min(seconds, left)
    return explain(
        problem,
        backend=backend,
        time_limit=seconds,
        jobs=flags.jobs,
        has_no_fill=True,
        patience=patience,
    )


def elapsed() -> str:
    return terminal.duration(time.monotonic() - ending.STARTED)
