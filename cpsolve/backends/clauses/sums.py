"""Bounded sums in clauses: a decision diagram while that stays small, and else binary adders."""

from collections.abc import Sequence

from cpsolve.backends.clauses.cnf import Cnf
from cpsolve.formula.primitives import Sum, weights_by_variable

_MOST_DIAGRAM_EDGES = 200_000

_Addend = dict[int, int]
"""A variable's possible weights, counted up from its least, and the literal of each."""


def sum_literal(cnf: Cnf, total: Sum) -> int:
    """A literal that is true exactly when a sum is within its bounds."""
    addends, least = [], 0
    for variable, weights in weights_by_variable(total.terms).items():
        by_weight: dict[int, list[int]] = {}
        for value, literal in enumerate(cnf.literals[variable]):
            by_weight.setdefault(weights.get(value, 0), []).append(literal)
        lightest = min(by_weight)
        least += lightest
        addends.append({w - lightest: cnf.any_of(x) for w, x in by_weight.items()})
    low, high = total.low - least, total.high - least
    return _add_diagram(cnf, addends, low, high) or _add_adders(cnf, addends, low, high)


def _add_diagram(cnf: Cnf, addends: Sequence[_Addend], low: int, high: int) -> int | None:
    """A node is true when, after some addends have made its partial sum, the rest end in bounds.

    Returns the root, or None, having added nothing, if it would be too large.
    """
    most_left = [sum(map(max, addends[done:])) for done in range(len(addends) + 1)]

    def settled(done: int, so_far: int) -> int | None:
        if so_far > high or so_far + most_left[done] < low:
            return -cnf.true
        return cnf.true if low <= so_far and so_far + most_left[done] <= high else None

    layers: list[set[int]] = []
    reached, edges = {0}, 0
    for done, addend in enumerate(addends):
        layers.append({so_far for so_far in reached if settled(done, so_far) is None})
        edges += len(layers[-1]) * len(addend)
        if edges > _MOST_DIAGRAM_EDGES:
            return None
        reached = {so_far + weight for so_far in layers[-1] for weight in addend}
    below: dict[int, int] = {}
    for done in reversed(range(len(addends))):
        nodes = {so_far: cnf.new_variable() for so_far in sorted(layers[done])}
        for so_far, node in nodes.items():
            for weight, literal in addends[done].items():
                child = settled(done + 1, so_far + weight) or below[so_far + weight]
                cnf.add(-node, -literal, child)
                cnf.add(node, -literal, -child)
        below = nodes
    return settled(0, 0) or below[0]


def _add_adders(cnf: Cnf, addends: Sequence[_Addend], low: int, high: int) -> int:
    most = sum(map(max, addends))
    places = range(most.bit_length())
    bits = [-cnf.true for _ in places]
    for addend in addends:
        carry = -cnf.true
        for place in places:
            bit = cnf.any_of(literal for weight, literal in addend.items() if weight >> place & 1)
            half = _differ(cnf, bits[place], bit)
            carries = [cnf.all_of(bits[place], bit), cnf.all_of(half, carry)]
            bits[place], carry = _differ(cnf, half, carry), cnf.any_of(carries)

    def at_least(bound: int) -> int:
        if not 0 < bound <= most:
            return cnf.true if bound <= 0 else -cnf.true
        holds = cnf.true
        for place, bit in enumerate(bits):
            holds = cnf.all_of(bit, holds) if bound >> place & 1 else cnf.any_of([bit, holds])
        return holds

    return cnf.all_of(at_least(low), -at_least(high + 1))


def _differ(cnf: Cnf, one: int, other: int) -> int:
    return cnf.any_of([cnf.all_of(one, -other), cnf.all_of(-one, other)])
