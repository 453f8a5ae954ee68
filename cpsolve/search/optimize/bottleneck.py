"""Stages for a bottleneck objective, such as the least rank of the rarest word.

A bound on one shortens every slot's list, and time goes as a high power of the lists' length. So
refuting several bounds that are too tight costs less than one search under a loose bound.
"""

from cpsolve.formula.primitives import (
    Formula,
    Operand,
    Operation,
    inputs_of,
    weights_by_variable,
)
from cpsolve.search.core.reach import MOST_CELLS_WITH_BLOCKS, open_variables

# The first stage lets in this share of the objective's values. Each later one grows by a factor.
_FIRST_SHARE = 1 / 16
_GROWTH = 1.7


def tight_floors(formula: Formula) -> list[int]:
    """Scores to try to beat, from the hardest down. There are none for any other objective, or on
    a grid so large that a tight bound could be neither met nor refuted."""
    terms = formula.objective
    if not terms or not formula.letter_variables <= terms[0].variable == terms[-1].variable:
        return []
    ((variable, by_value),) = weights_by_variable(terms).items()
    definition = formula.definitions[variable - formula.letter_variables]
    if not isinstance(definition, Operation) or definition.operator != "maximum":
        return []
    scores = [by_value.get(x, 0) for x in range(formula.sizes[variable])]
    is_small = formula.rectangle or len(open_variables(formula)) <= MOST_CELLS_WITH_BLOCKS
    is_by_line = all(_is_within_a_line(formula, operand) for operand in definition.operands)
    if not (is_small and is_by_line and scores == sorted(scores, reverse=True)):
        return []
    floors, let_in = [], max(int(_FIRST_SHARE * len(scores)), 1)
    while let_in < len(scores):
        floors.append(formula.objective_constant + scores[let_in])
        let_in = int(let_in * _GROWTH) + 1
    return floors


def _is_within_a_line(formula: Formula, operand: Operand) -> bool:
    first = formula.letter_variables
    used: set[int] = set()
    for variable in {term.variable for term in operand.terms}:
        is_letter = variable < first
        used.update([variable] if is_letter else inputs_of(formula.definitions[variable - first]))
    return any(used.issubset(table.variables) for table in formula.word_tables)
