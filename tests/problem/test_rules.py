"""What each rule means, in plain Python. The property tests only tie lowerings to evaluators."""

import re
from itertools import product

import pytest
from small_lists import ONE_DOUBLE, ONE_SQUARE, THREES

import cpsolve
from cpsolve import Line

EVERY_GRID = [
    rows
    for rows in product(THREES, repeat=3)
    if set(map("".join, zip(*rows, strict=True))) <= set(THREES)
]


def columns(rows):
    return tuple(map("".join, zip(*rows, strict=True)))


def cells(rows):
    return "".join(rows)


CASES = {
    "letter": (lambda p: p[0, 1] == "A", lambda g: g[0][1] == "a"),
    "not letter": (lambda p: p[0, 1] != "a", lambda g: g[0][1] != "a"),
    "letter set": (lambda p: p[2, 0].one_of("tp"), lambda g: g[2][0] in "tp"),
    "equal": (lambda p: p[0, 1] == p[2, 2], lambda g: g[0][1] == g[2][2]),
    "different": (lambda p: p[0, 1] != p[1, 0], lambda g: g[0][1] != g[1][0]),
    "all different": (
        lambda p: cpsolve.all_different(p.diagonal),
        lambda g: len(set(cells(g)[::4])) == 3,
    ),
    "pattern": (
        lambda p: p.columns[0].matches("[cp]a."),
        lambda g: re.match("[cp]a", columns(g)[0]),
    ),
    "regex": (
        lambda p: p.rows[1].matches(re.compile("a.e|.g.")),
        lambda g: re.match("a.e|.g", g[1]),
    ),
    "is word": (lambda p: cpsolve.is_word(p.rows[0][::-1]), lambda g: g[0][::-1] in THREES),
    "is word of a list": (
        lambda p: cpsolve.is_word(p.antidiagonal[:2], ["tr", "tg"]),
        lambda g: g[0][2] + g[1][1] in ("tr", "tg"),
    ),
    "includes": (lambda p: p.includes("ago"), lambda g: "ago" in g + columns(g)),
    "bans": (lambda p: p.bans("are"), lambda g: "are" not in g + columns(g)),
    "slot bans": (lambda p: p.rows[1].bans("are"), lambda g: g[1] != "are"),
    "lines equal": (lambda p: p.rows[0] == p.columns[0], lambda g: g[0] == columns(g)[0]),
    "lines differ": (lambda p: p.rows[0] != p.columns[0], lambda g: g[0] != columns(g)[0]),
    "count": (lambda p: p.occurrences("e") >= 3, lambda g: cells(g).count("e") >= 3),
    "count unequal": (
        lambda p: p.occurrences("ao") != 2,
        lambda g: sum(map(cells(g).count, "ao")) != 2,
    ),
    "arithmetic": (
        lambda p: 1 + 2 * p.occurrences("t") - p.rows[1].weighted({"e": 3}) > p.occurrences("a"),
        lambda g: 1 + 2 * cells(g).count("t") - 3 * g[1].count("e") > cells(g).count("a"),
    ),
    "table": (
        lambda p: cpsolve.table([p[0, 0], p[2, 2]], ["ca", ("p", "n"), "zz"]),
        lambda g: cells(g)[::8] in ("ca", "pn"),
    ),
    "negated set": (lambda p: p.rows[0].matches("[^ac].."), lambda g: g[0][0] not in "ac"),
    "logic": (
        lambda p: (
            ((p[0, 0] == "a") | ~p.includes("are")) & (p[1, 1] == "e").implies(p[0, 1] == "a")
        ),
        lambda g: (
            (g[0][0] == "a" or "are" not in g + columns(g)) and (g[1][1] != "e" or g[0][1] == "a")
        ),
    ),
    "counted rules": (
        lambda p: sum(slot[-1] == "t" for slot in p.slots) - 2 * (p[0, 0] == "a") == 2,
        lambda g: sum(w[-1] == "t" for w in g + columns(g)) - 2 * (g[0][0] == "a") == 2,
    ),
    "rank": (lambda p: p.rows[1].rank() <= 5, lambda g: g[1] in THREES[:5]),
    "value": (
        lambda p: p.rows[1].value({"ARE": 2}) + p.rows[0].value(lambda w: w.count("t")) > 2,
        lambda g: g[1] == "are" and "t" in g[0],
    ),
    "satisfies": (lambda p: p.rows[2].satisfies(lambda w: "n" in w), lambda g: "n" in g[2]),
    "distinct letters": (lambda p: p.distinct_letters() == 6, lambda g: len({*cells(g)}) == 6),
    "extremes": (
        lambda p: (
            cpsolve.maximum(r.rank() for r in p.rows) - cpsolve.minimum([p.rows[0].rank(), 9]) < 25
        ),
        lambda g: max(map(THREES.index, g)) - min(THREES.index(g[0]), 8) < 25,
    ),
    "different lines": (
        lambda p: cpsolve.all_different(slot[1:] for slot in p.rows + p.columns[:1]),
        lambda g: len({w[1:] for w in g + columns(g)[:1]}) == 4,
    ),
    "different keys": (
        lambda p: cpsolve.all_different(p.rows, key=lambda w: w[1] in "aeiou" or w[0]),
        lambda g: len({w[1] in "aeiou" or w[0] for w in g}) == 3,
    ),
    "shared runs": (
        lambda p: p.max_shared_substring(2),
        lambda g: len({*g, *columns(g)}) == 6,
    ),
    "lines in order": (lambda p: p.rows[0] > p.columns[0], lambda g: g[0] > columns(g)[0]),
    "line and text": (lambda p: p.rows[0] >= "ca", lambda g: g[0] >= "ca"),
    "cell and letter": (lambda p: p[-1, -1] <= "n", lambda g: g[2][2] <= "n"),
}


