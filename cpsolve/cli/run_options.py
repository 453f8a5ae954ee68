"""The options that say how to run, rather than what."""

import os
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, TypedDict

import typer

from cpsolve import InputError, Progress
from cpsolve.cli import ending, terminal

run_option = partial(typer.Option, rich_help_panel="Running", show_default=False)

BackendOption = Annotated[
    str,
    run_option(
        metavar="SPEC",
        help="auto (the default), native, cpsat, sat, reference, dimacs:COMMAND or "
        "flatzinc:COMMAND, or a variant such as sat:cadical195.",
    ),
]
SeedOption = Annotated[
    int | None, run_option(metavar="N", help="Vary the search order, repeatably. Implies one job.")
]
JobsOption = Annotated[
    int | None, run_option("--jobs", "-j", metavar="N", help="Workers. Default: one per core.")
]
QuietOption = Annotated[
    bool, run_option("--quiet", "-q", help="Show no progress, notices or summary.")
]


class _Arguments(TypedDict):
    jobs: int | None
    time_limit: float | None
    scheduler: str | None
    progress: Callable[[Progress], object]


@dataclass(frozen=True, eq=False, repr=False)
class RunFlags:
    jobs: JobsOption = None
    time_limit: Annotated[
        float | None,
        run_option(
            metavar="SECONDS",
            help="Stop after this long, loading included. An incomplete answer exits with 3.",
        ),
    ] = None
    scheduler: Annotated[
        str | None, run_option(metavar="ADDRESS", help="Run on a Dask cluster: tcp://HOST:PORT.")
    ] = None
    quiet: QuietOption = False

    def begin(self, checkpoint: str | None = None, seed: int | None = None) -> None:
        """Call this first, so that the time limit and --quiet cover loading."""
        terminal.set_quiet(self.quiet)
        if checkpoint is not None:
            ending.advise_if_incomplete(f"Run the same command again to resume from {checkpoint}.")
        if seed is not None and (self.jobs or 1) > 1:
            terminal.note("note: --seed implies one job")
        if self.time_limit is not None and self.time_limit >= 0:
            ending.set_alarm(ending.STARTED + self.time_limit)

    @property
    def seconds_left(self) -> float | None:
        if self.time_limit is None or not self.time_limit >= 0:
            return self.time_limit  # the search refuses a bad one
        return max(ending.STARTED + self.time_limit - time.monotonic(), 0)

    def arguments(self) -> _Arguments:
        """For a search that starts now."""
        return _Arguments(
            jobs=self.jobs,
            time_limit=self.seconds_left,
            scheduler=self.scheduler,
            progress=terminal.show_progress,
        )


CheckpointOption = Annotated[
    str | None,
    run_option(metavar="FILE", help="Save progress here, and carry on from it when run again."),
]

PartOption = Annotated[
    list[str] | None,
    run_option(metavar="K/N", help="Search only the K-th of N disjoint shares, from 1."),
]


def parse_part(texts: list[str] | None) -> tuple[int, int] | None:
    if not texts:
        return None
    if len(set(texts)) > 1:
        raise InputError("--part takes one share: run each of them apart")
    if not (numbers := re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", texts[0])):
        raise InputError(f"--part takes a share and their number, such as 2/7, not {texts[0]!r}")
    return int(numbers[1]), int(numbers[2])


def check_apart(checkpoint: str | None, destination: object) -> None:
    has_two = checkpoint is not None and isinstance(destination, str)
    if has_two and os.path.realpath(str(checkpoint)) == os.path.realpath(str(destination)):
        raise InputError("--checkpoint and -o must be different files")
