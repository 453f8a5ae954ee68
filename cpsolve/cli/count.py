"""cpsolve count"""

import time
from typing import Annotated

from cpsolve.backends.registry import find_backend
from cpsolve.cli import summary, terminal
from cpsolve.cli.problem_options import ProblemOptions
from cpsolve.cli.run_options import (
    BackendOption,
    CheckpointOption,
    RunFlags,
    SeedOption,
    run_option,
)
from cpsolve.errors import InputError
from cpsolve.problem.statement import Statement
from cpsolve.search.estimate import SAMPLING_SECONDS, Estimate, estimate
from cpsolve.search.run import Run, batches_of


def command(
    *,
    problem_options: ProblemOptions,
    estimate_only: Annotated[
        bool,
        run_option("--estimate", help="Predict the count and its time from a few seconds' sample."),
    ] = False,
    backend: BackendOption = "auto",
    seed: SeedOption = None,
    checkpoint: CheckpointOption = None,
    flags: RunFlags,
) -> None:
    """Count the fills of a grid. Prints one integer, or nothing if the search is cut short."""
    options = flags.begin(checkpoint, seed)
    problem = problem_options.build()
    if estimate_only:
        if checkpoint is not None or flags.scheduler is not None:
            raise InputError(
                "--estimate samples here and now: leave out --checkpoint and --scheduler"
            )
        terminal.note("sampling...")
        seconds = min(SAMPLING_SECONDS, (options.deadline - time.monotonic()) / 2)
        _show(
            estimate(
                problem,
                backend=backend,
                jobs=options.workers,
                seconds=max(seconds, 0),
                seed=seed or 0,
            )
        )
        return
    run = Run(Statement.of(problem), find_backend(backend), options, keep_fills=False)
    with summary.watching(run):
        total = sum(batch.size for batch in batches_of(run))
    terminal.show(total)
    summary.summarize(run)
    if not run.found:
        summary.say_why_empty(problem, backend, options)


def _show(predicted: Estimate) -> None:
    """In words, so that no script can take it for a count."""
    count, margin = _rounded(predicted.count), _rounded(predicted.count_margin)
    seconds, give_or_take = map(terminal.duration, (predicted.seconds, predicted.seconds_margin))
    if predicted.share_sampled == 1:
        terminal.show(f"fills: exactly {predicted.count:,}\ntime: {seconds}")
    else:
        terminal.show(f"fills: about {count} ± {margin}\ntime: about {seconds} ± {give_or_take}")
    terminal.note(f"the sample was {100 * predicted.share_sampled:.3g}% of the search")


def _rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):,.0f}"
