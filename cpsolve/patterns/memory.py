"""How much memory a count takes, so that one that cannot fit is refused before it starts."""

import math
from typing import NamedTuple

from cpsolve.errors import InputError
from cpsolve.patterns.rules import Rules

LARGEST_MACHINE = 2e12
"""Bytes assumed of a machine whose memory is not known."""

_MEGABYTE = 10**6
_OVERHEAD = 60 * _MEGABYTE


class _Growth(NamedTuple):
    """A measured peak, rounded up, and an estimate of its growth from one odd size to the next."""

    size: int
    megabytes: int
    factor: int


_GROWTH = {
    ("quadrants", "american", "rotation"): _Growth(21, 1800, 8),
    ("quadrants", "british", "rotation"): _Growth(15, 350, 20),
    ("quadrants", "american", "mirror"): _Growth(21, 120, 6),
    ("quadrants", "british", "mirror"): _Growth(17, 180, 9),
    ("rows", "american", "rotation"): _Growth(13, 40, 40),
    ("rows", "british", "rotation"): _Growth(11, 70, 80),
    ("rows", "american", "mirror"): _Growth(15, 5, 10),
    ("rows", "british", "mirror"): _Growth(15, 50, 15),
}


def bytes_per_worker(method: str, size: int, rules: Rules) -> float:
    growth = _GROWTH[method, rules.style, rules.symmetry]
    scale = math.pow(growth.factor, (size - growth.size) / 2)
    return _OVERHEAD + growth.megabytes * _MEGABYTE * scale


def machine_bytes() -> float:
    """The memory that this process may use, in its container, batch job or machine."""
    import proclimits

    budget = proclimits.get_memory_budget()
    return budget.limit if budget else proclimits.get_machine_memory_bytes() or LARGEST_MACHINE


def workers_that_fit(method: str, size: int, rules: Rules, memory: float) -> int:
    """How many workers there is room for in so many bytes. Refuses if that is none."""
    each = bytes_per_worker(method, size, rules)
    if each > memory:
        raise InputError(
            f"counting {rules.style.title()} {size}x{size} patterns by {method} needs about "
            f"{each / 1e9:,.1f} GB of memory, and there is at most {memory / 1e9:,.1f} GB"
        )
    return int(memory / each)
