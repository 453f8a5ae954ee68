"""Writing fills in a named format."""

import importlib
import os
from collections.abc import Iterable
from typing import BinaryIO

from cpsolve.errors import InputError
from cpsolve.output.destination import FilePath, check_writable, opened
from cpsolve.problem.fill import Fill

FORMATS = ("text", "line", "jsonl", "csv", "html", "ipuz", "puz")
"""Each is a module of this package, with a function `write(fills, out)`."""

ONE_FILL_FORMATS = ("ipuz", "puz")

_BY_EXTENSION = {f".{format}": format for format in ("jsonl", "csv", "html", "ipuz", "puz")}
_BY_EXTENSION[".htm"] = "html"


def write(fills: Iterable[Fill], file: FilePath | BinaryIO, format: str | None = None) -> None:
    """Write fills to a path or a binary stream.

    The default format is the one that the path's extension names, or else "line".
    Pass a Run itself for speed. A path is left alone until there is something to write.
    """
    fills = [fills] if isinstance(fills, Fill) else fills
    format = check_destination(file, format) or "line"
    with opened(file, may_be_empty=format not in ONE_FILL_FORMATS) as out:
        importlib.import_module(f"cpsolve.output.{format}").write(fills, out)


def check_destination(file: FilePath | BinaryIO, format: str | None = None) -> str | None:
    """Refuse now, rather than after a long search, a file or format that cannot be written.

    Returns the format, which by default is the one that the path's extension names, if any.
    """
    if isinstance(file, str | os.PathLike):
        check_writable(file)
        format = format or _BY_EXTENSION.get(os.path.splitext(file)[1].lower())
    if format and format not in FORMATS:
        raise InputError(f"there is no format {format!r}: choose from {', '.join(FORMATS)}")
    return format or None
