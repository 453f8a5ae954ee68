"""Finding the fills in some cubes, with DRAT lemmas that end in "not this cube" for each.

The solver sees only the exported clauses and plain blocking clauses, so each lemma follows from
the certificate's CNF by unit propagation. The parts' proofs can thus be joined end to end.
"""

from collections.abc import Iterable
from typing import BinaryIO

from cpsolve.backends.base import Emit
from cpsolve.backends.clauses.cnf import Clause, true_values, value_literals
from cpsolve.backends.clauses.text import dimacs_lines
from cpsolve.backends.given import GivenClauses
from cpsolve.backends.sat.oracle import Oracle
from cpsolve.formula.primitives import Cube, Variables

_SOLVER = "glucose4"

# PySAT hands over a solver's whole proof at once, so memory is bounded by replacing the solver
# after this many conflicts and fills. It bounds the checker's live lemmas too.
STEPS_PER_SOLVER = 60_000


class Prover:
    def __init__(self, cnf: GivenClauses, order: Variables, out: BinaryIO, emit: Emit) -> None:
        """`order` has every letter variable, in the order in which to split a hard cube."""
        self._cnf = cnf
        self._order = order
        self._out = out
        self._emit = emit
        self._literals = value_literals(cnf.formula)[: cnf.formula.letter_variables]
        self._known: list[Clause] = []
        self._conclusions: list[Clause] = []
        self._start()

    def refute(self, cube: Cube) -> None:
        for assignment in cube.assignments:
            self._refute(dict(zip(cube.variables, assignment, strict=True)), [])

    def refute_the_rest(self, cubes: Cube) -> None:
        """Prove that nothing lies outside some cubes, whose own lemmas come before these.

        It refutes each prefix of an assignment, longest first, and ends with the empty clause. A
        fill that the cubes had missed would be found here, so their making need not be trusted.
        """
        variables, prefixes = cubes.variables, cubes.assignments
        for length in reversed(range(len(variables))):
            self._write_lemmas()
            refuted = [self._negation(dict(zip(variables, p, strict=False))) for p in prefixes]
            self._known += refuted
            self._oracle.add(refuted)
            prefixes = tuple(sorted({prefix[:length] for prefix in prefixes}))
            self.refute(Cube(variables[:length], prefixes))

    def _refute(self, given: dict[int, int], blocked: list[Clause]) -> None:
        """`blocked` has the fills with these values that an earlier solver found."""
        assumed = [self._literals[variable][value] for variable, value in given.items()]
        next_variable = next((v for v in self._order if v not in given), None)
        self._oracle.add(blocked)
        while (answer := self._oracle.work_on(assumed)) is not False:
            if answer:
                values = list(true_values(self._literals, self._oracle.last_model()))
                self._emit(1, self._cnf.formula.pack(values))
                blocked.append(self._negation(dict(enumerate(values))))
                self._oracle.add(blocked[-1:])
                self._fills += 1
            if next_variable is not None and self._is_spent():
                self._renew()
                for value, literal in enumerate(self._literals[next_variable]):
                    own = [clause for clause in blocked if -literal in clause]
                    self._refute(given | {next_variable: value}, own)
                break
        self._conclusions.append(self._negation(given))
        if self._is_spent():
            self._renew()

    def _negation(self, given: dict[int, int]) -> Clause:
        return [-self._literals[variable][value] for variable, value in given.items()]

    def _is_spent(self) -> bool:
        return self._oracle.statistics()["conflicts"] + self._fills >= STEPS_PER_SOLVER

    def _start(self) -> None:
        self._oracle = Oracle(_SOLVER, [*self._cnf.clauses, *self._known], with_proof=True)
        self._lemmas: list[str] = []
        self._fills = 0

    def _renew(self) -> None:
        self.close()
        self._start()

    def _write_lemmas(self) -> None:
        # The solver's deletions could take a clause that another part needs, and it writes an empty
        # clause whenever assumptions fail.
        lemmas = [line for line in self._oracle.proof() if line != "0" and line[0] != "d"]
        self._write(lemmas[len(self._lemmas) :])
        self._lemmas = lemmas
        self._out.writelines(dimacs_lines([clause for clause in self._conclusions if clause]))
        self._conclusions = []

    def close(self) -> None:
        """Write what is left, and delete the solver's lemmas, which would slow the checker."""
        self._write_lemmas()
        self._oracle.close()
        self._write(f"d {lemma}" for lemma in self._lemmas if lemma.count(" ") > 1)

    def _write(self, lines: Iterable[str]) -> None:
        self._out.writelines(f"{line}\n".encode() for line in lines)
