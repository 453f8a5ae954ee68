"""What users give in place of a grid: a size such as `5` or `5x6`, or a grid file."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from cpsolve.errors import InputError
from cpsolve.problem.grid import MAX_SIDE, Grid, check_size, crossword_slots
from cpsolve.problem.notation import Mark, parse_marks
from cpsolve.words.decoding import read_text
from cpsolve.words.spelling import Spelling

_SIZE = re.compile(r"([0-9]{1,9})(?:[x×]([0-9]{1,9}))?", re.IGNORECASE)
_SIZE_LINE = re.compile(r"([0-9]{1,9})[\s,;x×]+([0-9]{1,9})", re.IGNORECASE)
_MAX_LINE_LENGTH = 100 * MAX_SIDE


@dataclass(frozen=True)
class Shape:
    """A grid, and any letters that its file gave. A model's `build` receives one."""

    grid: Grid
    given: Mapping[int, frozenset[str]] = field(default_factory=dict)
    """By cell number. These are rules, not geometry."""

    @property
    def side(self) -> int:
        """The side of a plain square. Any other shape is refused."""
        layout = self.grid.layout
        if not layout or not self.grid.is_rectangle or len(layout) != len(layout[0]) or self.given:
            raise InputError("this model needs the side of a plain square, such as 5")
        return len(layout)


ShapeLike = Shape | Grid | int | tuple[int, int] | str | os.PathLike[str]


def to_shape(shape: ShapeLike, spelling: Spelling) -> Shape:
    if isinstance(shape, Shape):
        return shape
    if isinstance(shape, Grid):
        return Shape(shape)
    if isinstance(shape, int):
        return _rectangle(shape, shape)
    if isinstance(shape, tuple):
        return _rectangle(*shape)
    if isinstance(shape, str) and (size := _SIZE.fullmatch(shape.strip())):
        return _rectangle(int(size[1]), int(size[2] or size[1]))
    if not os.path.exists(shape):
        raise InputError(
            f"the shape {os.fspath(shape)!r} is not a size, such as 5 or 5x6, and no grid file "
            "has that name"
        )
    return _parse_grid_file(os.fspath(shape), spelling)


def _rectangle(rows: int, columns: int) -> Shape:
    check_size(rows, columns)
    if rows == columns == 1:
        raise InputError("a 1x1 grid has no slot: a slot is a run of two or more cells")
    return Shape(Grid(crossword_slots([[True] * columns] * rows)))


def _parse_grid_file(path: str, spelling: Spelling) -> Shape:
    rows = read_rows(path, spelling)
    marks = list(rows.values())
    slots = list(crossword_slots([[not mark.is_block for mark in row] for row in marks]))
    in_slots = {position for slot in slots for position in slot}
    for r, (line, row) in enumerate(rows.items()):
        for c, mark in enumerate(row):
            if not mark.is_block and (r, c) not in in_slots:
                raise InputError(
                    f"{path}, line {line}: the cell in column {c + 1} is in no slot, since no "
                    "open cell is next to it"
                )
    if not slots:
        raise InputError(f"{path}: the grid has no open cell")
    grid = Grid(slots, size=(len(marks), len(marks[0])))
    given = {grid.number((r, c)): marks[r][c].letters for r, c in sorted(in_slots)}
    return Shape(grid, {cell: letters for cell, letters in given.items() if letters})


def read_rows(path: str, spelling: Spelling) -> dict[int, list[Mark]]:
    """The rows of a grid file, by line number."""
    rows: dict[int, list[Mark]] = {}
    declared = None
    width = 0
    for line, text in enumerate(read_text(path).split("\n"), 1):
        if not (text := text.strip()):
            continue
        try:
            if not rows and not declared and (size := _SIZE_LINE.fullmatch(text)):
                declared = (line, int(size[1]), int(size[2]))
                check_size(*declared[1:])
                width = declared[2]
                continue
            if len(text) > _MAX_LINE_LENGTH:
                raise InputError(f"too long for a row, which has at most {MAX_SIDE} cells")
            rows[line] = parse_marks(text, spelling)
            width = width or len(rows[line])
            if len(rows[line]) != width:
                raise InputError(f"this row has {len(rows[line])} cells, and should have {width}")
            check_size(len(rows), width)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if not rows:
        raise InputError(f"{path}: the grid file has no rows")
    if declared and declared[1] != len(rows):
        raise InputError(
            f"{path}, line {declared[0]}: it gives {declared[1]} rows, but {len(rows)} follow"
        )
    return rows
