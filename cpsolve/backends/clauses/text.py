"""Clauses as the lines of a DIMACS file."""

from collections.abc import Iterator, Sequence

from cpsolve.backends.clauses.cnf import Clause

_CLAUSES_PER_CHUNK = 10_000


def dimacs_lines(clauses: Sequence[Clause]) -> Iterator[bytes]:
    """Many lines at a time."""
    for start in range(0, len(clauses), _CLAUSES_PER_CHUNK):
        chunk = clauses[start : start + _CLAUSES_PER_CHUNK]
        yield "".join([f"{' '.join(map(str, [*clause, 0]))}\n" for clause in chunk]).encode()
