"""abs, //, %, products, different totals, slices and long chains, against plain Python."""

import pickle
import sys
from functools import reduce
from operator import and_, or_

import pytest
from inline import fills_on
from small_lists import THREES

import cpsolve
from cpsolve import all_different, sum_of
from cpsolve.search.stored.identity import identity

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")


def square():
    return cpsolve.square(3, THREES, kind="any", orientations="all")


FILLS = list(cpsolve.solve(square(), jobs=1))


class Plain:
    """A fill's own numbers, under the names that `Stated` gives to totals and rules."""

    def __init__(self, fill):
        self.ranks = [THREES.index(word) + 1 for word in fill.words]
        self.a, self.e = map(fill.letters.count, "ae")
        self.starts_with_a = fill.letters[0] == "a"
        self.ends_in_t = [word[-1] == "t" for word in fill.words]

    def differ(self, numbers):
        return len(set(numbers)) == len(numbers)


class Stated:
    differ = staticmethod(all_different)

    def __init__(self, p):
        self.ranks = [slot.rank() for slot in p.slots]
        self.a, self.e = map(p.occurrences, "ae")
        self.starts_with_a = p[0, 0] == "a"
        self.ends_in_t = [slot[-1] == "t" for slot in p.slots]


TESTS = {
    "abs, at most": lambda x: abs(x.a - x.e) <= 1,
    "abs, at least": lambda x: abs(x.ranks[0] - x.ranks[1]) >= 20,
    "abs, exactly": lambda x: abs(x.a - 2 * x.e) == 2,
    "two of abs": lambda x: abs(x.a - 2) + abs(x.ranks[0] - x.ranks[2]) != 3 * abs(x.e),
    "parity": lambda x: x.e % 2 == 0,
    "remainder of a negative": lambda x: (x.a - sum(x.ranks)) % 7 >= 4,
    "negative modulus": lambda x: (x.a + 1) % -3 == -1,
    "huge modulus": lambda x: (x.a - x.e) % 10**12 > 10**11,
    "remainder of rules": lambda x: sum(x.ends_in_t) % 3 == x.starts_with_a % 2,
    "quotient": lambda x: sum(x.ranks) // 25 == 4,
    "quotient of a negative": lambda x: (x.a - 2 * x.e) // 3 == -1,
    "negative divisor": lambda x: (x.a + x.starts_with_a) // -2 == -1,
    "total times rule": lambda x: (x.a - x.e) * x.starts_with_a < 0,
    "rule times total": lambda x: sum(map(lambda r, t: t * r, x.ranks, x.ends_in_t)) > 40,
    "rule times rule": lambda x: x.ends_in_t[0] * x.ends_in_t[1] + x.a >= 3,
    "different totals": lambda x: x.differ([x.a, x.e, 2, x.starts_with_a]),
    "different remainders": lambda x: x.differ([rank % 5 for rank in x.ranks[:3]]),
    "in logic": lambda x: x.differ([x.a, x.e]) ^ (abs(x.a - x.e * x.starts_with_a) % 2 == 1),
}


@pytest.mark.parametrize("spec", ["native:join", "native:general", "reference", "sat", "cpsat"])
@pytest.mark.parametrize("name", TESTS)
def test_an_operator_means_what_it_does_in_python(name, spec):
    p, expected = square(), [fill for fill in FILLS if TESTS[name](Plain(fill))]
    rule = TESTS[name](Stated(p))
    assert 0 < len(expected) < len(FILLS)
    assert list(filter(rule.holds, FILLS)) == expected
    assert fills_on(spec, p.add(rule), cubes=1) == [fill.letters for fill in sorted(expected)]


def test_each_has_an_identity_of_its_own_and_resumes(tmp_path):
    def stated(test):
        return (p := square()).add(test(Stated(p)))

    nearly = [lambda x: x.e % 3 == 0, lambda x: x.e % -2 == 0, lambda x: abs(x.e) == 0]
    nearly += [lambda x: x.e * x.starts_with_a == 0, lambda x: x.e * ~x.starts_with_a == 0]
    tests = [*TESTS.values(), *nearly]
    assert len({identity(stated(test).statement()) for test in tests}) == len(tests)
    expected = sum(TESTS["in logic"](Plain(fill)) for fill in FILLS)
    for _ in range(2):
        assert cpsolve.count(stated(TESTS["in logic"]), checkpoint=tmp_path / "db") == expected
    with pytest.raises(cpsolve.InputError, match="another problem"):
        cpsolve.count(stated(TESTS["parity"]), checkpoint=tmp_path / "db")


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda p: p.occurrences("a") % 0, cpsolve.InputError, "other than 0"),
        (lambda p: p.occurrences("a") // 0, cpsolve.InputError, "// takes .* other than 0"),
        (lambda p: all_different(p.rows[0], p.rows[1]), TypeError, "one list"),
        (lambda p: p.add("p[0, 0] == 'a'"), TypeError, 'not "p'),
        (lambda p: max(slot.rank() for slot in p.slots), TypeError, "cpsolve.maximum"),
        (lambda p: p[0, 0].one_of("a-m"), cpsolve.InputError, "in place of a range"),
        (lambda p: p.includes("cat,dog"), cpsolve.InputError, "one word at a time"),
        (lambda p: p.occurrences("a") % 1.5, cpsolve.InputError, "not 1.5"),
        (lambda p: p.occurrences("a") % p[0, 1], cpsolve.InputError, "whole number"),
        (lambda p: p.occurrences("a") % p.occurrences("e"), cpsolve.InputError, "whole number"),
        (lambda p: p.occurrences("a") * p.occurrences("e"), cpsolve.InputError, "not by a total"),
        (lambda p: p.occurrences("a") * (square()[0, 0] == "a"), cpsolve.InputError, "unrelated"),
        (lambda p: all_different([p.occurrences("a"), p[0, 0]]), TypeError, "a total goes with"),
        (lambda p: all_different([p.occurrences("a")], key=len), TypeError, "key"),
        (lambda p: sum_of(p.rows[0]), TypeError, "a total goes with"),
        (lambda p: p[:, 3], cpsolve.InputError, "no column 3"),
        (lambda p: p[:, "a"], TypeError, "whole numbers or slices"),
        (lambda p: p[:], TypeError, "whole numbers or slices"),
        (lambda p: cpsolve.Problem(cpsolve.Grid(["ab"]))[:, 0], cpsolve.InputError, "no rows"),
    ],
)
def test_a_mistake_is_named(make, error, message):
    with pytest.raises(error, match=message):
        make(square())


