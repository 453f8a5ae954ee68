"""An output file that has one writer, and keeps what it holds until there is something better."""

import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase, FileIO, TextIOBase
from pathlib import Path
from typing import Any, BinaryIO, cast

from cpsolve.errors import InputError

FilePath = str | os.PathLike[str]

# These name a stream that is open already, even when that leads to an ordinary file.
_STREAMS = ("/dev/std", "/dev/fd/", "/proc/")
_LONGEST_DRAFT_STEM = 200


@contextmanager
def opened(
    destination: FilePath | BinaryIO, *, may_be_empty: bool = True, whole: bool = False
) -> Iterator[BinaryIO]:
    """A binary stream. A path is checked and locked now, but truncated only at the first write, or,
    if it may be empty, when the block ends without an exception: a failed start destroys nothing.

    A `whole` file is one that is no use in part. Give it in a single call of `write` or
    `writelines`, which replaces the file with all of it, or not at all.
    """
    if isinstance(destination, TextIOBase):
        raise TypeError("give a path or a binary stream, such as sys.stdout.buffer")
    if not isinstance(destination, str | os.PathLike):
        yield destination
        return
    check_writable(destination)
    path = os.fspath(destination)
    is_ordinary = os.path.isfile(path) or not os.path.exists(path)
    if not is_ordinary or os.path.abspath(path).startswith(_STREAMS):
        out = _Stream(path)
    else:
        out = _WholeFile(path) if whole else _File(path)
    with out:
        yield cast(BinaryIO, out)
        if may_be_empty and not out.is_written:
            out.write(b"")


class _Stream(BufferedIOBase):
    """A device or a pipe. Unbuffered, so that a failure comes where the name is known."""

    def __init__(self, path: str) -> None:
        self.is_written = False
        self._path = path
        self._file: FileIO | None = None

    def write(self, data: Any) -> int:
        with self._naming_failures():
            self._file = self._file or FileIO(self._path, "w")
            self.is_written = True
            _write_all(self._file, data)
        return len(data)

    def close(self) -> None:
        if self._file:
            self._file.close()
        super().close()

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            error.filename = self._path
            raise


class _File(_Stream):
    """A new file exists from the start, to carry the lock, and goes again if it is not written."""

    _file: FileIO

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._real_path = os.path.realpath(path)
        self._is_new = self._is_locked = False
        self._size = 0
        import filelock

        is_new = not os.path.exists(path)
        self._file = FileIO(path, "w", opener=_open_without_truncating)
        try:
            self._is_locked = filelock.lock_descriptor(self._file.fileno(), blocking=False)
            # The last holder may have replaced or removed it since it was opened.
            is_ours = self._is_locked and os.path.samestat(self._status(), os.stat(path))
        except OSError as error:
            is_ours = not isinstance(error, FileNotFoundError)  # some network disks have no locks
        if not is_ours:
            self.close()
            raise InputError(f"cannot write {path}: it is in use by another run")
        self._is_new = is_new

    def _status(self) -> os.stat_result:
        return os.fstat(self._file.fileno())

    def write(self, data: Any) -> int:
        if not self.is_written:
            self._file.truncate(0)
        try:
            self._size += super().write(data)
        except OSError:
            with suppress(OSError):  # a full disk must not leave half a fill
                self._file.truncate(self._size)
            raise
        return len(data)

    def _let_go(self) -> None:
        if self._is_locked:  # closing is not enough if a forked child has the file too
            import filelock

            self._is_locked = False
            filelock.unlock_descriptor(self._file.fileno())
        if self._file:
            self._file.close()

    def _prepare_to_unlink(self) -> None:
        if sys.platform == "win32":  # it cannot remove or replace an open file
            self._let_go()

    def close(self) -> None:
        if self._is_new and not self.is_written:
            self._is_new = False
            self._prepare_to_unlink()
            with suppress(OSError):
                os.unlink(self._real_path)
        self._let_go()
        super().close()


class _WholeFile(_File):
    def write(self, data: Any) -> int:
        try:
            self.writelines([data])
        except BaseException as error:
            if not isinstance(error, Exception) and not self.is_written:
                self.writelines([data])  # a signal must not cost a file that is ready
            raise
        return len(data)

    def writelines(self, chunks: Iterable[Any]) -> None:
        assert not self.is_written, "a whole file is given in one call"
        folder, name = os.path.split(self._real_path)
        # Always the same name, so that the next run clears away what a killed one left.
        stem = os.fsencode(name)[:_LONGEST_DRAFT_STEM].decode(errors="ignore")
        draft = Path(folder, f".{stem}.partial")
        with self._naming_failures():
            if not os.access(folder, os.W_OK):
                return self._write_in_place(chunks)
            try:
                draft.unlink(missing_ok=True)
                with open(draft, "xb") as file:
                    with suppress(OSError):  # FAT has no modes
                        draft.chmod(stat.S_IMODE(self._status().st_mode))
                    file.writelines(chunks)
                    file.flush()
                    os.fsync(file.fileno())
                self._replace_with(draft)
            finally:
                draft.unlink(missing_ok=True)

    def _replace_with(self, draft: Path) -> None:
        self._prepare_to_unlink()
        self._is_new = False
        try:
            draft.replace(self._real_path)
        except OSError as error:
            # A file that is mounted into a container, or another user's in a shared folder.
            if error.errno not in (errno.EBUSY, errno.EPERM):
                raise
            with open(draft, "rb") as file:
                self._write_in_place(file)
        self.is_written = True

    def _write_in_place(self, chunks: Iterable[Any]) -> None:
        for chunk in chunks:
            super().write(chunk)


def _open_without_truncating(path: str, flags: int) -> int:
    return os.open(path, flags & ~os.O_TRUNC, 0o666)


def _write_all(file: FileIO, data: Any) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]


def check_writable(destination: FilePath) -> None:
    path = Path(destination)
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")
