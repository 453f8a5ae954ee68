"""Bounded sums in clauses: a decision diagram while that stays small, and else binary adders."""

from collections.abc import Sequence

from cpsolve.backends.clauses.cnf import Cnf
from cpsolve.formula.primitives import Sum, weights_by_variable

_MOST_DIAGRAM_NODES = 50_000

_Addend = dict[int, int]
"""A variable's possible weights, counted up from its least, and the literal of each."""


def add_sum(cnf: Cnf, total: Sum) -> None:
    addends, least = [], 0
    for variable, weights in weights_by_variable(total.terms).items():
        by_weight: dict[int, list[int]] = {}
        for value, literal in enumerate(cnf.literals[variable]):
            by_weight.setdefault(weights.get(value, 0), []).append(literal)
        least += min(by_weight)
        addends.append({w - min(by_weight): cnf.any_of(x) for w, x in by_weight.items()})
    low, high = total.low - least, total.high - least
    if not _add_diagram(cnf, addends, low, high):
        _add_adders(cnf, addends, low, high)


def _add_diagram(cnf: Cnf, addends: Sequence[_Addend], low: int, high: int) -> bool:
    """A node is true when, after some addends have made its partial sum, the rest end in bounds.

    Returns false, having added nothing, if there would be too many nodes.
    """
    most_left = [sum(map(max, addends[done:])) for done in range(len(addends) + 1)]

    def settled(done: int, so_far: int) -> int | None:
        if so_far > high or so_far + most_left[done] < low:
            return -cnf.true
        return cnf.true if low <= so_far and so_far + most_left[done] <= high else None

    layers: list[set[int]] = []
    reached = {0}
    for done, addend in enumerate(addends):
        layers.append({so_far for so_far in reached if settled(done, so_far) is None})
        if sum(map(len, layers)) > _MOST_DIAGRAM_NODES:
            return False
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
    cnf.add(settled(0, 0) or below[0])
    return True


def _add_adders(cnf: Cnf, addends: Sequence[_Addend], low: int, high: int) -> None:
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

    cnf.add(at_least(low))
    cnf.add(-at_least(high + 1))


def _differ(cnf: Cnf, one: int, other: int) -> int:
    return cnf.any_of([cnf.all_of(one, -other), cnf.all_of(-one, other)])
