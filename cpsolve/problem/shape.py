"""A grid together with the letters that its file gave."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from cpsolve.errors import InputError
from cpsolve.problem.grid import Grid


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
