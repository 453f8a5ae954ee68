"""A formula as JSON data, so that a checkpoint's cubes keep their meaning however lowering changes.

This is part of the checkpoint format: add to it, but never change what is there.
"""

import base64
import struct
from itertools import chain
from typing import Any

from cpsolve.formula.primitives import Distinct, Formula, Order, Rows, Sum, Table, Term


def to_data(formula: Formula) -> dict[str, Any]:
    shared = {id(table.rows): table.rows for table in formula.tables}
    places = {key: place for place, key in enumerate(shared)}

    def table(table: Table) -> list[Any]:
        return [table.variables, places[id(table.rows)]]

    return {
        "alphabet": formula.alphabet,
        "cells": formula.cells,
        "sizes": formula.sizes,
        "rows": list(map(_packed, shared.values())),
        "tables": list(map(table, formula.word_tables)),
        "definitions": list(map(table, formula.definitions)),
        "distincts": formula.distincts,
        "orders": formula.orders,
        "sums": formula.sums,
        "rectangle": formula.rectangle,
    }


def from_data(data: dict[str, Any]) -> Formula:
    shared = [_unpacked(*rows) for rows in data["rows"]]
    field = {name: as_tuples(value) for name, value in data.items() if name != "rows"}

    def table(stored: Any) -> Table:
        return Table(stored[0], shared[stored[1]])

    return Formula(
        alphabet=field["alphabet"],
        cells=field["cells"],
        sizes=field["sizes"],
        word_tables=tuple(map(table, field["tables"])),
        definitions=tuple(map(table, field["definitions"])),
        distincts=tuple(map(Distinct._make, field["distincts"])),
        orders=tuple(map(Order._make, field["orders"])),
        sums=tuple(Sum(tuple(map(Term._make, terms)), *bounds) for terms, *bounds in field["sums"]),
        rectangle=field["rectangle"],
    )


def as_tuples(data: Any) -> Any:
    return tuple(map(as_tuples, data)) if isinstance(data, list) else data


def _packed(rows: Rows) -> tuple[str, str]:
    values = list(chain.from_iterable(rows))
    code = "B" if max(values, default=0) < 256 else "I"
    row_format = f"<{len(rows[0]) if rows else 1}{code}"
    return row_format, base64.b64encode(struct.pack(f"<{len(values)}{code}", *values)).decode()


def _unpacked(row_format: str, text: str) -> Rows:
    return tuple(struct.iter_unpack(row_format, base64.b64decode(text)))
