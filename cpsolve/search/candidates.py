"""The words that a slot, or any other line, has in some fill."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from cpsolve.backends.base import Backend, Strategy
from cpsolve.backends.registry import find_backend
from cpsolve.errors import Incomplete, InputError
from cpsolve.execution.budget import Budget, Progress
from cpsolve.execution.events import Done
from cpsolve.execution.options import RunOptions, Scheduler
from cpsolve.execution.task import Plan, Worker
from cpsolve.formula.primitives import Cube, Formula, Row, Variables
from cpsolve.problem.grid import Cells, check_same_cells
from cpsolve.problem.places import Cell, Line
from cpsolve.problem.problem import Problem
from cpsolve.problem.rules.cells import InTable
from cpsolve.problem.slot_names import find_slot
from cpsolve.search.core.fill_task import FillTask
from cpsolve.search.core.packed import PackedFills
from cpsolve.search.core.reach import is_within_reach
from cpsolve.search.core.search import Search
from cpsolve.search.optimize.driver import Optimizer

# It takes any cube, and fits a word into its last fill by a small repair where it can.
_PROBING_ENGINE = "native:portfolio"
_FIRST_PATIENCE_SECONDS = 0.05
_FILLS_PER_RESTART = 100
# No estimate covers relaxed slots, so their fills are listed until there prove to be this many.
_MOST_RELAXED_FILLS = 5_000_000
_DIAGONALS = ("diagonal", "antidiagonal")


def candidates(
    problem: Problem,
    slot: Line | Cell | str,
    *,
    backend: str | Backend = "auto",
    jobs: int | None = None,
    time_limit: float | None = None,
    scheduler: Scheduler = None,
    progress: Callable[[Progress], object] | None = None,
    on_word: Callable[[str], object] | None = None,
) -> list[str]:
    """Each word that a slot, or any line, has in some fill, in any orientation. They are in rank
    order, and any strings that are not in the list follow in alphabetical order.

    Give a line, a cell, or a name such as "row1", "col2", "17A", "3D" or "diagonal". At the time
    limit this raises Incomplete. `on_word` is told of each word as it is found.
    """
    search = Search.of(problem, backend, Budget(time_limit, progress), RunOptions(jobs, scheduler))
    statement = replace(search.compiled.statement, one_orientation=False)
    cells = _cells_of(problem, slot)
    found: set[str] = set()
    try:
        settled = Optimizer(search.over(search.compiled.restated(statement))).at_optimum()
        for words in _words(settled, cells, found) if settled else ():
            for word in sorted(set(words) - found):
                found.add(word)
                if on_word:
                    on_word(word)
    except Incomplete as error:
        raise Incomplete(error.status, len(found), error.reason) from None
    lexicon = statement.own_lists.get(cells, statement.lexicon)
    ranks = {word: rank for word in found if (rank := lexicon.rank(word)) is not None}
    return [*sorted(ranks, key=lambda word: (ranks[word], word)), *sorted(found - ranks.keys())]


def _cells_of(problem: Problem, line: Line | Cell | str) -> Cells:
    if isinstance(line, str):
        if line.lower() not in _DIAGONALS:
            return find_slot(problem.grid, line)
        line = getattr(problem, line.lower())
    if not isinstance(line, Line | Cell):
        line = Line(line)
    check_same_cells(problem.grid, line.grid)
    if not line.numbers:
        raise InputError(f"{line} has no open cell")
    return line.numbers


def _words(search: Search, cells: Cells, found: set[str]) -> Iterator[Iterable[str]]:
    """Each at least once. The caller adds them to `found` as they come."""
    compiled = search.compiled
    is_small = search.budget.enforce(lambda: is_within_reach(compiled.formula))
    if is_small or compiled.statement.relaxed_slots:
        possible = len(compiled.words(cells)) if compiled.has_table(cells) else None
        fills = 0
        with closing(search.within(stage="fills").batches()) as batches:
            for batch in batches:
                yield batch.texts(cells)
                fills += batch.size
                if len(found) == possible:
                    return
                if not is_small and fills > _MOST_RELAXED_FILLS:
                    break
            else:
                return
    if search.backend.spec.split(":")[0] == "native" and not compiled.statement.predicates:
        yield from _by_probing(replace(search, backend=find_backend(_PROBING_ENGINE)), cells)
    else:  # other backends do their own search, so that they can check the native one
        yield from _by_restarting(search, cells, found)


def _by_restarting(search: Search, cells: Cells, found: set[str]) -> Iterator[Iterable[str]]:
    """Each search is for fills with a new word."""
    compiled = search.compiled
    seen: set[tuple[str, ...]] = set()
    while True:
        if compiled.has_table(cells):
            rest = compiled.narrowed([cells], lambda word: word not in found)
        else:
            rest = compiled.with_rule(
                ~InTable("it was found", compiled.statement.grid, cells, seen)
            )
        fills = search.over(rest).within(stage="fills").fills(_FILLS_PER_RESTART)
        new = {tuple(fill.letters[cell] for cell in cells) for fill in fills}
        if not new:
            return
        seen |= new
        yield map("".join, new)


def _by_probing(search: Search, cells: Cells) -> Iterator[Iterable[str]]:
    """Probe each word. A line with no table is probed by prefix, a letter longer each round."""
    compiled = search.compiled
    variables, letters = compiled.variables(cells), range(len(compiled.formula.alphabet))
    known: set[Row] = set()
    has_table = compiled.has_table(cells)
    for length in range(len(variables) if has_table else 1, len(variables) + 1):
        if has_table:
            rows = list(compiled.words(cells).values())
        else:
            starts = {row[: length - 1] for row in known} if length > 1 else {()}
            settled = {row[:length] for row in known}
            rows = sorted({(*start, x) for start in starts for x in letters} - settled)
        for batch in _fills_with(search, variables[:length], rows):
            known.update(_values(batch, variables))
            yield batch.texts(cells)


def _fills_with(search: Search, variables: Variables, rows: Iterable[Row]) -> Iterator[PackedFills]:
    """At least one fill for each row that has one. Most rows fit a known fill after a small repair,
    or fail at once. The others get ever longer searches, so that hard rows delay no easy one."""
    undecided, patience = dict.fromkeys(rows), _FIRST_PATIENCE_SECONDS
    while undecided:
        rows = list(undecided)
        task = _Probes(search, [Cube(variables, (row,)) for row in rows], patience)
        with closing(search.within(stage=f"{len(rows):,} words to try").events(task)) as events:
            for part, news in filter(None, events):
                if isinstance(news, PackedFills):
                    for row in _values(news, variables):
                        undecided.pop(row, None)
                    yield news
                elif isinstance(news, Done) and news.is_whole:
                    if part == 0:  # the whole grid has no other fill
                        return
                    undecided.pop(rows[part - 1], None)
        patience *= 3


def _values(batch: PackedFills, variables: Variables) -> Iterator[Row]:
    return zip(*batch.columns(variables), strict=True)


class _Probes(FillTask):
    """A short search for one fill in each of some cubes, after one for any fill to start from."""

    def __init__(self, search: Search, cubes: Sequence[Cube], patience: float) -> None:
        super().__init__(search, limit=1)
        self._cubes = cubes
        self._patience = patience

    def plan(self, jobs: int, small_parts: bool) -> Plan:
        return super().plan(1, small_parts=False)  # each cube is searched by one job

    def _cut(self, formula: Formula, strategy: Strategy) -> list[tuple[Cube, float]]:
        return [(cube, 1.0) for cube in (Cube(), *self._cubes)]

    def worker(self) -> Worker:
        return replace(self._worker, patience=self._patience)
