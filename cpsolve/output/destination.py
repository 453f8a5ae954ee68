"""An output file that is not touched until there is something to put in it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase, TextIOBase
from pathlib import Path
from typing import Any, BinaryIO, cast

from cpsolve.errors import InputError

FilePath = str | os.PathLike[str]


class _LazyFile(BufferedIOBase):
    def __init__(self, path: FilePath) -> None:
        self._path = path
        self.file: BinaryIO | None = None

    def write(self, data: Any) -> int:
        """Unbuffered, so that a failure comes from here, where the file's name is known."""
        rest = memoryview(data)
        try:
            self.file = self.file or open(self._path, "wb", buffering=0)  # noqa: SIM115
            while rest:
                rest = rest[self.file.write(rest) :]
        except OSError as error:
            error.filename = os.fspath(self._path)
            raise
        return len(data)


@contextmanager
def opened(destination: FilePath | BinaryIO, *, may_be_empty: bool = True) -> Iterator[BinaryIO]:
    """A binary stream. A path is checked now, but truncated only at the first write, or, if it
    may be empty, when the block ends without an exception: a failed start destroys nothing."""
    if isinstance(destination, TextIOBase):
        raise TypeError("give a path or a binary stream, such as sys.stdout.buffer")
    if not isinstance(destination, str | os.PathLike):
        yield destination
        return
    check_writable(destination)
    lazy = _LazyFile(destination)
    try:
        yield cast(BinaryIO, lazy)
        if may_be_empty:
            lazy.write(b"")
    finally:
        if lazy.file:
            lazy.file.close()


def check_writable(destination: FilePath) -> None:
    path = Path(destination)
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")
