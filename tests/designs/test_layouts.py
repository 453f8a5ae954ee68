"""Where the included words go, before any pattern is chosen."""

import random

import pytest

import cpsolve
from cpsolve.designs.brief import Wishes, make_brief
from cpsolve.designs.conventions import Placement
from cpsolve.designs.layouts import lay_out
from cpsolve.patterns.bounds import Bounds
from cpsolve.patterns.rules import USUAL_SYMMETRY, Rules

UNPAIRED = ["sunlight", "moonlight", "constellation"]


def brief_of(theme):
    words, rules = cpsolve.load_words("builtin:everyday"), Rules("american", USUAL_SYMMETRY, True)
    wishes = Wishes(theme, [], [], "rank", None)
    return make_brief(15, words, rules, Bounds.of(*[None] * 6), wishes)


@pytest.mark.parametrize(
    ("placement", "directions"),
    [(Placement.ACROSS, {"across"}), (Placement.EITHER_WAY, {"across", "down"})],
)
def test_each_word_is_written_in_its_slot_in_a_direction_that_is_allowed(placement, directions):
    brief, chance, seen = brief_of(UNPAIRED), random.Random(1), set()
    for _ in range(20):
        layout = lay_out(brief, placement, chance)
        slots = dict(place for group in layout.groups for place in group)
        assert sorted(map("".join, slots)) == sorted(UNPAIRED)
        for word, slot in slots.items():
            assert [layout.brief.givens[cell] for cell in slot] == [{letter} for letter in word]
            seen.add("across" if slot[0][0] == slot[-1][0] else "down")
    assert seen == directions


def test_a_child_moves_at_most_one_word_or_pair_of_its_parent():
    brief, chance = brief_of([*UNPAIRED, "telescope"]), random.Random(1)
    parent = lay_out(brief, Placement.ACROSS, chance)
    children = [lay_out(brief, Placement.ACROSS, chance, parent) for _ in range(20)]
    assert sorted(map(len, parent.groups)) == [1, 1, 2]
    assert max(len({*child.groups} - {*parent.groups}) for child in children) == 1
    assert not any(child.brief.included for child in children)
