"""Judging one fill by the rules' evaluators, with no help from any lowering or backend."""

from collections.abc import Iterator

from cpsolve.problem.fill import Fill
from cpsolve.problem.rules.base import BuiltInRule
from cpsolve.problem.statement import Statement


def faults(statement: Statement, fill: Fill) -> Iterator[str]:
    """Each reason why a fill is not a solution, whatever its orientation."""
    for rule in statement.broken_rules(fill):
        evidence = rule.evidence(fill) if isinstance(rule, BuiltInRule) else None
        yield f"breaks the rule that {rule}" + (f": {evidence}" if evidence else "")
    if not statement.passes_predicates(fill):
        yield "is rejected by a predicate"
