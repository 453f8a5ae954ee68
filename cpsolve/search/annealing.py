"""Good fills of large crosswords, by solving one neighbourhood after another.

Searching the whole grid again under a tighter bound only polishes its last corner. Here a move
frees the cells around a slot, bars that slot's word, and takes the best refill that is not much
worse. How much worse shrinks to nothing over a round, as in simulated annealing. Between rounds
the whole grid is searched for a while, which is what can prove a fill the best.
"""

import random
import time
from collections.abc import Iterator
from itertools import islice

from cpsolve.backends.registry import find_backend
from cpsolve.execution.options import Progress, RunOptions
from cpsolve.formula.primitives import Cube, Formula, Row, Table
from cpsolve.problem.fill import Fill
from cpsolve.problem.statement import Statement
from cpsolve.search.neighbourhoods import ENGINE, Neighbourhoods, Probe
from cpsolve.search.worths import SCALE, Worths

# Each round takes twice as long as the last, and the one before the time limit is stretched to it.
_FIRST_ROUND_SECONDS = 3.0
_SHARE_FOR_PROOF = 0.03
# The loss that a move may typically make as a round starts, in spreads of a word's worth.
_FIRST_HEAT = 0.25
# Neighbourhoods grow while searching takes less than this many times as long as loading.
_SEARCHING_TO_LOADING = 10
_MOST_SECONDS_A_MOVE = 0.04
_FIRST_SIZE, _LEAST_SIZE = 20.0, 4.0
_MOST_COMPARED = 100
_SECONDS_BETWEEN_REPORTS = 0.1


def ever_better(
    statement: Statement, formula: Formula, first: Fill, options: RunOptions
) -> Iterator[Fill]:
    """Fills that beat the first and one another. It ends only once the last is proved the best.

    The formula is the statement's, with any primitives, and in every orientation.
    """
    return _Annealer(statement, formula, first, options).run()


class _Annealer:
    def __init__(
        self, statement: Statement, formula: Formula, first: Fill, options: RunOptions
    ) -> None:
        assert statement.objective
        self._statement = statement
        self._objective = statement.objective
        self._options = options
        self._chance = random.Random(options.seed or 0)
        self._worths = Worths(formula, find_backend(ENGINE).supports)
        self._formula = self._worths.formula
        self._neighbourhoods = Neighbourhoods(self._formula)
        values = dict(zip(formula.cells, map(formula.alphabet.index, first.letters), strict=True))
        self._solution = self._best = tuple(values[v] for v in range(formula.letter_variables))
        self._value = self._best_value = self._objective.score.value(first)
        self._size = _FIRST_SIZE
        self._searching_to_loading = 0.0
        self._improvements = 0
        self._report_due = 0.0

    def run(self) -> Iterator[Fill]:
        seconds = _FIRST_ROUND_SECONDS
        while True:
            left = self._options.deadline - time.monotonic()
            yield from self._round(left if left < 3 * seconds else seconds)
            self._options.check_time()
            self._solution, self._value = self._best, self._best_value
            whole = self._neighbourhoods.holding(self._solution, set(range(len(self._solution))))
            is_proved = self._search(*whole, self._value + 1, seconds * _SHARE_FOR_PROOF, None)
            yield from self._record()
            if is_proved:
                return
            seconds *= 2

    def _round(self, seconds: float) -> Iterator[Fill]:
        started = time.monotonic()
        self._options.check_time()
        while (done := (time.monotonic() - started) / seconds) < 1:
            self._move(_FIRST_HEAT * self._worths.spread * (1 - done))
            yield from self._record()
            self._report(done)

    def _move(self, heat: float) -> None:
        chance, solution = self._chance, self._solution
        number = chance.randrange(len(self._formula.word_tables))
        centre = [v for v in self._formula.word_tables[number].variables if v < len(solution)]
        if not centre:
            return
        seeds = centre if chance.random() < 0.5 else [chance.choice(centre)]
        size = round(self._size * chance.uniform(0.6, 1.4))
        free = self._neighbourhoods.around(seeds, size, chance)
        held, tables = self._neighbourhoods.holding(solution, free, changing=number)
        if not tables[number].rows:
            return
        target = self._value - int(heat * chance.expovariate(1))
        self._search(held, tables, target, _MOST_SECONDS_A_MOVE, _MOST_COMPARED)
        is_quick = self._searching_to_loading < _SEARCHING_TO_LOADING
        self._size = min(max(self._size + (0.2 if is_quick else -0.4), _LEAST_SIZE), len(solution))

    def _search(
        self, held: Table, tables: dict[int, Table], target: int, seconds: float, most: int | None
    ) -> bool:
        """Move to the best solution seen that reaches a target. Returns whether all were seen."""
        worths, start = self._worths, self._solution
        elsewhere = SCALE * self._value - worths.of(start, tables)

        def is_enough(solutions: Iterator[Row]) -> bool:
            nonlocal target
            for solution in islice(solutions, most):
                value = (
                    (elsewhere + worths.of(solution, tables)) // SCALE
                    if worths.is_all_in_words
                    else self._objective.score.value(self._fill(solution))
                )
                if value >= target and self._is_allowed(solution):
                    self._solution, self._value, target = solution, value, value + 1
            return False

        started = time.thread_time()
        formula = worths.reaching(target, start, held, tables)
        probe = Probe(formula, self._options, self._chance.getrandbits(31))
        loaded = time.thread_time()
        has_seen_all = probe.search(Cube(), seconds, is_enough)
        self._searching_to_loading = (time.thread_time() - loaded) / max(loaded - started, 1e-6)
        return has_seen_all

    def _is_allowed(self, solution: Row) -> bool:
        statement = self._statement
        return not statement.predicates or statement.passes_predicates(self._fill(solution))

    def _fill(self, solution: Row) -> Fill:
        return self._statement.fill(self._formula.letters(solution))

    def _record(self) -> Iterator[Fill]:
        if self._value > self._best_value:
            self._best, self._best_value = self._solution, self._value
            self._improvements += 1
            yield self._fill(self._best)

    def _report(self, share_of_round: float) -> None:
        options, now = self._options, time.monotonic()
        if options.progress and now >= self._report_due:
            self._report_due = now + _SECONDS_BETWEEN_REPORTS
            stage = f"improving on {self._objective.sign * self._best_value:,}"
            share, left = share_of_round, None
            if options.time_limit:
                share, left = (now - options.started) / options.time_limit, options.deadline - now
            options.progress(Progress(share, self._improvements + 1, left, stage))
