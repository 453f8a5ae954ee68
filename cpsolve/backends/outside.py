"""Running other people's programs, so that neither they nor their files outlast this process."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from cpsolve.errors import InputError

# A killed process cannot clean up, so this one waits for the end of its input, and does it then.
_GUARD = """
import os, shutil, sys
sys.stdin.read()
shutil.rmtree(sys.argv[1], ignore_errors=True)
if hasattr(os, "killpg"):
    os.killpg(0, 9)
"""
_LONGEST_QUOTATION = 200


def parse_command(command: str, purpose: str) -> list[str]:
    """A program and its arguments, as a shell would split them. No shell ever runs them."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise InputError(f"cannot read the command {command!r}: {str(error).lower()}") from None
    if not words:
        raise InputError(f"the command of {purpose} is empty")
    if shutil.which(words[0]) is None:
        raise InputError(f"cannot run {purpose}: no program {words[0]!r} was found")
    return words


class Ending(NamedTuple):
    code: int
    lines: list[str]
    """Of its standard output."""
    errors: str

    @property
    def verdicts(self) -> list[str]:
        """What its "s" lines say. Solvers and checkers both answer so."""
        return [line[2:].strip() for line in self.lines if line.startswith("s ")]

    def __str__(self) -> str:
        how = f"was killed by signal {-self.code}" if self.code < 0 else f"exited with {self.code}"
        said = self.errors.strip().splitlines() or list(filter(None, self.lines))
        return f"{how}, and said {f'{said[-1][:_LONGEST_QUOTATION]!r}' if said else 'nothing'}"


class Workshop:
    """A temporary folder, and programs that run there until it is closed or this process ends."""

    def __init__(self, parent: Path | None = None) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix=".cpsolve-", dir=parent)).absolute()
        self._guard = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _GUARD, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=None if os.name == "nt" else 0,
        )
        self.close = weakref.finalize(self, self._guard.communicate)

    def run(self, command: Sequence[str | Path]) -> Ending:
        try:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                process_group=None if os.name == "nt" else self._guard.pid,
            )
        except OSError as error:
            raise InputError(f"cannot run {command[0]}: {error.strerror}") from None
        return Ending(done.returncode, done.stdout.splitlines(), done.stderr)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
