"""Reading back the fills that cpsolve wrote, in the text, line, jsonl or csv format."""

import csv
import json
import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from cpsolve.errors import InputError
from cpsolve.problem.grid import BLOCK, Grid, Layout
from cpsolve.words.decoding import read_text
from cpsolve.words.spelling import Spelling

_LARGE_FILE_BYTES = 2**24
_LONGEST_LINE = 2**20
_SEPARATORS = re.compile(r"[\s/,;]+")


class Entry(NamedTuple):
    line: int
    letters: tuple[str, ...]
    problem: str | None = None
    """Why it is no fill of this grid at all."""


class _Malformed(Exception):
    pass


def read_fills(path: str | os.PathLike[str], grid: Grid, spelling: Spelling) -> Iterator[Entry]:
    lines = enumerate(map(str.strip, _lines(path)), 1)
    first = next(((number, text) for number, text in lines if text), None)
    if first is None:
        return
    lines_from_first = chain([first], lines)
    rows = grid.layout or grid.slots
    records: Iterator[tuple[int, list[str]]]
    if first[1].startswith("{"):
        records = ((n, _json_rows(text)) for n, text in lines_from_first if text)
    elif header := _csv_delimiter(first[1], grid):
        rows = grid.slots
        records = (
            (n, next(csv.reader([text], delimiter=header)))
            for n, text in lines
            if text.strip(header)
        )
    elif first[1].startswith(("<!", "<html")):
        raise InputError(f"{path} is a web page: verify reads text, line, jsonl or csv")
    elif _is_picture_row(first[1], rows, spelling):
        records = _pictures(lines_from_first)
    else:
        records = ((n, _SEPARATORS.split(t.strip(",;"))) for n, t in lines_from_first if t)
    for number, texts in records:
        try:
            yield Entry(number, _letters(texts, rows, grid, spelling))
        except _Malformed as error:
            yield Entry(number, (), str(error))


def _lines(path: str | os.PathLike[str]) -> Iterator[str]:
    """cpsolve's own output can be far larger than any word list, so such a file is streamed."""
    if (
        os.path.isfile(path)
        and os.path.getsize(path) > _LARGE_FILE_BYTES
        and os.access(path, os.R_OK)
    ):
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            if not {"\0", "\N{REPLACEMENT CHARACTER}"} & set(file.read(4096)):  # plain UTF-8
                file.seek(0)
                yield from iter(lambda: file.readline(_LONGEST_LINE), "")
                return
    yield from read_text(path).split("\n")


def _json_rows(text: str) -> list[str]:
    try:
        rows = json.loads(text)["rows"]
    except (ValueError, TypeError, KeyError, RecursionError):
        return []
    return list(map(str, rows)) if isinstance(rows, list) else []


def _csv_delimiter(header: str, grid: Grid) -> str | None:
    if not header.lstrip('"').lower().startswith(grid.slot_name(0)):
        return None
    return max(",;\t", key=header.count)


def _is_picture_row(text: str, rows: Layout, spelling: Spelling) -> bool:
    """Whether a line is one row of the grid, rather than all of them."""
    cells = [x for word in text.split() for x in spelling.letters(spelling.normalize(word))]
    is_spaced_out = len(cells) == len(text.split()) and len(rows[0]) > 1
    return is_spaced_out or (len(rows) > 1 and len(cells) == len(rows[0]))


def _pictures(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, list[str]]]:
    """Paragraphs, less any caption, which is the line with a colon."""
    for has_text, paragraph in groupby(lines, key=lambda line: bool(line[1])):
        if has_text:
            numbered = list(paragraph)
            yield numbered[0][0], [text for _, text in numbered if ":" not in text]


def _letters(texts: Sequence[str], rows: Layout, grid: Grid, spelling: Spelling) -> tuple[str, ...]:
    noun = "row" if rows is grid.layout else "word"
    if len(texts) != len(rows):
        raise _Malformed(f"has {len(texts)} {noun}s, and a fill has {len(rows)}")
    letters: dict[int, str] = {}
    for number, (text, cells) in enumerate(zip(texts, rows, strict=True), 1):
        found = [x for part in text.split() for x in spelling.letters(spelling.normalize(part))]
        if len(found) != len(cells):
            raise _Malformed(f"{noun} {number}, {text!r}, should have {len(cells)} cells")
        for cell, letter in zip(cells, found, strict=True):
            if (cell is None) != (letter == BLOCK):
                raise _Malformed(f"{noun} {number}, {text!r}, has its blocks in the wrong places")
            if cell is not None and letters.setdefault(cell, letter) != letter:
                raise _Malformed(f"its words disagree at {grid.cell_name(cell)}")
    return tuple(letter for _, letter in sorted(letters.items()))
