"""The commonest reason why a grid with letters has no fill."""

from collections import Counter

from cpsolve.problem.rules.cells import DistinctWords, LettersAmong
from cpsolve.problem.statement import Statement


def word_given_twice(statement: Statement) -> str | None:
    """Say so if given letters spell one word in several slots, and the kind forbids that."""
    if not any(isinstance(rule, DistinctWords) for rule in statement.standing_rules):
        return None
    for rule in statement.added_rules:
        given = rule.named_words(statement.grid) if isinstance(rule, LettersAmong) else ()
        for letters, times in Counter(given).items():
            if times > 1:
                often = "twice" if times == 2 else f"{times} times"
                return (
                    f"{''.join(letters)!r} is given {often}, and all words must be distinct: "
                    "--kind any lets words repeat"
                )
    return None
