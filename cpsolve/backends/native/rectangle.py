"""Planning and running the rectangle kernel.

The order of the rows changes the time up to fourfold, and the best one depends on the list and
the rules, so it is chosen from an estimate. A checkpoint stores the choice, as `Tuning`.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from cpsolve.backends.base import Emit, Request, Settings, Solver, Strategy
from cpsolve.backends.native import bridge
from cpsolve.backends.native.lines import Rectangle
from cpsolve.formula.primitives import Cube, Variables
from cpsolve.kernels import _grids

MAX_INDEX_BYTES = 2**31

# The search spends its time on the first few rows, so only their order is weighed.
_WEIGHED_ROWS = 4
_BEAM_WIDTH = 4
# A second row opens most blocks of the third, so it costs several times what a later row does.
_SECOND_ROW_COST = 5
# So does checking a finished grid, which is most of the work with a very long list.
_FINISHED_GRID_COST = 10

_NODES_PER_CUBE = 300_000
_NODES_PER_SMALL_CUBE = 20_000_000
_MOST_CUBES = 2048
_MOST_SMALL_CUBES = 200_000


class Tuning(NamedTuple):
    by_columns: bool
    row_order: Sequence[int]
    precedence: Sequence[Sequence[int]]
    """Which half of a transposable square is searched: see RectanglePlan in the kernel."""

    def orient(self, lines: Rectangle) -> Rectangle:
        return lines.transposed() if self.by_columns else lines

    def first_rows(self, lines: Rectangle) -> Variables:
        first, second = (self.orient(lines).rows[row] for row in self.row_order[:2])
        return first.variables + second.variables


def rectangle_strategy(lines: Rectangle, request: Request) -> Strategy:
    nodes, tuning = _tune(lines)
    if request.small_cubes:
        cubes = max(400, min(nodes / _NODES_PER_SMALL_CUBE, _MOST_SMALL_CUBES))
    else:
        cubes = min(nodes / _NODES_PER_CUBE, _MOST_CUBES)
    cubes = max(cubes, 16 * request.workers)
    order, tables = tuning.first_rows(lines), lines.rows + lines.columns
    return Strategy(
        "native:rectangle",
        int(cubes),
        order,
        {"engine": "rectangle", "choices": tuning},
        tables=tables,
    )


def index_fits(lines: Rectangle, tuning: Tuning) -> bool:
    """Only a long list can come near the limit, and only building its index will tell."""
    if max(len(row.rows) for row in lines.rows) ** 2 * len(lines.rows) / 4 < MAX_INDEX_BYTES:
        return True
    try:
        RectangleSolver(lines, Settings(tuning={"choices": tuning}), "portable", MAX_INDEX_BYTES)
    except _grids.IndexTooLarge:
        return False
    return True


def _tune(lines: Rectangle) -> tuple[float, Tuning]:
    convert = bridge.Converter()
    rows, columns = ([convert.rows(t) for t in tables] for tables in (lines.rows, lines.columns))
    across = _grids.Estimator(rows, columns)
    nodes, order = _cheapest_order(across, len(rows))
    finishing = _FINISHED_GRID_COST * across.partial_fills(order)
    if lines.is_transposable:
        letters = range(len(lines.checks.alphabet))
        sorted_letters = (sorted(letters, key=c.__getitem__) for c in across.row_costs(order))
        precedence = [list(map(ordered.index, letters)) for ordered in sorted_letters]
        return (nodes + finishing) / 2, Tuning(False, order, precedence[: len(letters)])
    nodes_down, order_down = _cheapest_order(_grids.Estimator(columns, rows), len(columns))
    if nodes_down < nodes:
        return nodes_down + finishing, Tuning(True, order_down, [])
    return nodes + finishing, Tuning(False, order, [])


def _cheapest_order(estimator: _grids.Estimator, height: int) -> tuple[float, tuple[int, ...]]:
    """A beam search that grows a band of rows, since neighbouring letters constrain most."""

    @cache
    def cost(top: int, bottom: int) -> float:
        rows = range(top, bottom + 1)
        return estimator.partial_fills(rows) * (_SECOND_ROW_COST if len(rows) == 2 else 1)

    def grown(order: tuple[int, ...]) -> list[tuple[int, ...]]:
        return [(*order, row) for row in (max(order) + 1, min(order) - 1) if 0 <= row < height]

    beam: list[tuple[float, tuple[int, ...]]] = [(cost(row, row), (row,)) for row in range(height)]
    for size in range(2, height + 1):
        beam = sorted(
            (so_far + (cost(min(o), max(o)) if size <= _WEIGHED_ROWS else 0), o)
            for so_far, order in beam
            for o in grown(order)
        )
        if size > 2:
            del beam[_BEAM_WIDTH:]
    return beam[0]


class RectangleSolver(Solver):
    def __init__(
        self, lines: Rectangle, settings: Settings, path: str, max_bytes: int = 2**62
    ) -> None:
        tuning = Tuning(*settings.tuning["choices"])
        self._first_rows = tuning.first_rows(lines)
        lines = tuning.orient(lines)
        self._whole = Cube(*lines.rows[tuning.row_order[0]])
        convert = bridge.Converter()
        plan = _grids.RectanglePlan(
            [convert.rows(row) for row in lines.rows],
            [convert.rows(column) for column in lines.columns],
            [row.variables for row in lines.rows],
            tuning.row_order,
            tuning.precedence,
        )
        checks = convert.formula(lines.checks)
        self._search = _grids.RectangleSearch(plan, checks, path, max_bytes)
        self._value_bytes = bridge.value_bytes(lines.checks, settings)

    def run(self, cube: Cube, emit: Emit) -> None:
        cube = self._whole if cube == Cube() else cube
        width = max(len(cube.variables), len(self._whole.variables))
        if cube.variables != self._first_rows[:width]:
            raise ValueError("the rectangle kernel takes only cubes cut by its own strategy")
        self._search.run(bridge.assignments(cube), emit, self._value_bytes)
