"""Checking all of a certificate but its fills' own validity."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from cpsolve.checking.certificates import FILES, FILLS, FORMULA, PROOF
from cpsolve.checking.certificates.checkers import Checker
from cpsolve.checking.certificates.claim import Claim
from cpsolve.errors import InputError

_DRAT_CHARACTERS = b"0123456789-d \r\n"
_BYTES_PER_CHUNK = 1 << 20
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
    return _fault_of_form(folder / PROOF) or checker.objection(folder / FORMULA, folder / PROOF)


def _lines(path: Path) -> Iterator[bytes]:
    """Whichever line ends it was copied with."""
    with path.open("rb") as file:
        while line := file.readline(_LONGEST_LINE):
            if line := line.rstrip():
                yield line


def _fault_of_form(proof: Path) -> str | None:
    """Checkers pass over what they cannot read, and some need no last line."""
    ending = b"\n"
    with proof.open("rb") as file:
        while chunk := file.read(_BYTES_PER_CHUNK):
            if chunk.translate(None, _DRAT_CHARACTERS):
                return f"{PROOF} is not DRAT in text: it has more than numbers and deletions"
            ending = (ending + chunk)[-_LAST_BYTES:]
    if not re.search(rb"\n *0\s+\Z", ending):
        return f"{PROOF} is empty or cut short: it does not end with the empty clause"
    return None
