"""Optimising by neighbourhoods."""

import pytest
from brute_force import all_fills
from hypothesis import given, settings
from hypothesis import strategies as st
from problems import problems_with_rules
from support import cli, write_words

import cpsolve
from cpsolve.execution.options import RunOptions
from cpsolve.formula.passes import to_formula
from cpsolve.formula.primitives import ALL_PRIMITIVES
from cpsolve.search import annealing, worths

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")

OBJECTIVES = [
    lambda p: p.weighted({"a": 3, "b": -2}),
    lambda p: sum(slot.rank() for slot in p.slots) + 7,
    lambda p: p.slots[0].value(lambda word: word.count("ab")) * 5 - p.occurrences("b"),
    lambda p: (
        p.slots[-1].rank() + 4 * p.distinct_letters() + cpsolve.maximum([p.slots[0].rank(), 2])
    ),
]


@settings(max_examples=100)
@given(
    problems_with_rules(objectives=False),
    st.sampled_from(OBJECTIVES),
    st.booleans(),
    st.sampled_from([2, 48]),
)
def test_from_the_worst_fill_each_is_better_and_the_last_is_best(case, objective, is_max, levels):
    problem, alphabet = case
    problem.orientations = "all"
    every = all_fills(problem, alphabet)
    if not every:
        return
    (problem.maximize if is_max else problem.minimize)(objective(problem))
    statement = problem.statement()
    score = statement.objective.score.value
    fills = [min(map(statement.fill, every), key=score)]
    formula = to_formula(statement, ALL_PRIMITIVES).formula
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(annealing, "_FIRST_ROUND_SECONDS", 0.005)
        patch.setattr(annealing, "_SHARE_FOR_PROOF", 10)
        patch.setattr(annealing, "_FIRST_SIZE", 3)
        patch.setattr(worths, "_MOST_LEVELS", levels)
        fills += annealing.ever_better(statement, formula, fills[0], RunOptions())
    assert all(fill.letters in every for fill in fills)
    assert list(map(score, fills)) == sorted(set(map(score, fills)))
    assert score(fills[-1]) == max(map(score, map(statement.fill, every)))


@pytest.fixture
def grid(tmp_path):
    rows = ["....#....#...."] * 2 + ["........#....."] + ["###...###...##"]
    return write_words(tmp_path / "large.grid", rows + rows[:3])


def test_a_large_grid_improves_throughout_and_reports(grid):
    problem = cpsolve.Problem(grid, "builtin:everyday")
    problem.maximize(problem.occurrences("e"))
    seen, stages = [], set()

    def watch(better):
        seen.append(better)
        if sum(map(str.__ne__, seen[0].fill.words, better.fill.words)) > 0.8 * len(problem.slots):
            raise cpsolve.Incomplete(cpsolve.Status.INTERRUPTED)

    best = cpsolve.optimize(
        problem, time_limit=100, on_better=watch, progress=lambda p: stages.add(p.stage[:9])
    )
    assert sum(map(str.__eq__, seen[0].fill.words, best.fill.words)) < 0.2 * len(problem.slots)
    assert seen[0].value < best.value == best.fill.letters.count("e") < best.bound
    assert not best.proved
    assert "improving" in stages


def test_reaching_the_ceiling_is_a_proof(grid):
    problem = cpsolve.Problem(grid, "builtin:everyday")
    problem.maximize(problem.slots[0].occurrences("z") - 9 * problem.slots[0][1:].occurrences("z"))
    best = cpsolve.optimize(problem, time_limit=100)
    assert (best.value, best.proved) == (1, True)


def test_the_command_lists_the_weakest_entries(tmp_path):
    scores = ["cart;50", "ear;20", "bad;60", "cab;55", "red;50", "ta;5", "ro;10"]
    words = write_words(tmp_path / "words.txt", scores)
    grid = write_words(tmp_path / "grid.txt", ["....#", ".#...", "...#."])
    result = cli("optimize", grid, "--words", words, "--maximize", "score")
    assert "weakest entries: 3D ta (5), 5D ro (10), 4A ear (20), " in result.stderr
