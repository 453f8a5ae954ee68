"""The `cpsolve` command: finds the subcommand, and runs it."""

import gc
import importlib
import sys
from typing import Annotated

import typer

import cpsolve
from cpsolve.cli.ending import blaming_models, run_to_exit
from cpsolve.cli.expressions import blaming_expressions
from cpsolve.cli.groups import with_option_groups

COMMANDS = (
    "solve",
    "count",
    "best",
    "optimize",
    "sample",
    "candidates",
    "crosscheck",
    "compare",
    "export",
    "certify",
    "verify",
    "words",
    "models",
    "patterns",
    "squareword",
)
"""Each is a module of this package with a `command`: a function, or a Typer of subcommands."""


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"cpsolve {cpsolve.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """Enumerate word squares and fill word grids: every solution, each exactly once.

    Try: cpsolve solve 5 --words builtin:everyday --top 2000
    """


def build_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    for name in names:
        command = importlib.import_module(f"cpsolve.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(with_option_groups(blaming_expressions()(blaming_models()(command))))
    return app


def main() -> None:
    gc.set_threshold(200_000)  # a list is a great many small objects, and none is in a cycle
    # Building every command would add to each start.
    named = tuple(name for name in COMMANDS if [name] == sys.argv[1:2])
    run_to_exit(lambda: build_app(named or COMMANDS)(prog_name="cpsolve"))
