"""Everyday jobs, beside the first release: python -m benchmarks.regressions --release PYTHON"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import cpsolve, on_release, race, report, word_list
from benchmarks.squares import LOWER, SGB, SYMMETRIC, count

_LOOP = "import cpsolve; print(sum(1 for _ in cpsolve.solve(cpsolve.square(5, {!r}), jobs=1)))"


def everyday(arguments: argparse.Namespace) -> None:
    sgb, line = ("--words", word_list(SGB)), ("--format", "line")
    crossword = harness.data_folder() / "grids" / "american-15-1.grid"
    with tempfile.TemporaryDirectory() as folder:
        listing = cpsolve("solve", 5, *sgb, "-j", 1, *line, "-o", Path(folder, "fills"))
        for what, command, expected, rounds in [
            ("count 5x5", count(5, SGB), 323_264, 3),
            ("count 7x7", count(7, LOWER), 0, 3),
            ("list 5x5", listing, None, 3),
            ("loop over 5x5", [sys.executable, "-P", "-c", _LOOP.format(str(sgb[1]))], 323_264, 3),
            ("count symmetric 5x5", count(5, SGB, *SYMMETRIC), 541_968, 5),
            ("count with HEART", count(5, SGB, "--include", "heart"), 315, 3),
            ("a first 5x5", cpsolve("solve", 5, "--limit", 1), None, 15),
            ("a first 15x15", cpsolve("solve", crossword, "--limit", 1), None, 15),
            ("the best 100", cpsolve("best", 5, *sgb, "--limit", 100, *line), None, 9),
            ("sat, top 1,200", count(5, SGB, "--top", 1200, "--backend", "sat"), 0, 9),
            ("cpsat, top 1,200", count(5, SGB, "--top", 1200, "--backend", "cpsat"), 0, 3),
            ("British 13", cpsolve("patterns", "count", 13, "--style", "british"), None, 5),
        ]:
            old, new = race(
                (on_release(arguments, command), expected), (command, expected), rounds=rounds
            )
            ratio = new.seconds / old.seconds
            report(f"{what}: {new.seconds:.2f} s, over the release's", ratio, "x", at_most=1.05)


if __name__ == "__main__":
    harness.main({"everyday": everyday})
