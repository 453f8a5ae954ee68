"""cpsolve verify"""

from typing import Annotated

import typer

from cpsolve import InputError, verify
from cpsolve.cli import terminal
from cpsolve.cli.ending import ExitCode
from cpsolve.cli.problem_options import ProblemOptions
from cpsolve.cli.run_options import QuietOption
from cpsolve.words.files.unpacking import display_name


def command(
    *,
    problem_options: ProblemOptions,
    fills: Annotated[
        str,
        typer.Option(metavar="FILE", help="Fills in any format but html, or - for standard input."),
    ],
    quiet: QuietOption = False,
) -> None:
    """Check a file of fills against the rules. Exits with 1 if any is invalid or repeated."""
    terminal.set_quiet(quiet)
    if fills == "-" and "-" in problem_options.input_files:
        raise InputError("standard input can be read only once")
    result = verify(problem_options.build(), fills)
    for line, message in result.faults:
        terminal.show(f"{display_name(fills)}, line {line}: {message}")
    checked = terminal.counted(result.fills, "fill")
    if not result:
        terminal.note(f"{terminal.counted(len(result.faults), 'fault')} in {checked}")
        raise typer.Exit(ExitCode.CHECK_FAILED)
    terminal.show(
        f"{checked}, all valid and distinct" if result.fills else "there is no fill to check"
    )
