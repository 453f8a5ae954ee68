"""One job's use of the kernel: starting drafts of a brief, and descending from them."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from cpsolve.designs import tuning
from cpsolve.designs.additions import additions
from cpsolve.designs.brief import BLACK, Brief
from cpsolve.designs.clauses import find_pattern
from cpsolve.designs.conventions import BRITISH_SHAPES, Compromise, Placement, Tidiness
from cpsolve.designs.instance import Instance
from cpsolve.designs.layouts import Layout, lay_out
from cpsolve.designs.sketches import Sketch, SketchPool
from cpsolve.errors import Incomplete
from cpsolve.execution.budget import Budget
from cpsolve.kernels import _grids
from cpsolve.patterns.pattern import white_cells


@dataclass(frozen=True, eq=False)
class Attempt:
    brief: Brief
    """With any givens that its start added, such as a layout of the included words."""
    compromise: Compromise
    draft: _grids.Draft


class NoPattern(Exception):
    """A start found no pattern to fill."""


class LocalSearch:
    def __init__(
        self, instance: Instance, chance: random.Random, budget: Budget, check: Callable[[], None]
    ) -> None:
        """The kernel calls `check` now and then, and stops if that raises."""
        self._instance = instance
        self._chance = chance
        self._budget = budget
        self._check = check
        self._designers: dict[Tidiness, _grids.Designer] = {}
        self._pools: dict[float, SketchPool] = defaultdict(SketchPool)
        """By heat, since values can be compared only under one."""
        self._blank = [_grids.UNKNOWN] * instance.brief.cells
        self._other_work = 0
        self._setbacks = 1

    @property
    def work(self) -> int:
        return self._other_work + sum(designer.work for designer in self._designers.values())

    @property
    def _heat(self) -> float:
        return tuning.HEATS[self._setbacks]

    def learn(self, has_succeeded: bool) -> None:
        setbacks = self._setbacks + (-1 if has_succeeded else 1)
        self._setbacks = min(max(setbacks, 0), len(tuning.HEATS) - 1)

    def start(self, compromise: Compromise) -> Attempt | None:
        """None if it could not fill its pattern."""
        self._other_work += tuning.WORK_PER_START
        brief = self._instance.brief
        cells = self._blank
        if brief.rules.style == "american":
            brief, cells = self._promising_outline(compromise)
        elif brief.rules.style == "british":
            brief = self._by_clauses(compromise)
        else:
            brief = self._lay_out(brief, compromise).brief
        draft = self._construct(brief, compromise, cells, self._heat)
        return Attempt(brief, compromise, draft) if draft else None

    def restart(self, parent: Attempt) -> Attempt | None:
        """Keeps one part of a draft, and builds the rest afresh."""
        self._other_work += tuning.WORK_PER_START
        kept = self._designer(parent.compromise).part_of(parent.draft)
        return self._rebuild(parent, parent.brief, kept, self._heat)

    def add_preferred_word(self, parent: Attempt) -> Attempt | None:
        """Keeps a draft's preferred words, places another, and builds the rest afresh.

        The beam alone fills the surest places first, which seldom leaves room for a rare word.
        """
        self._other_work += tuning.WORK_PER_START * tuning.WORDS_PER_ADDITION
        cells = [self._instance.vocabulary.alphabet[code] for code in parent.draft.cells]

        def promise(brief: Brief) -> float:
            letters = sum(len(each) == 1 and each != BLACK for each in brief.givens.values())
            value = 0.0
            if brief.rules.style == "american":
                outline = self._anneal(brief, parent.compromise, self._blank, 0, is_short=True)
                value = outline.value if outline else -math.inf
            return value + tuning.VALUE_OF_A_PREFERRED_LETTER * letters

        choices = additions(parent.brief, cells, self._chance)
        briefs = (replace(parent.brief, givens=givens) for givens in choices)
        brief = max(briefs, key=promise, default=None)
        return self._rebuild(parent, brief, self._blank, 0) if brief else None

    def descend(self, attempt: Attempt, work: int) -> Iterator[Attempt]:
        """Large neighbourhood search. Yields the best so far, each time that it has done `work`."""
        designer, frame = self._designer(attempt.compromise), self._instance.frame(attempt.brief)
        latest = attempt.draft
        while True:
            heat = self._heat if attempt.draft.excess else tuning.HEATS[0]
            latest, best = designer.improve(frame, latest, heat, work, self._check)
            if best.faults < attempt.draft.faults:
                attempt = replace(attempt, draft=best)
            yield attempt

    def _rebuild(
        self, parent: Attempt, brief: Brief, cells: list[int], heat: float
    ) -> Attempt | None:
        if brief.rules.style == "american":
            if not (outline := self._anneal(brief, parent.compromise, cells, heat)):
                return None
            cells = outline.cells
        draft = self._construct(brief, parent.compromise, cells, heat)
        return replace(parent, draft=draft) if draft else None

    def _construct(
        self, brief: Brief, compromise: Compromise, cells: list[int], heat: float
    ) -> _grids.Draft | None:
        designer, frame = self._designer(compromise), self._instance.frame(brief)
        if not (draft := designer.construct(frame, cells, heat, self._check)):
            self.learn(False)
        return draft

    def _anneal(
        self,
        brief: Brief,
        compromise: Compromise,
        cells: list[int],
        heat: float,
        is_short: bool = False,
        hint: Sequence[int] = (),
    ) -> _grids.Outline | None:
        moves = brief.cells * (
            tuning.MOVES_PER_CELL_TO_JUDGE if is_short else tuning.MOVES_PER_CELL
        )
        frame = self._instance.frame(brief)
        return self._designer(compromise).outline(frame, cells, hint, heat, moves, self._check)

    def _promising_outline(self, compromise: Compromise) -> tuple[Brief, list[int]]:
        """Anneals some layouts briefly and a good one at length. Takes the best untried."""
        brief, heat, chance = self._instance.brief, self._heat, self._chance
        pool = self._pools[heat]

        def anneal(layout: Layout, hint: list[int], is_short: bool) -> None:
            if outline := self._anneal(layout.brief, compromise, self._blank, heat, is_short, hint):
                pool.add(Sketch(layout, compromise, outline))

        is_costly = compromise.placement is Placement.ANYWHERE  # the beam must place each word
        layouts = tuning.LAYOUTS_PER_START[0 if is_costly else self._setbacks]
        for _ in range(layouts if brief.included else 0):
            if parent := pool.parent(compromise, chance):
                child = self._lay_out(brief, compromise, parent.layout)
                anneal(child, parent.outline.cells, is_short=True)
            else:
                anneal(self._lay_out(brief, compromise), [], is_short=True)
        if not brief.included:
            anneal(Layout(brief), [], is_short=False)
        elif good := pool.draw(compromise, chance):
            anneal(good.layout, [], is_short=False)
        if not (best := pool.take_best(compromise)):
            raise NoPattern
        return best.layout.brief, best.outline.cells

    def _by_clauses(self, compromise: Compromise) -> Brief:
        """British checking ties neighbouring lines together, which the messages cannot express."""
        instance, brief = self._instance, self._instance.brief
        if compromise.tidiness is not Tidiness.ANYTHING:
            brief = _on_a_lattice(brief)
        brief = self._lay_out(brief, compromise).brief
        self._other_work += tuning.WORK_PER_CELL_OF_CLAUSES * brief.cells
        seed = self._chance.getrandbits(32)
        with suppress(Incomplete):
            if pattern := find_pattern(brief, self._budget, instance.taken, BRITISH_SHAPES, seed):
                letters = frozenset(instance.vocabulary.alphabet) - BLACK
                colours = dict.fromkeys(brief.places, BLACK)
                colours |= dict.fromkeys(white_cells(pattern), letters)
                return replace(brief, givens=colours | dict(brief.givens))
        raise NoPattern

    def _lay_out(
        self, brief: Brief, compromise: Compromise, parent: Layout | None = None
    ) -> Layout:
        self._other_work += tuning.WORK_PER_START
        return lay_out(brief, compromise.placement, self._chance, parent)

    def _designer(self, compromise: Compromise) -> _grids.Designer:
        if (tidiness := compromise.tidiness) not in self._designers:
            seed = self._chance.getrandbits(64)
            self._designers[tidiness] = self._instance.designer(tidiness, seed)
        return self._designers[tidiness]


def _on_a_lattice(brief: Brief) -> Brief:
    """With a block in every other cell of every other row, if the symmetry and givens allow."""
    lattice = {(row, column): BLACK for row, column in brief.places if row % 2 and column % 2}
    images = {image for cell in lattice for image in brief.rules.orbit(cell, brief.sides)}
    if images <= lattice.keys() and all(brief.givens.get(cell, BLACK) == BLACK for cell in lattice):
        return replace(brief, givens=lattice | dict(brief.givens))
    return brief
