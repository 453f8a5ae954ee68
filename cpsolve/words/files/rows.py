"""Splitting the lines of a table into cells."""

import itertools
import operator
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from cpsolve.words.entries import Record
from cpsolve.words.files.layouts import SPACES, sample_of
from cpsolve.words.files.number_cells import is_number

_LONGEST_QUOTATION = 50  # lines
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
    import csv

    dialect = csv.reader([], delimiter=delimiter, skipinitialspace=True, strict=True).dialect
    padded_quote = re.compile(f'" +(?={re.escape(delimiter)}|$)')
    consumed = 0
    for number, line in enumerate(lines, 1):
        if not line or number <= consumed:
            continue
        if '"' not in line:
            yield number, line.split(delimiter)
            continue
        # A reader for each record: one for the whole file would let a stray quotation mark, which
        # lists of tokens and clues do have, swallow the lines that follow it.
        record = [padded_quote.sub('"', line) if '" ' in line else line]
        if line.count('"') % 2 and not line.startswith('"' + delimiter):
            record += lines[number : number + _LONGEST_QUOTATION]
        reader = csv.reader(record, dialect)
        try:
            cells = next(reader)
            consumed = number + reader.line_num - 1
        except csv.Error:
            cells = line.split(delimiter)
        yield number, cells
