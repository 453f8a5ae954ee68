"""Checks one pattern against the rules as they are written. Nothing here is clever or fast."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from cpsolve.patterns.pattern import Cell, Pattern, runs, white_cells
from cpsolve.patterns.reading import read_pattern
from cpsolve.patterns.rules import RUN_RULES, Rules, Style, Symmetry
from cpsolve.problem.shape import GridFile


@dataclass(frozen=True)
class Fault:
    """One broken rule."""

    rule: str
    """One of symmetry, edge, length, checking, unchecked, ends and connected."""
    message: str
    """What is wrong and where, with rows and columns counted from 1."""
    cells: tuple[Cell, ...]
    """The cells at fault, as (row, column) counted from 0."""

    def __str__(self) -> str:
        return f"{self.rule}: {self.message}"


def check(
    pattern: Pattern | Iterable[str] | GridFile | str | os.PathLike[str],
    style: Style = "american",
    *,
    symmetry: Symmetry = "rotation",
    edge_rule: bool = True,
) -> list[Fault]:
    """Every way in which a pattern breaks the rules; none if it is valid.

    `pattern` is a Pattern, its rows, or a grid or puzzle file, whose letters are white cells.
    """
    rules = Rules(style, symmetry, edge_rule)
    if isinstance(pattern, GridFile | str | os.PathLike):
        pattern = read_pattern(pattern)
    elif not isinstance(pattern, Pattern):
        pattern = Pattern(tuple(pattern))
    return list(faults(pattern, rules))


def faults(pattern: Pattern, rules: Rules) -> Iterator[Fault]:
    yield from _symmetry_faults(pattern, rules)
    if rules.edge_rule:
        yield from _edge_faults(pattern)
    yield from _run_faults(pattern, rules)
    yield from _connection_faults(pattern)


def _symmetry_faults(pattern: Pattern, rules: Rules) -> Iterator[Fault]:
    white = white_cells(pattern)
    last_row, last_column = len(pattern.rows) - 1, len(pattern.rows[0]) - 1
    for row, column in sorted(white):
        if rules.mirror:
            images = {
                "in the left-right mirror": (row, last_column - column),
                "in the top-bottom mirror": (last_row - row, column),
            }
        else:
            images = {"under a half turn": (last_row - row, last_column - column)}
        for how, image in images.items():
            if image not in white:
                yield Fault(
                    "symmetry",
                    f"{_place((row, column))} is white, but its image {how}, {_place(image)}, "
                    "is a block",
                    ((row, column), image),
                )


def _edge_faults(pattern: Pattern) -> Iterator[Fault]:
    white = white_cells(pattern)
    rows, columns = range(len(pattern.rows)), range(len(pattern.rows[0]))
    borders = {
        "top row": [(rows[0], column) for column in columns],
        "bottom row": [(rows[-1], column) for column in columns],
        "left column": [(row, columns[0]) for row in rows],
        "right column": [(row, columns[-1]) for row in rows],
    }
    for name, cells in borders.items():
        if white.isdisjoint(cells):
            yield Fault("edge", f"the {name} has no white cell", tuple(cells))


def _run_faults(pattern: Pattern, rules: Rules) -> Iterator[Fault]:
    all_runs = list(runs(pattern))
    words_through = Counter(cell for _, run in all_runs if len(run) > 1 for cell in run)
    for direction, run in all_runs:
        checked = tuple(words_through[cell] == 2 for cell in run)
        for rule, how in RUN_RULES[rules.style](checked):
            yield Fault(rule, f"the run {direction} from {_place(run[0])} {how}", tuple(run))


def _connection_faults(pattern: Pattern) -> Iterator[Fault]:
    import networkx

    graph: networkx.Graph[Cell] = networkx.Graph()
    for _, run in runs(pattern):
        networkx.add_path(graph, run)
    if not graph:
        yield Fault("connected", "there is no white cell", ())
    regions = sorted(map(sorted, networkx.connected_components(graph)), key=len, reverse=True)
    for region in regions[1:]:
        yield Fault(
            "connected",
            f"the white region at {_place(region[0])} is cut off from the one at "
            f"{_place(regions[0][0])}",
            tuple(region),
        )


def _place(cell: Cell) -> str:
    return f"row {cell[0] + 1}, column {cell[1] + 1}"
