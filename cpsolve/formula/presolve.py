"""Presolve: deleting, before the search, what the rules leave no room for. No solution changes.

A sum's bounds delete values and words. A demand on a derived variable is passed back to its inputs,
and one that lies within a line filters that line's table. So "no A or E" becomes a shorter list.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from operator import getitem, itemgetter

from cpsolve.formula.primitives import (
    MAX_SUM,
    Distinct,
    Formula,
    Lookup,
    Operation,
    Order,
    Row,
    Rows,
    Sum,
    Table,
    Term,
    Threshold,
    Variables,
    inputs_of,
    weights_by_variable,
)
from cpsolve.formula.relation import Relation
from cpsolve.formula.simplify import without_unused_definitions

# Bounds that creep towards each other are left for the search to finish.
_MOST_ROUNDS = 50

_Test = Callable[[Row], object]


def presolve(formula: Formula) -> Formula:
    presolver = _Presolver(formula)
    try:
        presolved = presolver.run()
    except _NoSolution:
        letters = range(formula.letter_variables)
        tables = (Table(v, ()) for v, _ in formula.word_tables if max(v) in letters)
        objective = formula.objective and ()
        presolved = replace(formula, word_tables=tuple(tables), objective=objective)
        presolved = replace(presolved, distincts=(), orders=(), sums=())
    return without_unused_definitions(presolved)


def objective_ceiling(formula: Formula) -> int:
    """A value that no solution's objective passes, constant included."""
    domains = _Presolver(formula).with_supported_domains().domains
    weights = weights_by_variable(formula.objective or ()).items()
    most = (max((w.get(x, 0) for x in domains[v]), default=0) for v, w in weights)
    return formula.objective_constant + sum(most)


class _NoSolution(Exception):
    pass


