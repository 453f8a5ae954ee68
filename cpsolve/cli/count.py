"""cpsolve count"""

from cpsolve.backends.registry import find_backend
from cpsolve.cli import summary, terminal
from cpsolve.cli.problem_options import ProblemOptions
from cpsolve.cli.run_options import BackendOption, CheckpointOption, RunFlags, SeedOption
from cpsolve.problem.statement import Statement
from cpsolve.search.run import Run, batches_of


def command(
    *,
    problem_options: ProblemOptions,
    backend: BackendOption = "auto",
    seed: SeedOption = None,
    checkpoint: CheckpointOption = None,
    flags: RunFlags,
) -> None:
    """Count the fills of a grid. Prints one integer, or nothing if the search is cut short."""
    options = flags.begin(checkpoint, seed)
    problem = problem_options.build()
    run = Run(Statement.of(problem), find_backend(backend), options, seed=seed, keep_fills=False)
    with summary.watching(run):
        terminal.show(sum(batch.size for batch in batches_of(run)))
    summary.summarize(run)
    if not run.found:
        summary.say_why_empty(problem, backend, options)
