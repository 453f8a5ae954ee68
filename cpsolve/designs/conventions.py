"""The grids that editors are used to, by style and size."""

from dataclasses import dataclass, replace
from enum import IntEnum
from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from cpsolve.designs.brief import Brief
from cpsolve.designs.clauses import has_pattern
from cpsolve.errors import InputError, notify
from cpsolve.execution.budget import Budget
from cpsolve.patterns.bounds import Bound, Bounds
from cpsolve.patterns.search import TASTES

_AMERICAN = {
    3: (6, 0, 0, 6),
    4: (8, 4, 4, 8),
    5: (10, 8, 4, 6),
    6: (12, 14, 8, 6),
    7: (22, 20, 12, 12),
    8: (26, 20, 14, 12),
    9: (32, 18, 16, 14),
    11: (46, 26, 22, 16),
    13: (62, 34, 29, 16),
    15: (78, 44, 38, 16),
    17: (100, 56, 50, 22),
    19: (122, 72, 62, 26),
    21: (144, 88, 78, 30),
    23: (174, 104, 94, 36),
    30: (296, 178, 160, 60),
}
"""By side: the most words and blocks, then the blocks and three-letter words to aim at."""


LONGEST_WALL = 4
"""Of blocks in a straight line."""
MOST_IN_CORNER = 3
"""Blocks, of a corner's three by three cells."""
BRITISH_SHAPES = [([(2, 2)], [(2, 2), (1, LONGEST_WALL + 1)]), *TASTES["british"]]
"""The white and the black rectangles for the SAT model to avoid, from the strictest."""


class Tidiness(IntEnum):
    """A heap is two by two blocks. A neck is a cell that alone joins two parts of the grid."""

    NO_HEAPS = 0
    """No heap, neck, long wall or crowded corner; in the British style, a lattice."""
    CLEAR_CORNERS = 1
    """No neck, long wall or crowded corner."""
    ANYTHING = 2


class Placement(IntEnum):
    """Of the included words."""

    ACROSS = 0
    """As a constructor would: across and apart, in mirrored places if they can."""
    EITHER_WAY = 1
    """Across or down, away from the edges."""
    ANYWHERE = 2


class Compromise(NamedTuple):
    """What a draft gives up, so as to exist at all."""

    tidiness: Tidiness
    placement: Placement = Placement.ACROSS

    def allows(self, other: "Compromise") -> bool:
        return all(mine >= theirs for mine, theirs in zip(self, other, strict=True))


@dataclass(frozen=True)
class Taste:
    """What a result should have, but need not."""

    compromises: list[Compromise]
    """Those that will do, from the least."""
    blocks: float = inf
    short_words: float = inf


def usual(brief: Brief) -> tuple[Bounds, Taste]:
    """A rectangle is like a square of its area."""
    cells, compromises = brief.cells, _compromises(brief)
    if brief.rules.style == "romanian":
        return Bounds.of(None, -(-cells * 26 // 13**2), None, None, None, None), Taste(compromises)
    if brief.rules.style == "british":
        words, shortest = (cells // 8, cells // 7 + 3), 4 if cells > 100 else None
        return Bounds.of(None, cells // 3 + 2, *words, shortest, None), Taste(compromises)
    most_words, most_blocks, blocks, short_words = (
        round(float(np.interp(sqrt(cells), list(_AMERICAN), column)))
        for column in zip(*_AMERICAN.values(), strict=True)
    )
    bounds = Bounds.of(None, most_blocks, None, most_words, None, None)
    return bounds, Taste(compromises, blocks, short_words)


def _compromises(brief: Brief) -> list[Compromise]:
    if brief.rules.style == "romanian":
        degrees = [Tidiness.ANYTHING]
    elif brief.rules.style == "british" or brief.is_mini:
        degrees = [Tidiness.NO_HEAPS, Tidiness.ANYTHING]
    elif _is_blank(brief):
        degrees = [Tidiness.NO_HEAPS, Tidiness.CLEAR_CORNERS]
    else:  # what the user has begun or bounded may need its corners heaped
        degrees = list(Tidiness)
    if brief.is_mini and not brief.has_pair:
        return [Compromise(degree, Placement.ANYWHERE) for degree in degrees]
    if not brief.included:
        return list(map(Compromise, degrees))
    # A word with no partner needs a long slot as its image, and the rows soon run out.
    may_turn = brief.rules.style == "american" and not brief.has_pair
    later = Placement.EITHER_WAY if may_turn else Placement.ACROSS
    return [
        Compromise(degrees[0]),
        *(Compromise(degree, later) for degree in degrees[1:]),
        Compromise(degrees[-1], Placement.ANYWHERE),
    ]


def with_usual_bounds(brief: Brief, budget: Budget) -> tuple[Brief, Taste]:
    """Adds as many as leave a pattern. Refuses a brief that is proved to have none."""
    customary, taste = usual(brief)
    given = brief.bounds
    blocks, words, length = map(_merged, given, customary)
    if not all(length.admits(len(brief.lexicon.spelling.letters(w))) for w in brief.fixed_words):
        length = given.length
    whole = replace(brief, bounds=Bounds(blocks, words, length))
    if _is_ordinary(brief):
        return whole, taste
    for bounds in dict.fromkeys(
        [
            whole.bounds,
            Bounds(given.blocks, words, length),
            Bounds(blocks, given.words, given.length),
            given,
        ]
    ):
        verdict = has_pattern(replace(brief, bounds=bounds), budget)
        if verdict or (verdict is None and (bounds == given or _is_blank(brief))):
            break
    else:
        raise InputError(_why_no_pattern(brief, budget))
    if dropped := [one.name for one, two in zip(bounds, whole.bounds, strict=True) if one != two]:
        notify(f"the usual {' and '.join(dropped)} will not do here, so any is allowed")
    return replace(brief, bounds=bounds), taste


def _merged(given: Bound, usual: Bound) -> Bound:
    """An end that is not given is the usual one, unless that lies beyond the other end."""
    least, most = given.least, given.most
    if least is None and usual.least is not None and given.admits(usual.least):
        least = usual.least
    if most is None and usual.most is not None and given.admits(usual.most):
        most = usual.most
    return Bound(given.name, least, most)


def _is_blank(brief: Brief) -> bool:
    return not brief.givens and all(bound.is_open for bound in brief.bounds)


def _is_ordinary(brief: Brief) -> bool:
    """Whether it is a large blank square, for which the usual bounds are known to do."""
    is_square = brief.sides[0] == brief.sides[1] > 10
    is_stocked = len(brief.lengths) > 8
    return is_square and _is_blank(brief) and is_stocked and brief.rules.style != "british"


def _why_no_pattern(brief: Brief, budget: Budget) -> str:
    size = "x".join(map(str, brief.sides))
    patterns = f"no {brief.rules.style.title()} {size} pattern"
    if brief.givens:
        patterns += " with the grid's letters and blocks"
    if not all(bound.is_open for bound in brief.bounds):
        patterns += " within the bounds"
    if has_pattern(replace(brief, included=()), budget) is False:
        return f"there is {patterns} and the word list's lengths"
    for word in brief.included:
        if has_pattern(replace(brief, included=(word,)), budget) is False:
            return f"{patterns} has a place for {''.join(word)!r}"
    return f"{patterns} has places for all the included words"
