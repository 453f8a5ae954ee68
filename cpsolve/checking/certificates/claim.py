"""What a certificate claims, as CNF. It is made here both to be proved and to be checked."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cpsolve.backends.clauses.cnf import Clause, value_literals
from cpsolve.backends.clauses.text import dimacs_lines
from cpsolve.output.export.dimacs import cnf_chunks, exact_cnf
from cpsolve.problem.rules.in_order import Value, signed
from cpsolve.problem.statement import Statement
from cpsolve.search.core.compiled import Compiled
from cpsolve.search.stored.identity import identity

SEAL = re.compile(rb"c cpsolve seal [0-9a-f]{64}")
"""The first line of a certificate's formula. Those of commit ba2b364 have none."""


class Claim:
    """The problem has no fill but the listed ones or, given a value, no other that is as good."""

    def __init__(self, statement: Statement, value: Value | None) -> None:
        if statement.objective and value is not None:
            objective = statement.objective
            statement = statement.with_rule(objective.score >= signed(objective.sign, value))
        self._statement = replace(statement, objective=None)
        # Lowered afresh, since what a search has lowered before changes how variables are numbered.
        self.cnf = exact_cnf(Compiled(self._statement))
        formula = self.cnf.formula
        self._literals = value_literals(formula)
        self._values = {letter: value for value, letter in enumerate(formula.alphabet)}

    def chunks(self, fills: Iterable[Sequence[str]], count: int) -> Iterator[bytes]:
        """The DIMACS export, and then a clause to block each fill. They are to come sorted."""
        grid = self._statement.grid
        yield from cnf_chunks(self.cnf, grid, clauses_to_follow=count, for_checker=True)
        for letters in fills:
            yield from dimacs_lines([self._blocking(letters)])

    def seal(self, lines: Iterable[bytes], count: int) -> bytes:
        """A digest that ties a formula's other lines to this problem and number of fills.

        It lets a later release tell an older encoding from a changed file or another problem. It
        is part of the certificate format. Anyone can forge one, so no proof rests on it.
        """
        digest = hashlib.sha256(f"{identity(self._statement)} {count}".encode())
        for line in lines:
            digest.update(b"\n" + line)
        return b"c cpsolve seal " + digest.hexdigest().encode()

    def lines(self, fills: Iterable[Sequence[str]], count: int) -> Iterator[bytes]:
        return (line for chunk in self.chunks(fills, count) for line in chunk.splitlines())

    def _blocking(self, letters: Sequence[str]) -> Clause:
        chosen = dict(zip(self.cnf.formula.cells, letters, strict=True))
        return [-self._literals[v][self._values[letter]] for v, letter in sorted(chosen.items())]
