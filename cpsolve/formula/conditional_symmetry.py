"""One orientation of each fill, under symmetries of the grid that the rules do not share.

This is a conditional lex-leader constraint: a solution is no larger than its image, if that is a
solution too. The condition is a flag, which leads an order: (flag, letters) <= (1, their images).
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter

from cpsolve.formula.primitives import (
    Distinct,
    Formula,
    Lookup,
    Operand,
    Operation,
    Order,
    Table,
    Term,
    Threshold,
    Variables,
    bounded_sum,
    inputs_of,
    merged,
)
from cpsolve.formula.reification import FALSE, TRUE, Constraint, Flag, Reifier
from cpsolve.formula.relation import Relation
from cpsolve.formula.simplify import representatives, simplify, without_repeats
from cpsolve.formula.symmetry import Describer, Pairs, constraints_of, no_larger, pairs_under
from cpsolve.problem.automorphisms import Permutation


def with_conditional_orders(
    formula: Formula, orders: tuple[Order, ...], symmetries: Iterable[Permutation]
) -> Formula:
    """`orders` are the formula's own, with the lex-leaders of the symmetries that it has."""
    images = _Images(formula)
    reifier = images.reifier
    for symmetry in symmetries:
        pairs = pairs_under(formula, symmetry)
        flag, order = images.flag(pairs), no_larger(pairs)
        if flag == TRUE:
            orders += (order,)
        elif flag != FALSE:
            condition = reifier.variable_of(flag)
            one = reifier.define((condition,), ((0, 1), (1, 1)), 2)
            orders += (Order((condition, *order.smaller), (one, *order.larger)),)
    definitions = (*formula.definitions, *reifier.definitions)
    return simplify(
        replace(formula, sizes=tuple(reifier.sizes), definitions=definitions, orders=orders), ()
    )


class _Images:
    """Reifies what a formula demands of a solution's image, less what the solution implies."""

    def __init__(self, formula: Formula) -> None:
        self._formula = formula
        self.reifier = Reifier(formula.sizes)
        self._describer = Describer()
        self._tables = {frozenset(table.variables): table for table in formula.word_tables}

    def flag(self, pairs: Pairs) -> Flag:
        """For whether the image is a solution, and scores no less on any objective."""
        flags = []
        for flag in self._conditions(pairs):
            if flag == FALSE:
                return FALSE
            flags.append(flag)
        return self.reifier.all_of(flags)

    def _conditions(self, pairs: Pairs) -> Iterator[Flag]:
        formula, describer, image = self._formula, self._describer, dict(pairs)
        # Cells that share a variable must be equal in the image too. The rest takes that as given.
        equal = [(image[variable], other) for variable, other in pairs if other != image[variable]]
        yield from (self.reifier.equal(*pair) for pair in equal)
        letters = representatives(formula.letter_variables, equal)
        names = describer.names(formula, letters)
        image_names = describer.names(formula, [letters[image[v]] for v in range(len(letters))])
        variables = self._image_variables(names, image_names)
        implied = {describer.describe(each, names) for each in constraints_of(formula)}
        for constraint in constraints_of(formula):
            if describer.describe(constraint, image_names) not in implied:
                moved = _moved(constraint, variables)
                yield self._among(moved) if isinstance(moved, Table) else self.reifier.flag(moved)
        if formula.objective:
            own = (Term(v, x, -weight) for v, x, weight in formula.objective)
            gain = [*_moved_terms(formula.objective, variables), *own]
            yield self.reifier.within(bounded_sum(gain, 0, None))

    def _image_variables(self, names: list[int], image_names: list[int]) -> list[int]:
        """For each variable, one that has the value that it would have in the image."""
        formula, first = self._formula, self._formula.letter_variables
        named = {name: variable for variable, name in enumerate(names)}
        variables = image_names[:first]
        for definition, name in zip(formula.definitions, image_names[first:], strict=True):
            if name in named:
                pass
            elif isinstance(definition, Threshold):
                terms = _moved_terms(definition.terms, variables)
                named[name] = self.reifier.threshold(bounded_sum(terms, *definition[2:]))
            elif isinstance(definition, Operation):
                _, operator, operands, results = definition
                moved = (Operand(merged(_moved_terms(t, variables)), c) for t, c in operands)
                named[name] = self.reifier.operation(operator, tuple(moved), results)
            else:
                inputs = tuple(variables[v] for v in inputs_of(definition))
                default = definition.default if isinstance(definition, Lookup) else None
                size = formula.sizes[len(variables)]
                named[name] = self.reifier.define(inputs, definition.rows, size, default)
            variables.append(named[name])
        return variables

    def _among(self, table: Table) -> Flag:
        """Whether the image meets a table. If the formula has a table on the same variables, only
        its rows can occur. A letter or two often tells those apart, which spares a look-up."""
        variables, rows = without_repeats(table)
        own = self._tables.get(frozenset(variables))
        if own is None or len(variables) == 1:
            return self.reifier.among(variables, rows)
        possible = Relation(own.rows)
        allowed = set(map(itemgetter(*map(variables.index, own.variables)), rows))
        both = Relation(filter(allowed.__contains__, possible))
        if not both:
            return FALSE
        left, flags = possible, []
        for place, values in sorted(enumerate(both.columns), key=lambda item: len(item[1])):
            if len(left) > len(both) and values != left.columns[place]:
                left = left.restricted({place: values})
                flags.append(self.reifier.among((own.variables[place],), tuple(zip(values))))
        if len(left) == len(both):
            return self.reifier.all_of(flags)
        return self.reifier.among_possible(own.variables, both, possible)


def _moved(constraint: Constraint, variables: Sequence[int]) -> Constraint:
    def line(old: Variables) -> Variables:
        return tuple(variables[variable] for variable in old)

    if isinstance(constraint, Table):
        return Table(line(constraint.variables), constraint.rows)
    if isinstance(constraint, Distinct):
        return Distinct(tuple(map(line, constraint.members)))
    if isinstance(constraint, Order):
        return Order(*map(line, constraint))
    return bounded_sum(_moved_terms(constraint.terms, variables), *constraint[1:])


def _moved_terms(terms: Iterable[Term], variables: Sequence[int]) -> list[Term]:
    return [Term(variables[variable], value, weight) for variable, value, weight in terms]
