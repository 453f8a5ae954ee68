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


def long_list(arguments: argparse.Namespace) -> None:
    """A fixed fiftieth of the whole list's second rows."""
    script = Path(__file__).parent / "sampled_cubes.py"
    sample: harness.Command = [sys.executable, "-P", script, word_list(SGB), 200]
    expected = run([*sample, "native:general"]).output
    now = [*sample, "sat"]
    old, new = race((harness.on_release(arguments, now), expected), (now, expected), rounds=1)
    report("a sample of all sgb: sat in the release", old.seconds, "s")
    report("a sample of all sgb: sat speed-up", old.seconds / new.seconds, "x", at_least=2.3)


def short_lists(arguments: argparse.Namespace) -> None:
    """The margin is for noise: the search is the same."""
    for top, squares, rounds in ((1200, 0, 5), (2500, 129, 2)):
        now = on_top(top, "sat")
        entrants = (harness.on_release(arguments, now), squares), (now, squares)
        old, new = race(*entrants, rounds=rounds)
        report(
            f"top {top:,}: sat against the release", old.seconds / new.seconds, "x", at_least=0.95
        )


def everything(_: argparse.Namespace) -> None:
    """All the sgb squares on SAT, compared fill by fill with the native search."""
    flags = ("--backends", "native,sat", "--time-limit", 7200)
    command = cpsolve("crosscheck", 5, "--words", word_list(SGB), *flags)
    timing = run(command, "the backends agree: 323,264 fills")
    report("all of sgb: crosscheck of native and sat", timing.seconds, "s")
    report("all of sgb: CPU", timing.cpu_seconds, "s")
    report("all of sgb: largest process", timing.megabytes, "MB", at_most=1000)


if __name__ == "__main__":
    cases = [textbook, top_2500, variants, long_list, short_lists, everything]
    harness.main({case.__name__: case for case in cases}, long_cases=["everything"])