def test_sum_of_is_sum_and_always_a_total():
    p = square()
    items = [p[0, 0] == "a", 3, p.rows[1].rank(), p.occurrences("e")]
    one, other = (identity(p.copy().add(add(items) > 9).statement()) for add in (sum, sum_of))
    assert one == other
    assert cpsolve.count(p.copy().add(sum_of([]) == 0)) == len(FILLS)
    assert cpsolve.count(p.add(sum_of([1, 2]) == 0)) == 0


def test_slices_of_a_problem_are_lines():
    p = cpsolve.Problem((3, 4), THREES)
    assert (p[:, 0].numbers, str(p[:, 0])) == (p.columns[0].numbers, "column 1")
    assert (p[-1, :].numbers, str(p[-1, :])) == (p.rows[2].numbers, "row 3")
    assert p[1, 1:4].numbers == (5, 6, 7)
    assert p[::-1, -1].numbers == (11, 7, 3)
    assert p[1:, :2].numbers == (4, 5, 8, 9)
    p = square()
    expected = sum(fill.columns[1] == fill.rows[1] for fill in FILLS)
    assert cpsolve.count(p.add(p[:, 1].rank() == p[1, :].rank())) == expected > 0


def test_a_slice_passes_over_blocks_as_a_row_does():
    p = cpsolve.Problem(cpsolve.Grid([[(0, 0), (0, 1)], [(0, 1), (1, 1)], [(1, 1), (1, 2)]]))
    assert p[1, :].numbers == p.rows[1].numbers == p[1, 1:].numbers
    assert str(p[1, :2].matches("#a")).endswith("matches #a")


def calls_to_build(join, count):
    p, calls = square(), []
    rules = [p[n % 3, 0] == "abc"[n % 2] for n in range(count)]
    sys.setprofile(lambda *_: calls.append(None))
    try:
        p.add(join(rules))
    finally:
        sys.setprofile(None)
    return len(calls)


JOINS = {
    "or": lambda rules: reduce(or_, rules),
    "and, from the right": lambda rules: reduce(lambda chain, rule: rule & chain, rules),
    "sum": lambda rules: sum(rules) > 0,
    "differences": lambda rules: reduce(lambda total, rule: rule - total, rules) > 0,
}


@pytest.mark.parametrize("name", JOINS)
def test_a_chain_is_built_in_linear_work(name):
    assert calls_to_build(JOINS[name], 400) < 2.1 * calls_to_build(JOINS[name], 200)


@pytest.mark.slow
@pytest.mark.parametrize(("join", "whole"), [(or_, cpsolve.any_of), (and_, cpsolve.all_of)])
def test_a_long_chain_is_the_same_rule_as_a_list_and_pickles(join, whole):
    p = square()
    rules = [p[n % 3, n % 2] != "aetr"[n % 4] for n in range(1500)]
    stated = [(reduce(join, rules), sum(rules) > 9), (whole(rules), sum_of(rules) > 9)]
    one, other = (pickle.loads(pickle.dumps(p.copy().add(each))) for each in stated)
    assert identity(one.statement()) == identity(other.statement())
    assert str(stated[0][0]) == str(stated[1][0])


@pytest.mark.slow
def test_deep_or_shared_totals_cost_no_more_than_their_size():
    p = square()
    doubled = nested = p.occurrences("e")
    for _ in range(35):
        doubled += doubled
    for _ in range(1100):
        nested = abs(nested - 1)
    assert {doubled.value(f) >> 35 for f in FILLS} == {f.letters.count("e") for f in FILLS}
    expected = sum(fill.letters.count("e") % 2 == 0 for fill in FILLS)
    assert cpsolve.count(p.add(nested <= 0), jobs=1) == expected
