"""The pattern counters. They release the GIL, and call `poll` about 20 times a second.

Whatever `poll` raises ends the count. They raise OverflowError if a number outgrows its field.
"""

from collections.abc import Callable, Sequence

from cpsolve.patterns.automaton import Automaton

class QuadrantCounter:
    """Not to be shared between threads, or used again once it has raised."""

    def __init__(self, lines: Automaton, edge_rule: bool, mirror: bool) -> None: ...
    def count(
        self,
        top: Sequence[int],
        crosses: Sequence[tuple[Sequence[int], bool, bool]],
        poll: Callable[[], object],
    ) -> list[int]:
        """The patterns around each cross: a left arm, and if the centre may be black, and white.

        An arm is the index of a joint of `lines` for each of its cells.
        """

def count_by_rows(
    lines: Automaton, size: int, edge_rule: bool, mirror: bool, poll: Callable[[], object]
) -> int: ...
