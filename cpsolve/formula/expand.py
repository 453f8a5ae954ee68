"""Restating look-ups and thresholds as tables, for a backend that knows only the four primitives.

Each becomes an automaton that reads its inputs in turn, with a derived variable for its state.
"""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from cpsolve.formula.primitives import (
    Definition,
    Formula,
    Lookup,
    Operation,
    Row,
    Rows,
    Table,
    Threshold,
    inputs_of,
    weights_by_variable,
)
from cpsolve.formula.relation import Relation
from cpsolve.formula.simplify import renamed

# Inputs share one table until it would have more rows than this.
_MOST_ROWS = 2048
# A sum is read one digit of its weights at a time, so its states do not grow with the weights.
_BASE = 4

_Step = tuple[int, Callable[[Any, int], Hashable]]
"""The place of an input, and the next state given the last and that input's value."""


class _Automaton(NamedTuple):
    start: Hashable
    steps: Sequence[_Step]
    result: Callable[[Any], int]


class _Stage(NamedTuple):
    places: list[int]
    rows: Rows
    states: int


def expand(formula: Formula, supported: Set[str]) -> Formula:
    if all(type(d).__name__.lower() in supported for d in formula.definitions):
        return formula
    sizes = list(formula.sizes)
    order = list(range(formula.letter_variables))
    definitions: list[Definition] = []
    tabulated: dict[Hashable, list[_Stage]] = {}
    for variable, definition in enumerate(formula.definitions, formula.letter_variables):
        if isinstance(definition, Table) or type(definition).__name__.lower() in supported:
            definitions.append(definition)
            order.append(variable)
            continue
        assert not isinstance(definition, Operation), "the lowering decomposes those"
        inputs = inputs_of(definition)
        input_sizes = tuple(sizes[v] for v in inputs)
        if isinstance(definition, Threshold):
            stages = list(_tabulate(_adder(definition, input_sizes), input_sizes))
        else:
            if (key := (definition.rows, definition.default, input_sizes)) not in tabulated:
                tabulated[key] = list(_tabulate(_matcher(definition), input_sizes))
            stages = tabulated[key]
        state: Row = ()
        for stage in stages:
            order.append(variable if stage is stages[-1] else len(sizes))
            if stage is not stages[-1]:
                sizes.append(stage.states)
            read = (inputs[place] for place in stage.places)
            definitions.append(Table((*state, *read, order[-1]), stage.rows))
            state = (order[-1],)
    unordered = replace(formula, sizes=tuple(sizes), definitions=tuple(definitions))
    return renamed(unordered, {old: new for new, old in enumerate(order)})


def _matcher(lookup: Lookup) -> _Automaton:
    """A trie of the rows, with its equivalent nodes merged. None is off the trie."""
    length = len(lookup.variables) - 1
    nodes: dict[Row, Hashable] = {row[:-1]: row[-1] for row in lookup.rows}
    steps = []
    for place in reversed(range(length)):
        edges: dict[Row, dict[int, Hashable]] = {}
        for prefix, node in nodes.items():
            edges.setdefault(prefix[:-1], {})[prefix[-1]] = node
        merged: dict[Hashable, int] = {}
        nodes = {p: merged.setdefault(frozenset(e.items()), len(merged)) for p, e in edges.items()}
        steps.append((place, partial(_follow, {nodes[p]: e for p, e in edges.items()})))
    return _Automaton(nodes.get(()), steps[::-1], lambda x: lookup.default if x is None else x)


def _follow(edges: dict[Hashable, dict[int, Hashable]], node: Hashable, value: int) -> Hashable:
    return edges.get(node, {}).get(value)


def _adder(threshold: Threshold, sizes: Sequence[int]) -> _Automaton:
    """Adds the weights a digit at a time, from the lowest. The state has a carry for each bound:
    (sum so far - bound) // base ** (digits done). Rounding down keeps the sign right."""
    by_input = weights_by_variable(threshold.terms).values()
    weights = [[w.get(x, 0) for x in range(size)] for w, size in zip(by_input, sizes, strict=True)]
    least = sum(map(min, weights))
    start = (least - threshold.low, least - threshold.high - 1)
    weights = [[weight - min(each) for weight in each] for each in weights]
    steps: list[_Step] = []
    divisor = 1
    while any(map(any, weights)):
        for place, each in enumerate(weights):
            if any(digits := [weight % _BASE for weight in each]):
                steps.append((place, partial(_add, digits, divisor)))
                divisor = 1
        weights, divisor = (
            [[weight // _BASE for weight in each] for each in weights],
            divisor * _BASE,
        )
    steps = steps or [(0, lambda state, _: state)]
    return _Automaton(start, steps, lambda state: int(state[0] >= 0 > state[1]))


def _add(digits: list[int], divisor: int, state: tuple[int, int], value: int) -> Hashable:
    return state[0] // divisor + digits[value], state[1] // divisor + digits[value]


def _tabulate(automaton: _Automaton, sizes: Sequence[int]) -> Iterator[_Stage]:
    steps, states, is_first = list(automaton.steps), [automaton.start], True
    while steps:
        places: list[int] = []
        taken: list[_Step] = []
        while steps:
            wider = list(dict.fromkeys([*places, steps[0][0]]))
            if taken and len(states) * math.prod(sizes[place] for place in wider) > _MOST_ROWS:
                break
            places = wider
            taken.append(steps.pop(0))
        codes: dict[Hashable, int] = {}
        rows = []
        for code, *values in product(range(len(states)), *(range(sizes[p]) for p in places)):
            state = states[code]
            for place, step in taken:
                state = step(state, values[places.index(place)])
            output = codes.setdefault(state, len(codes)) if steps else automaton.result(state)
            rows.append((*values, output) if is_first else (code, *values, output))
        yield _Stage(places, Relation(rows), len(codes))
        states, is_first = list(codes), False
