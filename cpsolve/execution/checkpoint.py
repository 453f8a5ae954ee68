"""A run's plan and finished parts, in an SQLite file that survives a crash at any moment.

Batches are written as they come, but count only once their part is marked finished, in the same
transaction or a later one. docs/long-runs.md describes the format.
"""

import os
import sqlite3
import struct
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cpsolve.errors import Incomplete, InputError, Status
from cpsolve.execution.task import Batch, Event, ForeignPlan, Plan, Stored, Task

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"cpsv")
_SECONDS_BETWEEN_COMMITS = 1.0
_SQLITE_FIRST_BYTE = b"S"

# In the file, a part is called a unit. Format 1 lacks the task's last two columns.
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    "CREATE TABLE task (identity TEXT NOT NULL, setup TEXT NOT NULL, checksum INTEGER NOT NULL,"
    " engine TEXT NOT NULL, version INTEGER NOT NULL)",
    "CREATE TABLE units (number INTEGER PRIMARY KEY, unit BLOB NOT NULL, weight REAL NOT NULL)",
    # Sizes are text because counts can pass 64 bits.
    "CREATE TABLE batches (unit INTEGER NOT NULL, size TEXT NOT NULL, records BLOB NOT NULL)",
    "CREATE TABLE finished (unit INTEGER PRIMARY KEY, checksum INTEGER NOT NULL)",
)


class Checkpoint:
    """It holds the file's lock until it is closed, and writes nothing to a file it refuses."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._name = os.fspath(path)
        self._checksums: dict[int, int] = {}
        self._last_commit = time.monotonic()
        self._is_open_for_work = False
        # SQLite takes any file of one byte as empty, since on FAT under macOS it writes one itself.
        is_one_byte = os.path.isfile(path) and os.path.getsize(path) == 1
        if is_one_byte and Path(path).read_bytes() != _SQLITE_FIRST_BYTE:
            raise self._refusal("is not a cpsolve checkpoint")
        with self._refusing():
            self._db = sqlite3.connect(
                os.path.abspath(path), timeout=0, isolation_level=None, check_same_thread=False
            )

    def open_for(self, task: Task, jobs: int) -> tuple[Plan, set[int]]:
        """The plan, which is made and stored if the file is new, and the finished parts."""
        with self._refusing():
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            self._db.execute("BEGIN EXCLUSIVE")
            is_new = os.path.getsize(self._name) <= len(_SQLITE_FIRST_BYTE)
            if not is_new:
                stored, finished = self._read()
        if is_new:
            plan, finished = task.plan(jobs, small_parts=True), set()
            stored = Stored(FORMAT_VERSION, task.identity(), task.setup(), plan)
        else:
            try:
                task.resume(stored)
            except ForeignPlan as fault:
                raise self._refusal(str(fault)) from None
        with self._writing():
            if is_new:
                self._create(stored)
            self._db.execute("DELETE FROM batches WHERE unit NOT IN (SELECT unit FROM finished)")
        self.commit()
        self._is_open_for_work = True
        return stored.plan, finished

    def stored_batches(self) -> Iterator[Batch]:
        for size, records in self._db.execute("SELECT size, records FROM batches ORDER BY rowid"):
            yield Batch(int(size), records)

    def record(self, event: Event | None) -> None:
        with self._writing():
            if event and event.batch:
                row = (event.part, str(event.batch.size), event.batch.records)
                self._db.execute("INSERT INTO batches VALUES (?, ?, ?)", row)
                _add_to_checksum(self._checksums, *row)
            elif event:
                checksum = self._checksums.pop(event.part, event.part)
                self._db.execute("INSERT INTO finished VALUES (?, ?)", (event.part, checksum))
        if time.monotonic() - self._last_commit >= _SECONDS_BETWEEN_COMMITS:
            self.commit()

    def commit(self) -> None:
        with self._writing():
            self._db.execute("COMMIT")
            self._db.execute("BEGIN")
        self._last_commit = time.monotonic()

    def close(self) -> None:
        if self._is_open_for_work:
            with suppress(sqlite3.Error):  # at worst, the last second's parts are done again
                self._db.execute("COMMIT")
        self._db.close()

    def _create(self, stored: Stored) -> None:
        for statement in _SCHEMA:
            self._db.execute(statement)
        plan = stored.plan
        task = (stored.identity, stored.setup, _plan_checksum(stored), plan.engine, plan.version)
        self._db.execute("INSERT INTO task VALUES (?, ?, ?, ?, ?)", task)
        parts = zip(range(len(plan.parts)), plan.parts, plan.weights, strict=True)
        self._db.executemany("INSERT INTO units VALUES (?, ?, ?)", parts)

    def _read(self) -> tuple[Stored, set[int]]:
        query = self._db.execute
        if query("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            raise self._refusal("is not a cpsolve checkpoint")
        (format,) = query("PRAGMA user_version").fetchone()
        if not 1 <= format <= FORMAT_VERSION:
            raise self._refusal(f"has format {format}, so it needs a newer cpsolve")
        try:
            (verdict,) = query("PRAGMA quick_check(1)").fetchone()
            (page_size,) = query("PRAGMA page_size").fetchone()
            identity, setup, checksum, *rest = query("SELECT * FROM task").fetchone()
            engine, version = rest or ("", 1)
            rows = query("SELECT unit, weight FROM units ORDER BY number").fetchall()
            plan = Plan(engine, version, [part for part, _ in rows], [weight for _, weight in rows])
            stored = Stored(format, identity, setup, plan)
            finished = dict(query("SELECT unit, checksum FROM finished"))
            actual = {part: part for part in finished}
            for row in query("SELECT unit, size, records FROM batches ORDER BY rowid"):
                _add_to_checksum(actual, *row)
            is_sound = (
                verdict == "ok"
                and os.path.getsize(self._name) % page_size == 0
                and checksum == _plan_checksum(stored)
                and finished.items() <= actual.items()
            )
        except (sqlite3.DatabaseError, struct.error, TypeError, ValueError, AttributeError):
            is_sound = False
        if not is_sound:
            raise self._refusal("is damaged")
        return stored, set(finished)

    def _refusal(self, fault: str) -> InputError:
        return InputError(f"the checkpoint {self._name} {fault}; it was left as it is")

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = error.sqlite_errorcode & 0xFF
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise self._write_failure(error) from None
            faults = {
                sqlite3.SQLITE_BUSY: "is in use by another run",
                sqlite3.SQLITE_NOTADB: "is damaged, or is not a cpsolve checkpoint",
                sqlite3.SQLITE_CORRUPT: "is damaged",
            }
            raise self._refusal(faults.get(code, f"cannot be opened ({error})")) from None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            self._is_open_for_work = False
            raise self._write_failure(error) from None

    def _write_failure(self, error: sqlite3.Error) -> Incomplete:
        return Incomplete(
            Status.INTERRUPTED,
            reason=f"cannot write the checkpoint {self._name}: {error}; if the disk is full, "
            "make room and run again to resume",
        )


def _add_to_checksum(checksums: dict[int, int], part: int, size: str, records: bytes) -> None:
    """A part's checksum starts from its number, and takes in its batches in order."""
    checksums[part] = zlib.crc32(records, zlib.crc32(size.encode(), checksums.get(part, part)))


def _plan_checksum(stored: Stored) -> int:
    plan = stored.plan
    setup = stored.setup if stored.format == 1 else f"{plan.engine} {plan.version} {stored.setup}"
    weights = struct.pack(f"<{len(plan.weights)}d", *plan.weights)
    return zlib.crc32(b"\n".join([setup.encode(), weights, *plan.parts]))
