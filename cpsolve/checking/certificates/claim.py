"""What a certificate claims, as CNF. It is made here both to be proved and to be checked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cpsolve.backends.clauses.cnf import Clause, value_literals
from cpsolve.backends.clauses.text import dimacs_lines
from cpsolve.output.export.dimacs import cnf_chunks, exact_cnf
from cpsolve.output.export.exact import exact_formula
from cpsolve.problem.statement import Statement


class Claim:
    """The problem has no fill but the listed ones or, given a value, no other that is as good."""

    def __init__(self, statement: Statement, value: int | None) -> None:
        if statement.objective and value is not None:
            # One orientation can stand for the others only if the objective treats them alike.
            exact_formula(statement)
            objective = statement.objective
            statement = statement.with_rule(objective.score >= objective.sign * value)
        self._grid = statement.grid
        self.cnf = exact_cnf(replace(statement, objective=None))
        formula = self.cnf.formula
        self._literals = value_literals(formula)
        self._values = {letter: value for value, letter in enumerate(formula.alphabet)}

    def chunks(self, fills: Iterable[Sequence[str]], count: int) -> Iterator[bytes]:
        """The DIMACS export, and then a clause to block each fill. They are to come sorted."""
        yield from cnf_chunks(self.cnf, self._grid, clauses_to_follow=count)
        for letters in fills:
            yield from dimacs_lines([self._blocking(letters)])

    def _blocking(self, letters: Sequence[str]) -> Clause:
        chosen = dict(zip(self.cnf.formula.cells, letters, strict=True))
        return [-self._literals[v][self._values[letter]] for v, letter in sorted(chosen.items())]
