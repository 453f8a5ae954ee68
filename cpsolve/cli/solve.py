"""cpsolve solve"""

import sys
from functools import partial
from typing import Annotated

import typer

from cpsolve import Incomplete, InputError, Status, solve
from cpsolve.cli import ending, summary, terminal
from cpsolve.cli.output_options import PublishingOptions, output_option
from cpsolve.cli.problem_options import ProblemOptions
from cpsolve.cli.run_options import (
    BackendOption,
    CheckpointOption,
    PartOption,
    RunFlags,
    SeedOption,
    check_apart,
    parse_part,
)
from cpsolve.output.formats import ONE_FILL_FORMATS

FILLS_ON_A_TERMINAL = 20


def command(
    *,
    problem_options: ProblemOptions,
    limit: Annotated[int | None, output_option(metavar="K", help="Stop after K fills.")] = None,
    everything: Annotated[
        bool, output_option("--all", help=f"On a terminal, go on past {FILLS_ON_A_TERMINAL} fills.")
    ] = False,
    out: PublishingOptions,
    backend: BackendOption = "auto",
    seed: SeedOption = None,
    checkpoint: CheckpointOption = None,
    part: PartOption = None,
    flags: RunFlags,
) -> None:
    """List the fills of a grid, as they are found.

    Try: cpsolve solve 5 --words builtin:everyday --include heart --limit 3
    """
    flags.begin(checkpoint, seed)
    share = parse_part(part)
    if everything and limit is not None:
        raise InputError("give --limit or --all, not both")
    destination = out.destination([*problem_options.input_files, checkpoint])
    check_apart(checkpoint, destination)
    if checkpoint is not None:
        if not isinstance(destination, str):
            raise InputError("--checkpoint needs -o FILE, so that each fill is written just once")
    elif out.format in ONE_FILL_FORMATS and out.folder is None and (limit is None or limit > 1):
        limit = 2  # aims the search at its first fills; at 1, the writer would not mention the rest
    is_on_screen = out.output is None and out.folder is None and sys.stdout.isatty()
    is_preview = limit is None and not everything and is_on_screen
    problem = problem_options.build()
    limit = FILLS_ON_A_TERMINAL if is_preview else limit
    run = solve(
        problem,
        limit=limit,
        backend=backend,
        seed=seed,
        checkpoint=checkpoint,
        part=share,
        **flags.arguments(),
    )
    try:
        with summary.watching(run):
            out.write(run, destination, partial(summary.why_empty, problem, backend, flags))
    except (Incomplete, ending.Stop) as stop:
        if stop.status is Status.LIMIT:  # the page is full, so resuming would not help
            terminal.say(str(stop))
            terminal.note("For every fill, use another format, such as line.")
            raise typer.Exit(ending.ExitCode.INCOMPLETE) from None
        if run.optimum and not run.found:
            out.write([run.optimum.fill], destination)
            verdict = "proved" if run.optimum.proved else "not proved"
            terminal.say(f"the best found is {run.optimum.value:,}, which is {verdict} optimal")
        raise
    summary.summarize(run)
    if is_preview and run.status is Status.LIMIT:
        terminal.note("Add --all for the rest, or try `cpsolve count` or `cpsolve best`.")
    if not (run.found or share):
        summary.say_why_empty(problem, backend, flags)
