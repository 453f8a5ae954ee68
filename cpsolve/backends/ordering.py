"""Judging where a search should start, from how often the tables allow each value."""

import math
from collections import Counter, defaultdict
from operator import add, itemgetter

from cpsolve.formula.primitives import Formula, Table, Variables, letter_tables

# Weighing a table reads all its rows, so only those with the fewest are weighed.
_MOST_WEIGHED = 16

# A weight that underflowed to 0 would pass for an impossible row.
_LEAST_LOG = -500.0


class Scales:
    """Weighs rows by the work that is likely to lie under them."""

    def __init__(self, formula: Formula) -> None:
        self._tables = formula.word_tables
        self._shares: dict[tuple[int, int], defaultdict[int, float]] = {}

    def weigh(self, lead: Table) -> list[float]:
        """A row weighs 0 only if a crossing table rules it out."""
        logs = [0.0] * len(lead.rows)
        for place, variable in enumerate(lead.variables):
            for table in self._tables:
                if table is not lead and variable in table.variables:
                    shares = self._log_shares(table, table.variables.index(variable))
                    values = map(itemgetter(place), lead.rows)
                    logs = list(map(add, logs, map(shares.__getitem__, values)))
        return [0 if log == -math.inf else math.exp(max(log, _LEAST_LOG)) for log in logs]

    def _log_shares(self, table: Table, position: int) -> defaultdict[int, float]:
        key = (id(table.rows), position)
        if key not in self._shares:
            counts = Counter(map(itemgetter(position), table.rows))
            # Work grows with the variety of what can follow, more slowly than with its count.
            shares = {x: math.log(count / len(table.rows)) / 2 for x, count in counts.items()}
            self._shares[key] = defaultdict(lambda: -math.inf, shares)
        return self._shares[key]


def narrowest_first(formula: Formula) -> Variables:
    """The letter variables: those of the table with the least work under it, then those of the
    narrowest that crosses it, then the rest. In an English square the first is the second row,
    whose consonants few words have in second place."""
    scales = Scales(formula)
    tie_breakers = {side[0] for order in formula.orders for side in order}

    def work(table: Table) -> float:
        # Symmetry breaking halves the work only if it bites from the start.
        return sum(scales.weigh(table)) * (1 if tie_breakers.isdisjoint(table.variables) else 0.5)

    tables = letter_tables(formula)
    tables.sort(key=lambda table: (len(table.variables) < 2, len(table.rows)))
    if formula.rectangle is not None:
        tables[:_MOST_WEIGHED] = sorted(tables[:_MOST_WEIGHED], key=work)
    lead = tables[0].variables
    crossing = [table for table in tables[1:] if not set(lead).isdisjoint(table.variables)]
    variables = (v for table in (tables[0], *crossing[:1], *tables) for v in table.variables)
    return tuple(dict.fromkeys(variables))
