"""The options that say how to run, rather than what."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import typer

from cpsolve.cli import ending, terminal
from cpsolve.search.options import RunOptions

run_option = partial(typer.Option, rich_help_panel="Running", show_default=False)

BackendOption = Annotated[
    str,
    run_option(
        metavar="SPEC",
        help="auto (the default), native, cpsat, sat or reference, or a variant such as "
        "sat:cadical195:selector.",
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


@dataclass(frozen=True)
class RunFlags:
    jobs: JobsOption = None
    time_limit: Annotated[
        float | None,
        run_option(
            metavar="SECONDS", help="Stop after this long, loading included, with exit code 3."
        ),
    ] = None
    scheduler: Annotated[
        str | None, run_option(metavar="ADDRESS", help="Run on a Dask cluster: tcp://HOST:PORT.")
    ] = None
    quiet: QuietOption = False

    def begin(self, checkpoint: str | None = None, seed: int | None = None) -> RunOptions:
        """Call this first, so that the time limit and --quiet cover loading."""
        terminal.set_quiet(self.quiet)
        if checkpoint is not None:
            ending.advise_if_incomplete(f"Run the same command again to resume from {checkpoint}.")
        if seed is not None and (self.jobs or 1) > 1:
            terminal.note("note: --seed implies one job")
        options = RunOptions(
            self.jobs,
            self.time_limit,
            checkpoint,
            self.scheduler,
            terminal.show_progress,
            seed,
            ending.STARTED,
        )
        if self.time_limit is not None:
            ending.set_alarm(options.deadline)
        return options


CheckpointOption = Annotated[
    str | None,
    run_option(metavar="FILE", help="Save progress here, and carry on from it when run again."),
]
