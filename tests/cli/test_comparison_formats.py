import sys

import cpsolve
from cpsolve.cli.comparison_formats import as_text


def test_a_narrow_terminal_gets_every_figure_in_several_tables(monkeypatch):
    results = cpsolve.compare(cpsolve.square(2, ["at", "to", "an", "no"]), ["native"], jobs=1)
    header, row = as_text(results).splitlines()
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "60")
    tables = [table.splitlines() for table in as_text(results).split("\n\n")]
    assert max(len(line) for table in tables for line in table) <= 60 < len(header)
    assert [cell for _, each in tables for cell in each.split()[1:]] == row.split()[1:]
