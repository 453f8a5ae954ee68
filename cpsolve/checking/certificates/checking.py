"""Checking all of a certificate but its fills' own validity."""

import os
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from cpsolve.checking.certificates import FILES, FILLS, FORMULA, PROOF
from cpsolve.checking.certificates.checkers import Checker
from cpsolve.checking.certificates.claim import Claim
from cpsolve.errors import InputError

_LAST_BYTES = 4096
_LONGEST_LINE = 2**24


def check_readable(folder: Path) -> None:
    for path in (folder / name for name in FILES):
        if not path.is_file():
            raise InputError(f"{folder} is not a whole certificate: it has no file {path.name}")
        if not os.access(path, os.R_OK):
            raise InputError(f"cannot read {path}: permission denied")


def objection(
    folder: Path, claim: Claim, fills: Iterable[tuple[str, ...]], count: int, checker: Checker
) -> str | None:
    """Why a certificate does not prove a claim about some sorted fills, if it does not."""
    rebuilt = (line for chunk in claim.chunks(fills, count) for line in chunk.splitlines())
    for number, (found, expected) in enumerate(zip_longest(_lines(folder / FORMULA), rebuilt), 1):
        if found != expected:
            return (
                f"{FORMULA} is not the formula of this problem with the fills of {FILLS} blocked: "
                f"they part at line {number:,}. Either the list of fills was changed, or the "
                "certificate is of another word list, other rules or another version of cpsolve"
            )
    if not _ends_with_the_empty_clause(folder / PROOF):
        return f"{PROOF} is empty or cut short: it does not end with the empty clause"
    return checker.objection(folder / FORMULA, folder / PROOF)


def _lines(path: Path) -> Iterator[bytes]:
    """Whichever line ends it was copied with."""
    with path.open("rb") as file:
        while line := file.readline(_LONGEST_LINE):
            if line := line.rstrip():
                yield line


def _ends_with_the_empty_clause(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _LAST_BYTES, 0))
        return file.read().rstrip().rpartition(b"\n")[2].strip() == b"0"
