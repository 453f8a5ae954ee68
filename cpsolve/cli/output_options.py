"""The options that say where fills go, and in what form."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, BinaryIO

import typer

from cpsolve import InputError, check_destination
from cpsolve.cli import terminal
from cpsolve.output.formats import FORMATS

# Text under one of these names would be no use to whatever opens it.
_MISLEADING_EXTENSIONS = (".json", ".pdf", ".png", ".tsv", ".xlsx", ".xml")

output_option = partial(typer.Option, rich_help_panel="Output", show_default=False)

OutputFile = Annotated[
    str | None,
    output_option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
]


@dataclass(frozen=True)
class OutputOptions:
    format: Annotated[
        str,
        output_option(
            metavar="FORMAT", help=f"{', '.join(FORMATS)}. Default: by -o's extension, or text."
        ),
    ] = ""
    output: OutputFile = None

    def __post_init__(self) -> None:
        extension = os.path.splitext(self.output or "")[1].lower()
        if not self.format and extension in _MISLEADING_EXTENSIONS:
            raise InputError(f"no format is {extension}: give --format, such as jsonl, csv or html")
        format = check_destination(checked_destination(self.output, ()), self.format)
        object.__setattr__(self, "format", format or "text")

    def destination(self, inputs: Iterable[str | None]) -> str | BinaryIO:
        return checked_destination(self.output, inputs)


def checked_destination(output: str | None, inputs: Iterable[str | None]) -> str | BinaryIO:
    """The output file or standard output, refused now if writing it would fail or do harm."""
    if output is None or output == "-":
        return terminal.results()
    check_destination(output)
    for path in filter(None, inputs):
        if os.path.exists(path) and os.path.exists(output) and os.path.samefile(path, output):
            raise InputError(f"cannot write {output}: this run also reads it")
    return output
