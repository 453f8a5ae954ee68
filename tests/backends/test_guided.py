"""The guided engine, alone and taking turns with propagation."""

import random
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

import pytest
from lowered import to_formula
from problems import _Picker, random_problems

import cpsolve
from cpsolve.backends.base import Request, Settings
from cpsolve.backends.native import guided, guided_join, portfolio
from cpsolve.backends.registry import find_backend
from cpsolve.formula.primitives import ALL_PRIMITIVES, Cube
from cpsolve.kernels import _grids
from cpsolve.search.optimize.stages import is_in_order

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")

PATTERN = ["...#.....", "...#.....", ".........", "##...#...", "....#....", "...#...##"]
PATTERN += [".........", ".....#...", ".....#..."]
TILES = {"q": 10, "z": 10, "j": 8, "x": 8, "k": 5, "f": 4, "h": 4, "v": 4, "w": 4, "y": 4}


class Enough(Exception):
    pass


@pytest.fixture
def short_turns(monkeypatch):
    """So that both searches have a part in even the smallest problem."""
    monkeypatch.setattr(guided, "TURN", 2000)
    monkeypatch.setattr(guided, "_MOST_IDLE_MOVES", 100)
    monkeypatch.setattr(portfolio, "TURN", 300)
    monkeypatch.setattr(portfolio, "_HEAD_START", 1)


@pytest.fixture(scope="module")
def crossword():
    from cpsolve.problem.grid import crossword_slots

    grid = cpsolve.Grid(crossword_slots([[mark == "." for mark in row] for row in PATTERN]))
    return cpsolve.Problem(grid, orientations="all")


def formula_of(problem):
    return to_formula(problem.statement(), ALL_PRIMITIVES).formula


def load(spec, formula, jobs=1, seed=1):
    backend = find_backend(spec)
    tuning = backend.strategy(formula, Request(jobs, few=True)).tuning
    return backend.load(formula, Settings(seed, tuning=tuning))


def search(solver, formula, cube=Cube(), most=None, nodes=None):  # noqa: B008
    """The solutions in the order given, and whether the run returned."""
    found = []

    def emit(count, records):
        found.extend(formula.unpack(records))
        if (most and len(found) >= most) or (nodes and solver.statistics()["nodes"] >= nodes):
            raise Enough

    with suppress(Enough, cpsolve.Incomplete):
        solver.run(cube, emit)
        return found, True
    return found, False


def every_solution(formula):
    plain = replace(formula, objective=None)
    return search(find_backend("reference").load(plain, Settings()), plain)[0]


def fill_of(problem, formula, solution):
    return problem.statement().fill(formula.letters(solution))


def value_of(problem, formula, solution):
    """By the evaluators, in the formula's terms."""
    sign, total = problem.statement().objective
    return sign * total.value(fill_of(problem, formula, solution)) - formula.objective_constant


def plain_formulas(seed, count):
    formulas = (formula_of(problem) for problem, _ in islice(random_problems(seed), count))
    return (replace(formula, objective=None) for formula in formulas)


def with_objectives(seed, count):
    rng = random.Random(seed)
    for problem, alphabet in islice(random_problems(seed), count):
        if problem.objective is None or is_in_order(problem.statement()):
            pick = _Picker(problem, alphabet, rng)
            rng.choice([problem.maximize, problem.minimize])(pick.any_total(rng.randrange(3)))
        yield problem, formula_of(problem)


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 3])
def test_the_portfolio_gives_every_solution_once(short_turns, jobs):
    for formula in plain_formulas(jobs, 150):
        found, is_complete = search(load("native:portfolio", formula, jobs), formula)
        assert is_complete
        assert sorted(found) == sorted(every_solution(formula))


@pytest.mark.slow
def test_alone_it_gives_only_solutions_and_returns_only_if_there_is_none(short_turns):
    possible = solved = 0
    for formula in plain_formulas(5, 200):
        expected = set(every_solution(formula))
        found, is_complete = search(load("native:guided", formula), formula, most=5)
        assert len(found) == len(set(found) & expected)
        assert not (is_complete and expected)
        possible, solved = possible + bool(expected), solved + bool(found)
    assert solved == possible > 50


@pytest.mark.parametrize("jobs", [1, 3])
def test_the_portfolio_proves_the_optimum(short_turns, jobs):
    for problem, formula in with_objectives(jobs, 100):
        values = {each: value_of(problem, formula, each) for each in every_solution(formula)}
        found, is_complete = search(load("native:portfolio", formula, jobs), formula)
        assert is_complete
        best = max(map(values.__getitem__, found), default=None)
        assert best == max(values.values(), default=None)


