"""The problems behind the checkpoints in tests/execution/stored, each in the API of its release.

Never make those files again: they stand for what users have stored.
"""

import re
from itertools import pairwise

from small_lists import THREES

import cpsolve
from cpsolve.problem.grid import crossword_slots


class Alternating(cpsolve.Rule):
    """A user's own rule, which derives variables and calls on a built-in rule."""

    def __init__(self, line, also):
        self.line, self.also = line, also

    def holds(self, fill):
        vowels = [letter in "aeiou" for letter in fill[self.line]]
        return all(a != b for a, b in pairwise(vowels)) and self.also.holds(fill)

    def lower(self, lowering):
        vowels = [lowering.derive([cell], "aeiou".__contains__) for cell in self.line]
        for pair in pairwise(vowels):
            lowering.allow(pair, [(True, False), (False, True)])
        self.also.lower(lowering)


class HandsOn(cpsolve.Total):
    """A user's own total, which is a built-in one."""

    def __init__(self, total):
        self.total = total

    def value(self, fill):
        return self.total.value(fill)

    def lower(self, lowering):
        return self.total.lower(lowering)


def plus(constant):
    return _with(lambda p: HandsOn(p.occurrences("e") + constant) >= 3, orientations="all")


def weighing(weight):
    def rules(p):
        ordered = (p.rows[0] < p.rows[2]) & (p.occurrences("a") >= 1) & (p.occurrences("o") != 2)
        rare = cpsolve.maximum(row.rank() for row in p.rows[:2]) > 150
        return [HandsOn(weight * ordered + rare + p.includes("ate")) >= 2, p[1, 1] == "a"]

    return _with(rules, top=400)


def _with(make_rules, shape=3, top=200, **options):
    def build():
        problem = cpsolve.Problem(shape, cpsolve.load_words().top(top), **options)
        return problem.add(make_rules(problem))

    return build


def _threes(make_rules=lambda p: [], kind="any"):
    def build():
        problem = cpsolve.square(3, THREES, kind=kind)
        return problem.add(make_rules(problem))

    return build


def _none(problem):
    return []


def _every_other_rule(p):
    yield p.rows[0].matches(re.compile("[a-t].*"))
    yield p.rows[2].uses(cpsolve.load_words().top(400))
    yield from (p.bans("are"), p.columns[1].bans("ago"), p[0, 0] != p[2, 2], p[1, 1] != "u")
    yield from (p[1, 0].one_of("aeiour"), p.rows[0] != p.rows[1], 2 * p.occurrences("e") - 1 < 6)
    yield cpsolve.table([p[0, 1], p[2, 2]], [a + b for a in "aeio" for b in "dentwy"])
    yield cpsolve.all_different(p.rows[0])


_CORNERS = cpsolve.Grid(crossword_slots([[0 < r + c < 6 for c in range(4)] for r in range(4)]))

STORED_RUNS = {
    # Each has its problem, its backend, and whether it counts or lists.
    "rectangle": (_threes(), "native", "list"),
    "symmetric": (_threes(kind="symmetric"), "native", "list"),
    "general": (_threes(lambda p: [p.includes("are"), p[0, 1] != "r"]), "native", "list"),
    "sat": (_threes(), "sat", "list"),
    "double": (_with(_none, 4, 1000), "auto", "count"),
    "double-on-general": (_with(_none, 4, 1000), "native:general", "count"),
    "listing": (_with(_none, 4, 700), "auto", "list"),
    "two-rows-a-cube": (_with(_none, 3, 150), "native:portable", "list"),
    "oblong": (_with(_none, (3, 4), 300), "auto", "list"),
    "tall": (_with(_none, (4, 3), 300), "native:rectangle", "count"),
    "symmetric-count": (_with(_none, 4, 300, kind="symmetric"), "auto", "count"),
    "blocked": (_with(_none, _CORNERS, 400), "auto", "count"),
    "include": (_with(lambda p: p.includes("ate"), top=300), "auto", "count"),
    "diagonals": (
        _with(lambda p: map(cpsolve.is_word, (p.diagonal, p.antidiagonal)), top=786),
        "auto",
        "count",
    ),
    "given-row": (_with(lambda p: p.rows[0].matches("s.."), top=400), "auto", "count"),
    "lopsided-sum": (_with(lambda p: p.rows[0].occurrences("ae") == 0, top=400), "auto", "count"),
    "unequal": (_with(lambda p: p.occurrences("e") != 2), "auto", "count"),
    "custom-rule": (
        _with(lambda p: Alternating(p.rows[0], p.includes("ate")), top=500),
        "auto",
        "list",
    ),
    "every-other-rule": (_with(_every_other_rule, top=300), "auto", "list"),
    "cube": (
        lambda: cpsolve.build_model("cube", 3, cpsolve.load_words().top(250)),
        "auto",
        "count",
    ),
    "cpsat": (_with(_none, top=150), "cpsat", "count"),
    "reference": (_with(_none, top=100), "reference", "list"),
    "total-plus-one": (plus(1), "auto", "count"),
    "total-of-rules": (weighing(1), "auto", "count"),
    # Made with the rectangle kernel's limit at 100 bytes, so that the general engine took over.
    "fallback": (_with(_none, 4, 800), "auto", "count"),
}

STORED_PATTERN_COUNTS = {"patterns": (11, "british"), "patterns-american": (13, "american")}


def _linked():
    rows = [[(q, r, c) for c in range(3)] for q in range(2) for r in range(3)]
    grid = cpsolve.Grid(rows + [[(q, c, r) for q, r, c in row] for row in rows])
    p = cpsolve.Problem(grid, cpsolve.load_words().top(220), orientations="all")
    return p.add(p[0, 2, 2] == p[1, 0, 0])


def _operators(p):
    ranks = [slot.rank() for slot in p.slots]
    yield (p[0, 0] == "a") ^ (p.occurrences("e") % 2 == 0)
    yield abs(ranks[0] - ranks[1]) + cpsolve.maximum(ranks) <= 250
    yield p.distinct_stems("english")


def _near_miss(p):
    return cpsolve.sum_of(map(cpsolve.is_word, p.relax().slots)) >= 5


def _optimum(**options):
    p = _with(_none)()
    p.maximize((p.distinct_letters(), -p.rows[0].rank()))
    return cpsolve.optimize(p, **options).value


def _counting(build, **fixed):
    return lambda **options: cpsolve.count(build(), **fixed, **options)


def _by_diagonal(**options):
    p = _with(_none)()
    return cpsolve.count_by(p, p.diagonal, **options)


STORED_QUESTIONS = {
    # Those of format 3. Each takes run options, and gives its answer.
    "share": _counting(_with(_none, 4, 1000), part=(2, 3)),
    "parts": _counting(_linked, backend="native:parts"),
    "operators": _counting(_with(_operators)),
    "quotient": _counting(_with(lambda p: p.occurrences("ae") // 2 == 1)),
    "relaxed": _counting(_with(_near_miss, top=80)),
    "lopsided": _counting(_with(lambda p: p.rows[0].matches("[^a]..")), backend="sat"),
    "fresh-models": _counting(_with(_none, top=120), backend="cpsat:fresh"),
    "objectives": _optimum,
    "count-by": _by_diagonal,
    "missing": lambda **options: list(cpsolve.missing(_with(_none, top=80)(), **options).lines()),
}
