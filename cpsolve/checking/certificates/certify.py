"""Making a certificate."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cpsolve.execution.options import Progress, RunOptions
from cpsolve.problem.problem import Problem


@dataclass(frozen=True)
class Certificate:
    """What `certify` wrote. No checker has seen it until it is passed to `verify`."""

    folder: Path
    fills: int
    value: int | None
    """The best value of the problem's objective, if it has one and has a fill."""

    def __fspath__(self) -> str:
        return os.fspath(self.folder)


def certify(
    problem: Problem,
    folder: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Certificate:
    """Write every fill of a problem, and a proof that there is no other, for `verify` to check.

    The folder gets fills.txt, formula.cnf and proof.drat, and is left as it was if this raises.
    With an objective the fills are the best ones, and the proof shows that none is better.
    """
    from cpsolve.checking.certificates.writing import write_certificate

    options = RunOptions(jobs, time_limit, progress=progress)
    return Certificate(Path(folder), *write_certificate(problem, Path(folder), options))
