"""Hypothesis strategies for small problems."""

import operator
import re
from itertools import chain, compress, pairwise, product
from random import Random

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
def problems_with_rules(draw, objectives=True, most_rules=3):
    """A problem, and an alphabet that holds all its letters."""
    grid = draw(grids())
    alphabet = "ab" if len(grid.labels) > 6 else "abc"
    random = draw(st.randoms(use_true_random=True))
    words = draw(word_lists(alphabet, {1, 2, 3}, 27))
    words = cpsolve.load_words({word: 50 - 7 * (place // 3) for place, word in enumerate(words)})
    problem = problem_of(grid, words, draw(KINDS), draw(ORIENTATIONS))
    for name in draw(st.lists(st.sampled_from(sorted(_RULES)), max_size=most_rules)):
        problem.add(_RULES[name](problem, _Picker(problem, alphabet, random)))
    if objectives and draw(st.integers(0, 3)) == 0:
        aim = random.choice([problem.maximize, problem.minimize])
        aim(_Picker(problem, alphabet, random).objective())
    return problem, alphabet


@st.composite
def problems_with_a_tree(draw):
    """A problem, its alphabet, and a rule with logic and totals nested in it, not yet added."""
    problem, alphabet = draw(problems_with_rules(objectives=False, most_rules=1))
    pick = _Picker(problem, alphabet, draw(st.randoms(use_true_random=True)))
    return problem, alphabet, pick.rule(draw(st.integers(1, 3)))


def random_problems(seed):
    """Endless problems with rules, and their alphabets. They cost far less than the strategies',
    since they cannot shrink."""
    random = Random(seed)
    while True:
        rows, columns = random.choice([(2, 2), (2, 3), (3, 3), (3, 3)])
        blocks = random.sample(range(rows * columns), random.choice([0, 0, 1, 2, 3]))
        is_open = [[columns * r + c not in blocks for c in range(columns)] for r in range(rows)]
        slots = list(crossword_slots(is_open))
        if not slots or random.random() < 0.2:
            slots = [
                random.choices(range(6), k=random.randint(1, 3))
                for _ in range(random.randint(1, 4))
            ]
        grid = cpsolve.Grid(slots)
        alphabet = "ab" if len(grid.labels) > 6 else "abc"
        words = random_words(random, alphabet, {1, 2, 3}, 27)
        words = cpsolve.load_words({word: 50 - 7 * (n // 3) for n, word in enumerate(words)})
        kind = random.choice(["double", "any", "any", "symmetric"])
        problem = problem_of(grid, words, kind, random.choice(["one", "all"]))
        pick = _Picker(problem, alphabet, random)
        for name in random.choices(sorted(_RULES), k=random.choice([1, 1, 2, 3])):
            problem.add(_RULES[name](problem, pick))
        if random.random() < 0.15:
            random.choice([problem.maximize, problem.minimize])(pick.objective())
        yield problem, alphabet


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

    def objective(self):
        count = self.random.choice([0, 0, 1, 2, 2, 3])
        return tuple(self.any_total(1) for _ in range(count)) or self.any_total(2)

    def rule(self, depth):
        choice = self.random.choice
        if depth == 0:
            return _RULES[choice(sorted(_RULES.keys() - {"predicate", "tree", "arithmetic"}))](
                self.problem, self
            )
        one, other = self.rule(depth - 1), self.rule(self.random.randrange(depth))
        return choice(
            [
                lambda: one | other,
                lambda: one & other,
                lambda: ~one,
                lambda: one ^ other,
                lambda: choice(COMPARISONS)(one, choice([other, True, 0])),
                lambda: one.implies(other),
                lambda: choice([cpsolve.any_of, cpsolve.all_of])([one, other][: choice([0, 1, 2])]),
                lambda: choice(COMPARISONS)(self.any_total(depth), choice([0, 1, 2, 3, 40])),
                lambda: choice(COMPARISONS)(self.any_total(depth), self.any_total(0)),
            ]
        )()

    def any_total(self, depth):
        choice, problem, slot = self.random.choice, self.problem, self.slot()
        values = {word: self.random.randint(-2, 3) for word in self.words(len(slot))}
        per_slot = choice(
            [
                cpsolve.Line.rank,
                cpsolve.Line.score,
                cpsolve.Line.distinct_letters,
                lambda slot: slot.value(values),
                lambda slot: slot.value(lambda word: 10**9 * word.count("a") - len(word)),
                Changes,
            ]
        )
        leaves = [
            self.total,
            problem.distinct_letters,
            lambda: per_slot(slot),
            lambda: sum(map(per_slot, problem.slots)),
        ]
        if depth == 0:
            return choice(leaves)()
        extreme = choice([cpsolve.maximum, cpsolve.minimum])
        return choice(
            [
                *leaves,
                lambda: sum(self.rule(depth - 1) for _ in range(3)),
                lambda: 3 * self.rule(depth - 1) - self.any_total(depth - 1),
                lambda: extreme(map(per_slot, problem.slots)),
                lambda: abs(self.any_total(depth - 1) - choice([1, 4, self.total()])),
                lambda: self.any_total(depth - 1) % choice([1, 2, 2, 3, -3, 7, 10**9 + 7]),
                lambda: self.any_total(depth - 1) // choice([1, 2, 2, 3, -3, 7, 10**9 + 7]),
                lambda: self.any_total(depth - 1) * self.rule(depth - 1),
                lambda: self.rule(0) * choice([self.rule(0), self.total()]),
                lambda: cpsolve.sum_of(abs(per_slot(s) - 2) % 3 for s in problem.slots),
                lambda: 2 - extreme([self.any_total(depth - 1), self.rule(0), 1]),
            ]
        )()


class Changes(cpsolve.Total):
    """A user's own total, with derived variables: how often a letter differs from the last."""

    def __init__(self, line):
        self.pairs = list(pairwise(line))

    def value(self, fill):
        return sum(fill[one] != fill[other] for one, other in self.pairs)

    def lower(self, lowering):
        return [(lowering.derive(pair, operator.ne), True, 1) for pair in self.pairs]


class EvenAs(cpsolve.Rule):
    """A user's own rule, whose only table is on derived variables."""

    def __init__(self, line):
        self.line = line

    def holds(self, fill):
        return fill[self.line].count("a") % 2 == 0

    def lower(self, lowering):
        is_odd = lowering.derive([self.line[0]], "a".__eq__)
        for cell in self.line[1:-1]:
            is_odd = lowering.derive([is_odd, cell], lambda odd, letter: odd != (letter == "a"))
        if len(self.line) == 1:
            lowering.allow([is_odd], [[False]])
        else:
            rows = [(letter == "a", letter) for letter in lowering.alphabet]
            lowering.allow([is_odd, self.line[-1]], rows)


class AscendingEnds(cpsolve.Rule):
    """A user's own rule."""

    def __init__(self, line):
        self.first, self.last = line[0], line[-1]

    def holds(self, fill):
        return fill[self.first] <= fill[self.last]

    def lower(self, lowering):
        lowering.in_order([self.first], [self.last])


def _on_slot(make):
    return lambda problem, pick: make(problem, pick, pick.slot())


def _pattern(pick, length):
    marks = [".", ".", pick.word(1), "[ab]", f"[^{pick.word(1)}]"]
    return "".join(pick.random.choices(marks, k=length))


def _table(problem, pick):
    cells = pick.cells()
    return cpsolve.table(cells, pick.words(len(cells)))


def _predicate(problem, pick):
    cell, letter = pick.cell(), pick.word(1)
    problem.require(lambda fill: fill[cell] != letter or fill.letters.count(letter) % 2)
    return []


def _relax(problem, pick):
    """Some slots may be non-words, or one of them, or all but one."""
    slots = pick.random.choice([problem.slots, problem.slots, problem.slots[::2], [pick.slot()]])
    problem.relax(slots)
    words, most = sum(map(cpsolve.is_word, slots)), len(slots)
    return pick.random.choice([words >= most - 1, words == most - 1, words >= 1, words >= 0])


def _comparison(problem, pick):
    compare = pick.random.choice(COMPARISONS)
    other = pick.random.choice([pick.random.randint(0, 6), 2 * pick.total() - 1])
    return compare(pick.total(), other)


def _ordering(problem, pick):
    places = [pick.cell(), pick.slot(), cpsolve.Line(pick.cells())]
    first = pick.random.choice(places)
    text = pick.word(1 if first is places[0] else pick.random.randint(1, 3))
    second = pick.random.choice([pick.cell(), pick.slot(), text])
    return pick.random.choice(COMPARISONS[:4])(first, second)


def _keys(problem, pick):
    key = pick.random.choice([lambda word: word[-1], lambda word: "".join(sorted(word))])
    return cpsolve.all_different(pick.random.choice([problem.slots, problem.slots[:2]]), key=key)


def _different_totals(problem, pick):
    alike = [slot.occurrences("a") for slot in problem.slots[:3]]
    return cpsolve.all_different(pick.random.choice([alike, [pick.any_total(0), pick.total(), 1]]))


def _arithmetic(problem, pick):
    return pick.random.choice(COMPARISONS)(pick.any_total(2), pick.random.randint(0, 2))


def _slice(problem, pick):
    if problem.grid.layout is None:
        return pick.cell() != pick.word(1)
    cell = pick.cell()
    line = pick.random.choice([problem[:, cell.column], problem[cell.row, cell.column :]])
    return line.occurrences("a") % 2 == 0


_RULES = {
    "arithmetic": _arithmetic,
    "different totals": _different_totals,
    "distinct stems": lambda p, pick: p.distinct_stems("english"),
    "slice": _slice,
    "letter": lambda p, pick: pick.cell() == pick.word(1),
    "not letter": lambda p, pick: pick.cell() != pick.word(1),
    "letter set": lambda p, pick: pick.cell().one_of(pick.word(2)),
    "equal": lambda p, pick: pick.cell() == pick.cell(),
    "different": lambda p, pick: pick.cell() != pick.cell(),
    "all different": lambda p, pick: cpsolve.all_different(pick.cells(2)),
    "different lines": lambda p, pick: cpsolve.all_different(slot[:2] for slot in p.slots[:3]),
    "different keys": _keys,
    "is word": lambda p, pick: cpsolve.is_word(pick.cells()),
    "every reversal": lambda p, pick: cpsolve.all_of(cpsolve.is_word(s[::-1]) for s in p.slots),
    "no shared run": lambda p, pick: p.max_shared_substring(pick.random.randint(0, 2)),
    "table": _table,
    "predicate": _predicate,
    "relax": _relax,
    "comparison": _comparison,
    "ordering": _ordering,
    "tree": lambda p, pick: pick.rule(2),
    "pattern": _on_slot(lambda p, pick, slot: slot.matches(_pattern(pick, len(slot)))),
    "given word": _on_slot(lambda p, pick, slot: slot.matches(pick.word(len(slot)))),
    "regex": _on_slot(lambda p, pick, slot: slot.matches(re.compile(r".*(a|bb).?"))),
    "satisfies": _on_slot(lambda p, pick, slot: slot.satisfies(lambda word: word.count("b") % 2)),
    "own list": _on_slot(lambda p, pick, slot: slot.uses(pick.words(len(slot)))),
    "includes": _on_slot(lambda p, pick, slot: p.includes(pick.word(len(slot)))),
    "bans": _on_slot(lambda p, pick, slot: p.bans(pick.word(len(slot)))),
    "slot bans": _on_slot(lambda p, pick, slot: slot.bans(pick.word(len(slot)))),
    "palindrome": _on_slot(lambda p, pick, slot: slot == slot[::-1]),
    "no palindrome": _on_slot(lambda p, pick, slot: slot != slot[::-1]),
    "own rule": _on_slot(lambda p, pick, slot: AscendingEnds(slot)),
    "own derived rule": _on_slot(lambda p, pick, slot: EvenAs(slot)),
}
