"""Writing fills in a named format."""

import importlib
import os
from collections.abc import Callable, Iterable
from typing import BinaryIO

from cpsolve.errors import InputError, notify, option
from cpsolve.output.destination import FilePath, check_writable, opened
from cpsolve.output.heading import Heading
from cpsolve.problem.fill import Fill

FORMATS = ("text", "line", "jsonl", "csv", "html", "ipuz", "puz")
"""Each is a module of this package, with a function `write(fills, out)`."""

_HEADED_FORMATS = ("html", "ipuz", "puz")
"""Their functions take a Heading too."""

ONE_FILL_FORMATS = ("ipuz", "puz")
_WHOLE_FILE_FORMATS = ("html", *ONE_FILL_FORMATS)

_BY_EXTENSION = {f".{format}": format for format in ("jsonl", "csv", "html", "ipuz", "puz")}
_BY_EXTENSION[".htm"] = "html"


def write(
    fills: Iterable[Fill],
    file: FilePath | BinaryIO,
    format: str | None = None,
    *,
    title: str = "",
    author: str = "",
    why_empty: Callable[[], str | None] | None = None,
    hide_answers: bool = False,
) -> None:
    """Write fills to a path or a binary stream.

    The default format is the one that the path's extension names, or else "line".
    Pass a Run itself for speed. A path is left alone until there is something to write.
    The title and author go into html, ipuz and puz. A page with no fills says what `why_empty`
    returns, which may be `lambda: explain(problem)`. With `hide_answers`, a page is for players.
    """
    if isinstance(fills, str | os.PathLike):
        raise TypeError("write() takes the fills first, and then the file")
    fills = [fills] if isinstance(fills, Fill) else fills
    format = check_destination(file, format) or "line"
    heading = Heading(title, author, why_empty, hide_answers)
    check_heading(heading, format)
    write_headed(fills, file, format, heading)


def check_heading(heading: Heading, format: str) -> None:
    if heading.hide_answers and format != "html":
        raise InputError(
            f"only a page can hide its answers, and the format is {format}: "
            f"use {option('format', 'html')}"
        )
    if (heading.title or heading.author) and format not in _HEADED_FORMATS:
        notify(f"the {format} format has no title or author: {', '.join(_HEADED_FORMATS)} do")


def write_headed(
    fills: Iterable[Fill], file: FilePath | BinaryIO, format: str, heading: Heading
) -> None:
    extras = [heading] if format in _HEADED_FORMATS else []
    is_whole = format in _WHOLE_FILE_FORMATS
    with opened(file, may_be_empty=not is_whole, whole=is_whole) as out:
        importlib.import_module(f"cpsolve.output.{format}").write(fills, out, *extras)


def check_destination(file: FilePath | BinaryIO, format: str | None = None) -> str | None:
    """Refuse now, rather than after a long search, a file or format that cannot be written.

    Returns the format, which by default is the one that the path's extension names, if any.
    """
    if isinstance(file, str | os.PathLike):
        check_writable(file)
        format = format or _BY_EXTENSION.get(os.path.splitext(file)[1].lower())
    if format:
        check_format(format)
    return format or None


def check_format(format: str) -> None:
    if format not in FORMATS:
        raise InputError(f"there is no format {format!r}: choose from {', '.join(FORMATS)}")
