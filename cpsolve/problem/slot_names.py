"""Slots by the names that people give them: row1, col2, 17A and 3D."""

import re

from cpsolve.errors import InputError
from cpsolve.problem.grid import Cells, Grid


def find_slot(grid: Grid, name: str) -> Cells:
    slots = _slots_by_name(grid)
    plain = re.sub(r"[\s-]", "", name.lower())
    for long, short in (("column", "col"), ("across", "a"), ("down", "d")):
        plain = plain.replace(long, short)
    if plain in slots:
        return slots[plain]
    kind = re.sub(r"\d", "", plain)
    alike = [known for known in slots if re.sub(r"\d", "", known) == kind]
    firsts = {re.sub(r"\d", "", known): known for known in reversed(slots)}
    shown = (n.upper() if n[0].isdigit() else n for n in alike or sorted(firsts.values()))
    hint = "the slots of that kind are" if alike else "name one such as"
    raise InputError(f"the grid has no slot {name!r}: {hint} {', '.join(shown)}")


def crossword_numbers(grid: Grid) -> dict[Cells, tuple[int, str]]:
    """The standard number and direction, Across or Down, of each slot that is a straight run."""
    directions = {}
    for lines, direction in ((grid.layout, "Across"), (grid.column_layout, "Down")):
        runs = {line[a:b] for line in lines or () for a, b in _stretches(line)}
        directions.update({slot: direction for slot in grid.slots if slot in runs})
    # Cells are in reading order already, as clue numbers must be.
    numbers = {cell: n for n, cell in enumerate(sorted({slot[0] for slot in directions}), 1)}
    return {slot: (numbers[slot[0]], direction) for slot, direction in directions.items()}


def _stretches(line: tuple[int | None, ...]) -> list[tuple[int, int]]:
    """Where each run of two or more cells starts and ends."""
    picture = "".join("#" if cell is None else "." for cell in line)
    return [match.span() for match in re.finditer(r"\.{2,}", picture)]


def _slots_by_name(grid: Grid) -> dict[str, Cells]:
    slots = {f"{n}{way[0].lower()}": slot for slot, (n, way) in crossword_numbers(grid).items()}
    for lines, kind in ((grid.layout, "row"), (grid.column_layout, "col")):
        for number, line in enumerate(lines or (), 1):
            cells = tuple(cell for cell in line if cell is not None)
            if cells in grid.slots:
                slots[f"{kind}{number}"] = cells
    return slots | {f"slot{number}": slot for number, slot in enumerate(grid.slots, 1)}
