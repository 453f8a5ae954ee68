"""Reading what users give in place of a grid: a size such as `5` or `5x6`, or a grid file."""

import os
import re
from itertools import islice, pairwise

from cpsolve.errors import InputError
from cpsolve.problem.grid import MAX_SIDE, Grid, check_size, crossword_slots
from cpsolve.problem.notation import Mark, parse_marks
from cpsolve.problem.shape import Shape, ShapeLike
from cpsolve.words.files.decoding import read_text
from cpsolve.words.spelling import Spelling

_SIZE = re.compile(r"([0-9]{1,9})(?:[x×]([0-9]{1,9}))?", re.IGNORECASE)
_SIZE_LINE = re.compile(r"([0-9]{1,9})[\s,;x×]+([0-9]{1,9})", re.IGNORECASE)
_COMMENT = re.compile(r"#+ .*[^\W\d]{3}")
_MAX_LINE_LENGTH = 100 * MAX_SIDE


def to_shape(shape: ShapeLike, spelling: Spelling) -> Shape:
    if isinstance(shape, Shape):
        return shape
    if isinstance(shape, Grid):
        return Shape(shape)
    if isinstance(shape, int):
        return _rectangle(shape, shape)
    if isinstance(shape, tuple) and list(map(type, shape)) == [int, int]:
        return _rectangle(*shape)
    if not isinstance(shape, str | os.PathLike):
        raise TypeError(
            f"a shape is a side, (rows, columns), a file's path or a Grid, not {shape!r}"
        )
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
    marks = [row for _, row in rows]
    slots = list(crossword_slots([[not mark.is_block for mark in row] for row in marks]))
    in_slots = {position for slot in slots for position in slot}
    for r, (line, row) in enumerate(rows):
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


def read_rows(path: str, spelling: Spelling) -> list[tuple[int, list[Mark]]]:
    """The rows of a grid file, each with its line number."""
    numbered = enumerate(map(str.strip, read_text(path).split("\n")), 1)
    lines = list(islice(((number, text) for number, text in numbered if text), MAX_SIDE + 2))
    size = _SIZE_LINE.fullmatch(lines[0][1]) if lines else None
    if size:
        size_line = lines.pop(0)[0]
    if not lines:
        raise InputError(f"{path}: the grid file has no rows")
    gaps = sum(after > before + 1 for (before, _), (after, _) in pairwise(lines))
    if not size and all(_is_whole_grid(text) for _, text in lines):  # the line format
        gaps = len(lines) - 1
        lines = [(lines[0][0], row) for row in lines[0][1].split()]
    elif gaps == len(lines) - 1:  # merely double-spaced
        gaps = 0
    if gaps and not size:
        raise InputError(f"{path} holds {gaps + 1} grids: give one to a file")

    rows: list[tuple[int, list[Mark]]] = []
    for line, text in lines:
        try:
            marks = _parse_row(text, spelling)
            width = int(size[2]) if size else len(rows[0][1] if rows else marks)
            check_size(len(rows) + 1, width)
            if len(marks) != width:
                raise InputError(f"this row has {len(marks)} cells, and should have {width}")
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        rows.append((line, marks))
    if size and int(size[1]) != len(rows):
        raise InputError(
            f"{path}, line {size_line}: it gives {size[1]} rows, but {len(rows)} follow"
        )
    return rows


def _is_whole_grid(text: str) -> bool:
    widths = [len(row) for row in text.split()]
    return len(widths) > 1 and min(widths) == max(widths) > 1 and "[" not in text


def _parse_row(text: str, spelling: Spelling) -> list[Mark]:
    if len(text) > _MAX_LINE_LENGTH:
        raise InputError(f"too long for a row, which has at most {MAX_SIDE} cells")
    if _COMMENT.match(text):
        raise InputError("this looks like a comment, but in a grid file # is a block")
    return parse_marks(text, spelling)
