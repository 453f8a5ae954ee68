"""A problem is lowered once, and can then be narrowed and bounded."""

from collections import Counter

import pytest
from brute_force import all_fills
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from inline import Inline
from problems import problems_with_rules
from small_lists import THREES
from support import LARGE_GRID, write_words

import cpsolve
from cpsolve.execution.budget import Budget
from cpsolve.execution.options import RunOptions
from cpsolve.search.core.search import Search

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")


class Counted(cpsolve.Rule):
    """The first cell is not a Z."""

    def __init__(self):
        self.lowerings = 0

    def holds(self, fill):
        return fill.letters[0] != "z"

    def lower(self, lowering):
        self.lowerings += 1
        lowering.allow([0], [[letter] for letter in lowering.alphabet if letter != "z"])


QUESTIONS = {
    "count": cpsolve.count,
    "best": lambda p: list(cpsolve.best(p, max_word_uses=1)),
    "sample": lambda p: list(cpsolve.sample(p, limit=50, min_gap=1)),
    "candidates": lambda p: cpsolve.candidates(p, "row1"),
    "crosscheck": lambda p: cpsolve.crosscheck(p, ["native", "native:general"]),
    "on sat": lambda p: cpsolve.count(p, backend=Inline("sat"), jobs=1),
    "explain": lambda p: cpsolve.explain(p.add(p.includes("cat"), p.occurrences("c") == 0)),
}


@pytest.mark.parametrize("has_objective", [False, True])
@pytest.mark.parametrize("question", QUESTIONS)
def test_a_question_lowers_its_problem_once(question, has_objective):
    problem = cpsolve.square(3, THREES, kind="any").add(rule := Counted())
    if has_objective:
        problem.maximize(problem.occurrences("e"))
    assert QUESTIONS[question](problem)
    assert rule.lowerings == 1


@pytest.mark.slow
def test_so_do_the_others(tmp_path):
    large = cpsolve.Problem(write_words(tmp_path / "grid", LARGE_GRID), "builtin:everyday")
    large.add(rule := Counted())
    assert len(list(cpsolve.sample(large, limit=3, max_word_uses=1))) == 3
    small = cpsolve.square(3, THREES, kind="any").add(rule)
    assert cpsolve.estimate(small).count
    assert cpsolve.certify(small.maximize(small.occurrences("e")), tmp_path / "proof", jobs=1).fills
    # A certificate's formula is lowered apart from the search for the best value. Its seal and its
    # claim each record a custom rule's calls.
    assert rule.lowerings == 3 + 1 + 2


@pytest.mark.slow
@settings(max_examples=100)
@given(problems_with_rules(objectives=False), st.integers(0, 11), st.integers(1, 3))
def test_narrowing_keeps_just_the_fills_that_pass_in_the_orientation_that_they_had(
    case, slot, most
):
    problem, alphabet = case
    line = problem.grid.slots[slot % len(problem.slots)]

    def keep(word):
        return Counter(word)["a"] < most

    search = Search.of(problem, "native", Budget(), RunOptions(1))
    assume(search.compiled.has_table(line))
    narrowed = search.over(search.compiled.narrowed([line], keep))
    every = all_fills(problem, alphabet)
    expected = [letters for letters in every if keep([letters[cell] for cell in line])]
    assert sorted(fill.letters for fill in narrowed.fills()) == expected
    assert search.count() == len(every)


def test_two_lines_on_the_same_cells_are_both_narrowed():
    grid = cpsolve.Grid([(0, 1, 0), (0, 1, 1)])
    problem = cpsolve.Problem(grid, ["aba", "abb", "bab", "baa", "aca", "acc"], kind="any")
    search = Search.of(problem, "reference", Budget(), RunOptions(1))
    narrowed = search.compiled.narrowed(grid.slots, lambda word: word not in ("aba", "baa"))
    assert search.count() == 3
    assert [fill.letters for fill in search.over(narrowed).fills()] == [("a", "c")]
