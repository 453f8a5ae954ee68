"""Dividing a search among machines that share no network.

Each machine works out the whole division for itself, so nothing in it may depend on the jobs, the
seed or the processor. Weights are therefore made only by operations that IEEE 754 rounds exactly:
no `log`, `exp` or `pow`, and `fsum` for `sum`, whose rounding changed in Python 3.12.
"""

import hashlib
import heapq
import json
from dataclasses import replace
from typing import NamedTuple

from cpsolve.backends.base import Backend, Request, Strategy
from cpsolve.formula.passes import Lowered
from cpsolve.formula.primitives import Cube
from cpsolve.formula.storage import to_data
from cpsolve.search.core.cubes import split

# Errors in the weights even out over many cubes, but a solver pays for each.
_NATIVE_CUBES_PER_SHARE, _SOLVER_CUBES_PER_SHARE = 256, 16
_MOST_CUBES = 200_000
_FINGERPRINT_DIGITS = 8


class Share(NamedTuple):
    strategy: Strategy
    cubes: list[tuple[Cube, float]]
    """Each with its fraction of the whole search's work."""
    fingerprint: str
    """The same for all the shares of one division."""


def share_of(lowered: Lowered, backend: Backend, part: tuple[int, int]) -> Share:
    from cpsolve import __version__

    number, shares = part
    strategy = backend.strategy(lowered.formula, Request(small_cubes=True))
    each = _NATIVE_CUBES_PER_SHARE if backend.on_threads else _SOLVER_CUBES_PER_SHARE
    strategy = replace(strategy, cubes=max(strategy.cubes, min(each * shares, _MOST_CUBES)))
    cubes = split(lowered.formula, strategy, seed=None)
    owners = _deal([weight for _, weight in cubes], shares)

    facts = [__version__, strategy.name, backend.version, strategy.tuning, shares, owners]
    digest = hashlib.sha256(json.dumps([*facts, to_data(lowered.formula), lowered[1]]).encode())
    digest.update(b"\n".join(cube.encode() for cube, _ in cubes))
    own = [cube for cube, owner in zip(cubes, owners, strict=True) if owner == number]
    return Share(strategy, own, digest.hexdigest()[:_FINGERPRINT_DIGITS])


def _deal(weights: list[float], shares: int) -> list[int]:
    """List scheduling: each cube in turn goes to the lightest share. Neighbouring cubes are
    misjudged alike, so this gives them to different shares."""
    loads = [(0.0, number) for number in range(1, shares + 1)]
    owners = []
    for weight in weights:
        load, number = loads[0]
        heapq.heapreplace(loads, (load + weight, number))
        owners.append(number)
    return owners
