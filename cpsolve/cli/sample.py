"""cpsolve sample"""

import random
from dataclasses import asdict
from typing import Annotated

from cpsolve import sample
from cpsolve.cli.fill_sets import VarietyOptions, write_set
from cpsolve.cli.output_options import PublishingOptions, output_option
from cpsolve.cli.problem_options import ProblemOptions
from cpsolve.cli.run_options import BackendOption, RunFlags, run_option


def command(
    *,
    problem_options: ProblemOptions,
    limit: Annotated[int, output_option(metavar="K", help="How many fills. Default: 1.")] = 1,
    variety: VarietyOptions,
    out: PublishingOptions,
    seed: Annotated[
        int | None, run_option(metavar="N", help="Draw the same fills again, with any --jobs.")
    ] = None,
    uniform: Annotated[
        bool, run_option("--uniform", help="Search everything, even if that looks out of reach.")
    ] = False,
    backend: BackendOption = "auto",
    flags: RunFlags,
) -> None:
    """Draw different fills at random."""
    flags.begin()
    destination = out.destination(problem_options.input_files)
    problem = problem_options.build()
    seed = random.randrange(10**9) if seed is None else seed
    fills = sample(
        problem,
        limit=limit,
        seed=seed,
        uniform=uniform,
        **asdict(variety),
        backend=backend,
        **flags.arguments(),
    )
    write_set(fills, limit, out, destination, (problem, backend, flags), f", with --seed {seed}")
