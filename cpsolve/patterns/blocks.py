"""Cuts the table of which classes fit which into a few solid blocks.

Within a block, every class of one set fits every class of the other. So the join can add up the
quadrants of each set first, and pair the two sums once, in place of pairing class with class.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Block(NamedTuple):
    """Two bit sets of classes, equal or disjoint. It covers their pairs in both orders."""

    first: int
    second: int


def cut_into_blocks(partners: Sequence[int]) -> list[Block]:
    """Blocks that cover each fitting pair exactly once. Any would do; large ones are faster."""
    left = list(partners)
    blocks = []
    while any(left):
        block = max(_candidates(left), key=_saving)
        blocks.append(block)
        for own, other in (block, block[::-1]):
            for member in _members(own):
                left[member] &= ~other
    return blocks


def _candidates(partners: list[int]) -> Iterator[Block]:
    shared: set[int] = set()
    for row in partners:
        shared |= {row} | {row & other for other in shared}
    for first in sorted(shared - {0}):
        second = sum(1 << index for index, row in enumerate(partners) if row & first == first)
        common = first & second
        for block in (Block(common, common), Block(first & ~common, second)):
            if block.first:
                yield block


def _saving(block: Block) -> float:
    """Pairs covered for each class that has to be read."""
    first, second = block.first.bit_count(), block.second.bit_count()
    return first * second / (first + second)


def _members(classes: int) -> Iterator[int]:
    return (index for index in range(classes.bit_length()) if classes >> index & 1)