def test_fills_improve_and_the_dual_bound_is_never_passed(short_turns):
    tight = reached = possible = 0
    for problem, formula in with_objectives(7, 120):
        values = {each: value_of(problem, formula, each) for each in every_solution(formula)}
        if not values:
            continue
        solver = load("native:guided", formula)
        solver.tighten_bound(10**12, lambda *_: None)
        found, is_complete = search(solver, formula, nodes=100)
        gains = [values[each] for each in found]
        assert gains == sorted(set(gains))
        optimum = max(values.values())
        assert solver.objective_bound() >= optimum
        assert not is_complete or gains[-1] == optimum
        possible += 1
        tight += solver.objective_bound() == optimum
        reached += optimum in gains
    assert min(tight, reached) > possible / 3


@pytest.fixture
def every_join_is_guided(monkeypatch):
    monkeypatch.setattr(guided_join, "TURN", 2000)
    monkeypatch.setattr(guided_join, "_COST_WORTH_GUIDING", 0)
    monkeypatch.setattr(guided_join, "_HANDICAP", -20_000)
    monkeypatch.setattr(guided_join, "_WORK_PER_PIECE", 1)
    monkeypatch.setattr(guided_join, "_MOST_PIECES", 3)


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 3])
def test_walkers_beside_the_join_change_no_optimum(every_join_is_guided, jobs):
    guided_runs = 0
    for problem, _ in islice(random_problems(10 + jobs), 300):
        if problem.objective is None:
            continue
        formula = formula_of(problem)
        guided_runs += "pace" in (find_backend("native").strategy(formula, Request()).tuning or ())
        expected = cpsolve.optimize(problem, backend="native:general", jobs=1)
        found = cpsolve.optimize(problem, jobs=jobs)
        assert (found and (found.value, found.proved)) == (expected and (expected.value, True))
    assert guided_runs > 10


@pytest.mark.slow
def test_a_walker_and_the_dual_bound_settle_a_square_that_is_out_of_reach():
    words = ["".join(word) for word in product("abcdz", repeat=5) if word.count("z") <= 2]
    problem = cpsolve.square(5, words)
    problem.maximize(problem.occurrences("z"))
    assert "pace" in find_backend("native").strategy(formula_of(problem), Request()).tuning
    optimum = cpsolve.optimize(problem, jobs=1, time_limit=60)
    assert (optimum.value, optimum.proved) == (10, True)


def test_a_seed_gives_one_path_on_every_vector_path(crossword):
    plain = formula_of(crossword)
    weighted = formula_of(crossword.copy().maximize(crossword.weighted(TILES)))

    def first_fills(path, seed):
        return [
            search(load(f"native:guided:{path}", formula, seed=seed), formula, most=most)[0]
            for formula, most in [(plain, 3), (weighted, 1)]
        ]

    first, *others = (first_fills(path, 1) for path in [*_grids.vector_paths(), "portable"])
    assert all(other == first for other in others)
    assert first_fills(_grids.vector_paths()[0], 2) != first


def test_messages_make_the_first_fill_a_good_one(crossword):
    problem = crossword.copy().maximize(crossword.weighted(TILES))
    formula = formula_of(problem)
    values = {}
    for spec in ["native:guided", "native:general"]:
        (first, *_), _ = search(load(spec, formula), formula, most=1)
        values[spec] = value_of(problem, formula, first)
    assert values["native:guided"] > 2 * values["native:general"]


def test_fills_are_varied_and_keep_rules_that_messages_do_not_carry(crossword):
    problem = crossword.copy().add(
        crossword.includes("quiz"),
        crossword.occurrences("e") <= 6,
        cpsolve.all_different(crossword.slots, key=lambda word: word[:3]),
    )
    fills = list(cpsolve.solve(problem, backend="native:guided", limit=3, seed=1))
    assert len(fills) == 3
    assert all(map(problem.statement().is_solution, fills))
    assert len(set(fills[0].words) & set(fills[1].words)) < len(fills[0].words) / 2


def test_a_wrong_guess_at_how_to_meet_a_rule_is_soon_dropped(short_turns, monkeypatch):
    monkeypatch.setattr(guided, "_MOST_IDLE_MOVES", 40)  # too few for a second start
    problem = cpsolve.square(3, ["aab", "abb", "bab", "bba", "bbb"], kind="any")
    problem.relax()
    problem.add(cpsolve.sum_of(map(cpsolve.is_word, problem.slots)) == 5)
    formula = formula_of(problem)
    for seed in range(40):
        found, _ = search(load("native:guided", formula, seed=seed), formula, most=1)
        assert found, seed


