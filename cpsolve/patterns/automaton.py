"""Turns the rule for a run into the smallest automaton that reads half a line.

The kernels know no rules but this automaton, so one engine serves every style. It reads from the
border to the middle. Only the run that is still open matters to the rest of the line, and open runs
that can be finished in the same ways share a state.
"""

from collections.abc import Callable, Hashable, Sequence
from itertools import product
from typing import NamedTuple, TypeVar

from cpsolve.patterns.blocks import Block, cut_into_blocks
from cpsolve.patterns.rules import WhiteRun

DEAD = -1

Allows = Callable[[WhiteRun], bool]

Fit = Callable[[WhiteRun, WhiteRun], bool]
"""Whether two halves make a valid line. Each is given by its open run, read towards the middle."""


class State(NamedTuple):
    next: tuple[int, int, int]
    """The state after a black, an uncrossed and a crossed cell. Each may be DEAD."""
    white: bool
    """The last cell is white."""
    checked: bool
    """The last cell is crossed, and the one before is white. The crossing line needs to know."""


class Joint(NamedTuple):
    """One way for two halves to meet. Halves that fit the same others there form a class."""

    classes: int
    exits: list[int]
    """For each final state, its class, or DEAD."""
    blocks: list[Block]
    """Which classes fit which."""


class Automaton(NamedTuple):
    states: list[list[State]]
    """By the number of cells read. The start is `states[0][0]`."""
    joints: list[Joint]


def at_block(allows: Allows) -> Fit:
    return lambda first, second: allows(first) and allows(second)


def through(allows: Allows, middle: WhiteRun) -> Fit:
    return lambda first, second: allows(first + middle + second[::-1])


def crossings(allows: Allows) -> tuple[bool, ...]:
    """The marks that a white cell can have. It is uncrossed if it is a run of one the other way."""
    return (False, True) if allows((False,)) else (True,)


def derive(allows: Allows, half: int, fits: Sequence[Fit], mirror: bool = False) -> Automaton:
    """The automaton for `half` cells, with a joint for each fit.

    With `mirror`, a half has to fit only itself, and every joint has at most one class.
    """
    marks = crossings(allows)
    runs = [run for length in range(half + 1) for run in product(marks, repeat=length)]
    classes = [_classify(runs, fit, mirror) for fit in fits]

    state_of, finals = _number(
        {run: (tuple(of[run] for of, _ in classes), *_tail(run)) for run in runs},
        is_dead=lambda outlook: set(outlook[0]) == {DEAD},
    )
    joints = [
        Joint(len(partners), [exits[index] for exits, _, _ in finals], cut_into_blocks(partners))
        for index, (_, partners) in enumerate(classes)
    ]
    layers = [[State((DEAD, DEAD, DEAD), white, checked) for _, white, checked in finals]]
    for depth in reversed(range(half)):
        state_of, states = _number(
            {run: _state(run, allows, state_of) for run in runs if len(run) <= depth},
            is_dead=lambda state: set(state.next) == {DEAD},
        )
        layers.append(states)
    return Automaton(layers[::-1], joints)


def _state(run: WhiteRun, allows: Allows, deeper: dict[WhiteRun, int]) -> State:
    after_block = deeper[()] if allows(run) else DEAD
    return State((after_block, deeper.get((*run, False), DEAD), deeper[*run, True]), *_tail(run))


def _tail(run: WhiteRun) -> tuple[bool, bool]:
    return bool(run), len(run) > 1 and run[-1]


def _classify(
    runs: list[WhiteRun], fit: Fit, mirror: bool
) -> tuple[dict[WhiteRun, int], list[int]]:
    """The class of each run, and the partners of each class."""
    if mirror:
        class_of = {run: 0 if fit(run, run) else DEAD for run in runs}
        return class_of, [1] if 0 in class_of.values() else []
    class_of, fitting = _number(
        {run: tuple(other for other in runs if fit(run, other)) for run in runs},
        is_dead=lambda others: not others,
    )
    return class_of, [sum({1 << class_of[other] for other in others}) for others in fitting]


_Outlook = TypeVar("_Outlook", bound=Hashable)


def _number(
    outlooks: dict[WhiteRun, _Outlook], is_dead: Callable[[_Outlook], bool]
) -> tuple[dict[WhiteRun, int], list[_Outlook]]:
    """Give runs with equal outlooks the same number. Also returns the outlook of each number."""
    numbers: dict[_Outlook, int] = {}
    number_of = {
        run: DEAD if is_dead(outlook) else numbers.setdefault(outlook, len(numbers))
        for run, outlook in outlooks.items()
    }
    return number_of, list(numbers)
