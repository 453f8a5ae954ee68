"""The join engine on any slots, rules and order, and how `auto` chooses it."""

import random
import threading
from itertools import combinations, product

import pytest
from brute_force import all_fills
from hypothesis import given, settings
from hypothesis import strategies as st
from inline import InOrder, fills_on
from problems import problems_with_a_tree, problems_with_rules, rectangles
from small_lists import THREES

import cpsolve
from cpsolve.backends.native import general, join, planning
from cpsolve.backends.registry import find_backend
from cpsolve.extend import Cube, Formula, Settings, Table
from cpsolve.kernels import _grids

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")

PATHS = [f"native:join:{path}" for path in _grids.vector_paths()]
ORDERS = st.permutations(range(10))
CUBES = st.sampled_from([1, 7, 400])


def fills_in_order(spec, problem, order, cubes):
    run = cpsolve.solve(problem, backend=InOrder(spec, order, cubes), jobs=2)
    return sorted(fill.letters for fill in run)


@pytest.mark.slow
@settings(max_examples=250)
@given(problems_with_rules(), ORDERS, CUBES)
def test_any_order_on_any_slots_and_rules(case, order, cubes):
    problem, alphabet = case
    expected = all_fills(problem, alphabet)
    for spec in PATHS:
        assert fills_in_order(spec, problem, order, cubes) == expected


@pytest.mark.slow
@settings(max_examples=80)
@given(rectangles(), ORDERS, CUBES, st.sampled_from(PATHS))
def test_any_order_on_rectangles_halved_or_not(problem, order, cubes, spec):
    assert fills_in_order(spec, problem, order, cubes) == fills_on("reference", problem, cubes=1)


