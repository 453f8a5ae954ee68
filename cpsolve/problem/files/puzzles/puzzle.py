"""What every puzzle format is read into."""

from collections.abc import Collection
from typing import NamedTuple

from cpsolve.errors import InputError
from cpsolve.problem.grid import BLOCK, check_size

OPEN = ""


class Puzzle(NamedTuple):
    """A puzzle's cells as its file writes them, but with each rebus spelt out."""

    rows: list[list[str]]
    blocks: Collection[str] = (BLOCK,)
    opens: Collection[str] = (OPEN,)
    is_scrambled: bool = False


def checked_rows(rows: list[list[str]], height: int, width: int) -> list[list[str]]:
    """The rows, if they have the size that the file states."""
    check_size(height, width)
    if len(rows) != height:
        raise InputError(f"it gives {height} rows, but has {len(rows)}")
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise InputError(f"row {number} has {len(row)} cells, and should have {width}")
    return rows


def spelt_out(lines: list[str], rebuses: dict[str, str], width: int) -> list[list[str]]:
    """The rows of a format that has one character to a cell."""
    check_size(len(lines), max([width, *map(len, lines)]))
    return checked_rows([[rebuses.get(c, c) for c in line] for line in lines], len(lines), width)


def unsupported(feature: str) -> InputError:
    return InputError(
        f"the puzzle has {feature}, and only slots that run across and down between blocks are "
        "read: state others with cpsolve.Grid"
    )
