"""Choosing a set of fills that do not repeat one another's words."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

from cpsolve.errors import Incomplete, InputError, check_limit, notify, option
from cpsolve.problem.fill import Fill
from cpsolve.problem.grid import Cells
from cpsolve.search.core.search import Search
from cpsolve.search.optimize.driver import Optimizer

_Fill = TypeVar("_Fill", bound=Fill)

_RAISE_USES = "raise", "max_word_uses"
_RAISE_SHARED = "raise", "max_shared_words"
_LOWER_GAP = "lower", "min_gap"


@dataclass(frozen=True)
class Variety:
    """How many fills are wanted, and how unlike they must be."""

    limit: int
    max_word_uses: int | None = None
    max_shared_words: int | None = None
    min_gap: int = 0

    def __post_init__(self) -> None:
        check_limit(self.limit)
        for name, least in (("max_word_uses", 1), ("max_shared_words", 0), ("min_gap", 0)):
            if (value := getattr(self, name)) is not None and value < least:
                raise InputError(f"{option(name)} must be at least {least}, not {value}")

    @property
    def is_choosy(self) -> bool:
        return bool(self.max_word_uses or self.max_shared_words is not None or self.min_gap)


class Chooser:
    """Remembers the fills given so far, and so knows which may come next."""

    def __init__(self, variety: Variety, lines: Sequence[Cells]) -> None:
        self.variety = variety
        self.lines = lines
        self.spent: set[str] = set()
        """The words that no later fill may have."""
        self.resting: set[str] = set()
        """The words that the next fill may not have, because of the gap."""
        self.users: dict[str, list[int]] = {}
        """The numbers of the given fills that have each word."""
        self._given: set[tuple[str, ...]] = set()
        self._latest: deque[frozenset[str]] = deque()
        self._remedies: Counter[tuple[str, str]] = Counter()

    @property
    def given(self) -> int:
        return len(self._given)

    @property
    def is_done(self) -> bool:
        return self.given == self.variety.limit

    def words(self, fill: Fill) -> frozenset[str]:
        letter = fill.letters.__getitem__
        return frozenset(["".join(map(letter, line)) for line in self.lines])

    def has_given(self, fill: Fill) -> bool:
        return fill.letters in self._given

    def could_take_later(self, fill: Fill) -> bool:
        return not self.has_given(fill) and self._is_within_limits(self.words(fill))

    def can_take(self, fill: Fill) -> bool:
        return self.resting.isdisjoint(self.words(fill)) and self.could_take_later(fill)

    def take(self, fill: Fill) -> None:
        self._given.add(fill.letters)
        if not self.variety.is_choosy:
            return
        words = self.words(fill)
        most = 1 if self.variety.max_shared_words == 0 else self.variety.max_word_uses
        for word in words:
            self.users.setdefault(word, []).append(self.given)
            if len(self.users[word]) == most:
                self.spent.add(word)
        self._latest.append(words)
        self.resting |= words
        if len(self._latest) > self.variety.min_gap:
            self.resting -= self._latest.popleft()  # the fills in a gap have no word in common

    def choose(self, ordered: Iterable[_Fill]) -> Iterator[_Fill]:
        """Again and again, take the earliest that can be taken. It reads no further than that."""
        if not self.variety.is_choosy:
            for fill in ordered:
                self.take(fill)
                yield fill
                if self.is_done:
                    return
            return
        unread = ((fill, self.words(fill)) for fill in ordered)
        waiting: list[tuple[_Fill, frozenset[str]]] = []
        while not self.is_done:
            earlier, waiting = iter(waiting), []
            for entry in chain(earlier, unread):
                if not self.resting.isdisjoint(entry[1]):
                    waiting.append(entry)
                elif self._is_within_limits(entry[1]):
                    break
            else:
                self._note_obstacles(words for _, words in waiting)
                return
            waiting.extend(earlier)
            self.take(entry[0])
            yield entry[0]

    def _is_within_limits(self, words: frozenset[str]) -> bool:
        """Whether a fill meets `max_word_uses` and `max_shared_words`. If not, it never will."""
        most_uses, most_shared = self.variety.max_word_uses, self.variety.max_shared_words
        if any(len(self.users[word]) == most_uses for word in self.spent & words):
            self._remedies[_RAISE_USES] += 1
            return False
        if most_shared is not None:
            shared = Counter(chain.from_iterable(self.users.get(word, ()) for word in words))
            if max(shared.values(), default=0) > most_shared:
                self._remedies[_RAISE_SHARED] += 1
                return False
        return True

    def _note_obstacles(self, left_over: Iterable[frozenset[str]]) -> None:
        self._remedies[_LOWER_GAP] = sum(map(self._is_within_limits, left_over))

    def notify_if_short(self, search: Search) -> None:
        """Call this once the order has run out. It names only options that kept some fill out."""
        if self.is_done or not self.given:
            return
        has_seen_all = True
        if self.variety.is_choosy and not +self._remedies:
            # Searches leave out the words that cannot be used, so their fills were never seen.
            try:
                others = [fill for fill in search.fills(self.given + 1) if not self.has_given(fill)]
                self._note_obstacles(map(self.words, others))
                has_seen_all = not others
            except Incomplete:
                has_seen_all = False
        remedies = [f"{verb} {option(name)}" for (verb, name), _ in (+self._remedies).most_common()]
        tally = f"only {self.given:,} of the {self.variety.limit:,} fills asked for"
        if remedies:
            notify(
                f"the order ran out after {tally}, as each fill left repeats too many words: "
                + ", or ".join(remedies)
            )
        elif not has_seen_all:
            notify(f"the order ran out after {tally}")
        else:
            notify(f"the problem has {tally}")


def chosen(
    search: Search, variety: Variety, choose: Callable[[Search, Chooser], Iterator[_Fill]]
) -> Generator[_Fill, None, None]:
    """What `choose` gives from a search that has no objective left, with a notice if too few."""
    chooser = Chooser(variety, search.compiled.statement.ranked_lines)
    try:
        search.budget.check()
        if (settled := Optimizer(search).at_optimum()) is None:
            return
        yield from choose(settled, chooser)
    except Incomplete as error:
        raise Incomplete(error.status, chooser.given, error.reason) from None
    chooser.notify_if_short(settled)