@pytest.mark.slow
@settings(max_examples=150)
@given(st.randoms(use_true_random=True), ORDERS, CUBES)
def test_any_order_on_halved_grids_whose_tables_meet_more_than_once(rng, order, cubes):
    side = rng.choice([3, 3, 4])
    words = rng.sample(list(map("".join, product("ab", repeat=side))), 2**side * 3 // 4 - 1)
    problem = cpsolve.square(side, words, kind="any", orientations=rng.choice(["one", "all"]))
    cells = list(product(range(side), repeat=2))
    for _ in range(rng.randint(1, 3)):
        one, other, third = rng.sample(cells, 3)
        other = rng.choice([other, one[::-1]])
        if rng.random() < 0.7:
            problem.add(problem[one] == problem[other], problem[one[::-1]] == problem[other[::-1]])
        else:
            rows = ["aab", "aba", "bbb", "baa"]
            for way in (1, -1):
                problem.add(cpsolve.table([problem[c[::way]] for c in (one, other, third)], rows))
    expected = fills_on("native:general", problem, cubes=1)
    assert fills_in_order("native:join", problem, order, cubes) == expected


@pytest.mark.slow
@settings(max_examples=200)
@given(problems_with_a_tree(), CUBES)
def test_disjoint_cases_cover_the_search_once(case, cubes):
    problem, alphabet, rule = case
    problem.add(rule)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(planning, "_INDEX_COST", -(10**9))  # so that any disjunction is split
        assert fills_on("native:join", problem, cubes) == all_fills(problem, alphabet)


def test_planning_cases_does_not_follow_every_path_through_shared_definitions():
    problem = cpsolve.square(2, ["aa", "ab", "ba", "bb"], kind="any")
    values = {"aa": -1, "ab": 10**9, "ba": 2 * 10**9 + 5, "bb": 0}
    wide = cpsolve.maximum([sum(slot.value(values) for slot in problem.slots), 1])  # 33 bits
    problem.add(wide > 3 * cpsolve.maximum(slot.occurrences("b") for slot in problem.slots))
    run = cpsolve.solve(problem, backend="native:join", time_limit=60)
    assert sorted(fill.letters for fill in run) == all_fills(problem, "ab")


@pytest.mark.slow
@settings(max_examples=40)
@given(st.randoms(use_true_random=True), ORDERS, CUBES, st.sampled_from([0, 2**30]))
def test_lists_that_cross_block_boundaries(rng, order, cubes, max_bytes):
    """Hundreds of words a slot, so that look-ups and ranges span blocks, on few variables."""
    alphabet = "abcdefg"[: rng.randint(5, 7)]
    words = rng.sample(
        list(map("".join, product(alphabet, repeat=4))), rng.choice([63, 65, 129, 600])
    )
    slots = [[rng.randrange(6) for _ in range(4)]] + [rng.sample(range(6), 4) for _ in range(3)]
    problem = cpsolve.Problem(cpsolve.Grid(slots[rng.randrange(2) :]), words, kind="any")
    problem.add(problem.weighted({x: rng.randint(0, 9) for x in alphabet}) < rng.randint(20, 40))
    expected = fills_on("native:general", problem, cubes=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(join, "MAX_INDEX_BYTES", max_bytes)
        for spec in PATHS:
            assert fills_in_order(spec, problem, order, cubes) == expected


@pytest.mark.parametrize("spec", PATHS)
def test_a_range_of_more_blocks_than_a_summary_s_window(spec):
    rng = random.Random(1)
    words = {"".join(rng.choices("ab") + rng.choices("abcdefgh", k=5)) for _ in range(12_000)}
    pairs = {"aa", "ab", "bb", "ch", "dc"}
    grid = cpsolve.Grid([[0, 6], range(6), [6, 2], [6, 4]])
    problem = cpsolve.Problem(grid, sorted(words | pairs), kind="any", orientations="all")
    expected = sum({w[0] + x, x + w[2], x + w[4]} <= pairs for w in words for x in "ab")
    assert cpsolve.count(problem, backend=InOrder(spec, [0, 1])) == expected > 0


@pytest.mark.parametrize("max_bytes", [0, 2**30])
@pytest.mark.parametrize("selective", range(4))
def test_a_long_list_whose_summaries_settle_one_crossing(monkeypatch, selective, max_bytes):
    """The blocks keep the letters apart at the crossing that allows the fewest."""
    monkeypatch.setattr(join, "MAX_INDEX_BYTES", max_bytes)
    rng, alphabet = random.Random(selective), "abcdefghij"
    fours = rng.sample(list(map("".join, product(alphabet, repeat=4))), 4000)
    loose = [x + y for x in alphabet for y in rng.sample(alphabet, 4)]
    tight = [x + y + x for x, y in zip(alphabet, rng.sample(alphabet, 10), strict=True)]
    columns = [[k, k + 4, k] if k == selective else [k, k + 4] for k in range(4)]
    grid = cpsolve.Grid([range(4), range(4, 8), *columns])
    problem = cpsolve.Problem(grid, fours + loose + tight, kind="any", orientations="all")
    expected = cpsolve.count(problem, backend="native:general")
    counts = [cpsolve.count(problem, backend=InOrder(spec, [0, 1])) for spec in PATHS]
    assert counts == [expected] * len(PATHS)
    assert expected > 0


@pytest.mark.parametrize("max_bytes", [0, 2**30])
@pytest.mark.parametrize("letters", [32, 33, 64])
def test_alphabets_at_the_limits_of_each_layout(monkeypatch, letters, max_bytes):
    monkeypatch.setattr(join, "MAX_INDEX_BYTES", max_bytes)
    alphabet = [chr(0x4E00 + n) for n in range(letters)]
    pairs = random.Random(letters).sample(list(map("".join, product(alphabet, repeat=2))), 300)
    words = {*pairs, *(letter * 2 for letter in alphabet)}
    expected = sum({a + c, b + d} <= words for a, b in words for c, d in words)
    problem = cpsolve.square(2, sorted(words), kind="any", orientations="all")
    assert [cpsolve.count(problem, backend=spec) for spec in PATHS] == [expected] * len(PATHS)


def test_words_that_are_nearly_all_alike_are_indexed_and_can_be_stopped():
    places = combinations(range(34), 2)
    words = ["".join("b" if n in pair else "a" for n in range(34)) for pair in places]
    threads = set(threading.enumerate())
    with pytest.raises(cpsolve.Incomplete):
        cpsolve.count(cpsolve.square(34, words), backend="native:join", time_limit=1.5)
    for thread in set(threading.enumerate()) - threads:
        thread.join(timeout=10)
        assert not thread.is_alive()


def test_tables_on_more_cells_than_a_float_can_count_the_fills_of():
    letters = "abcdefghijklmnopqrstuvwxyz"
    square = cpsolve.square(15, [letter * 15 for letter in letters], kind="any")
    square.add(cpsolve.table(square.cells, ["e" * 225]))
    line = cpsolve.Problem(cpsolve.Grid([range(1000)]), [letter * 1000 for letter in letters])
    assert [cpsolve.count(p, backend="native:join", jobs=1) for p in (square, line)] == [1, 26]


def join_on_every_word(letters, side):
    """A solver for a square of any letters, on a plan that is written out as if stored."""
    words = tuple(product(range(letters), repeat=side))
    rows = [tuple(range(n, n + side)) for n in range(0, side**2, side)]
    tables = tuple(Table(line, words) for line in [*rows, *zip(*rows, strict=True)])
    formula = Formula(tuple("abcdef"[:letters]), sum(rows, ()), (letters,) * side**2, tables)
    tuning = {"cases": [[list(range(2 * side)), [], None, list(range(side))[::-1], 1]]}
    return formula, lambda spec: find_backend(spec).load(formula, Settings(tuning=tuning))


@pytest.mark.parametrize("spec", PATHS)
def test_a_stored_slice_keeps_its_meaning(spec):
    """Rows of the first leading table, and a hash of the second word. To change either, raise the
    backend's version."""

    def hashed(word):
        value = 0
        for letter in word:
            value = (value + letter + 1) * 0x9E3779B97F4A7C15 % 2**64
        return value >> 32

    (formula, load), records = join_on_every_word(3, 3), []
    load(spec).run(Cube(join.SLICE, ((0, 4, 9, 2, 5),)), lambda _, batch: records.append(batch))
    words = formula.word_tables[0].rows
    seconds = [word for word in words if hashed(word) % 5 == 2]
    expected = [sum(rows, ()) for rows in product(words, seconds, words[4:9])]
    assert sorted(formula.unpack(b"".join(records))) == expected != []


def test_nodes_are_counted_while_a_cube_is_searched():
    solver, seen = join_on_every_word(4, 3)[1]("native:join"), []
    whole = Cube(join.SLICE, ((0, 0, 64, 0, 1),))
    solver.run(whole, lambda *_: seen.append(solver.statistics()["nodes"]))
    assert 0 < seen[-3] < seen[-1] == 64 + 64**2 + 64**3


def engine_of(problem, **options):
    with cpsolve.solve(problem, **options) as run:
        next(run, None)
        return run.backend


@pytest.mark.parametrize(
    "make_rule",
    [
        lambda p: [],
        lambda p: p[0, 0] == p[2, 2],
        lambda p: p.includes("heart"),
        lambda p: p.occurrences("e") != 5,
    ],
)
def test_auto_joins_small_grids_whatever_their_rules(make_rule):
    problem = cpsolve.square(5)
    assert engine_of(problem.add(make_rule(problem))) == "native:join"


def test_auto_propagates_a_tight_global_rule_and_a_large_alphabet(monkeypatch):
    monkeypatch.setattr(general.GeneralSolver, "run", lambda *_: None)  # the search is long
    rng = random.Random(0)
    words = ["".join(rng.sample("abcdefghijklmnopqrstuvwxy", 5)) for _ in range(9000)]
    problem = cpsolve.square(5, words)
    problem.add(cpsolve.all_different(problem.cells))
    assert engine_of(problem) == "native:general"
    problem = cpsolve.square(2, [chr(0x4E00 + n) * 2 for n in range(65)])
    assert engine_of(problem) == "native:general"
    with pytest.raises(cpsolve.InputError, match="use native:general"):
        engine_of(problem, backend="native:join")


@pytest.mark.parametrize(("name", "kind"), [("rectangle", "any"), ("symmetric", "symmetric")])
def test_the_older_names_still_work(name, kind):
    problem = cpsolve.square(3, THREES, kind=kind)
    assert engine_of(problem, backend=f"native:{name}") == f"native:{name}"
    assert fills_on(f"native:{name}", problem) == fills_on("reference", problem)
