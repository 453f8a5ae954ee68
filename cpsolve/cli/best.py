"""cpsolve best"""

from dataclasses import asdict
from typing import Annotated

import typer

from cpsolve import best, rerank
from cpsolve.cli.fill_sets import VarietyOptions, write_set
from cpsolve.cli.output_options import PublishingOptions, output_option
from cpsolve.cli.problem_options import ProblemOptions
from cpsolve.cli.run_options import BackendOption, RunFlags


def command(
    *,
    problem_options: ProblemOptions,
    rank_by: Annotated[
        str | None,
        typer.Option(
            metavar="FILE|wordfreq:LANG",
            help="Rank words by this popularity list. Words that it lacks come last.",
            rich_help_panel="Words",
        ),
    ] = None,
    limit: Annotated[int, output_option(metavar="K", help="How many fills. Default: 10.")] = 10,
    variety: VarietyOptions,
    out: PublishingOptions,
    backend: BackendOption = "auto",
    flags: RunFlags,
) -> None:
    """List the fills made of the commonest words, best first.

    For a good fill of a large crossword, see `cpsolve optimize`.
    """
    flags.begin()
    destination = out.destination([*problem_options.input_files, rank_by])
    words = problem_options.word_options.load_all()
    words = words if rank_by is None else rerank(words, rank_by)
    problem = problem_options.build(problem_options.word_options.narrow(words))
    fills = best(problem, limit=limit, **asdict(variety), backend=backend, **flags.arguments())
    write_set(fills, limit, out, destination, (problem, backend, flags))
