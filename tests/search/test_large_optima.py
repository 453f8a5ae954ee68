"""Optimising grids that are too large to search whole."""

import pytest
from support import LARGE_GRID, cli, write_words

import cpsolve

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")


@pytest.fixture
def grid(tmp_path):
    return write_words(tmp_path / "large.grid", LARGE_GRID)


@pytest.mark.slow
@pytest.mark.parametrize("has_predicate", [False, True])
def test_a_large_grid_gets_a_good_fill_and_reports_it(grid, has_predicate):
    problem = cpsolve.Problem(grid, "builtin:everyday")
    ordinary = next(cpsolve.solve(problem, limit=1)).letters.count("e")
    problem.maximize(problem.occurrences("e"))
    if has_predicate:
        problem.require(lambda fill: "j" not in fill.letters)

    def stop_at_a_good_fill(progress):
        if progress.stage.startswith("improving on ") and int(progress.stage[13:]) > 2 * ordinary:
            raise cpsolve.Incomplete(cpsolve.Status.INTERRUPTED)

    best = cpsolve.optimize(problem, jobs=1, time_limit=30, progress=stop_at_a_good_fill)
    assert 2 * ordinary < best.value == best.fill.letters.count("e") < best.bound
    assert (best.proved, best.reason) == (False, "interrupted")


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
