"""Checking a file of fills, or a certificate."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from cpsolve.checking.certificates import FILLS, MANIFEST
from cpsolve.errors import InputError, notify
from cpsolve.problem.fill import Fill
from cpsolve.problem.problem import Problem, statement_of
from cpsolve.problem.rules.in_order import Value, signed


class Fault(NamedTuple):
    line: int
    """In the file of fills, or 0 for a fault in the rest of a certificate."""
    message: str


@dataclass(frozen=True)
class Verification:
    fills: int
    """How many the file has."""
    faults: tuple[Fault, ...]
    """In order of their lines. Empty if the file is right."""
    checker: str | None = None
    """The checker that accepted a certificate's proof that there are no other fills."""
    value: Value | None = None
    """The objective's best value, if a certificate proved it."""
    proved_afresh: bool = False
    """The certificate's formula may be another release's. So its fills were proved complete again,
    under this release's encoding, and the checker accepted that proof too."""
    claim: str | None = None
    """What was proved, in words. Of a rejected certificate, what its claim.json says."""
    differences: tuple[str, ...] = ()
    """Between the problem and the one that a certificate was made for."""

    def __bool__(self) -> bool:
        return not self.faults


def verify(
    problem: Problem, file: str | os.PathLike[str], *, checker: str | None = None
) -> Verification:
    """Check that each fill in a file meets every rule, and that none is there twice.

    Any orientation of a fill is accepted, but with `orientations="one"` two are a repeat. A file
    cannot show whether fills are missing, or whether they are optimal.

    A certificate can: give its folder as the file. Its formula must be the one that the problem and
    its fills give, and a checker must accept its proof. That is the command `checker`, or else
    drat-trim if it is on the path, or else the one in the "proof" extra. In the command, {formula}
    and {proof} stand for the files, which otherwise come last. A checker that gives up or dies
    raises Incomplete. The fills of another release's certificate are proved complete afresh.
    """
    if file != "-" and os.path.isdir(file):
        return _verify_certificate(problem, Path(file), checker)
    if checker is not None:
        raise InputError(f"a checker is for a certificate, and {file} is not a folder")
    return _verify_fills(problem, file, lambda line, fill: None)


def _verify_fills(
    problem: Problem, file: str | os.PathLike[str], on_valid: Callable[[int, Fill], object]
) -> Verification:
    from cpsolve.checking.faults import faults
    from cpsolve.checking.fill_files import read_fills
    from cpsolve.checking.tally import Tally

    statement = statement_of(problem)
    symmetries = statement.symmetries
    found: list[Fault] = []
    fills = 0
    with closing(Tally()) as tally:
        for line, letters, malformed in read_fills(file, problem.grid, problem.words.spelling):
            fills += 1
            reasons = [malformed] if malformed else list(faults(statement, statement.fill(letters)))
            found += (Fault(line, reason) for reason in reasons)
            if not reasons:
                on_valid(line, statement.fill(letters))
                images = (tuple(map(letters.__getitem__, symmetry)) for symmetry in symmetries)
                tally.add(line, [min([letters, *images])])
        how = ", perhaps in another orientation" if symmetries else ""
        for _, (first, *others) in tally.sources_by_fill():
            found += (Fault(line, f"repeats the fill on line {first}{how}") for line in others)
    return Verification(fills, tuple(sorted(found, key=lambda fault: fault.line)))


def _verify_certificate(problem: Problem, folder: Path, command: str | None) -> Verification:
    from cpsolve.checking.certificates.checking import check_readable
    from cpsolve.checking.certificates.manifest import Description, Manifest

    check_readable(folder)
    manifest = Manifest(folder) if (folder / MANIFEST).is_file() else None
    result, description = _verify_proof(problem, folder, command), Description(problem)
    proved = description.claim(result.fills, result.value) if result else None
    if manifest is None:
        return replace(result, claim=proved)
    differences = tuple(manifest.differences(description))
    if changed := manifest.changed_files():
        notify(f"changed or lost since {MANIFEST} was written, by SHA-256: {', '.join(changed)}")
    if result and (misstatement := manifest.misstatement(result.fills, result.value)):
        result = Verification(result.fills, (Fault(0, misstatement),))
    if result and not differences and manifest.claim != proved:
        notify(
            f"{MANIFEST} words its claim otherwise, and only the one that verify gives is proved"
        )
    return replace(result, claim=proved if result else manifest.claim, differences=differences)


def _verify_proof(problem: Problem, folder: Path, command: str | None) -> Verification:
    from cpsolve.checking.certificates.checkers import find_checker
    from cpsolve.checking.certificates.checking import Audit, Rejected
    from cpsolve.checking.certificates.claim import Claim
    from cpsolve.checking.tally import Tally

    statement = statement_of(problem)
    checker = find_checker(command)
    first_lines: dict[Value, int] = {}
    with closing(Tally()) as tally:

        def note(line: int, fill: Fill) -> None:
            tally.add(line, [fill.letters])
            if statement.objective:
                first_lines.setdefault(statement.objective.total.value(fill), line)

        listed = _verify_fills(problem, folder / FILLS, note)
        sign = statement.objective.sign if statement.objective else 1
        best = max(first_lines, key=lambda value: signed(sign, value), default=None)
        faults = [
            Fault(line, f"has the value {value:,}, and another fill has {best:,}")
            for value, line in first_lines.items()
            if value != best
        ]
        if faults or not listed:
            return Verification(listed.fills, tuple(sorted([*listed.faults, *faults])))
        try:
            claim = Claim(statement, best)
        except InputError as error:
            reason = f"no certificate can be of this problem: {error}"
            return Verification(listed.fills, (Fault(0, reason),))
        try:
            afresh = Audit(problem, claim, tally, listed.fills, checker).check(folder)
        except Rejected as rejection:
            return Verification(listed.fills, (Fault(0, str(rejection)),))
    return Verification(listed.fills, (), checker.name, best, afresh)
