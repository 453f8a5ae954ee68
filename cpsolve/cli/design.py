"""cpsolve design"""

from collections.abc import Collection, Generator, Iterator
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from typing import Annotated, Any

import typer

from cpsolve import Design, design
from cpsolve.cli import ending, summary, terminal
from cpsolve.cli.fill_sets import VarietyOptions
from cpsolve.cli.grid_options import GridOptions
from cpsolve.cli.optimize import note_weakest, write_with_figures
from cpsolve.cli.output_options import PublishingOptions, output_option
from cpsolve.cli.patterns import BoundOptions, RuleOptions
from cpsolve.cli.run_options import JobsOption, QuietOption, RunFlags, SeedOption, run_option
from cpsolve.cli.word_options import WordOptions

_option = partial(typer.Option, rich_help_panel="Entries", show_default=False)


def command(
    *,
    shape: Annotated[
        str,
        typer.Argument(
            metavar="SHAPE", help="15, 15x16, or a grid file whose letters and blocks stay."
        ),
    ],
    include: Annotated[
        list[str] | None, _option(metavar="WORD", help="An entry, in the list or not. Repeatable.")
    ] = None,
    prefer: Annotated[
        list[str] | None, _option(metavar="FILE", help="Use as much of this list as will go in.")
    ] = None,
    ban: Annotated[list[str] | None, _option(metavar="WORD", help="Not an entry.")] = None,
    maximize: Annotated[
        str | None, _option(metavar="score", help="The default, if the list has scores.")
    ] = None,
    minimize: Annotated[str | None, _option(metavar="rank", help="The default otherwise.")] = None,
    distinct_stems: Annotated[
        str | None,
        _option(
            metavar="LANGUAGE|none",
            help="No two words have one stem. Default: `english` for the built-in lists.",
        ),
    ] = None,
    rule_options: RuleOptions,
    bounds: BoundOptions,
    grid_options: GridOptions,
    word_options: WordOptions,
    limit: Annotated[
        int, output_option(metavar="K", help="How many puzzles, each with its own pattern.")
    ] = 1,
    variety: VarietyOptions,
    out: PublishingOptions,
    seed: SeedOption = None,
    jobs: JobsOption = None,
    time_limit: Annotated[
        float | None,
        run_option(
            metavar="SECONDS",
            help="Search this long, loading included. Without it, a puzzle takes a few seconds.",
        ),
    ] = None,
    quiet: QuietOption = False,
) -> None:
    """Design a crossword around your words, choosing its blocks and its fill together.

    Without --words it uses the everyday list. A bound that is not given is the usual one.
    """
    flags = RunFlags(jobs=jobs, time_limit=time_limit, quiet=quiet)
    flags.begin(seed=seed)
    lists = [*(word_options.words or ()), *(word_options.exclude or ()), *(prefer or ())]
    destination = out.destination([shape, *lists])
    words = replace(word_options, words=word_options.words or ["builtin:everyday"]).load()
    preferred = prefer and replace(word_options, words=prefer, min_score=None).load_all()
    settings: dict[str, Any] = rule_options.keywords() | asdict(bounds) | asdict(variety)
    settings |= {"maximize": maximize, "minimize": minimize, "distinct_stems": distinct_stems}
    results = _Results(
        limit, "score" if words.has_scores and not minimize else "rank", preferred or ()
    )
    designs = design(
        grid_options.file(shape),
        words,
        include=include or (),
        prefer=preferred,
        ban=ban or (),
        **settings,
        limit=limit,
        seed=seed,
        jobs=jobs,
        time_limit=flags.seconds_left,
        progress=terminal.show_progress,
        on_better=results.keep,
    )
    with closing(results.of(designs)) as found:
        if out.format == "jsonl" and out.folder is None:
            write_with_figures(((each, _figures(each)) for each in found), destination)
        else:
            # From a list, a format that holds one fill can tell that it drops none.
            out.write(list(found) if limit == 1 and out.folder is None else found, destination)
    results.summarize()


def _figures(puzzle: Design) -> dict[str, object]:
    return {"value": puzzle.value, "bound": None, "proved": False}


class _Results:
    def __init__(self, limit: int, measure: str, preferred: Collection[str]) -> None:
        self._limit = limit
        self._measure = measure
        self._preferred = preferred
        self._given: list[Design] = []
        self._in_hand: Design | None = None
        self._stop: ending.Stop | None = None

    def keep(self, better: Design) -> None:
        self._in_hand = better

    def of(self, designs: Iterator[Design]) -> Generator[Design, None, None]:
        """After a signal, the best so far is the last."""
        while len(self._given) < self._limit and not self._stop:
            self._in_hand = None
            try:
                next(designs, None)
            except ending.Stop as stop:
                self._stop = stop
            if len(self._given) + 1 == self._limit:
                ending.cancel_alarm()
            if self._in_hand is None:
                break
            self._given.append(self._in_hand)
            yield self._in_hand
        if self._stop and len(self._given) < self._limit:
            self._stop.found = len(self._given)
            raise self._stop
        ending.cancel_alarm()

    def summarize(self) -> None:
        ended = f" ({self._stop.status})" if self._stop else ""
        tally = f"{terminal.counted(len(self._given), 'design')} in {summary.elapsed()}{ended}"
        if len(self._given) != 1:
            terminal.note(tally)
            return
        (puzzle,) = self._given
        figures = [
            terminal.counted(len(puzzle.words), "word"),
            terminal.counted(puzzle.pattern.blocks, "block"),
            *[terminal.counted(puzzle.preferred_letters, "preferred letter")]
            * bool(self._preferred),
            f"total {self._measure} {puzzle.value:,}",
        ]
        terminal.note(f"{tally}: {', '.join(figures)}")
        note_weakest(puzzle, {*puzzle.given.words, *self._preferred})
