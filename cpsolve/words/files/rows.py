"""Splitting the lines of a table into cells."""

import itertools
import operator
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from cpsolve.errors import notify
from cpsolve.words.entries import Record
from cpsolve.words.files.layouts import DELIMITERS, SPACES, sample_of
from cpsolve.words.files.number_cells import is_number

_LONGEST_LIKELY_QUOTATION = 50  # lines; a longer one may be two stray marks
_WIDEST_SPLIT_WHOLE = 4  # the unused columns of a wider table would take too much memory


def usual_width(lines: list[str], delimiter: str) -> int:
    """The commonest number of cells, among lines that have several."""
    rows = (line.split(None if delimiter == SPACES else delimiter) for line in sample_of(lines))
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return min(widths, key=lambda width: (-widths[width], width), default=1)


def split_rows(lines: list[str], delimiter: str, width: int) -> Iterator[Record]:
    """The numbered rows of the lines that are not empty. Cells may have spaces around them."""
    return _spaced_rows(lines, width) if delimiter == SPACES else _delimited_rows(lines, delimiter)


def columns_of(rows: Iterable[Record], columns: list[int]) -> tuple[Sequence[int], list[list[str]]]:
    """Line numbers, and some columns in full. No row is kept, which spares memory and the GC."""
    lines = array("L")
    flat: list[str] = []
    last = max(columns)
    padding = [""] * (last + 1)
    only = slice(last, last + 1)
    pick = operator.itemgetter(*columns) if len(columns) > 1 else operator.itemgetter(only)
    for line, cells in rows:
        lines.append(line)
        flat += pick(cells if len(cells) > last else cells + padding)
    return lines, [flat[place :: len(columns)] for place in range(len(columns))]


def regular_cells(lines: list[str], delimiter: str, width: int) -> list[str] | None:
    """All the cells, if every line has `width` plain ones: far faster than going row by row."""
    if width > _WIDEST_SPLIT_WHOLE:
        return None
    if set(map(str.count, lines, itertools.repeat(delimiter))) != {width - 1}:
        return None
    joined = delimiter.join(lines)
    if delimiter == SPACES and any(oddity in joined for oddity in ('"', "  ", "\t")):
        return None
    if '"' in joined:
        if not _quotes_only_wrap_cells(delimiter + joined + delimiter, delimiter):
            return None
        joined = joined.replace('"', "")
    return joined.split(delimiter)


def _quotes_only_wrap_cells(text: str, delimiter: str) -> bool:
    d = re.escape(delimiter)
    runs_on = re.search(f'{d}"[^"{d}]*(?:{d}|"[^{d}])', text)
    return not runs_on and text.count('"') == 2 * text.count(delimiter + '"')


def has_split_numbers(rows: list[list[str]], width: int) -> bool:
    """Whether rows outgrow their header because a last number has unquoted commas, as in 0,25."""
    return width > 1 and any(rejoined(cells, width) is not cells for cells in rows)


def rejoined(cells: list[str], width: int) -> list[str]:
    if len(cells) > width and all(map(str.isdecimal, cells[width:])):
        number = ",".join(cells[width - 1 :])
        if is_number(number):
            return [*cells[: width - 1], number]
    return cells


def _spaced_rows(lines: list[str], width: int) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        cells = line.split()
        if len(cells) > width:
            # The surplus belongs to an entry with spaces in it, as in "ice cream 50".
            start = next((n for n, cell in enumerate(cells[:width]) if not is_number(cell)), 0)
            end = start + len(cells) - width + 1
            cells[start:end] = [" ".join(cells[start:end])]
        if cells:
            yield number, cells


def _delimited_rows(lines: list[str], delimiter: str) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if line:
            quoted = '"' in line and _quoted_cells([line], delimiter)
            yield number, quoted or line.split(delimiter)


def with_quotations_joined(text: str, name: str) -> str | None:
    """The text with each row on one line, or None if no quoted field runs over a line end.

    Such a row starts and ends on lines with an odd number of quotation marks. Blank lines follow
    it, so that the others keep their numbers.
    """
    lines = text.split("\n") if '"' in text else []
    odd = [place for place, line in enumerate(lines) if line.count('"') % 2]
    is_changed = False
    for first, last in itertools.pairwise(odd):
        row = lines[first : last + 1]
        # In a list of tokens, a quotation mark may be an entry.
        delimiters = (d for d in DELIMITERS if d in row[0] + row[-1] and row[0][:2] != '"' + d)
        if row[0] and any(len(_quoted_cells(row, d)) > 1 for d in delimiters):
            lines[first : last + 1] = [" ".join(row), *[""] * (last - first)]
            is_changed = True
            if len(row) > _LONGEST_LIKELY_QUOTATION:
                notify(f"{name}: lines {first + 1:,} to {last + 1:,} are in quotes, so are one row")
    return "\n".join(lines) if is_changed else None


def _quoted_cells(lines: list[str], delimiter: str) -> list[str]:
    """The cells, if the lines are exactly one well-formed row.

    Each row has its own reader: one for the whole file would let a stray quotation mark, which
    lists of tokens and clues do have, swallow the lines that follow it.
    """
    import csv

    csv.field_size_limit(max(csv.field_size_limit(), sum(map(len, lines))))
    unpadded = (
        re.sub(f'" +(?={re.escape(delimiter)}|$)', '"', line) if '" ' in line else line
        for line in lines
    )
    reader = csv.reader(unpadded, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return []
    return cells if reader.line_num == len(lines) else []
