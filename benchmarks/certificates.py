"""What a certificate costs to make and to check: python -m benchmarks.certificates"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import check, cpsolve, race, report, run, word_list
from benchmarks.solvers import on_top
from benchmarks.squares import SGB


def on_sgb(command: str, top: int, *flags: str | Path | int) -> harness.Command:
    return cpsolve(command, 5, "--words", word_list(SGB), "--top", top, *flags)


def lines(path: Path) -> int:
    return len(path.read_text().splitlines())


def top_2500(_: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        counting, one, two = race(
            (on_top(2500, "sat"), 129),
            *((on_sgb("certify", 2500, "-o", folder, "-j", jobs), None) for jobs in (1, 2)),
            rounds=2,
        )
        check("certify", lines(Path(folder, "fills.txt")), 129)
    report("top 2,500: sat count, one job", counting.seconds, "s")
    report("top 2,500: certify, against that", one.seconds / counting.seconds, "x", at_most=3)
    report("top 2,500: certify, two jobs", one.seconds / two.seconds, "x", at_least=1.6)
    report("top 2,500: largest process", max(one.megabytes, two.megabytes), "MB", at_most=500)


def growth(arguments: argparse.Namespace) -> None:
    checker = ["--checker", arguments.checker] if arguments.checker else []
    for top, squares in ((1200, 0), (1719, 0), (2500, 129)):
        with tempfile.TemporaryDirectory() as folder:
            making = run(on_sgb("certify", top, "-o", folder, "-j", 1))
            check("certify", lines(Path(folder, "fills.txt")), squares)
            checking = run(on_sgb("verify", top, "--certificate", folder, *checker))
            size = Path(folder, "proof.drat").stat().st_size
        report(f"top {top:,}: certify, one job", making.seconds, "s")
        report(f"top {top:,}: proof", size / 1e6, "MB")
        report(f"top {top:,}: verify", checking.seconds, "s")
        report(f"top {top:,}: verify, largest process", checking.megabytes, "MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--checker", help="the proof checker, as verify takes it")
    harness.main({case.__name__: case for case in (top_2500, growth)}, parser)
