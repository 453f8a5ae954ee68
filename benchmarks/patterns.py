"""Times counting and listing crossword patterns, and checks the answers.

    python -m benchmarks.patterns [CASE ...] [--sketch quadrants.cpp]

With --sketch, quadrants races that C++ program, which is built for this very processor.
"""

import argparse
import atexit
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

from benchmarks.harness import Command, Timing, check, cpsolve, main, race, report, run
from cpsolve import patterns

# British: Michael Keith, and Travis Boettcher for 15; 17 is our own, unconfirmed.
# American: OEIS A323839.
COUNTS = {
    ("british", 11): 60_384_181,
    ("british", 13): 162_468_835_136,
    ("british", 15): 2_393_670_267_515_481,
    ("british", 17): 120_807_346_277_237_874_360,
    ("american", 13): 40_575_832_476,
    ("american", 17): 17_253_201_646_564_115_439,
    ("american", 19): 3_185_118_492_387_669_085_270_268,
    ("american", 21): 2_540_927_098_290_913_247_876_202_007_100,
}


def counting(style: str, size: int, *options: str | int) -> tuple[Command, int]:
    return cpsolve("patterns", "count", size, "--style", style, *options), COUNTS[style, size]


@cache
def built(source: Path) -> Path:
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    program = Path(folder, "sketch")
    run([os.environ.get("CXX", "g++"), "-O2", "-march=native", "-o", program, source])
    return program


def one_job(style: str, size: int, sketch: Path | None, rounds: int) -> Timing:
    name = f"{style.title()} {size}"
    entrants: list[tuple[Command, object]] = [counting(style, size, "--jobs", 1)]
    if sketch:
        entrants.append(([built(sketch), style[0].upper(), size], None))
    ours, *others = race(*entrants, rounds=rounds)
    report(f"{name}, one job", ours.seconds, "s")
    report(f"{name}, memory", ours.megabytes, "MB", at_most=1000 if style == "british" else None)
    for theirs in others:
        check("the sketch", theirs.output.split("total=")[1].split()[0], ours.output)
        report(f"{name}, the sketch", theirs.seconds, "s")
        report(f"{name}, speed against the sketch", theirs.seconds / ours.seconds, "x", at_least=1)
    return ours


def two_jobs(style: str, size: int, one: Timing) -> None:
    two = run(*counting(style, size, "--jobs", 2))
    speedup = one.seconds / two.seconds
    report(f"{style.title()} {size}, two jobs against one", speedup, "x", at_least=1.7)


def british_13(arguments: argparse.Namespace) -> None:
    one_job("british", 13, arguments.sketch, rounds=3)


def british_15(arguments: argparse.Namespace) -> None:
    two_jobs("british", 15, one_job("british", 15, arguments.sketch, rounds=1))


def american_17(arguments: argparse.Namespace) -> None:
    one_job("american", 17, arguments.sketch, rounds=3)


def american_19(_: argparse.Namespace) -> None:
    two_jobs("american", 19, one_job("american", 19, None, rounds=1))


def all_cores(style: str, size: int) -> None:
    name, timing = f"{style.title()} {size}", run(*counting(style, size))
    report(f"{name}, all cores", timing.seconds, "s")
    report(f"{name}, CPU time", timing.cpu_seconds, "s")
    report(f"{name}, memory", timing.megabytes, "MB")


def american_21(_: argparse.Namespace) -> None:
    all_cores("american", 21)


def british_17(_: argparse.Namespace) -> None:
    all_cores("british", 17)


def rows(_: argparse.Namespace) -> None:
    for style, size, most in (("british", 11, 15), ("american", 13, None)):
        timing = run(*counting(style, size, "--method", "rows"))
        report(f"{style.title()} {size} by rows, CPU time", timing.cpu_seconds, "s", at_most=most)
        report(f"{style.title()} {size} by rows, memory", timing.megabytes, "MB")


def listing(_: argparse.Namespace) -> None:
    bounds = ("--max-blocks", 42, "--min-words", 76, "--max-words", 78)
    timing = run(cpsolve("patterns", "list", 15, "--seed", 1, "--limit", 20, *bounds))
    listed = set(timing.output.split("\n\n"))
    check("the listing", sum(not patterns.check(text.split()) for text in listed), 20)
    report("20 American 15x15 patterns within bounds", timing.seconds, "s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--sketch", type=Path, help="the source of the program to race")
    cases = (british_13, american_17, american_19, rows, listing)
    long_cases = (british_15, american_21, british_17)
    main(
        {case.__name__.replace("_", "-"): case for case in (*cases, *long_cases)},
        parser,
        long_cases=("british-15", "american-21", "british-17"),
    )
