"""cpsolve solve"""

import os
import sys
from typing import Annotated

from cpsolve import Incomplete, InputError, Status, solve, write
from cpsolve.cli import ending, summary, terminal
from cpsolve.cli.output_options import OutputOptions, output_option
from cpsolve.cli.problem_options import ProblemOptions
from cpsolve.cli.run_options import BackendOption, CheckpointOption, RunFlags, SeedOption
from cpsolve.output.formats import ONE_FILL_FORMATS

FILLS_ON_A_TERMINAL = 20


def command(
    *,
    problem_options: ProblemOptions,
    limit: Annotated[int | None, output_option(metavar="K", help="Stop after K fills.")] = None,
    everything: Annotated[
        bool, output_option("--all", help=f"On a terminal, go on past {FILLS_ON_A_TERMINAL} fills.")
    ] = False,
    out: OutputOptions,
    backend: BackendOption = "auto",
    seed: SeedOption = None,
    checkpoint: CheckpointOption = None,
    flags: RunFlags,
) -> None:
    """List the fills of a grid, as they are found."""
    flags.begin(checkpoint, seed)
    if everything and limit is not None:
        raise InputError("give --limit or --all, not both")
    destination = out.destination([*problem_options.input_files, checkpoint])
    if checkpoint is not None:
        if not isinstance(destination, str):
            raise InputError("--checkpoint needs -o FILE, so that each fill is written just once")
        if os.path.realpath(checkpoint) == os.path.realpath(destination):
            raise InputError("--checkpoint and -o must be different files")
    elif out.format in ONE_FILL_FORMATS and (limit is None or limit > 1):
        limit = 2  # aims the search at its first fills; at 1, the writer would not mention the rest
    is_preview = limit is None and not everything and out.output is None and sys.stdout.isatty()
    problem = problem_options.build()
    limit = FILLS_ON_A_TERMINAL if is_preview else limit
    run = solve(
        problem, limit=limit, backend=backend, seed=seed, checkpoint=checkpoint, **flags.arguments()
    )
    try:
        with summary.watching(run):
            write(run, destination, out.format)
    except (Incomplete, ending.Stop):
        if run.optimum and not run.found:
            write([run.optimum.fill], destination, out.format)
            verdict = "proved" if run.optimum.proved else "not proved"
            terminal.say(f"the best found is {run.optimum.value:,}, which is {verdict} optimal")
        raise
    summary.summarize(run)
    if is_preview and run.status is Status.LIMIT:
        terminal.note("Add --all for the rest, or try `cpsolve count` or `cpsolve best`.")
    if not run.found:
        summary.say_why_empty(problem, backend, flags)
