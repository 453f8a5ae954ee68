"""Screening images in bulk keeps just the fills that evaluating each would."""

import pytest
from brute_force import all_fills
from hypothesis import given, settings
from inline import fills_on
from problems import problems_with_rules

import cpsolve
from cpsolve.search import fill_task

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")


@settings(max_examples=200)
@given(problems_with_rules())
def test_any_rules(case):
    problem, alphabet = case
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fill_task, "_FEWEST_SCREENED", 1)
        assert fills_on("native", problem, cubes=1) == all_fills(problem, alphabet)


@pytest.mark.parametrize(
    "make_rule",
    [
        lambda p: p.rows[0].matches(".a."),
        lambda p: p[0, 1] == p[2, 0],
        lambda p: p.rows[0].occurrences("e") + p.rows[1].occurrences("a") == 1,
    ],
)
def test_lopsided_rules_with_many_fills(make_rule):
    words = cpsolve.load_words().top(300)
    both = cpsolve.square(3, words, orientations="all")
    grids = {fill.rows for fill in cpsolve.solve(both.add(make_rule(both)))}
    pairs = {frozenset([rows, tuple(map("".join, zip(*rows, strict=True)))]) for rows in grids}
    one = cpsolve.square(3, words)
    assert len(fills_on("native", one.add(make_rule(one)), cubes=1)) == len(pairs) < len(grids)
