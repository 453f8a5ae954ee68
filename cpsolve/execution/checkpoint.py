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
from cpsolve.execution.events import Batch, Done, Event
from cpsolve.execution.task import ForeignPlan, Plan, Stored, Task

FORMAT_VERSION = 3
_APPLICATION_ID = int.from_bytes(b"cpsv")
_SECONDS_BETWEEN_COMMITS = 1.0
_SQLITE_FIRST_BYTE = b"S"

# In the file, a part is called a unit. Format 1 lacks the task's last two columns, and formats 1
# and 2 lack the memo.
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    "CREATE TABLE task (identity TEXT NOT NULL, setup TEXT NOT NULL, checksum INTEGER NOT NULL,"
    " engine TEXT NOT NULL, version INTEGER NOT NULL)",
    "CREATE TABLE units (number INTEGER PRIMARY KEY, unit BLOB NOT NULL, weight REAL NOT NULL)",
    # Sizes are text because counts can pass 64 bits.
    "CREATE TABLE batches (unit INTEGER NOT NULL, size TEXT NOT NULL, records BLOB NOT NULL)",
    "CREATE TABLE finished (unit INTEGER PRIMARY KEY, checksum INTEGER NOT NULL)",
    "CREATE TABLE memo (identity TEXT NOT NULL, memo TEXT NOT NULL, checksum INTEGER NOT NULL)",
)


