"""A grid, a lexicon and rules. A problem knows nothing of solving."""

import copy
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import starmap
from typing import Any, Literal, Self, TypeVar, get_args, overload

from cpsolve.errors import InputError, as_typed, notify
from cpsolve.problem import display
from cpsolve.problem.files.grids import to_shape
from cpsolve.problem.given_words import with_given_words
from cpsolve.problem.grid import Cells, Layout, check_same_cells
from cpsolve.problem.notation import parse_word
from cpsolve.problem.places import Cell, Line, Scope
from cpsolve.problem.rules.base import Rule, Total
from cpsolve.problem.rules.built_in import grid_of, words_named_by
from cpsolve.problem.rules.cells import DistinctWords, GivenLetters, SameLetters
from cpsolve.problem.rules.in_order import to_objective
from cpsolve.problem.rules.relaxed import AnyLetters, letters_in, lines_tested_for_words
from cpsolve.problem.rules.stems import DistinctStems
from cpsolve.problem.rules.wild import Completable
from cpsolve.problem.rules.words import Bans, Includes, IsWord, NoSharedRun, OwnList
from cpsolve.problem.shape import ShapeLike
from cpsolve.problem.slices import Slices, has_slice, sliced
from cpsolve.problem.slot_names import slot_label
from cpsolve.problem.statement import Objective, Predicate, Statement
from cpsolve.words.lexicon import Lexicon
from cpsolve.words.loading import WordSource, load_words

Kind = Literal["double", "symmetric", "any"]
Orientations = Literal["one", "all"]
_Choice = TypeVar("_Choice")
_RELAX_FLAG = "add --rule 'p.relax()'"