@pytest.mark.parametrize("name", CASES)
def test_meaning(name):
    make_rule, test = CASES[name]
    problem = cpsolve.square(3, THREES, kind="any", orientations="all")
    rule = make_rule(problem)
    expected = sorted(filter(test, EVERY_GRID))
    assert 0 < len(expected) < len(EVERY_GRID)
    assert sorted(fill.rows for fill in cpsolve.solve(problem) if rule.holds(fill)) == expected
    assert sorted(fill.rows for fill in cpsolve.solve(problem.add(rule))) == expected


def test_the_double_kind_rejects_any_repeat():
    expected = [g for g in EVERY_GRID if len({*g, *columns(g)}) == 6 and g < columns(g)]
    assert expected
    assert sorted(fill.rows for fill in cpsolve.solve(cpsolve.square(3, THREES))) == sorted(
        expected
    )
    two_equal_rows = ["abc", "aa", "bb", "cc"]
    assert cpsolve.count(cpsolve.Problem((2, 3), two_equal_rows)) == 0
    assert cpsolve.count(cpsolve.Problem((2, 3), two_equal_rows, kind="any")) == 1


def test_a_rule_never_costs_a_solution():
    problem = cpsolve.square(3, ONE_DOUBLE)
    problem.add(problem.rows[0].matches("adg"))
    assert [fill.rows for fill in cpsolve.solve(problem)] == [("adg", "beh", "cfi")]


def test_a_slot_s_own_list_replaces_the_lexicon():
    problem = cpsolve.square(3, ONE_DOUBLE[1:])
    problem.add(problem.columns[0].uses(["ABC"]))
    assert [fill.columns[0] for fill in cpsolve.solve(problem)] == ["abc"]


def test_a_given_word_joins_the_lexicon_at_rank_zero():
    problem = cpsolve.square(3, ONE_SQUARE[1:], kind="symmetric")
    with pytest.warns(cpsolve.Notice, match="'bit' is not in the word list"):
        problem.add(problem.rows[0].matches("BIT"))
    assert [fill.rows for fill in cpsolve.solve(problem)] == [("bit", "ice", "ten")]
    assert [problem.words.rank(word) for word in ("bit", "ice")] == [0, 1]
    assert list(problem.words.top(1)) == ["bit", "ice"]


