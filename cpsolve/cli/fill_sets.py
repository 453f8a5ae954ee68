"""What `best` and `sample` share: the options of a set of fills, and writing one."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Annotated, BinaryIO

import typer

from cpsolve import Fill, Problem
from cpsolve.cli import ending, summary, terminal
from cpsolve.cli.output_options import PublishingOptions
from cpsolve.cli.run_options import RunFlags

_option = partial(typer.Option, rich_help_panel="Variety", show_default=False)


@dataclass(frozen=True)
class VarietyOptions:
    max_word_uses: Annotated[
        int | None, _option(metavar="U", help="No word is in more than U fills.")
    ] = None
    max_shared_words: Annotated[
        int | None, _option(metavar="K", help="No two fills share more than K words.")
    ] = None
    min_gap: Annotated[
        int, _option(metavar="D", help="A fill shares no word with the D before it.")
    ] = 0


def write_set(
    fills: Generator[Fill, None, None],
    limit: int,
    out: PublishingOptions,
    destination: str | BinaryIO,
    search: tuple[Problem, str, RunFlags],
    footnote: str = "",
) -> None:
    found = 0

    def counting() -> Iterator[Fill]:
        nonlocal found
        for fill in fills:
            found += 1
            yield fill

    # From a list, a format that holds one fill can tell that it drops none.
    is_single = limit == 1 and out.folder is None
    with closing(fills):
        counted = list(counting()) if is_single else counting()
        out.write(counted, destination, partial(summary.why_empty, *search))
    ending.cancel_alarm()
    terminal.note(f"{terminal.counted(found, 'fill')} in {summary.elapsed()}{footnote}")
    if not found:
        summary.say_why_empty(*search)
