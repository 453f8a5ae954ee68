"""A certificate's files, which are made aside and put in place only when all are whole."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path

import filelock

from cpsolve.backends.outside import Workshop
from cpsolve.checking.certificates import FILES, FILLS, FORMULA, MANIFEST, PROOF
from cpsolve.checking.certificates.claim import Claim
from cpsolve.checking.certificates.manifest import Description
from cpsolve.checking.certificates.task import ProofTask
from cpsolve.checking.tally import Tally
from cpsolve.errors import InputError
from cpsolve.execution.budget import Budget
from cpsolve.execution.execution import Execution
from cpsolve.execution.loop import run_task
from cpsolve.output.destination import check_writable
from cpsolve.output.export.exact import check_statable
from cpsolve.problem.problem import Problem
from cpsolve.problem.rules.in_order import Value
from cpsolve.search.core.search import Search
from cpsolve.search.optimize.driver import Optimizer

_BYTES_PER_CHUNK = 1 << 20
_LOCK = ".cpsolve-lock"


def write_certificate(problem: Problem, search: Search, folder: Path) -> tuple[int, Value | None]:
    """Returns how many fills there are, and the objective's value in them."""
    statement, budget = search.compiled.statement, search.budget
    check_statable(statement)
    description = budget.enforce(lambda: Description(problem))
    _check_folder(folder, [*FILES, MANIFEST, *description.lists])
    with _only_workshop_in(folder) as shop, closing(Tally()) as tally:
        optimum = Optimizer(search).run() if statement.objective else None
        value = optimum.value if optimum else None
        claim = budget.enforce(lambda: Claim(statement, value))
        formula = claim.cnf.formula
        task = ProofTask(claim.cnf, shop.folder)
        with Execution(run_task(task, search.options, budget.part(stage="proving")), budget) as run:
            for batch in iter(run.take, None):
                tally.add(0, map(formula.letters, formula.unpack(batch.records)))

        def fills() -> Iterator[tuple[str, ...]]:
            return (letters for letters, _ in tally.sources_by_fill())

        seal = budget.enforce(lambda: claim.seal(claim.lines(fills(), run.found), run.found))
        contents: dict[str, Iterable[bytes]] = {
            FILLS: (f"{' '.join(statement.fill(x).rows)}\n".encode() for x in fills()),
            FORMULA: chain([seal, b"\n"], claim.chunks(fills(), run.found)),
            PROOF: chain(*map(_consumed, task.pieces()), [b"0\n"]),
        }
        for name, lines in description.lists.items():
            contents[name] = ["".join(f"{line}\n" for line in lines).encode()]
        # Under these names, what a power cut leaves behind cannot pass for a certificate.
        drafts = {name: shop.folder / f"draft-{number}" for number, name in enumerate(contents)}
        for name, chunks in contents.items():
            _save(chunks, drafts[name], budget)
        manifest = budget.enforce(lambda: description.manifest(run.found, value, drafts))
        drafts[MANIFEST] = shop.folder / f"draft-{len(drafts)}"
        _save([manifest], drafts[MANIFEST], budget)
        _put_in_place(drafts, folder)
    return run.found, value


def _check_folder(folder: Path, names: Iterable[str]) -> None:
    if folder.is_dir():
        for name in names:
            check_writable(folder / name)
        if not os.access(folder, os.W_OK):
            raise InputError(f"cannot write in {folder}: permission denied")
    elif os.path.lexists(folder):
        raise InputError(f"a certificate needs a folder, and {folder} is not one")
    else:
        check_writable(folder)


@contextmanager
def _only_workshop_in(folder: Path) -> Iterator[Workshop]:
    """Locks the folder. The lock file goes even if this process is killed, as does a new folder
    that stays empty."""
    leftovers = [folder / _LOCK] if folder.is_dir() else [folder / _LOCK, folder]
    folder.mkdir(exist_ok=True)
    try:
        lock = filelock.FileLock(folder / _LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"cannot write in {folder}: it is in use by another run") from None
    with lock, Workshop(folder, leftovers) as shop:
        yield shop


def _consumed(path: Path) -> Iterator[bytes]:
    """Deleted once it is read, so that the proof is not on the disk twice."""
    with path.open("rb") as file:
        yield from iter(partial(file.read, _BYTES_PER_CHUNK), b"")
    path.unlink()


def _save(chunks: Iterable[bytes], path: Path, budget: Budget) -> None:
    with path.open("wb") as file:
        for chunk in chunks:
            budget.check()
            file.write(chunk)
        file.flush()
        os.fsync(file.fileno())


def _put_in_place(drafts: dict[str, Path], folder: Path) -> None:
    def move() -> None:
        for name, draft in drafts.items():
            if draft.exists():
                draft.replace(folder / name)

    try:
        move()
    finally:
        move()  # so that a signal between two files cannot leave old ones beside new
