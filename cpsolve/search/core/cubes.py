"""Cutting a formula's search space into disjoint cubes of about equal work."""

import heapq
import math
import random
from collections.abc import Iterator
from dataclasses import replace

from cpsolve.backends.base import Strategy
from cpsolve.backends.ordering import narrowest_first, row_weights
from cpsolve.formula.primitives import Cube, Formula, Row, Rows, Table, Variables

Weighted = list[tuple[Row, float]]

_FAMILIES_PER_CUBE = 8
_MOST_EXTENDED_IN_A_SAMPLE = 1000


def split(
    formula: Formula, strategy: Strategy, seed: int | None, sample: bool = False
) -> list[tuple[Cube, float]]:
    """About as many cubes as a strategy asks for, each with its estimated share of the work.

    They fix the first table in its order, then as few more variables as it takes to have enough.
    A seed shuffles them. A `sample` may cover only a random part, and so can be far finer.
    """
    parts = strategy.cubes
    if not all(table.rows for table in formula.word_tables):
        return []
    if strategy.cut:
        return strategy.cut(parts, seed, sample)
    if parts <= 1:
        return [(Cube(), 1.0)]
    formula = replace(formula, word_tables=strategy.tables or formula.word_tables)
    order = strategy.order or narrowest_first(formula)
    lead = max(
        (t for t in formula.word_tables if t.variables == order[: len(t.variables)]),
        key=lambda table: len(table.variables),
    )
    variables = lead.variables
    weighted = _by_promise(formula, lead)
    covered = 1.0
    for variable in order[len(variables) :]:
        if not 0 < len(weighted) < parts * covered:
            break
        if sample and len(weighted) > _MOST_EXTENDED_IN_A_SAMPLE:
            kept = random.Random(seed).sample(weighted, _MOST_EXTENDED_IN_A_SAMPLE)
            covered *= _total(kept) / _total(weighted)
            weighted = kept
        weighted = _extend(formula, variables, weighted, variable)
        variables += (variable,)
    if seed is not None:
        random.Random(seed).shuffle(weighted)
    elif strategy.dealing == "alphabetical":
        weighted.sort()
    deal = _balance if strategy.dealing == "balanced" else _group
    dealt = list(deal(weighted, math.ceil(parts * covered)))
    total = math.fsum(weight for _, weight in dealt)
    return [(Cube(variables, rows), covered * weight / total) for rows, weight in dealt]


def _total(weighted: Weighted) -> float:
    return math.fsum(weight for _, weight in weighted)


def _by_promise(formula: Formula, lead: Table) -> Weighted:
    """The rows that every crossing table allows, with those that they allow most often first."""
    weights = row_weights(formula, lead)
    head_start = len(weights) / 20  # rank favours common words, but does not decide alone
    promise = [-weight / (rank + head_start) for rank, weight in enumerate(weights)]
    ranks = sorted(range(len(weights)), key=promise.__getitem__)
    return [(lead.rows[rank], weights[rank]) for rank in ranks if weights[rank]]


def _extend(formula: Formula, variables: Variables, weighted: Weighted, variable: int) -> Weighted:
    """Add each value of one more variable that the tables allow, sharing out the weight."""
    continuations = []
    for table in formula.word_tables:
        if variable in table.variables:
            known = [
                (table.variables.index(v), i)
                for i, v in enumerate(variables)
                if v in table.variables
            ]
            position = table.variables.index(variable)
            counts: dict[Row, dict[int, int]] = {}
            for row in table.rows:
                by_value = counts.setdefault(tuple([row[p] for p, _ in known]), {})
                by_value[row[position]] = by_value.get(row[position], 0) + 1
            continuations.append((known, counts))
    extended = []
    for row, weight in weighted:
        options = [
            counts.get(tuple(row[i] for _, i in known), {}) for known, counts in continuations
        ]
        possible = [x for x in options[0] if all(x in counts for counts in options)]
        products = {x: math.prod(counts[x] for counts in options) for x in possible}
        most = max(products.values(), default=1)
        shares = {x: math.sqrt(product / most) for x, product in products.items()}
        total = math.fsum(shares.values())
        for value in sorted(possible, key=lambda x: -shares[x]):
            extended.append(((*row, value), weight * shares[value] / total))
    return extended


def _group(weighted: Weighted, parts: int) -> Iterator[tuple[Rows, float]]:
    """Group neighbouring assignments. Rare ones take more work than their weights suggest, and
    come last, so a floor under the weights keeps the last cubes from being the longest."""
    total = _total(weighted)
    rows: list[Row] = []
    share = 0.0
    for row, weight in weighted:
        rows.append(row)
        share += 0.9 * weight / total + 0.1 / len(weighted)
        if share * parts >= 1:
            yield tuple(rows), share
            rows, share = [], 0.0
    if rows:
        yield tuple(rows), share


def _balance(weighted: Weighted, parts: int) -> Iterator[tuple[Rows, float]]:
    """Give each family of assignments, heaviest first, to the lightest cube. A family differs only
    in its last two values, so what a solver learns from one member serves the others."""
    families: dict[Row, Weighted] = {}
    keep_together = len({row[:-2] for row, _ in weighted}) >= _FAMILIES_PER_CUBE * parts
    for row, weight in weighted:
        families.setdefault(row[:-2] if keep_together else row, []).append((row, weight))
    cubes: list[tuple[float, Rows]] = [(0, ())] * min(parts, len(families))
    for family in sorted(families.values(), key=lambda rows: -_total(rows)):
        rows, weights = zip(*family, strict=True)
        heapq.heapreplace(cubes, (cubes[0][0] + math.fsum(weights), cubes[0][1] + rows))
    return ((rows, weight) for weight, rows in sorted(cubes, reverse=True) if rows)
