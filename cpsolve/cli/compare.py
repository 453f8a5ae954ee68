"""cpsolve compare"""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

import typer

from cpsolve import InputError, Measurement, Problem, Status, compare, plot_scaling, slopes
from cpsolve.cli import terminal
from cpsolve.cli.backend_options import OUT_OF_TIME_ADVICE, SeveralBackends
from cpsolve.cli.ending import ExitCode
from cpsolve.cli.output_options import checked_destination, output_option
from cpsolve.cli.problem_options import ProblemOptions

_SECONDS_ABOVE_NOISE = 0.2
_DEFAULT_SWEEP = (0.4, 0.55, 0.75, 1.0)


def command(
    *,
    problem_options: ProblemOptions,
    format: Annotated[
        Literal["text", "json"], output_option(metavar="text|json", help="Default: text.")
    ] = "text",
    sweep: Annotated[
        str | None,
        output_option(metavar="W,W,...", help="Repeat for each of these values of --top."),
    ] = None,
    plot: Annotated[
        str | None,
        output_option(
            metavar="FILE",
            help="Plot time against list size, as .png, .svg or .pdf. Without --sweep, it takes "
            "four sizes up to the whole list.",
        ),
    ] = None,
    running: SeveralBackends,
) -> None:
    """Time several backends on one problem, each in processes of its own."""
    arguments = running.begin()
    if plot is not None:
        checked_destination(plot, problem_options.input_files)
    problem = problem_options.build()
    tops = _parse_sweep(sweep) if sweep is not None else _default_sweep(problem) if plot else None
    results: list[Measurement] = []

    def measure() -> Iterator[Measurement]:
        results.extend(compare(problem, tops=tops, on_measurement=_show_progress, **arguments))
        if format == "json":
            _show_json(results)
        else:
            _show_table(results)
        yield from results

    if plot is None:
        list(measure())
    else:
        plot_scaling(measure(), plot)
    if any(result.status is Status.OUT_OF_TIME for result in results):
        terminal.note(f"some backends did not finish: {OUT_OF_TIME_ADVICE}")
    counts = {(result.words, result.count) for result in results if result.count is not None}
    if len(counts) > len(dict(counts)):
        terminal.say("the counts differ: run `cpsolve crosscheck` with the same options")
        raise typer.Exit(ExitCode.CHECK_FAILED)
    if any(result.status is Status.INTERRUPTED for result in results):
        terminal.say("incomplete: a backend lost its workers")
        raise typer.Exit(ExitCode.INCOMPLETE)


def _parse_sweep(text: str) -> list[int]:
    try:
        return [int(part) for part in text.split(",")]
    except ValueError:
        raise InputError(f"--sweep takes list sizes, such as 500,1000,2000, not {text!r}") from None


def _default_sweep(problem: Problem) -> list[int]:
    most = max(len(problem.words.of_length(len(slot))) for slot in problem.grid.slots)
    return [max(round(most * share), 1) for share in _DEFAULT_SWEEP]


def _show_progress(result: Measurement) -> None:
    took = terminal.duration(result.seconds)
    terminal.note(f"{result.backend} on {result.words:,} words: {result.status}, {took}")


def _show_json(results: Sequence[Measurement]) -> None:
    import json

    document = {"results": list(map(dataclasses.asdict, results)), "slopes": slopes(results)}
    terminal.show(json.dumps(document, indent=2))


def _show_table(results: Sequence[Measurement]) -> None:
    def cell(value: float | None, style: str = ",.2f") -> str:
        return "-" if value is None else format(value, style)

    header = "backend,words,status,count,encode s,solve s,first s,peak MB,variables,clauses,ratio"
    rows = [
        [
            m.backend,
            cell(m.words, ","),
            m.status,
            f">= {m.found:,}" if m.count is None else cell(m.count, ","),
            *map(cell, (m.encoding_seconds, m.solving_seconds, m.first_fill_seconds)),
            *(cell(size, ",.0f") for size in (m.peak_megabytes, m.variables, m.clauses)),
            cell(m.ratio, ",.1f"),
        ]
        for m in results
    ]
    table = [header.split(","), *rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for name, *figures in table:
        terminal.show("  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]))
    for name, slope in slopes(results).items():
        longest = max(m.solving_seconds or 0 for m in results if m.backend == name)
        doubt = (
            "" if longest >= _SECONDS_ABOVE_NOISE else ", but these times are too short to trust"
        )
        terminal.show(f"{name}: solving time grows as words^{slope:.1f}{doubt}")
