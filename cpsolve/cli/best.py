"""cpsolve best"""

from collections.abc import Iterator
from contextlib import closing
from typing import Annotated

import typer

from cpsolve import RankedFill, best, rerank, write
from cpsolve.cli import summary, terminal
from cpsolve.cli.output_options import OutputOptions, output_option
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
    max_word_uses: Annotated[
        int | None,
        output_option(metavar="U", help="Pass over fills that would put a word in more than U."),
    ] = None,
    out: OutputOptions,
    backend: BackendOption = "auto",
    flags: RunFlags,
) -> None:
    """List the fills made of the commonest words, best first."""
    flags.begin()
    destination = out.destination([*problem_options.input_files, rank_by])
    words = problem_options.word_options.load_all()
    words = words if rank_by is None else rerank(words, rank_by)
    problem = problem_options.build(problem_options.word_options.narrow(words))
    found = 0

    def counting(fills: Iterator[RankedFill]) -> Iterator[RankedFill]:
        nonlocal found
        for fill in fills:
            found += 1
            yield fill

    fills = best(
        problem, limit=limit, max_word_uses=max_word_uses, backend=backend, **flags.arguments()
    )
    with closing(fills):
        # From a list, a format that holds one fill can tell that it drops none.
        write(list(counting(fills)) if limit == 1 else counting(fills), destination, out.format)
    terminal.note(f"{terminal.counted(found, 'fill')} in {summary.elapsed()}")
    if not found:
        summary.say_why_empty(problem, backend, flags)
