"""Which column of a table holds the words, and which their scores or ranks."""

import itertools
import math
import operator
from collections.abc import Callable, Iterator, Sequence

from cpsolve.errors import InputError, notify, option
from cpsolve.words import limits
from cpsolve.words.entries import Column, Entries, ListReport, Reading, shortened
from cpsolve.words.files.column_names import ORDERING, Role, role_of
from cpsolve.words.files.number_cells import is_missing, is_mixed, is_number, parse_numbers
from cpsolve.words.files.number_roles import NumberColumn, choose_numbers
from cpsolve.words.spelling import Spelling

# Gives the line numbers of all the rows, and the columns asked for.
Extractor = Callable[[list[int]], tuple[Sequence[int], list[list[str]]]]


class Sheet:
    """The columns of a table, known by their names and a sample of their cells."""

    def __init__(self, names: list[str], sample: list[list[str]], name: str) -> None:
        self._name = name
        self._rows = len(sample)
        width = max(map(len, [names, *sample]))
        if width > limits.MAX_COLUMNS:
            raise InputError(f"{name} has more columns than the limit of {limits.MAX_COLUMNS:,}")
        self._names = names + [""] * (width - len(names))
        self._cells = [
            [row[column] for row in sample if column < len(row) and not is_missing(row[column])]
            for column in range(width)
        ]
        self._numeric = [
            column
            for column, cells in enumerate(self._cells)
            if cells and 2 * sum(map(is_number, cells)) >= len(cells)
        ]

    def read(
        self, extract: Extractor, reading: Reading, report: ListReport, scored_form: bool = False
    ) -> Entries:
        """The entries of the table. In a `scored_form`, a score customarily follows the word."""
        scored_form = scored_form and not any(self._names) and 1 in self._numeric
        is_scored_number = reading.digits and self._numeric == [0, 1]
        scored_form = scored_form and (0 not in self._numeric or is_scored_number)
        words = self._word_column(reading.word_column, scored_form, reading.digits)
        wanted = self._number_columns(reading, words)
        lines, (texts, *cells) = extract([words, *wanted])
        texts = list(map(str.strip, texts))
        candidates = [
            NumberColumn(
                self._label(column),
                role,
                bool(self._names[column]),
                column - words,
                parse_numbers(column_cells, reading.decimal, role == "count", self._name),
            )
            for (column, role), column_cells in zip(wanted.items(), cells, strict=True)
        ]
        del cells
        report.format += f", words in {self._label(words)}"
        chosen = choose_numbers(candidates, texts, scored_form, self._name)
        if chosen is None:
            return Entries(texts, lines)
        kind = "rank" if chosen.role == "rank" else "score"
        report.format += f", {kind}s in {chosen.label}"
        unreadable = list(_unreadable(chosen.values))
        if not wanted[words + chosen.offset] and is_mixed(len(unreadable), len(texts)):
            raise InputError(
                f"{self._name}: {chosen.label} has numbers, but also text, as at {report.position} "
                f"{lines[unreadable[0]]:,}: use {option('score_column', 'none')} to keep every "
                f"word, or {option(kind + '_column', words + chosen.offset + 1)} to skip those "
                "with no number"
            )
        for place in unreadable:
            report.skip(f"{kind} is not a number", lines[place], texts[place])
            texts[place], chosen.values[place] = "", None
        if kind == "rank":
            return Entries(texts, lines, ranks=chosen.values)
        if (last := _total_row(texts, chosen)) is not None:
            report.skip("row of totals", lines[last], texts[last])
            texts[last] = ""
        return Entries(texts, lines, scores=chosen.values)

    def _word_column(self, asked: Column | None, scored_form: bool, digits: bool) -> int:
        if len(self._names) == 1 or (scored_form and asked is None):
            return 0
        if asked is not None:
            return self._find(asked, "word_column")
        texts = [c for c, cells in enumerate(self._cells) if cells and c not in self._numeric]
        able = sorted(texts + self._numeric) if digits else texts
        named = self._with_role(able, "word") or self._with_role(able, "lemma")
        if len(named) == 1:
            return named[0]
        if digits:  # numbers may be the words, unless they follow text or are named as scores
            leading = [c for c in self._numeric if not texts or c < texts[0]]
            texts = [c for c in leading if role_of(self._names[c]) not in ORDERING] + texts
        likely = named or self._likely_word_columns(texts, digits)
        if len(likely) > 1:
            shown = [f"{self._label(c)} ({shortened(self._cells[c][0])!r})" for c in likely[:4]]
            raise InputError(
                f"{self._name}: the words could be in {' or '.join(shown)}: "
                f"choose with {option('word_column')}, or take every cell with "
                f"{option('layout', 'flowing')}"
            )
        if not likely:  # a column of nothing but words such as "none" looks empty
            blank = [c for c, cells in enumerate(self._cells) if not cells]
            return (self._with_role(blank, "word") or [0])[0]
        if likely[0] != texts[0]:
            notify(
                f"{self._name}: took the words from {self._label(likely[0])}; "
                f"if that is wrong, use {option('word_column')}"
            )
        return likely[0]

    def _likely_word_columns(self, columns: list[int], digits: bool) -> list[int]:
        """Words are there in most rows, seldom repeat as tags do, and are not sentences."""
        cells = self._cells
        columns = [c for c in columns if role_of(self._names[c]) != "other"] or columns
        columns = [c for c in columns if 2 * len(cells[c]) > self._rows] or columns
        columns = [c for c in columns if 2 * len(set(cells[c])) > len(cells[c])] or columns
        is_word = Spelling(digits=digits).is_word
        shares = {c: sum(map(is_word, cells[c])) / len(cells[c]) for c in columns}
        return [c for c in columns if shares[c] > max(shares.values()) - 0.3]

    def _number_columns(self, reading: Reading, words: int) -> dict[int, Role | None]:
        """The columns that may order the words, with what the user or the header calls them."""
        if len(self._names) == 1 or reading.score_column == "none":
            return {}
        if reading.score_column is not None:
            return {self._find(reading.score_column, "score_column"): "score"}
        if reading.rank_column is not None:
            return {self._find(reading.rank_column, "rank_column"): "rank"}
        roles = {c: role_of(self._names[c]) for c in self._numeric if c != words}
        return {column: role for column, role in roles.items() if role != "other"}

    def _with_role(self, columns: list[int], role: Role) -> list[int]:
        return [column for column in columns if role_of(self._names[column]) == role]

    def _find(self, asked: Column, keyword: str) -> int:
        key = str(asked).strip().lower()
        numbers = [str(number) for number in range(1, len(self._names) + 1)]
        for keys in (numbers, [name.lower() for name in self._names]):
            if key and key in keys:
                return keys.index(key)
        known = ", ".join(filter(None, self._names)) or f"1 to {len(self._names)}"
        raise InputError(f"{option(keyword, asked)}: {self._name} has only the columns {known}")

    def _label(self, column: int) -> str:
        name = shortened(self._names[column])
        return f"column {column + 1}" + (f" {name!r}" if name else "")


def _total_row(texts: list[str], scores: NumberColumn) -> int | None:
    """The place of a spreadsheet's closing row, known by its label and by its sum."""
    last = next((place for place in reversed(range(len(texts))) if texts[place]), 0)
    if last < 2 or texts[last].lower() not in ("total", "totals", "sum", "summe", "gesamt"):
        return None
    total = scores.values[last]
    return last if total and math.isclose(2 * total, sum(scores.known())) else None


def _unreadable(values: Sequence[float | None]) -> Iterator[int]:
    return itertools.compress(
        itertools.count(), map(operator.is_, values, itertools.repeat(math.nan))
    )
