"""A multiset of fills on disk, so that checking millions takes little memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class Tally:
    """Counts each fill per source, such as a backend."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")  # a temporary file, deleted when it closes
        self._db.execute("CREATE TABLE seen (fill TEXT, source INTEGER)")

    def add(self, source: int, fills: Iterable[tuple[str, ...]]) -> None:
        rows = ((" ".join(letters), source) for letters in fills)
        with _disk_errors():
            self._db.executemany("INSERT INTO seen VALUES (?, ?)", rows)

    def sources_by_fill(self) -> Iterator[tuple[tuple[str, ...], list[int]]]:
        """Each fill, with the source of each time that it was added."""
        query = "SELECT fill, group_concat(source) FROM seen GROUP BY fill ORDER BY fill"
        with _disk_errors():
            for fill, sources in self._db.execute(query):
                yield tuple(fill.split(" ")), sorted(map(int, sources.split(",")))

    def close(self) -> None:
        self._db.close()


@contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise OSError(f"cannot keep the fills in a temporary file: {error}") from None
