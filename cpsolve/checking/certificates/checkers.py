"""The programs that check a proof. None of them is ours."""

import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from cpsolve.backends.outside import Workshop, parse_command
from cpsolve.errors import Incomplete, Status, import_extra

# In a process of its own, where it can be stopped, and answering as the others do.
_RUN_DRATIFY = """
import contextlib, pathlib, sys, dratify
with contextlib.suppress(ImportError):
    import cdclkit_native
    dratify.register_native(cdclkit_native)
formula, proof = (pathlib.Path(path).read_text(encoding="utf-8") for path in sys.argv[1:])
result = dratify.check_proof(dratify.parse_dimacs(formula), proof)
print("s VERIFIED" if result.ok and result.reached_empty else "s NOT VERIFIED")
"""
_ACCEPTANCES = (["VERIFIED"], ["VERIFIED UNSAT"])
_KILLED = -9


class Checker(NamedTuple):
    name: str
    command: list[str]

    def objection(self, formula: Path, proof: Path) -> str | None:
        """None only if it says that it accepts. Checkers' exit codes mislead, both ways."""
        with Workshop() as workshop:
            ending = workshop.run([*self.command, formula.absolute(), proof.absolute()])
        if ending.verdicts in _ACCEPTANCES and ending.code >= 0:
            return None
        if ending.code == _KILLED:
            reason = f"{self.name} was killed, perhaps for lack of memory"
            raise Incomplete(Status.INTERRUPTED, reason=reason)
        if "NOT VERIFIED" in ending.verdicts:
            return f"{self.name} rejects the proof"
        return f"{self.name} did not accept the proof: it {ending}"


def find_checker(command: str | None) -> Checker:
    if command is not None:
        return Checker(command, parse_command(command, "the proof checker"))
    if shutil.which("drat-trim"):
        return Checker("drat-trim", ["drat-trim"])
    purpose = "with no drat-trim on the path and no other checker named, checking a proof"
    dratify = import_extra("dratify", "proof", purpose)
    return Checker(f"dratify {dratify.__version__}", [sys.executable, "-P", "-c", _RUN_DRATIFY])