class Checkpoint:
    """It holds the file's lock until it is closed, and writes nothing to a file it refuses.

    A run of several stages has a plan for one at a time, and a memo of what the earlier ones found.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._name = os.fspath(path)
        self._checksums: dict[int, int] = {}
        self._last_commit = time.monotonic()
        self._is_open_for_work = False
        self._identity: str | None = None
        # SQLite takes any file of one byte as empty, since on FAT under macOS it writes one itself.
        is_one_byte = os.path.isfile(path) and os.path.getsize(path) == 1
        if is_one_byte and Path(path).read_bytes() != _SQLITE_FIRST_BYTE:
            raise self._refusal("is not a cpsolve checkpoint")
        with self._refusing():
            self._db = sqlite3.connect(
                os.path.abspath(path), timeout=0, isolation_level=None, check_same_thread=False
            )
        try:
            with self._refusing():
                self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
                self._db.execute("BEGIN EXCLUSIVE")
                self._is_new = os.path.getsize(path) <= len(_SQLITE_FIRST_BYTE)
                self._stored, self._finished, self._memo = (
                    (None, set[int](), None) if self._is_new else self._read()
                )
        except BaseException:
            self._db.close()
            raise

    def recall(self, identity: str) -> str | None:
        """The memo of a run of several stages, or None if it is only now beginning."""
        if not self._is_new and (self._memo is None or self._memo[0] != identity):
            raise self._refusal(str(ForeignPlan()))
        self._identity = identity
        return self._memo and self._memo[1]

    def remember(self, memo: str, ends_stage: bool) -> None:
        """Replace the memo. If a stage has ended, its plan goes in the same transaction."""
        self._begin_work()
        with self._writing():
            for table in ("memo", *(("task", "units", "batches", "finished") * ends_stage)):
                self._db.execute(f"DELETE FROM {table}")
            row = (self._identity, memo, zlib.crc32(memo.encode()))
            self._db.execute("INSERT INTO memo VALUES (?, ?, ?)", row)
        if ends_stage:
            self._stored, self._finished, self._checksums = None, set(), {}
            self.commit()

    def open_for(self, task: Task, jobs: int) -> tuple[Plan, set[int]]:
        """The plan, which is made and stored if there is none, and the finished parts."""
        stored = self._stored
        try:
            if self._memo and self._identity is None:
                raise ForeignPlan
            if stored:
                task.resume(stored)
        except ForeignPlan as fault:
            raise self._refusal(str(fault)) from None
        if stored is None:
            plan = task.plan(jobs, small_parts=True)
            stored = Stored(FORMAT_VERSION, task.identity(), task.setup(), plan)
        self._begin_work()
        with self._writing():
            if self._stored is None:
                self._store(stored)
            self._db.execute("DELETE FROM batches WHERE unit NOT IN (SELECT unit FROM finished)")
        self.commit()
        return stored.plan, self._finished

    def _begin_work(self) -> None:
        with self._writing():
            for statement in _SCHEMA if self._is_new else ():
                self._db.execute(statement)
        self._is_new = False

    def stored_batches(self) -> Iterator[Batch]:
        for size, records in self._db.execute("SELECT size, records FROM batches ORDER BY rowid"):
            yield Batch(int(size), records)

    def record(self, event: Event | None) -> None:
        with self._writing():
            if event and isinstance(event.news, Batch):
                row = (event.part, str(event.news.size), event.news.records)
                self._db.execute("INSERT INTO batches VALUES (?, ?, ?)", row)
                _add_to_checksum(self._checksums, *row)
            elif event and isinstance(event.news, Done) and event.news.is_whole:
                checksum = self._checksums.pop(event.part, event.part)
                self._db.execute("INSERT INTO finished VALUES (?, ?)", (event.part, checksum))
        if time.monotonic() - self._last_commit >= _SECONDS_BETWEEN_COMMITS:
            self.commit()

    def commit(self) -> None:
        with self._writing():
            self._db.execute("COMMIT")
            self._db.execute("BEGIN")
        self._is_open_for_work = True
        self._last_commit = time.monotonic()

    def close(self) -> None:
        if self._is_open_for_work:
            with suppress(sqlite3.Error):  # at worst, the last second's parts are done again
                self._db.execute("COMMIT")
                # SQLite deletes the spent journal of a killed run only if this one has written.
                # So begin a write, which closing takes back.
                self._db.execute("BEGIN")
                self._db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        self._db.close()

    def _store(self, stored: Stored) -> None:
        plan = stored.plan
        task = (stored.identity, stored.setup, _plan_checksum(stored), plan.engine, plan.version)
        self._db.execute("INSERT INTO task VALUES (?, ?, ?, ?, ?)", task)
        parts = zip(range(len(plan.parts)), plan.parts, plan.weights, strict=True)
        self._db.executemany("INSERT INTO units VALUES (?, ?, ?)", parts)

    def _read(self) -> tuple[Stored | None, set[int], tuple[str, str] | None]:
        query = self._db.execute
        if query("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            raise self._refusal("is not a cpsolve checkpoint")
        (format,) = query("PRAGMA user_version").fetchone()
        if not 1 <= format <= FORMAT_VERSION:
            raise self._refusal(f"has format {format}, so it needs a newer cpsolve")
        try:
            (verdict,) = query("PRAGMA quick_check(1)").fetchone()
            (page_size,) = query("PRAGMA page_size").fetchone()
            stored, is_plan_sound = self._read_plan(format)
            memo = query("SELECT * FROM memo").fetchone() if format >= 3 else None
            finished = dict(query("SELECT unit, checksum FROM finished"))
            actual = {part: part for part in finished}
            for row in query("SELECT unit, size, records FROM batches ORDER BY rowid"):
                _add_to_checksum(actual, *row)
            is_sound = (
                verdict == "ok"
                and os.path.getsize(self._name) % page_size == 0
                and is_plan_sound
                and (memo[2] == zlib.crc32(memo[1].encode()) if memo else stored is not None)
                and finished.items() <= actual.items()
            )
        except (sqlite3.DatabaseError, struct.error, TypeError, ValueError, AttributeError):
            is_sound = False
        if not is_sound:
            raise self._refusal("is damaged")
        return stored, set(finished), memo and memo[:2]

    def _read_plan(self, format: int) -> tuple[Stored | None, bool]:
        """Also whether it is as it was written."""
        task = self._db.execute("SELECT * FROM task").fetchone()
        rows = self._db.execute("SELECT unit, weight FROM units ORDER BY number").fetchall()
        if task is None:
            return None, not rows
        identity, setup, checksum, *rest = task
        engine, version = rest or ("", 1)
        plan = Plan(engine, version, [part for part, _ in rows], [weight for _, weight in rows])
        stored = Stored(format, identity, setup, plan)
        return stored, checksum == _plan_checksum(stored)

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