class _Presolver:
    def __init__(self, formula: Formula) -> None:
        self._formula = formula
        self._first_derived = formula.letter_variables
        self.domains = [set(range(size)) for size in formula.sizes]
        self._enforced = list(formula.sizes)
        """Each domain's size when the formula last implied it. A smaller one needs passing back."""
        self._tables = {variables: Relation(rows) for variables, rows in formula.word_tables}
        self._distincts, self._orders = list(formula.distincts), list(formula.orders)
        self._sums: dict[tuple[Term, ...], tuple[int, int]] = {}
        self._left_over: set[int] = set()
        self._banned: dict[Variables, list[Row]] = {}
        """Gathered, so that a thousand banned words cost one pass over a table."""
        self._filtered: dict[tuple[Relation, Hashable], Relation] = {}
        self._has_changed = False

    def run(self) -> Formula:
        for total in self._formula.sums:
            self._add_sum(*total)
        for _ in range(_MOST_ROUNDS):
            self._has_changed = False
            self._fold_into_tables()
            if self._sums:
                self.with_supported_domains()
                self._apply_bounds()
            self._pass_back_domains()
            if not all(self._tables.values()):
                raise _NoSolution
            if not self._has_changed:
                break
        tables = [Table(*table) for table in self._tables.items()]
        tables += (Table((v,), tuple(zip(sorted(self.domains[v])))) for v in self._left_over)
        return replace(
            self._formula,
            word_tables=tuple(tables),
            distincts=tuple(self._distincts),
            orders=tuple(self._orders),
            sums=tuple(Sum(terms, *bounds) for terms, bounds in self._sums.items()),
        )

    def _add_sum(self, terms: tuple[Term, ...], low: int, high: int) -> None:
        """Bounds on the same terms, or on their negation, merge."""
        if terms and terms[0].weight < 0:
            terms, low, high = tuple(Term(v, x, -w) for v, x, w in terms), -high, -low
        old_low, old_high = self._sums.get(terms, (low, high))
        self._sums[terms] = max(low, old_low), min(high, old_high)
        self._has_changed = True

    def _add_table(self, variables: Variables, rows: Rows) -> None:
        if variables in self._tables:
            self._filter(variables, None, set(rows).__contains__)
        else:
            self._tables[variables] = Relation(rows)
        self._has_changed = True

    def _filter(self, variables: Variables, key: Hashable, keep: _Test) -> None:
        """Tables with the same rows share the work, if the tests have the same key."""
        rows = self._tables[variables]
        if key is None or (rows, key) not in self._filtered:
            kept = Relation(filter(keep, rows))
            self._filtered[rows, key] = kept if len(kept) < len(rows) else rows
        self._tables[variables] = self._filtered[rows, key]
        self._has_changed |= len(self._tables[variables]) < len(rows)

    def _tables_around(self, variables: Iterable[int]) -> list[Variables]:
        within = set(variables).issubset
        return [line for line in self._tables if within(line)]

    def _filter_around(self, inner: Variables, rows: Rows, is_allowed: bool) -> bool:
        """Apply allowed or forbidden rows to the wider tables. Returns whether there are any."""
        around = [line for line in self._tables_around(inner) if line != inner or not is_allowed]
        listed = {row[: len(inner)] for row in rows} if around else set()
        for line in around:
            places = list(map(line.index, inner))
            self._filter(line, None, _listed_test(places, listed, is_allowed))
        return bool(around)

    def _fold_into_tables(self) -> None:
        for variables in reversed(list(self._tables)):
            rows = self._tables[variables]
            if len(variables) == 1 and variables[0] >= self._first_derived:
                self._narrow(variables[0], {value for (value,) in rows}.__contains__)
                del self._tables[variables]
            elif self._filter_around(variables, rows, is_allowed=True):
                # Each letter variable must stay in a table of letters alone.
                lasts = sorted(map(max, self._tables_around(variables)))
                if lasts[0] >= self._first_derived or lasts[1] < self._first_derived:
                    del self._tables[variables]
        self._distincts = [d for d in self._distincts if not self._fold_distinct(d)]
        self._orders = [order for order in self._orders if not self._fold_order(order)]

    def _fold_distinct(self, distinct: Distinct) -> bool:
        """Returns whether one table now says it all."""
        if len(set(distinct.members)) < len(distinct.members):
            raise _NoSolution
        is_whole = False
        for line in self._tables:
            inside = list(filter(set(line).issuperset, distinct.members))
            if len(inside) > 1:
                places = tuple(tuple(map(line.index, member)) for member in inside)
                self._filter(line, places, _distinct_test(places))
                is_whole |= len(inside) == len(distinct.members)
        return is_whole

    def _fold_order(self, order: Order) -> bool:
        around = self._tables_around(order.smaller + order.larger)
        for line in around:
            self._filter(line, None, _order_test(*(list(map(line.index, side)) for side in order)))
        return bool(around)

    def with_supported_domains(self) -> "_Presolver":
        """Drop the values that some table does not support. The tables already imply this."""
        for variables, rows in self._tables.items():
            for variable, column in zip(variables, rows.columns, strict=False):
                is_enforced = self._enforced[variable] == len(self.domains[variable])
                self.domains[variable] &= column
                if is_enforced:
                    self._enforced[variable] = len(self.domains[variable])
        return self

    def _narrow(self, variable: int, keep: Callable[[int], object]) -> None:
        kept = set(filter(keep, self.domains[variable]))
        if not kept:
            raise _NoSolution
        self._has_changed |= len(kept) < len(self.domains[variable])
        self.domains[variable] = kept

    def _ranges(self, weights: dict[int, dict[int, int]]) -> dict[int, tuple[int, int]]:
        possible = {v: [w.get(x, 0) for x in self.domains[v]] for v, w in weights.items()}
        if not all(possible.values()):
            raise _NoSolution
        return {variable: (min(each), max(each)) for variable, each in possible.items()}

    def _apply_bounds(self) -> None:
        for terms, (low, high) in list(self._sums.items()):
            weights = weights_by_variable(terms)
            ranges = self._ranges(weights)
            least, most = (sum(ends[side] for ends in ranges.values()) for side in (0, 1))
            if max(low, least) > min(high, most):
                raise _NoSolution
            if low <= least and most <= high:
                del self._sums[terms]
                continue
            lines = [line for line in self._tables if len(ranges.keys() & line) > 1]
            for line in [*zip(weights), *lines]:
                own_least, own_most = (
                    sum(ranges[v][side] for v in line if v in ranges) for side in (0, 1)
                )
                room = range(low - (most - own_most), high - (least - own_least) + 1)
                if own_least not in room or own_most not in room:
                    self._keep_within(line, [weights.get(v, {}) for v in line], room)
            if any(ranges.keys() <= set(line) for line in lines):
                del self._sums[terms]

    def _keep_within(self, line: Variables, weights: list[dict[int, int]], room: range) -> None:
        if len(line) == 1:
            self._narrow(line[0], lambda value: weights[0].get(value, 0) in room)
            return
        sizes = map(self._formula.sizes.__getitem__, line)
        dense = tuple(
            tuple(w.get(x, 0) for x in range(n)) for w, n in zip(weights, sizes, strict=True)
        )
        self._filter(line, (dense, room), lambda row: sum(map(getitem, dense, row)) in room)

    def _pass_back_domains(self) -> None:
        """Make the rest of the formula imply each domain that has shrunk."""
        for variable in reversed(range(len(self.domains))):
            domain = self.domains[variable]
            if len(domain) == self._enforced[variable]:
                continue
            self._enforced[variable] = len(domain)
            for line in self._tables_around([variable]):
                place = line.index(variable)
                self._filter(line, (place, frozenset(domain)), _domain_test(place, domain))
            if variable >= self._first_derived:
                self._left_over.discard(variable)
                if not self._pass_back(variable, domain):
                    self._left_over.add(variable)
        while self._banned:
            inputs, rows = self._banned.popitem()
            self._filter_around(inputs, tuple(rows), is_allowed=False)

    def _pass_back(self, variable: int, domain: set[int]) -> bool:
        """State a derived variable's domain in terms of its inputs, if that can be done."""
        definition = self._formula.definitions[variable - self._first_derived]
        if isinstance(definition, Threshold):
            _, terms, low, high = definition
            if 1 in domain:
                self._add_sum(terms, low, high)
                return True
            ranges = self._ranges(weights_by_variable(terms)).values()
            least, most = (sum(ends[side] for ends in ranges) for side in (0, 1))
            if low <= least or most <= high:
                self._add_sum(terms, *((high + 1, most) if low <= least else (least, low - 1)))
            return low <= least or most <= high
        if isinstance(definition, Operation):
            if definition.operator != "maximum" or max(domain) + 1 == len(definition.results):
                return False
            for terms, constant in definition.operands:
                self._add_sum(terms, -MAX_SUM, definition.results[max(domain) + 1] - 1 - constant)
            return len(domain) == max(domain) + 1
        inputs = inputs_of(definition)
        if isinstance(definition, Lookup) and definition.default in domain:
            forbidden = [row for row in definition.rows if row[-1] not in domain]
            self._banned.setdefault(inputs, []).extend(forbidden)
            return bool(self._tables_around(inputs))
        self._add_table(inputs, tuple([row[:-1] for row in definition.rows if row[-1] in domain]))
        return True


def _read(row: Row, places: list[int]) -> Row:
    return tuple([row[place] for place in places])


def _listed_test(places: list[int], listed: set[Row], is_allowed: bool) -> _Test:
    return lambda row: (_read(row, places) in listed) == is_allowed


def _distinct_test(members: tuple[Row, ...]) -> _Test:
    readers = [itemgetter(*places) for places in members]
    return lambda row: len({read(row) for read in readers}) == len(readers)


def _order_test(smaller: list[int], larger: list[int]) -> _Test:
    return lambda row: _read(row, smaller) <= _read(row, larger)


def _domain_test(place: int, domain: set[int]) -> _Test:
    return lambda row: row[place] in domain