def test_a_crossing_that_rules_merely_imply_is_not_given():
    problem = cpsolve.square(3, ONE_DOUBLE[:-1])
    problem.add(row.matches(word) for row, word in zip(problem.rows, ONE_DOUBLE, strict=False))
    assert cpsolve.count(problem) == 0


def test_two_cells_never_pass_as_a_digraph():
    words = cpsolve.load_words(["nga", "an", "ag", "na", "ga", "aa"], digraphs=["ng"])
    problem = cpsolve.square(2, words, kind="any", orientations="all")
    rule = cpsolve.is_word([problem[0, 1], problem[1, 0], problem[0, 0]])
    (fill,) = (f for f in cpsolve.solve(problem) if f.letters == ("a", "n", "g", "a"))
    assert not rule.holds(fill)
    assert ("ng", "a", "a", "a") in [f.letters for f in cpsolve.solve(problem)]


@pytest.mark.parametrize(
    "misuse",
    [
        lambda p: bool(p[0, 0] == "a"),
        lambda p: 1 <= p.occurrences("e") <= 3,
        lambda p: (p[0, 0] == "a") or (p[0, 0] == "b"),
    ],
)
def test_a_rule_is_no_truth_value(misuse):
    with pytest.raises(TypeError, match=r"pass each rule to problem\.add"):
        misuse(cpsolve.square(3, THREES))


@pytest.mark.parametrize(
    ("misuse", "error", "message"),
    [
        (lambda p: p.add(True), TypeError, "takes rules"),
        (lambda p: p.add(lambda fill: True), TypeError, "require"),
        (lambda p: p.require(p[0, 0] == "a"), TypeError, "add"),
        (lambda p: p.rows[0] == "cat", TypeError, "matches"),
        (lambda p: p.occurrences("e") < 1.5, TypeError, "whole number"),
        (lambda p: Line([(0, 0)]), TypeError, "made of cells"),
        (lambda p: p.bans(["cat", "dog"]), TypeError, "one word"),
        (lambda p: cpsolve.square(4, 5), TypeError, "rectangle"),
        (lambda p: cpsolve.Problem([4, 5]), TypeError, "a shape is"),
        (lambda p: cpsolve.Grid(["...", "..."]), cpsolve.InputError, "grid file"),
        (lambda p: p[3, 0], cpsolve.InputError, "no cell"),
        (lambda p: p[0, 0] == "ab", cpsolve.InputError, "2 letters"),
        (lambda p: p.rows[0].matches("...."), cpsolve.InputError, "4 cells, and row 1 has 3"),
        (lambda p: p.rows[0].matches(".#."), cpsolve.InputError, "an open cell at place 2"),
        (lambda p: p.diagonal.uses(["cat"]), cpsolve.InputError, "needs a slot"),
        (lambda p: p.includes("cats"), cpsolve.InputError, "no slot has that length"),
        (lambda p: p.weighted({"a": 0.5}), cpsolve.InputError, "whole number"),
        (lambda p: cpsolve.table(p.rows[0], ["ab"]), cpsolve.InputError, "should have 3"),
        (lambda p: cpsolve.square(3, THREES, kind="dubble"), cpsolve.InputError, "one of"),
    ],
)
def test_misuse_is_explained(misuse, error, message):
    with pytest.raises(error, match=message):
        misuse(cpsolve.square(3, THREES))


def test_wide_and_combining_letters_line_up():
    words = ["中a", "n̈文", "中n̈", "a文"]
    (fill,) = cpsolve.solve(cpsolve.square(2, words))
    assert str(fill) == "中 a\nn̈  文"
    assert fill._repr_html_().count("<td") == 4


def test_comparisons_joined_without_brackets_are_told_to_use_them():
    p = cpsolve.square(2, ["ab"])
    for join in (lambda: p[0, 0] == "a" | p[0, 1] == "b", lambda: p[0, 0] == "a" & p[0, 1] == "b"):
        with pytest.raises(TypeError, match="in brackets"):
            join()
