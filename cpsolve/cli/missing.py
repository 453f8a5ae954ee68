"""cpsolve missing"""

import sys
from typing import Annotated

from cpsolve import Incomplete, InputError, MissingWords, missing
from cpsolve.cli import ending, summary, terminal
from cpsolve.cli.output_options import output_option
from cpsolve.cli.problem_options import ProblemOptions
from cpsolve.cli.run_options import BackendOption, CheckpointOption, RunFlags

WORDS_ON_A_TERMINAL = 20


def command(
    *,
    problem_options: ProblemOptions,
    limit: Annotated[
        int | None, output_option(metavar="K", help="Keep the K most word-like.")
    ] = None,
    everything: Annotated[
        bool, output_option("--all", help=f"On a terminal, go on past {WORDS_ON_A_TERMINAL} words.")
    ] = False,
    backend: BackendOption = "auto",
    checkpoint: CheckpointOption = None,
    flags: RunFlags,
) -> None:
    """List the words that the list lacks, and that would each complete a fill.

    Each line has a word, its number of fills, and one of them. The most word-like come first.

    Try: cpsolve missing 5 --words builtin:everyday --top 1000
    """
    flags.begin(checkpoint)
    if everything and limit is not None:
        raise InputError("give --limit or --all, not both")
    terminal.require_results()
    is_preview = limit is None and not everything and sys.stdout.isatty()
    problem = problem_options.build()
    so_far: list[MissingWords] = []
    try:
        words = missing(
            problem,
            limit=WORDS_ON_A_TERMINAL if is_preview else limit,
            backend=backend,
            checkpoint=checkpoint,
            on_stop=so_far.append,
            **flags.arguments(),
        )
    except (Incomplete, ending.Stop) as stop:
        ending.cancel_alarm()
        for found in so_far:
            stop.found = found.fills
            terminal.show_lines(found.lines())
            ending.advise_if_incomplete(
                "That is the number of fills. Each word may have more, and there may be more words."
            )
        raise
    ending.cancel_alarm()
    terminal.show_lines(words.lines())
    is_cut = sum(each.fills for each in words) < words.fills if limit or is_preview else False
    terminal.note(
        f"{'the first ' * is_cut}{terminal.counted(len(words), 'missing word')}, from "
        f"{terminal.counted(words.fills, 'fill')} in {summary.elapsed()} on {words.backend}: "
        "complete"
    )
    if is_preview and is_cut:
        terminal.note("Add --all or --limit K for more.")
