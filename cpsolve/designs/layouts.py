"""Placing theme entries as a constructor would: across, in mirrored places, and apart."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import NamedTuple, TypeVar

from cpsolve.designs.brief import Brief, Spelled, agrees, places_for, written
from cpsolve.designs.conventions import Placement
from cpsolve.patterns.pattern import Cell, Sides
from cpsolve.patterns.rules import Rules

_TRIES = 8
_LEAST_GAP = 2
"""Between the rows of two entries."""
_LEAST_SIDE_WITH_MARGINS = 11
"""In a grid as tall as this, the two outer rows have no theme entry."""

Slot = tuple[Cell, ...]
Group = tuple[tuple[Spelled, Slot], ...]
"""A word and its slot, or two words that are each other's image."""
T = TypeVar("T")


class Layout(NamedTuple):
    brief: Brief
    """With the placed words among its givens, and only the others still included."""
    groups: tuple[Group, ...] = ()


def lay_out(
    brief: Brief, placement: Placement, chance: random.Random, parent: Layout | None = None
) -> Layout:
    """Places as many included words as there is room for. Of a parent, it moves one group."""
    if placement is Placement.ANYWHERE:
        return Layout(brief)
    words = [word for word in brief.included if not _is_begun(word, brief)]
    layouts = []
    for _ in range(_TRIES):
        kept = chance.sample(parent.groups, len(parent.groups))[1:] if parent else []
        layouts.append(_Placer(brief, placement, chance).layout(words, kept))
        if len(layouts[-1].brief.included) == len(brief.included) - len(words):
            break
    return min(layouts, key=lambda layout: len(layout.brief.included))


def _is_begun(word: Spelled, brief: Brief) -> bool:
    """Whether the grid has half of its letters somewhere, so that its place is chosen."""
    places = places_for(word, brief.givens, brief.sides) if brief.givens else ()
    for place in places:
        letters = [cell for cell, contents in place.items() if contents <= set(word)]
        if 2 * sum(cell in brief.givens for cell in letters) >= len(word):
            return True
    return False


class _Placer:
    def __init__(self, brief: Brief, placement: Placement, chance: random.Random) -> None:
        self._brief = brief
        self._may_go_down = placement is Placement.EITHER_WAY
        self._chance = chance
        self._givens = brief.givens
        self._groups: list[Group] = []

    def layout(self, words: list[Spelled], kept: list[Group]) -> Layout:
        for group in kept:
            self._add(group)
        by_length = groupby(sorted(self._shuffled(self._loose(words)), key=len, reverse=True), len)
        alike = [list(equals) for _, equals in by_length]
        odd_ones = [equals.pop() for equals in alike if len(equals) % 2]
        for word in () if self._may_go_down else self._shuffled(odd_ones):
            self._place([word], "own image")
        for equals in alike:
            for pair in zip(equals[::2], equals[1::2], strict=True):
                self._place(pair, "pair")
        for kind in ["any"] if self._may_go_down else ["own image", "any"]:
            for word in self._loose(words):
                self._place([word], kind)
        loose = tuple(self._loose(self._brief.included))
        return Layout(replace(self._brief, givens=self._givens, included=loose), (*self._groups,))

    def _loose(self, words: Sequence[Spelled]) -> list[Spelled]:
        placed = {word for group in self._groups for word, _ in group}
        return [word for word in words if word not in placed]

    def _shuffled(self, items: list[T]) -> list[T]:
        return self._chance.sample(items, len(items))

    def _place(self, words: Sequence[Spelled], kind: str) -> None:
        brief = self._brief
        options = _slots_by_kind(brief.rules, brief.sides, len(words[0]), self._may_go_down)[kind]
        for slots in self._shuffled(options):
            group = tuple(zip(words, slots, strict=True))
            if self._is_apart(group) and self._add(group):
                return

    def _is_apart(self, group: Group) -> bool:
        rows, taken = _rows_of(group), set().union(*map(_rows_of, self._groups))
        return all(abs(a - b) >= _LEAST_GAP for a in rows for b in taken | rows - {a})

    def _add(self, group: Group) -> bool:
        """False, and nothing changes, if it contradicts the givens so far."""
        givens = dict(self._givens)
        rows, columns = map(range, self._brief.sides)
        for word, ((row, column), *_, (last_row, _)) in group:
            place = (
                written(word, [(row, c) for c in columns], column)
                if row == last_row
                else written(word, [(r, column) for r in rows], row)
            )
            if not agrees(place, givens):
                return False
            givens |= place
        self._givens = givens
        self._groups.append(group)
        return True


def _rows_of(group: Group) -> set[int]:
    """Of its words across."""
    return {first for _, ((first, _), *_, (last, _)) in group if first == last}


@cache
def _slots_by_kind(
    rules: Rules, sides: Sides, length: int, may_go_down: bool
) -> dict[str, list[list[Slot]]]:
    """Any slot, those that are their own image, and each other one with an image of it."""
    slots = list(_slots_across(rules, sides, length))
    if may_go_down:
        transposed = _slots_across(rules, (sides[1], sides[0]), length)
        slots += (tuple((row, column) for column, row in slot) for slot in transposed)
    kinds: dict[str, list[list[Slot]]] = {"any": [], "own image": [], "pair": []}
    for slot in slots:
        by_cell = (rules.images(cell, sides).values() for cell in slot)
        images = {tuple(sorted(image)) for image in zip(*by_cell, strict=True)} - {slot}
        kinds["any"].append([slot])
        kinds["own image"] += [] if images else [[slot]]
        kinds["pair"] += ([slot, image] for image in sorted(images))
    return kinds


def _slots_across(rules: Rules, sides: Sides, length: int) -> Iterator[Slot]:
    """Those that are centred, or leave either no room or a word's beside them."""
    margin = 2 if sides[0] >= _LEAST_SIDE_WITH_MARGINS else 0
    for row in range(margin, sides[0] - margin):
        for start in range(sides[1] - length + 1):
            room = min(start, sides[1] - length - start)
            if room == 0 or room > rules.shortest_word or 2 * start + length == sides[1]:
                yield tuple((row, start + k) for k in range(length))
