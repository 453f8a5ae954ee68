import warnings
from collections import Counter
from itertools import combinations, product
from types import SimpleNamespace

import pytest
from small_lists import THREES
from support import LARGE_GRID, cli, succeeds

import cpsolve
from cpsolve.formula.presolve import presolve
from cpsolve.problem.grid import CrosswordGrid
from cpsolve.problem.problem import statement_of
from cpsolve.search.core import reach
from cpsolve.search.core.compiled import Compiled
from cpsolve.search.select import forecast


def chi_square_is_plausible(counts, cells):
    """By the Wilson-Hilferty approximation, at about one chance in a thousand on either side."""
    expected = counts.total() / len(cells)
    statistic, freedom = sum((counts[c] - expected) ** 2 / expected for c in cells), len(cells) - 1
    spread = 2 / (9 * freedom)
    return abs((statistic / freedom) ** (1 / 3) - 1 + spread) / spread**0.5 < 3.1


def lopsided():
    """Most fills have one first row, and so lie in one cube."""
    tails = [f"{a}{b}" for a, b in product("bcdef", "bcdef")]
    words = ["aa", *(f"a{x}" for x in "bcdef"), *tails, "xy", "zw", "xz", "yw"]
    problem = cpsolve.square(2, words, kind="any", orientations="all")
    return problem.add(problem.rows[0].uses(["aa", "xy", "xz"]))


@pytest.mark.slow
@pytest.mark.parametrize("problem", [cpsolve.square(3, THREES[:28], kind="any"), lopsided()])
def test_every_fill_is_as_likely(problem):
    every = list(cpsolve.solve(problem))
    assert len(every) > 15
    draws = (cpsolve.sample(problem, seed=n, uniform=True, jobs=1) for n in range(12 * len(every)))
    counts = Counter(map(next, draws))
    assert counts.keys() == set(every)
    assert chi_square_is_plausible(counts, every)
    assert not chi_square_is_plausible(counts + Counter({every[0]: 40}), every)


@pytest.mark.slow
def test_every_ordered_pair_is_as_likely():
    problem = cpsolve.square(2, ["aa", "ab", "ba"], kind="any", orientations="all")
    pairs = [pair for pair in product(cpsolve.solve(problem), repeat=2) if pair[0] != pair[1]]
    draws = (cpsolve.sample(problem, limit=2, seed=n, uniform=True, jobs=1) for n in range(400))
    assert chi_square_is_plausible(Counter(map(tuple, draws)), pairs)


def test_a_seed_means_the_same_on_any_jobs_and_backend():
    problem = cpsolve.square(3, cpsolve.load_words().top(150))
    ways = [{"jobs": 1}, {"jobs": 3}, {"backend": "native:general"}, {"backend": "sat", "jobs": 1}]
    first, *others = (list(cpsolve.sample(problem, limit=9, seed=1, **way)) for way in ways)
    assert len(set(first)) == 9
    assert others == [first] * 3
    assert list(cpsolve.sample(problem, limit=9, seed=-1)) != first


@pytest.mark.slow
def test_the_command_names_the_seed_that_it_drew():
    result = cli("sample", 4, "--top", 600)
    assert "uniform" not in result.stderr
    assert succeeds("sample", 4, "--top", 600, "--seed", result.stderr.split()[-1]) == result.stdout


@pytest.fixture
def crossword(tmp_path):
    (tmp_path / "large.grid").write_text("\n".join(LARGE_GRID))
    return tmp_path / "large.grid"


def test_out_of_reach_the_fills_differ_throughout_and_say_so(crossword):
    problem = cpsolve.Problem(crossword)
    with pytest.warns(cpsolve.Notice, match="not uniform"):
        fills, again = (list(cpsolve.sample(problem, limit=4, seed=1, jobs=n)) for n in (1, 2))
    assert fills == again
    for one, other in combinations(fills, 2):
        assert sum(map(str.__eq__, one.words, other.words)) < len(one.words) / 4


@pytest.mark.slow
def test_uniform_insists(crossword):
    result = cli("sample", crossword, "--uniform", "--time-limit", 1)
    assert (result.returncode, result.stdout) == (3, "")


def stair(top):
    rows = ["###....", "##.....", "#......", ".......", "......#", ".....##", "....###"]
    grid = CrosswordGrid([[cell == "." for cell in row] for row in rows])
    return cpsolve.Problem(grid, cpsolve.load_words("builtin:everyday").top(top))


@pytest.mark.slow
def test_the_seeds_that_were_uniform_in_the_release_still_are(monkeypatch):
    """The figures are those of commit ba2b364."""
    given = stair(3000)
    given.add(max(given.slots, key=len).matches("stories"))
    formula = presolve(Compiled(statement_of(given)).formula)
    assert reach._words_tried(formula, 1e13) == pytest.approx(1.68e5, rel=0.01)

    monkeypatch.setattr(reach, "_MOST_WITH_BLOCKS", 1e8)  # which only presolve brings this under
    narrowed = stair(4000)
    (fill,) = cpsolve.sample(narrowed.add(narrowed.occurrences("e") == 0), seed=5, jobs=1)
    assert " ".join(fill.rows) == "###cult ##mania #cation motions aprons# irons## mans###"


@pytest.mark.parametrize(
    ("share", "seconds_left", "told"),
    [(0.1, 600, "about 10.0 min"), (0.1, None, "about 18 s"), (0, None, "probably over 98 s")],
)
def test_a_slow_draw_tells_its_time_once(monkeypatch, share, seconds_left, told):
    clock, passed_on = SimpleNamespace(now=0, monotonic=lambda: clock.now), []
    monkeypatch.setattr(forecast, "time", clock)
    watcher = forecast.Forecast(passed_on.append)
    report = cpsolve.Progress(share, 0, seconds_left, parts=100)
    with warnings.catch_warnings(record=True, action="always") as notices:
        watcher.begin(jobs=2)
        watcher(report)
        clock.now = 2
        watcher(cpsolve.Progress(0.9, 0, 0.2))
        assert not notices
        watcher(report)
        watcher(report)
    (notice,) = notices
    assert f"will take {told}: " in str(notice.message)
    assert len(passed_on) == 4


def test_a_draw_names_the_quick_way(monkeypatch):
    monkeypatch.setattr(forecast, "_SECONDS_TO_JUDGE", 0)
    monkeypatch.setattr(forecast, "_SECONDS_WORTH_TELLING", 0)
    with pytest.warns(cpsolve.Notice, match=r"solve\(problem, limit=1, seed=N\)"):
        assert len(list(cpsolve.sample(cpsolve.square(3, THREES)))) == 1