def _relaxed(problem):
    problem.relax(problem.slots[:2])


def _with_distinct_stems(problem):
    problem.add(problem.distinct_stems())


def _with_a_remainder(problem):
    problem.add(problem.occurrences("e") % 5 == 3)


def _with_a_maximum(problem):
    problem.add(cpsolve.maximum([row.occurrences("s") for row in problem.slots]) == 1)


def _in_order(problem):
    problem.maximize([problem.occurrences("k"), problem.weighted(TILES)])


@pytest.mark.slow
@pytest.mark.parametrize(
    "change", [_relaxed, _with_distinct_stems, _with_a_remainder, _with_a_maximum, _in_order]
)
def test_it_improves_fills_under_each_kind_of_rule(crossword, change):
    problem = crossword.copy(cpsolve.load_words("builtin:everyday"))
    change(problem.maximize(problem.weighted(TILES)))
    seen = []

    def keep(better):
        seen.append(better)
        if len(seen) == 2:
            raise Enough

    with pytest.raises(Enough):
        cpsolve.optimize(problem, backend="native:guided", jobs=1, on_better=keep)
    assert all(problem.statement().is_solution(better.fill) for better in seen)
    assert seen[0].value < seen[1].value


def test_it_fills_around_wild_cells(tmp_path):
    path = tmp_path / "corner.grid"
    path.write_text("\n".join([*PATTERN[:6], *(row.replace(".", "*") for row in PATTERN[6:])]))
    problem = cpsolve.Problem(cpsolve.GridFile(path, wild="*"))
    fills = list(cpsolve.solve(problem, backend="native:guided", limit=2, jobs=1))
    assert len(fills) == 2
    assert all(map(problem.statement().is_solution, fills))


def test_a_cube_is_filled_by_repairing_the_last_fill(crossword):
    formula = formula_of(crossword)
    solver = load("native:guided", formula)
    ((first,), _) = search(solver, formula, most=1)
    corner = tuple(formula.cells[int(cell)] for cell in crossword.slots[0])
    word = tuple(map(formula.alphabet.index, "spa"))
    ((second,), _) = search(solver, formula, Cube(corner, (word,)), most=1)
    assert tuple(second[variable] for variable in corner) == word
    assert crossword.statement().is_solution(fill_of(crossword, formula, second))
    assert sum(one == other for one, other in zip(first, second, strict=True)) > len(first) / 3
    impossible = Cube(corner, (tuple(map(formula.alphabet.index, "qqq")),))
    assert search(solver, formula, impossible) == ([], True)


@pytest.mark.parametrize("letters", [33, 300, 700])
def test_a_large_alphabet(letters):
    rng = random.Random(letters)
    alphabet = [chr(0x4E00 + n) for n in range(letters)]
    rows = ["".join(rng.choices(alphabet, k=7)) for _ in range(7)]
    words = [*rows, *map("".join, zip(*rows, strict=True))]
    words += ("".join(rng.choices(alphabet, k=7)) for _ in range(1000))
    problem = cpsolve.square(7, words, orientations="all")
    problem.add(problem[0, 1] == rows[0][1])
    fill = next(iter(cpsolve.solve(problem, backend="native:guided", limit=1, jobs=1)))
    assert list(fill.rows) == rows


def test_it_never_passes_for_a_count(tmp_path):
    problem = cpsolve.square(2, ["ab", "cd", "ac", "bd"])
    with pytest.raises(cpsolve.Incomplete, match="finds no more fills"):
        cpsolve.count(problem, backend="native:guided", jobs=2)
    with pytest.raises(cpsolve.InputError, match="cannot be split up"):
        cpsolve.count(problem, backend="native:guided", checkpoint=tmp_path / "run")


def test_only_a_first_fill_or_an_objective_is_guided():
    problem = cpsolve.Problem((3, 60), ["a" * 60, "aaa"], kind="any", orientations="all")
    formula = replace(formula_of(problem), rectangle=None)

    def engine(formula, **request):
        return find_backend("native").strategy(formula, Request(**request)).name

    assert engine(formula) == engine(formula, few=True, small_cubes=True) == "native:general"
    assert engine(formula, few=True) == "native:portfolio"
    assert engine(replace(formula, objective=())) == "native:portfolio"


def test_propagation_counts_its_nodes_as_it_goes(crossword):
    formula = formula_of(crossword)
    solver = load("native:general", formula)
    counts = []

    def emit(count, records):
        counts.append(solver.statistics()["nodes"])
        if count:
            raise Enough

    with pytest.raises(Enough):
        solver.run(Cube(), emit)
    assert counts[-1] > 0
