"""A uniform random order of a problem's fills, by bottom-k sampling: only its head is held.

Each fill gets a seeded hash of its letters, and the lowest hashes come first. So every order is
equally likely, and none depends on the order in which a search finds the fills.
"""

import random
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from cpsolve.problem.fill import Fill
from cpsolve.search.core.packed import PackedFills
from cpsolve.search.core.search import Search
from cpsolve.search.select.variety import Chooser

# When fills may be passed over, a search keeps at least this many, to save searching again.
_RESERVE = 20_000

_Hashes = NDArray[np.uint64]


def draw_uniformly(search: Search, chooser: Chooser, seed: int) -> Iterator[Fill]:
    """What the chooser takes from the order."""
    variety = chooser.variety
    size = max(variety.limit, _RESERVE) if variety.is_choosy else variety.limit
    while not chooser.is_done:
        # `min_gap` may bar the whole head for now, so a second head finds the very next fill.
        heads = [_Head(size, chooser.could_take_later), _Head(1, chooser.can_take)]
        heads = heads if chooser.given else [_Head(size, None)]
        for batch in search.batches():
            hashes = _hashes_of(batch, seed)
            for head in heads:
                head.offer(batch, hashes)
        fills = heads[0].fills()
        given = chooser.given
        for fill in heads[1].fills() if given else ():
            chooser.take(fill)
            yield fill
        if chooser.is_done:
            return
        yield from chooser.choose([fill for fill in fills if not chooser.has_given(fill)])
        if len(fills) < size or chooser.given == given:
            return


class _Head:
    """The fills with the lowest hashes, of those that pass a test."""

    def __init__(self, size: int, test: Callable[[Fill], bool] | None) -> None:
        self._size = size
        self._test = test
        self._held: list[tuple[int, PackedFills]] = []
        self._highest = 2**64 - 1

    def offer(self, batch: PackedFills, hashes: _Hashes) -> None:
        for place in np.flatnonzero(hashes <= np.uint64(self._highest)).tolist():
            hashed = int(hashes[place])
            if hashed > self._highest:
                continue
            one = batch.slice(place, place + 1)
            if self._test is None or self._test(next(one.fills())):
                self._held.append((hashed, one))
                if len(self._held) == 2 * self._size:
                    self._trim()
                    self._highest = self._held[-1][0]

    def fills(self) -> list[Fill]:
        self._trim()
        return [fill for _, one in self._held for fill in one.fills()]

    def _trim(self) -> None:
        self._held = sorted(self._held, key=lambda held: (held[0], held[1].records))[: self._size]


def _hashes_of(batch: PackedFills, seed: int) -> _Hashes:
    """Stirs in each eight bytes of a record, and a key, with the mixer of SplitMix64."""
    records = np.frombuffer(batch.records, np.uint8).reshape(batch.size, -1)
    padded = np.zeros((batch.size, (records.shape[1] // 8 + 2) * 8), np.uint8)
    padded[:, : records.shape[1]] = records
    keys = random.Random(str(seed))  # as a number, -1 would be the same seed as 1
    hashes = np.zeros(batch.size, np.uint64)
    for chunk in padded.view("<u8").T:
        hashes ^= chunk
        hashes += np.uint64(keys.getrandbits(64))
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            hashes ^= hashes >> np.uint64(shift)
            hashes *= np.uint64(factor)
    return hashes
