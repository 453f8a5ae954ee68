"""Lists with columns: CSV, TSV, WORD;50 and "word count"."""

import itertools
from collections.abc import Sequence

from cpsolve.words import limits
from cpsolve.words.entries import Entries, ListReport, Reading, Record
from cpsolve.words.files.columns import Sheet
from cpsolve.words.files.headings import HEAD_ROWS, find_heading
from cpsolve.words.files.layouts import DELIMITERS, sample_of
from cpsolve.words.files.rows import (
    columns_of,
    has_split_numbers,
    regular_cells,
    rejoined,
    split_rows,
    usual_width,
)


def read_table(lines: list[str], delimiter: str, reading: Reading, report: ListReport) -> Entries:
    """Judge the table by its first rows and a sample of the others, then read it whole."""
    report.format = f"columns separated by {DELIMITERS.get(delimiter, 'spaces')}"
    width = usual_width(lines, delimiter)
    rows = split_rows(lines, delimiter, width)
    head = list(itertools.islice((row for row in map(_stripped, rows) if any(row[1])), HEAD_ROWS))
    heading = find_heading(head, reading, report)
    body = head[heading.rows :]
    if not body:
        return Entries([], [])
    further = sample_of(lines[head[-1][0] :])
    if 2 * sum(delimiter in line for line in further) < len(further):  # few lines have a score
        further = sample_of([line for line in lines[head[-1][0] :] if delimiter in line])
    sample = [cells for _, cells in [*body, *map(_stripped, split_rows(further, delimiter, width))]]
    rows = itertools.chain(body, rows)
    named = len(heading.names)
    if must_rejoin := delimiter == "," and has_split_numbers(sample, named):
        sample = [rejoined(cells, named) for cells in sample]
        rows = ((line, rejoined(cells, named)) for line, cells in rows)

    def extract(columns: list[int]) -> tuple[Sequence[int], list[list[str]]]:
        first, last = body[0][0], len(lines) - (not lines[-1])
        if not must_rejoin and max(columns) < width:
            cells = regular_cells(lines[first - 1 : last], delimiter, width)
            if cells is not None:
                return range(first, last + 1), [cells[column::width] for column in columns]
        return columns_of(rows, columns)

    table = Sheet(heading.names, list(filter(any, sample)), report.name)
    return table.read(extract, reading, report, scored_form=delimiter == ";")


def _stripped(row: Record) -> Record:
    line, cells = row
    return line, [cell.strip() for cell in cells[: limits.MAX_COLUMNS + 1]]
