"""A digest of what a problem demands, by which a checkpoint knows it again.

A built-in rule counts by its facts, and a user's own by what it asks of the lowering. So neither
a better lowering nor a new default changes it. This is part of the checkpoint format.
"""

import hashlib
import json
from functools import cache
from typing import Any

from cpsolve.formula.lower import Builder
from cpsolve.problem.rules.base import BuiltInRule
from cpsolve.problem.statement import Statement
from cpsolve.words.lexicon import Lexicon


def identity(statement: Statement) -> str:
    transcript = _Transcript(statement)
    transcript.lower_rules()
    own = transcript.formula()
    lengths = {len(slot) for slot in statement.grid.slots}
    rows = {id(table.rows): table.rows for table in own.tables}
    digests = {key: _digest(sorted(each)) for key, each in rows.items()}
    return _digest(
        [
            [statement.grid.slots, statement.one_orientation, own.alphabet],
            [transcript.plain(("words", length, None)) for length in sorted(lengths)],
            sorted(transcript.facts),
            sorted((table.variables, digests[id(table.rows)]) for table in own.tables),
            list(map(sorted, (transcript.equal_cells, own.distincts, own.orders, own.sums))),
        ]
    )


class _Transcript(Builder):
    """Lowers users' own rules, and only notes the built-in ones."""

    def __init__(self, statement: Statement) -> None:
        super().__init__(statement)
        self.facts: set[str] = set()
        self._words_digest = cache(_words_digest)

    def built_in(self, rule: BuiltInRule) -> None:
        self.facts.add(_digest(self.plain(rule.facts())))

    def plain(self, facts: Any) -> Any:
        """As JSON data, with the words that a list has in place of the list."""
        match facts:
            case ("words", int(length), Lexicon() | None as words):
                return self._words_digest(self.lexicon if words is None else words, length)
            case tuple() | list():
                return list(map(self.plain, facts))
        return facts


def _words_digest(words: Lexicon, length: int) -> str:
    return _digest([words.spelling.digraphs, sorted(words.of_length(length))])


def _digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()
