"""Across Lite's binary .puz, through puzpy."""

from cpsolve.errors import InputError, import_extra
from cpsolve.problem.files.puzzles.puzzle import OPEN, Puzzle, spelt_out

SIGNATURE = b"ACROSS&DOWN\0"

_BLOCKS = (".", ":")  # the second in a diagramless puzzle
_OPENS = (OPEN, "-", " ", "?")
_NO_SOLUTION = 2


def read(data: bytes) -> Puzzle:
    puzpy = import_extra("puz", "puz", "reading a .puz file")
    try:
        puzzle = puzpy.load(data)
        rebus = puzzle.rebus()
        rebuses = {place: rebus.get_rebus_solution(place) for place in rebus.get_rebus_squares()}
    except (puzpy.PuzzleFormatError, ValueError, LookupError) as error:
        cause = getattr(error, "message", "its text or its table of rebuses cannot be read")
        cause = cause if "\n" not in cause else "it is cut short"  # rather than a struct's format
        raise InputError(f"the .puz file is damaged: {cause}") from None
    width, height, cells = puzzle.width, puzzle.height, puzzle.solution
    rows = spelt_out([cells[r * width : (r + 1) * width] for r in range(height)], {}, width)
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            if cell not in _BLOCKS:
                is_withheld = puzzle.solution_state == _NO_SOLUTION
                row[c] = OPEN if is_withheld else rebuses.get(r * width + c, cell)
    is_scrambled = puzzle.solution_state not in (0, _NO_SOLUTION)
    return Puzzle(rows, _BLOCKS, _OPENS, is_scrambled)
