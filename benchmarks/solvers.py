"""CP-SAT and SAT, beside a textbook CP-SAT model: python -m benchmarks.solvers"""

import argparse
import sys
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import cpsolve, race, report, run, word_list
from benchmarks.squares import SGB, count


def on_top(top: int, backend: str, jobs: int = 1) -> harness.Command:
    return count(5, SGB, "--top", top, "--backend", backend, jobs=jobs)


def textbook(_: argparse.Namespace) -> None:
    script = Path(__file__).parent / "baselines" / "textbook_cpsat.py"
    baseline, cpsat, sat = race(
        ([sys.executable, script, word_list(SGB), 5, 1200], 0),
        (on_top(1200, "cpsat"), 0),
        (on_top(1200, "sat"), 0),
        rounds=2,
    )
    report("top 1,200: textbook model", baseline.seconds, "s")
    report("top 1,200: cpsat speed-up", baseline.seconds / cpsat.seconds, "x", at_least=4)
    report("top 1,200: sat speed-up", baseline.seconds / sat.seconds, "x", at_least=8)


def top_2500(_: argparse.Namespace) -> None:
    for backend, seconds in (("cpsat", 16.6), ("sat", 12.8)):
        one, two = race(*((on_top(2500, backend, jobs), 129) for jobs in (1, 2)), rounds=7)
        report(f"top 2,500: {backend}, one job", one.seconds, "s", at_most=seconds)
        report(f"top 2,500: {backend}, two jobs", one.seconds / two.seconds, "x", at_least=1.6)
        report(f"top 2,500: {backend}, largest process", one.megabytes, "MB", at_most=1000)


def variants(_: argparse.Namespace) -> None:
    """The SAT solvers part only on a longer list, which would take the slow encodings too long."""
    encodings = ["sat", "sat:pairs", "sat:selector", "sat:trie"]
    encodings += ["cpsat", "cpsat:pairs", "cpsat:selector", "cpsat:trie", "cpsat:table"]
    solvers = ["sat", "sat:minisat22", "sat:cadical195"]
    for top, squares, specs in ((1200, 0, encodings), (2500, 129, solvers)):
        timings = race(*((on_top(top, spec), squares) for spec in specs))
        for spec, timing in zip(specs, timings, strict=True):
            report(f"top {top:,}: {spec}", timing.seconds, "s")


def everything(_: argparse.Namespace) -> None:
    """All the sgb squares on SAT, compared fill by fill with the native search."""
    flags = ("--backends", "native,sat", "--time-limit", 7200)
    command = cpsolve("crosscheck", 5, "--words", word_list(SGB), *flags)
    timing = run(command, "the backends agree: 323,264 fills")
    report("all of sgb: crosscheck of native and sat", timing.seconds, "s")
    report("all of sgb: CPU", timing.cpu_seconds, "s")
    report("all of sgb: largest process", timing.megabytes, "MB", at_most=1000)


if __name__ == "__main__":
    cases = [textbook, top_2500, variants, everything]
    harness.main({case.__name__: case for case in cases}, long_cases=["everything"])
