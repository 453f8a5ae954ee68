"""Proving a claim in parallel: each part leaves its piece of the proof in a file."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cpsolve.backends.base import Strategy
from cpsolve.backends.given import GivenClauses
from cpsolve.backends.ordering import narrowest_first
from cpsolve.execution.events import Batch, Done, Send
from cpsolve.execution.task import DoPart, Plan, Task, Worker
from cpsolve.formula.primitives import Cube, Variables
from cpsolve.search.core.cubes import split

# Each part pays to load a solver, so parts are as few as keep the jobs busy and the bar moving. The
# work grows with about the fourth power of the rows that a table has over this many.
_PARTS_PER_JOB = 6
_ROWS_FOR_FEWEST_PARTS = 2500
_MOST_PARTS = 1024

_REST = b"rest"


class ProofTask(Task):
    """Its solutions are the fills. The last piece shows that the others cover the search."""

    def __init__(self, cnf: GivenClauses, folder: Path) -> None:
        self._worker = _ProofWorker(cnf, narrowest_first(cnf.formula), folder)
        self._names: list[bytes] = []

    def plan(self, jobs: int, small_parts: bool) -> Plan:
        formula = self._worker.cnf.formula
        rows = max(len(table.rows) for table in formula.word_tables)
        parts = int(_PARTS_PER_JOB * jobs * max(1, (rows / _ROWS_FOR_FEWEST_PARTS) ** 4))
        parts = min(parts, _MOST_PARTS, rows)
        strategy = Strategy("proof", parts, self._worker.order, dealing="alphabetical")
        weighted = split(formula, strategy, None)
        cubes = [cube for cube, _ in weighted] or [Cube()]
        weights = [weight for _, weight in weighted] or [1.0]
        together = Cube(cubes[0].variables, tuple(a for cube in cubes for a in cube.assignments))
        self._names = [*(b"%d" % number for number in range(len(cubes))), _REST]
        named = zip(self._names, [*cubes, together], strict=True)
        return Plan("proof", 1, [b"%b:%b" % (n, cube.encode()) for n, cube in named], [*weights, 0])

    def pieces(self) -> Iterator[Path]:
        """In order. Only the empty clause is left to add."""
        return map(self._worker.piece, self._names)

    def worker(self) -> Worker:
        return self._worker


@dataclass(frozen=True)
class _ProofWorker:
    cnf: GivenClauses
    order: Variables
    folder: Path
    on_threads = False

    def piece(self, name: bytes) -> Path:
        return self.folder / f"piece-{name.decode()}"

    def start(self) -> DoPart:
        return self._prove

    def _prove(self, part: bytes, send: Send) -> Done:
        from cpsolve.checking.certificates.prover import Prover

        name, _, cube = part.partition(b":")
        with self.piece(name).open("wb") as out:
            prover = Prover(self.cnf, self.order, out, lambda *batch: send(Batch(*batch)))
            (prover.refute_the_rest if name == _REST else prover.refute)(Cube.decode(cube))
            prover.close()
        return Done()
