from itertools import groupby, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpsolve.patterns.automaton import DEAD, at_block, derive, through
from cpsolve.patterns.blocks import cut_into_blocks
from cpsolve.patterns.rules import Rules


def pairs_in(blocks):
    def members(classes):
        return [index for index in range(32) if classes >> index & 1]

    return [
        pair
        for first, second in blocks
        for sides in {(first, second), (second, first)}
        for pair in product(*map(members, sides))
    ]


@pytest.mark.parametrize(
    ("style", "symbols", "half"), [("british", (0, 1, 2), 4), ("american", (0, 2), 6)]
)
def test_automaton_accepts_exactly_the_valid_lines(style, symbols, half):
    allows = Rules(style, "rotation", True).allows
    lines = derive(
        allows, half, [at_block(allows), through(allows, (False,)), through(allows, (True,))]
    )

    def line_class(cells, joint):
        state = 0
        for depth, symbol in enumerate(cells):
            if (state := lines.states[depth][state].next[symbol]) == DEAD:
                return DEAD
        return joint.exits[state]

    for middle in symbols:
        joint = lines.joints[middle]
        fitting = set(pairs_in(joint.blocks))
        for first, second in product(product(symbols, repeat=half), repeat=2):
            runs = groupby((*first, middle, *reversed(second)), bool)
            valid = all(allows(tuple(cell == 2 for cell in run)) for white, run in runs if white)
            assert ((line_class(first, joint), line_class(second, joint)) in fitting) == valid


@given(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7))))
def test_blocks_cover_each_fitting_pair_once(pairs):
    pairs |= {(second, first) for first, second in pairs}
    partners = [sum(1 << b for a, b in pairs if a == index) for index in range(8)]
    blocks = cut_into_blocks(partners)
    assert sorted(pairs_in(blocks)) == sorted(pairs)
    assert all(first == second or not first & second for first, second in blocks)
