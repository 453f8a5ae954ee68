"""Writing fills in a named format."""

import importlib
from collections.abc import Iterable
from typing import BinaryIO

from cpsolve.errors import InputError
from cpsolve.output.destination import FilePath, opened
from cpsolve.problem.fill import Fill

FORMATS = ("text", "line", "jsonl", "csv")
"""Each is a module of this package, with a function `write(fills, out)`."""


def write(fills: Iterable[Fill], file: FilePath | BinaryIO, format: str = "line") -> None:
    """Write fills as they come, as UTF-8, to a path or a binary stream.

    Pass a Run itself for speed. A path is left alone until there is something to write.
    """
    check_format(format)
    with opened(file) as out:
        importlib.import_module(f"cpsolve.output.{format}").write(fills, out)


def check_format(format: str) -> None:
    if format not in FORMATS:
        raise InputError(f"there is no format {format!r}: choose from {', '.join(FORMATS)}")
