"""Puts a formula into the form that backends expect, without changing its solutions.

Cells that must be equal become one variable, tables over the same variables become one table,
and a table over one variable is folded into the others. So a rule that merely narrows a cell or
a slot leaves a formula of the same shape as before, with fewer rows.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from cpsolve.formula.primitives import (
    Definition,
    Distinct,
    Formula,
    Lookup,
    Operand,
    Operation,
    Order,
    Rows,
    Sum,
    Table,
    Term,
    Threshold,
    Variables,
    bounded_sum,
    inputs_of,
)
from cpsolve.formula.relation import Relation

_Listed = TypeVar("_Listed", Table, Lookup)

# Terms that cancel must still leave a definition an input.
_NO_TERMS = (Term(0, 0, 0),)


def simplify(formula: Formula, equal: Iterable[tuple[int, int]]) -> Formula:
    formula = without_unused_definitions(formula)
    numbers: dict[int, int] = {}
    names = [
        numbers.setdefault(each, len(numbers))
        for each in representatives(len(formula.sizes), equal)
    ]
    formula = renamed(formula, dict(enumerate(names)))
    tables = _fold_single_variables(_intersect(formula.word_tables), formula.letter_variables)
    return replace(formula, word_tables=tuple(tables))


def without_unused_definitions(formula: Formula) -> Formula:
    first = formula.letter_variables
    lines = [table.variables for table in formula.word_tables]
    lines += (member for distinct in formula.distincts for member in distinct.members)
    lines += (side for order in formula.orders for side in order)
    used = set(range(first)).union(*lines)
    used.update(term.variable for total in formula.sums for term in total.terms)
    used.update(term.variable for term in formula.objective or ())
    for variable in reversed(range(first, len(formula.sizes))):
        if variable in used:
            used.update(inputs_of(formula.definitions[variable - first]))
    if len(used) == len(formula.sizes):
        return formula
    kept = sorted(used)
    definitions = tuple(formula.definitions[variable - first] for variable in kept[first:])
    return renamed(
        replace(formula, definitions=definitions), {old: new for new, old in enumerate(kept)}
    )


def representatives(count: int, equal: Iterable[tuple[int, int]]) -> list[int]:
    """For each variable, the first that it must equal, by union-find."""
    parents = list(range(count))

    def find(variable: int) -> int:
        while parents[variable] != variable:
            parents[variable] = parents[parents[variable]]
            variable = parents[variable]
        return variable

    for pair in equal:
        first, second = sorted(map(find, pair))
        parents[second] = first
    return list(map(find, range(count)))


def renamed(formula: Formula, names: Mapping[int, int]) -> Formula:
    """Number the variables anew. Several may get one name, and any that is unused may get none."""
    is_same = all(old == new for old, new in names.items())
    keeps_order = all(one < other for (_, one), (_, other) in pairwise(sorted(names.items())))

    def rename(variables: Variables) -> Variables:
        return tuple(names[variable] for variable in variables)

    def rename_sum(total: Sum) -> Sum:
        if is_same:
            return total
        terms = [t if names[t[0]] == t[0] else Term(names[t[0]], *t[1:]) for t in total.terms]
        return Sum(tuple(terms), *total[1:]) if keeps_order else bounded_sum(terms, *total[1:])

    def rename_table(table: _Listed) -> _Listed:
        return without_repeats(table._replace(variables=rename(table.variables)))

    def rename_definition(definition: Definition) -> Definition:
        if isinstance(definition, Table):
            return rename_table(definition)
        if isinstance(definition, Lookup):
            return rename_table(definition)
        if isinstance(definition, Operation):
            operands = tuple(
                Operand(rename_sum(Sum(terms, 0, 0)).terms or _NO_TERMS * bool(terms), constant)
                for terms, constant in definition.operands
            )
            return definition._replace(variable=names[definition.variable], operands=operands)
        total = rename_sum(Sum(*definition[1:]))
        return Threshold(names[definition.variable], total.terms or _NO_TERMS, *total[1:])

    objective = formula.objective
    sizes = {new: formula.sizes[old] for old, new in names.items()}
    return replace(
        formula,
        cells=rename(formula.cells),
        sizes=tuple(size for _, size in sorted(sizes.items())),
        word_tables=tuple(map(rename_table, formula.word_tables)),
        definitions=tuple(map(rename_definition, formula.definitions)),
        distincts=tuple(Distinct(tuple(map(rename, d.members))) for d in formula.distincts),
        orders=tuple(Order(*map(rename, order)) for order in formula.orders),
        sums=tuple(map(rename_sum, formula.sums)),
        objective=objective and rename_sum(Sum(objective, 0, 0)).terms,
        mirror=_renamed_mirror(formula.mirror, names),
        rectangle=formula.rectangle and tuple(map(rename, formula.rectangle)),
    )


def _renamed_mirror(mirror: Variables, names: Mapping[int, int]) -> Variables:
    """Empty if it would give one variable two images, or no longer moves any variable."""
    pairs = sorted({(names[variable], names[image]) for variable, image in enumerate(mirror)})
    is_useful = len(dict(pairs)) == len(pairs) and any(one != other for one, other in pairs)
    return tuple(image for _, image in pairs) if is_useful else ()


def without_repeats(table: _Listed) -> _Listed:
    variables = tuple(dict.fromkeys(table.variables))
    if variables == table.variables:
        return table
    first_places = [table.variables.index(variable) for variable in table.variables]
    places = sorted(set(first_places))
    consistent = (row for row in table.rows if [row[p] for p in first_places] == list(row))
    rows = tuple(tuple(row[p] for p in places) for row in consistent)
    return table._replace(variables=variables, rows=rows)


def _intersect(tables: Iterable[Table]) -> list[Table]:
    merged: dict[Variables, Rows] = {}
    for variables, rows in tables:
        if (earlier := merged.setdefault(variables, rows)) is not rows:
            merged[variables] = tuple(filter(set(rows).__contains__, earlier))
    return [Table(*table) for table in merged.items()]


def _fold_single_variables(tables: Sequence[Table], letters: int) -> list[Table]:
    # Each letter variable must stay in a table of letters alone, for a search to start from.
    wider = (t.variables for t in tables if len(t.variables) > 1 and max(t.variables) < letters)
    in_wider = {variable for variables in wider for variable in variables}
    domains = {
        variables[0]: {value for (value,) in rows}
        for variables, rows in tables
        if len(variables) == 1 and variables[0] in in_wider
    }
    folded = []
    for variables, rows in tables:
        if len(variables) == 1 and variables[0] in domains:
            continue
        allowed = {place: domains[v] for place, v in enumerate(variables) if v in domains}
        folded.append(Table(variables, Relation(rows).restricted(allowed)))
    return folded
