"""Finding the best value of an objective, on any backend."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

from cpsolve.backends.base import Backend
from cpsolve.errors import Incomplete, InputError, Status
from cpsolve.problem.fill import Fill
from cpsolve.problem.statement import Statement
from cpsolve.search.enumeration import Enumeration
from cpsolve.search.options import RunOptions

# A pass that has taken this many fills, or this long since its first, starts again with a tighter
# bound. Its patience doubles each time, so that starting again never costs most of the run.
_FILLS_PER_PASS = 5000
_FIRST_PATIENCE_SECONDS = 1.0

_FLOOR = -(2**256)


@dataclass(frozen=True)
class Optimum:
    """The best fill found, and the objective's value in it."""

    fill: Fill
    value: int
    proved: bool
    """Whether no fill is better. If not, the search was cut short."""


def at_optimum(statement: Statement, optimum: Optimum, options: RunOptions) -> Statement:
    """The fills of a problem with an objective are those that reach its best value."""
    assert statement.objective
    if not optimum.proved:
        options.check_time()
        raise Incomplete(Status.INTERRUPTED, reason="the optimum was not proved")
    return replace(statement.with_rule(statement.objective.total == optimum.value), objective=None)


def find_optimum(
    statement: Statement,
    backend: Backend,
    options: RunOptions,
    on_better: Callable[[Optimum], object] | None = None,
) -> Optimum | None:
    """None if there is no fill. Raises Incomplete if it is cut short before finding any."""
    if statement.objective is None:
        raise InputError("the problem has no objective: give it one with maximize() or minimize()")
    if options.checkpoint is not None:
        raise InputError("a checkpoint cannot go with an objective")
    sign, total = statement.objective
    score = sign * total
    # Predicates may reject what a backend takes for the optimum, so then it must not know of one.
    leave_to_backend = backend.optimizes and not statement.predicates
    searched = statement if leave_to_backend else replace(statement, objective=None)
    best: Fill | None = None
    patience = _FIRST_PATIENCE_SECONDS
    proved = False
    try:
        while not proved:
            # The bound is a rule even at first, so that no symmetry that it lacks is broken.
            bounded = searched.with_rule(score > (score.value(best) if best else _FLOOR))
            search = Enumeration(bounded, backend, options.seed, one_orientation=False)
            taken, give_up = 0, None
            with closing(search.batches(options.in_stage("looking for better fills"))) as batches:
                for batch in batches:
                    best = max([*([best] if best else []), *batch.fills()], key=score.value)
                    if on_better:
                        on_better(Optimum(best, total.value(best), proved=False))
                    taken += batch.size
                    give_up = give_up or time.monotonic() + patience
                    is_stale = taken >= _FILLS_PER_PASS or time.monotonic() > give_up
                    if is_stale and not leave_to_backend:
                        break
                else:
                    proved = True
            patience *= 2
    except Incomplete:
        if best is None:
            raise
    if best is None:
        return None
    value = total.value(best)
    images = statement.with_rule(total == value).smaller_images(best, statement.symmetries)
    return Optimum(min([best, *images], key=lambda fill: fill.letters), value, proved)
