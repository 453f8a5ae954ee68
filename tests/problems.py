"""Hypothesis strategies for small problems."""

import operator
import re
from itertools import chain, compress, product

from hypothesis import assume
from hypothesis import strategies as st

import cpsolve
from cpsolve.problem.grid import crossword_slots

KINDS = st.sampled_from(["double", "any", "symmetric"])
ORIENTATIONS = st.sampled_from(["one", "all"])
COMPARISONS = [operator.le, operator.lt, operator.ge, operator.gt, operator.eq, operator.ne]


def random_words(random, alphabet, lengths, most):
    """Dense enough to have fills more often than not."""
    words = []
    for length in sorted(lengths):
        possible = ["".join(letters) for letters in product(alphabet, repeat=length)]
        size = min(most, max(1, round(len(possible) * random.uniform(0.45, 0.95))))
        words += random.sample(possible, size)
    return words


def word_lists(alphabet, lengths, most):
    """As dense, but drawn word by word, so that a failing example shrinks to a short list."""

    def of_length(length):
        possible = ["".join(letters) for letters in product(alphabet, repeat=length)]
        kept = st.integers(0, 9).map(lambda n: n > 2)
        choices = st.lists(kept, min_size=len(possible), max_size=len(possible))
        words = choices.map(lambda flags: list(compress(possible, flags)) or possible[:1])
        return words.flatmap(st.permutations).map(lambda words: words[:most])

    lists = st.tuples(*map(of_length, sorted(lengths)))
    return lists.map(lambda by_length: list(chain.from_iterable(by_length)))


def problem_of(shape, words, kind, orientations):
    try:
        return cpsolve.Problem(shape, words, kind=kind, orientations=orientations)
    except cpsolve.InputError:  # not its own transpose
        return cpsolve.Problem(shape, words, kind="any", orientations=orientations)


@st.composite
def rectangles(draw):
    rows = draw(st.integers(1, 4))
    columns = draw(st.sampled_from([max(rows, 2), max(rows, 2), 2, 3, 4]))
    alphabet = "abcd"[: 2 if rows * columns > 9 else draw(st.integers(2, 4))]
    words = draw(word_lists(alphabet, {rows, columns}, 18))
    return problem_of((rows, columns), words, draw(KINDS), draw(ORIENTATIONS))


@st.composite
def grids(draw):
    family = draw(st.sampled_from(["square", "square", "rectangle", "blocks", "slots"]))
    if family == "slots":
        slot = st.lists(st.integers(0, 5), min_size=1, max_size=3)
        return cpsolve.Grid(draw(st.lists(slot, min_size=1, max_size=4)))
    rows, columns = draw(st.sampled_from([(2, 2), (3, 3)])) if family == "square" else (2, 3)
    is_open = [[True] * columns for _ in range(rows)]
    if family == "blocks":
        blocks = draw(st.sets(st.integers(0, 8), min_size=1, max_size=3))
        is_open = [[3 * r + c not in blocks for c in range(3)] for r in range(3)]
    slots = list(crossword_slots(is_open))
    assume(slots)
    return cpsolve.Grid(slots)


@st.composite
def problems_with_rules(draw, objectives=True):
    """A problem, and an alphabet that holds all its letters."""
    grid = draw(grids())
    alphabet = "ab" if len(grid.labels) > 6 else "abc"
    random = draw(st.randoms(use_true_random=True))
    words = draw(word_lists(alphabet, {1, 2, 3}, 27))
    problem = problem_of(grid, words, draw(KINDS), draw(ORIENTATIONS))
    for name in draw(st.lists(st.sampled_from(sorted(_RULES)), max_size=3)):
        _RULES[name](problem, _Picker(problem, alphabet, random))
    if objectives and draw(st.integers(0, 3)) == 0:
        aim = random.choice([problem.maximize, problem.minimize])
        aim(_Picker(problem, alphabet, random).total())
    return problem, alphabet


class _Picker:
    def __init__(self, problem, alphabet, random):
        self.problem, self.alphabet, self.random = problem, alphabet, random

    def cell(self):
        return self.random.choice(list(self.problem.cells))

    def cells(self, most=3):
        return [self.cell() for _ in range(self.random.randint(1, most))]

    def slot(self):
        return self.random.choice(self.problem.slots)

    def word(self, length):
        return "".join(self.random.choices(self.alphabet, k=length))

    def words(self, length):
        return random_words(self.random, self.alphabet, {length}, 27)

    def total(self):
        """Over the whole grid it keeps the symmetries; over a slot it may break them."""
        place = self.random.choice([self.problem, self.slot()])
        if self.random.random() < 0.5:
            return place.occurrences(self.word(1))
        return place.weighted({letter: self.random.randint(-3, 5) for letter in self.alphabet})


class AscendingEnds(cpsolve.Rule):
    """A user's own rule."""

    def __init__(self, line):
        self.first, self.last = line[0], line[-1]

    def holds(self, fill):
        return fill[self.first] <= fill[self.last]

    def lower(self, lowering):
        lowering.in_order([self.first], [self.last])


def _on_slot(make):
    return lambda problem, pick: problem.add(make(problem, pick, pick.slot()))


def _pattern(pick, length):
    return "".join(pick.random.choice([".", ".", pick.word(1), "[ab]"]) for _ in range(length))


def _table(problem, pick):
    cells = pick.cells()
    problem.add(cpsolve.table(cells, pick.words(len(cells))))


def _predicate(problem, pick):
    cell, letter = pick.cell(), pick.word(1)
    problem.require(lambda fill: fill[cell] != letter or fill.letters.count(letter) % 2)


def _comparison(problem, pick):
    compare = pick.random.choice(COMPARISONS)
    other = pick.random.choice([pick.random.randint(0, 6), 2 * pick.total() - 1])
    problem.add(compare(pick.total(), other))


_RULES = {
    "letter": lambda p, pick: p.add(pick.cell() == pick.word(1)),
    "not letter": lambda p, pick: p.add(pick.cell() != pick.word(1)),
    "letter set": lambda p, pick: p.add(pick.cell().one_of(pick.word(2))),
    "equal": lambda p, pick: p.add(pick.cell() == pick.cell()),
    "different": lambda p, pick: p.add(pick.cell() != pick.cell()),
    "all different": lambda p, pick: p.add(cpsolve.all_different(pick.cells(2))),
    "is word": lambda p, pick: p.add(cpsolve.is_word(pick.cells())),
    "every reversal": lambda p, pick: p.add(cpsolve.is_word(slot[::-1]) for slot in p.slots),
    "table": _table,
    "predicate": _predicate,
    "comparison": _comparison,
    "pattern": _on_slot(lambda p, pick, slot: slot.matches(_pattern(pick, len(slot)))),
    "given word": _on_slot(lambda p, pick, slot: slot.matches(pick.word(len(slot)))),
    "regex": _on_slot(lambda p, pick, slot: slot.matches(re.compile(r".*(a|bb).?"))),
    "own list": _on_slot(lambda p, pick, slot: slot.uses(pick.words(len(slot)))),
    "includes": _on_slot(lambda p, pick, slot: p.includes(pick.word(len(slot)))),
    "bans": _on_slot(lambda p, pick, slot: p.bans(pick.word(len(slot)))),
    "slot bans": _on_slot(lambda p, pick, slot: slot.bans(pick.word(len(slot)))),
    "palindrome": _on_slot(lambda p, pick, slot: slot == slot[::-1]),
    "no palindrome": _on_slot(lambda p, pick, slot: slot != slot[::-1]),
    "own rule": _on_slot(lambda p, pick, slot: AscendingEnds(slot)),
}
