"""The guided search and propagation, taking turns by counted work. Together they are complete."""

from collections.abc import Iterator
from functools import cached_property

from cpsolve.backends.base import Emit
from cpsolve.backends.native.crew import Dismissed
from cpsolve.backends.native.general import CUBES_PER_WORKER, subtrees
from cpsolve.backends.native.guided import TURN, GuidedRun, GuidedSolver, Walker, last_letters
from cpsolve.formula.primitives import Cube
from cpsolve.kernels import _grids

# Propagation fills an easy grid within this, with commoner words than messages would choose.
_HEAD_START = 10 * TURN
# Setting up a walker holds the interpreter's lock, which would delay an easy grid's fill.
_SECONDS_BEFORE_WALKING = 0.03
# Each of the walkers' fills is remembered, so they stop at this many.
_MOST_REMEMBERED = 100_000

# The walker's work for each unit of propagation's, while a proof is in reach and while it is not.
_PACE_NEAR_A_PROOF = 1 / 4
_PACE_FAR_FROM_A_PROOF = 10
# A proof is in reach if the tree would be covered in this many times the work so far.
_REACH = 25


class PortfolioSolver(GuidedSolver):
    def search(self, cube: Cube, emit: Emit) -> None:
        run = GuidedRun(self, cube, emit, rebuilds=False)
        race = _FirstFills(run) if self.formula.objective is None else _BranchAndBound(run)
        run.crew.run(self.jobs, race.search)


class _FirstFills:
    """Job 0 enumerates the cube. All jobs walk, until propagation has a fill and so soon many."""

    def __init__(self, run: GuidedRun) -> None:
        self._run = run
        self._work = 0

    def search(self, job: int) -> None:
        run, solver = self._run, self._run.solver
        if job == 0:
            cube = run.cube.variables, run.assignments
            solver.exact.run(*cube, True, self._pause, self._emit_unseen, solver.value_bytes)
            return
        if run.crew.wait(_SECONDS_BEFORE_WALKING):
            return
        walker = Walker(run, job)
        while self._is_worth_walking(walker):
            walker.advance(TURN)
        run.crew.wait()

    @cached_property
    def _walker(self) -> Walker:
        return Walker(self._run, 0)

    def _is_worth_walking(self, walker: Walker) -> bool:
        run = self._run
        has_run_dry = run.found and walker.has_given_up
        return run.is_wanted and len(run.seen) < _MOST_REMEMBERED and not has_run_dry

    def _pause(self, _: float) -> int:
        if self._work == 0 and self._run.cube == Cube():
            self._work = 1
            return _HEAD_START
        self._work += TURN
        if self._run.is_wanted and self._run.solver.jobs == 1:
            while self._walker.work < self._work and self._is_worth_walking(self._walker):
                self._walker.advance(TURN)
        return TURN

    def _emit_unseen(self, count: int, records: bytes) -> None:
        run, size = self._run, self._run.solver.formula.record_size
        with run.crew.lock:
            run.is_wanted &= count == 0
            if run.seen:
                each = (records[start : start + size] for start in range(0, len(records), size))
                records = b"".join([record for record in each if record not in run.seen])
            run.crew.emit(len(records) // size, records)


class _BranchAndBound:
    """Each job takes parts of the tree, and walks between turns. All share the best value."""

    def __init__(self, run: GuidedRun) -> None:
        self._run = run
        self._parts: Iterator[tuple[Cube, float]] | None = None
        self._unfinished = 0
        self._covered = 0.0
        self._work = 0
        self._milestones = [(0, 0.0), (0, 0.0)]
        """The work and the share covered, when the work last doubled and the time before."""

    def search(self, job: int) -> None:
        run, solver = self._run, self._run.solver
        walker = Walker(run, job)
        while not run.found and walker.work < _HEAD_START:
            walker.advance(TURN)
        while not solver.is_optimal and (part := self._next_part()):
            self._exhaust(*part, walker)
            with run.crew.lock:
                self._unfinished -= 1
        while self._unfinished and not solver.is_optimal:
            walker.advance(TURN)

    def _next_part(self) -> tuple[Cube, float] | None:
        run, solver = self._run, self._run.solver
        with run.crew.lock:
            if self._parts is None:
                is_split = solver.jobs > 1 and run.cube == Cube()
                count = CUBES_PER_WORKER * solver.jobs
                parts = subtrees(solver.exact, count) if is_split else [(run.cube, 1.0)]
                self._parts, self._unfinished = iter(parts), len(parts)
            return next(self._parts, None)

    def _exhaust(self, cube: Cube, share: float, walker: Walker) -> None:
        run, solver = self._run, self._run.solver
        covered, has_had_a_turn = 0.0, False

        def pause(now_covered: float) -> int:
            nonlocal covered, has_had_a_turn
            pace = self._pace(share * (now_covered - covered), TURN * has_had_a_turn)
            end = walker.work + pace * TURN * has_had_a_turn
            covered, has_had_a_turn = now_covered, True
            while walker.work < end and not solver.is_optimal:
                walker.advance(int(min(TURN, end - walker.work + 1)))
            if solver.is_optimal:
                raise Dismissed
            return TURN

        assignments = _grids.Tuples(len(cube.variables), cube.assignments)
        hunts = not run.found
        solver.exact.run(cube.variables, assignments, hunts, pause, self._emit, solver.value_bytes)
        self._pace(share * (1 - covered), 0)

    def _pace(self, covered: float, work: int) -> float:
        """Record some progress. Its rate is taken over at least the latter half of the work."""
        with self._run.crew.lock:
            self._covered += covered
            self._work += work
            if self._work >= 2 * self._milestones[1][0]:
                self._milestones = [self._milestones[1], (self._work, self._covered)]
            work_then, covered_then = self._milestones[0]
            rate = (self._covered - covered_then) / max(self._work - work_then, 1)
            is_near = rate * _REACH * self._work >= 1 - self._covered
        return _PACE_NEAR_A_PROOF if is_near else _PACE_FAR_FROM_A_PROOF

    def _emit(self, count: int, records: bytes) -> None:
        run, formula = self._run, self._run.solver.formula
        with run.crew.lock:
            run.found += count
            if count:
                run.team.suggest(last_letters(formula, records))
            run.crew.emit(count, records)