class Problem:
    """What to fill, with which words, under which rules.

    `shape` is a side, (rows, columns), "5x6", the path of a grid file, or a Grid. `words` is
    anything that `load_words` takes, and by default the built-in English list.
    """

    def __init__(
        self,
        shape: ShapeLike,
        words: Lexicon | WordSource | None = None,
        *,
        kind: Kind = "double",
        orientations: Orientations = "one",
    ) -> None:
        if not isinstance(words, Lexicon):
            words = load_words() if words is None else load_words(words)
        shape = to_shape(shape, words.spelling)
        self.grid = shape.grid
        self.orientations = orientations
        self._kind = _one_of("kind", kind, Kind)
        self._words = words
        self._given_words: tuple[str, ...] = ()
        self._rules: tuple[Rule, ...] = ()
        self._predicates: tuple[Predicate, ...] = ()
        self._objective: Objective | None = None
        self._relaxed: frozenset[Cells] = frozenset()
        self._tested_for_words: frozenset[Cells] = frozenset()
        scope = Scope(self.grid, words.spelling)
        self._cells = tuple(Cell(scope, number) for number in range(len(self.grid.labels)))
        self._kind_rules = self._rules_of_kind()
        if shape.given:
            self.add(
                GivenLetters("the grid file's letters are kept", self.grid, shape.given.items())
            )

    def _rules_of_kind(self) -> tuple[Rule, ...]:
        if self.kind == "double":
            return (DistinctWords(self.grid),)
        if self.kind == "any":
            return ()
        mirrors = self.grid.transpose()
        if mirrors is None:
            raise InputError(
                "the symmetric kind needs a grid that is its own transpose, such as a square"
            )
        return (SameLetters("the fill equals its transpose", self.grid, enumerate(mirrors)),)

    @property
    def kind(self) -> Kind:
        return self._kind

    @property
    def orientations(self) -> Orientations:
        """Of fills that are images of one another, "one" keeps the smallest, and "all" each."""
        return self._orientations

    @orientations.setter
    def orientations(self, value: Orientations) -> None:
        self._orientations: Orientations = _one_of("orientations", value, Orientations)

    @property
    def words(self) -> Lexicon:
        """The list, and at rank 0 any word that a rule names and the list lacks."""
        return self._words

    @words.setter
    def words(self, listed: Lexicon) -> None:
        self._words = with_given_words(listed, self._given_words)

    @property
    def rules(self) -> tuple[Rule, ...]:
        """Those that were added. The kind, and a word in every slot, go without saying."""
        return self._rules

    @property
    def objective(self) -> Total | None:
        """The total that is to be maximised or minimised, if any."""
        return self._objective and self._objective.total

    @overload
    def __getitem__(self, label: Slices) -> Line: ...
    @overload
    def __getitem__(self, label: Hashable) -> Cell: ...
    def __getitem__(self, label: Any) -> Cell | Line:
        """A cell: problem[row, column], from 0 or back from -1, or by its label in a Grid.

        With a slice it is a line, such as problem[:, 0] or problem[1, 1:4].
        """
        if has_slice(label):
            return self._line(*sliced(self.grid, label))
        return self._cells[self.grid.number(label)]

    @cached_property
    def cells(self) -> Line:
        return Line(self._cells, "the grid")

    @cached_property
    def slots(self) -> tuple[Line, ...]:
        """Those across, then those down."""
        slots = enumerate(self.grid.slots)
        return tuple(self._line(slot, slot_label(self.grid, number)) for number, slot in slots)

    @cached_property
    def rows(self) -> tuple[Line, ...]:
        return self._lines(self.grid.layout, "row")

    @cached_property
    def columns(self) -> tuple[Line, ...]:
        return self._lines(self.grid.column_layout, "column")

    @property
    def diagonal(self) -> Line:
        """From the top left corner down."""
        return self._diagonal(1, "the diagonal")

    @property
    def antidiagonal(self) -> Line:
        """From the top right corner down."""
        return self._diagonal(-1, "the antidiagonal")

    def _diagonal(self, direction: int, name: str) -> Line:
        layout = self.grid.layout
        if layout is None or len(layout) != len(layout[0]):
            raise InputError("only a square grid has diagonals")
        cells = [row[::direction][r] for r, row in enumerate(layout)]
        if None in cells:
            raise InputError(
                f"{name} has a block{' or a wild cell' if self.grid.wild else ''} on it"
            )
        return self._line(cells, name)

    def _lines(self, layout: Layout | None, name: str) -> tuple[Line, ...]:
        if layout is None:
            raise InputError(f"this grid has no {name}s, only slots")
        return tuple(self._line(line, f"{name} {n}") for n, line in enumerate(layout, 1))

    def _line(self, cells: Iterable[int | None], name: str | None) -> Line:
        return Line((None if cell is None else self._cells[cell] for cell in cells), name)

    def includes(self, word: str) -> Rule:
        """A rule: the word fills some slot."""
        letters = parse_word(word, self.words.spelling)
        if all(len(slot) != len(letters) for slot in self.grid.slots):
            raise InputError(
                f"{word!r} has {len(letters)} letters, and no slot has that length: "
                f"{as_typed('cpsolve.design', 'cpsolve design')} builds a grid around your words"
            )
        return Includes(f"{word} is included", self.grid, self.grid.slots, letters)

    def bans(self, word: str) -> Rule:
        """A rule: the word fills no slot."""
        return Bans(
            f"{word} is banned", self.grid, self.grid.slots, parse_word(word, self.words.spelling)
        )

    def occurrences(self, letters: str) -> Total:
        """How many cells hold a letter, or any of several."""
        return self.cells.occurrences(letters)

    def weighted(self, weights: Mapping[str, int]) -> Total:
        """The sum of the weights of all cells' letters."""
        return self.cells.weighted(weights)

    def distinct_letters(self) -> Total:
        """How many different letters the grid holds."""
        return self.cells.distinct_letters()

    def max_shared_substring(self, n: int) -> Rule:
        """A rule: no two slots have a run of more than n letters in common."""
        if not isinstance(n, int) or n < 0:
            raise InputError(f"the longest shared run must be a whole number from 0, not {n!r}")
        return NoSharedRun(f"no two slots share a run of over {n} letters", self.grid, n + 1)

    def distinct_stems(self, language: str = "english") -> Rule:
        """A rule: no two slots have the same Snowball stem, as RAY and RAYS do.

        Given words may share one with each other. In the symmetric kind, a slot and its mirror
        image count as one.
        """
        slots = self.grid.slots
        if self.kind == "symmetric" and (mirrors := self.grid.transpose()):
            slots = tuple(slot for slot in slots if slot <= tuple(mirrors[cell] for cell in slot))
        return DistinctStems(self.grid, slots, language)

    def add(self, *rules: Rule | Iterable[Rule]) -> Self:
        """Add rules, or iterables of them."""
        flat: list[Any] = []
        for item in rules:
            flat += item if isinstance(item, Iterable) and not isinstance(item, str) else [item]
        for rule in flat:
            if not isinstance(rule, Rule):
                hint = "; pass a function to require()" if callable(rule) else ""
                raise TypeError(f"add() takes rules, not {rule!r}{hint}")
        self._take_in(flat)
        self._rules += tuple(flat)
        return self

    def _take_in(self, things: Sequence[Total | Rule]) -> None:
        """Check that rules or totals are about this grid, and add the words that they name."""
        for thing in things:
            check_same_cells(self.grid, grid_of([thing]))
        words = dict.fromkeys(map("".join, words_named_by(things)))
        for word in words:
            if word not in self._words:
                notify(
                    f"'{word}' is not in the word list, or was cut from it, so it was added by name"
                )
        self._given_words += tuple(words)
        self._tested_for_words = self._tested_for_words.union(lines_tested_for_words(things))
        self.words = self._words

    def relax(self, slots: Line | Iterable[Line] | None = None) -> Self:
        """Let some slots, by default all, hold any letters that the grid's words could.

        `is_word(slot)` is then a rule like any other. A non-word has rank 0 and score 0.
        """
        lines = [slots] if isinstance(slots, Line) else list(self.slots if slots is None else slots)
        for line in lines:
            if not isinstance(line, Line):
                raise TypeError(f"relax() takes slots, such as problem.rows[0], not {line!r}")
            check_same_cells(self.grid, line.grid)
            if line.numbers not in self.grid.slots:
                raise InputError(f"only a slot can be relaxed, and {line} is not one")
        self._relaxed |= {line.numbers for line in lines}
        return self

    def require(self, predicate: Predicate) -> Self:
        """Keep only the fills that a function accepts. It runs here, on each finished fill."""
        if not callable(predicate):
            raise TypeError(f"require() takes a function, not {predicate!r}; pass a rule to add()")
        self._predicates += (predicate,)
        return self

    def maximize(self, total: Total | Rule | Sequence[Total | Rule]) -> Self:
        """Keep only the fills in which a total is as high as it can be.

        With a tuple of totals, each decides only among the fills that tie on those before it.
        """
        return self._aim(1, total)

    def minimize(self, total: Total | Rule | Sequence[Total | Rule]) -> Self:
        """Keep only the fills in which a total is as low as it can be, or several in order."""
        return self._aim(-1, total)

    def _aim(self, sign: int, aim: object) -> Self:
        total = to_objective(aim)
        self._take_in([total])
        if self._objective:
            notify(f"a problem has one objective, so {total} replaces {self._objective.total}")
        self._objective = Objective(sign, total)
        return self

    def copy(self, words: Lexicon | None = None) -> Self:
        """The same problem, to add to separately, perhaps with another list."""
        twin = copy.copy(self)
        if words is not None:
            twin.words = words
        return twin

    def statement(self) -> Statement:
        own_lists = [rule for rule in self._rules if isinstance(rule, OwnList)]
        slot_rules = self._slot_rules(own_lists)
        slot_rules += starmap(Completable, self.grid.partial_slots.items())
        return Statement(
            self.grid,
            self._words,
            tuple(rule for rule in self._rules if not isinstance(rule, OwnList)),
            (*slot_rules, *own_lists, *self._kind_rules),
            self._predicates,
            self._objective,
            self.orientations == "one",
            given_words=frozenset(self._given_words),
        )

    def _slot_rules(self, own_lists: list[OwnList]) -> list[Rule]:
        """For the slots that have no list of their own."""
        grid, has_own = self.grid, {rule.cells for rule in own_lists}
        slots = {n: slot for n, slot in enumerate(grid.slots) if slot not in has_own}
        in_vain = self._tested_for_words - self._relaxed
        if names := [slot_label(grid, n) for n, slot in slots.items() if slot in in_vain]:
            notify(
                f"is_word is always true of {names[0]}, since a slot must be a word: to let slots "
                f"hold other strings, {as_typed('call relax()', _RELAX_FLAG)}"
            )
        lists = {(self._words, len(slot)) for slot in (*slots.values(), *grid.partial_slots)}
        lists |= {(rule.words, len(rule.cells)) for rule in own_lists}
        alphabet = letters_in(lists) if self._relaxed else ()
        return [
            AnyLetters(grid, number, alphabet)
            if slot in self._relaxed
            else IsWord(f"{slot_label(grid, number)} is a word", slot, None)
            for number, slot in slots.items()
        ]

    def _facets(self) -> display.Facets:
        orientations = "in one orientation" if self.orientations == "one" else "in all orientations"
        facets: display.Facets = {
            "size": [display.size_of(self.grid)],
            "kind": [f"{self.kind}, {orientations}"],
            "list": [display.list_of(self._words, self.grid)],
            "relaxed": [slot for slot in self.slots if slot.numbers in self._relaxed],
            "rules": self._rules or ["none"],
            "requires": [getattr(each, "__name__", each) for each in self._predicates],
        }
        if self._objective:
            facets["maximize" if self._objective.sign > 0 else "minimize"] = [self._objective.total]
        return facets

    def __repr__(self) -> str:
        return display.as_text(self._facets())

    def _repr_html_(self) -> str:
        """A table, for notebooks."""
        return display.as_html(self._facets())


def statement_of(problem: Problem) -> Statement:
    """For the public functions, whose callers may pass anything."""
    if not isinstance(problem, Problem):
        raise TypeError(f"expected a Problem, such as cpsolve.square(5), not {problem!r}")
    return problem.statement()


def square(
    side: int,
    words: Lexicon | WordSource | None = None,
    *,
    kind: Kind = "double",
    orientations: Orientations = "one",
) -> Problem:
    """A word square: every row and column is a word. `Problem` takes other shapes."""
    if not isinstance(side, int) or isinstance(words, int):
        raise TypeError("square() takes one whole number: for a rectangle, use Problem((4, 5))")
    return Problem((side, side), words, kind=kind, orientations=orientations)


def _one_of(name: str, value: _Choice, choices: object) -> _Choice:
    if value not in get_args(choices):
        raise InputError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}")
    return value
