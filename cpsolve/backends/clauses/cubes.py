"""A cube as clauses, for a solver that takes no assumptions."""

from collections.abc import Iterator, Sequence

from cpsolve.formula.primitives import Cube, Row


def cube_clauses(cube: Cube, literals: Sequence[range]) -> Iterator[list[int]]:
    """Each prefix of an assignment implies one of the values that follow it in the cube."""
    following: dict[Row, dict[int, None]] = {}
    for assignment in cube.assignments:
        for length, value in enumerate(assignment):
            following.setdefault(assignment[:length], {})[value] = None
    by_place = [literals[variable] for variable in cube.variables]
    for prefix, values in following.items():
        clause = [-by_place[place][value] for place, value in enumerate(prefix)]
        yield clause + [by_place[len(prefix)][value] for value in values]
