"""Puts a formula into the form that backends expect, without changing its solutions.

Cells that must be equal become one variable, tables over the same variables become one table,
and a table over one variable is folded into the others. So a rule that merely narrows a cell or
a slot leaves a formula of the same shape as before, with fewer rows.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cpsolve.formula.primitives import (
    Distinct,
    Formula,
    Order,
    Rows,
    Table,
    Term,
    Variables,
    bounded_sum,
)


def simplify(formula: Formula, equal: Iterable[tuple[int, int]]) -> Formula:
    formula = _rename(formula, _merged_names(len(formula.sizes), equal))
    tables = _fold_single_variables(_intersect(formula.word_tables))
    shared: dict[Rows, Rows] = {}
    by_identity: dict[int, Rows] = {}

    def share(table: Table) -> Table:
        if id(table.rows) not in by_identity:  # hashing the rows is slow, so do it once
            by_identity[id(table.rows)] = shared.setdefault(table.rows, table.rows)
        return Table(table.variables, by_identity[id(table.rows)])

    return replace(
        formula,
        word_tables=tuple(map(share, tables)),
        definitions=tuple(map(share, formula.definitions)),
    )


def _merged_names(count: int, equal: Iterable[tuple[int, int]]) -> list[int]:
    """Each variable's new number. The classes of equal ones keep the order of their firsts."""
    leaders = list(range(count))

    def leader(variable: int) -> int:
        while leaders[variable] != variable:
            leaders[variable] = leaders[leaders[variable]]
            variable = leaders[variable]
        return variable

    for one, other in equal:
        leaders[leader(one)] = leader(other)
    names: dict[int, int] = {}
    return [names.setdefault(leader(variable), len(names)) for variable in range(count)]


def _rename(formula: Formula, names: Sequence[int]) -> Formula:
    def rename(variables: Variables) -> Variables:
        return tuple(names[variable] for variable in variables)

    def rename_table(table: Table) -> Table:
        return _without_repeats(Table(rename(table.variables), table.rows))

    def rename_terms(terms: Iterable[Term]) -> tuple[Term, ...]:
        return tuple(term._replace(variable=names[term.variable]) for term in terms)

    objective = formula.objective
    return Formula(
        alphabet=formula.alphabet,
        cells=rename(formula.cells),
        sizes=tuple(dict(zip(names, formula.sizes, strict=True)).values()),
        word_tables=tuple(map(rename_table, formula.word_tables)),
        definitions=tuple(map(rename_table, formula.definitions)),
        distincts=tuple(Distinct(tuple(map(rename, d.members))) for d in formula.distincts),
        orders=tuple(Order(*map(rename, order)) for order in formula.orders),
        sums=tuple(bounded_sum(rename_terms(s.terms), s.low, s.high) for s in formula.sums),
        objective=objective and bounded_sum(rename_terms(objective), None, None).terms,
        rectangle=formula.rectangle and tuple(map(rename, formula.rectangle)),
    )


def _without_repeats(table: Table) -> Table:
    variables = tuple(dict.fromkeys(table.variables))
    if variables == table.variables:
        return table
    first_places = [table.variables.index(variable) for variable in table.variables]
    places = sorted(set(first_places))
    consistent = (row for row in table.rows if [row[p] for p in first_places] == list(row))
    return Table(variables, tuple(tuple(row[p] for p in places) for row in consistent))


def _intersect(tables: Iterable[Table]) -> list[Table]:
    merged: dict[Variables, Rows] = {}
    for variables, rows in tables:
        if (earlier := merged.setdefault(variables, rows)) is not rows:
            merged[variables] = tuple(filter(set(rows).__contains__, earlier))
    return [Table(*table) for table in merged.items()]


def _fold_single_variables(tables: Sequence[Table]) -> list[Table]:
    in_wider = {v for table in tables if len(table.variables) > 1 for v in table.variables}
    domains = {
        variables[0]: {value for (value,) in rows}
        for variables, rows in tables
        if len(variables) == 1 and variables[0] in in_wider
    }
    folded = []
    for variables, rows in tables:
        if len(variables) == 1 and variables[0] in domains:
            continue
        for place, variable in enumerate(variables):
            if (domain := domains.get(variable)) is not None:
                rows = tuple([row for row in rows if row[place] in domain])
        folded.append(Table(variables, rows))
    return folded
