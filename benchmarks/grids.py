"""Other grids than double squares: python -m benchmarks.grids --release PYTHON [--orca PATH]

--orca is a program that takes a grid and a dictionary in rainjacket/orca-solver's formats, runs its
solver on one thread with no shared-substring rule, and prints the number of fills. A third
argument is the most fills to find.
"""

import argparse
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import check, cpsolve, on_release, race, report, run, word_list
from benchmarks.squares import SGB, SYMMETRIC, count

BLOCKED = {"mini6": 997, "corner7": 0, "stair7": 426_618}
SYMMETRIC_SQUARES = [(7, "scowl-80", 52_759), (8, "scowl-80", 25), (10, "scowl-95", 0)]


def small_grid(name: str) -> Path:
    return harness.data_folder() / "grids" / "small" / f"{name}.grid"


def blocked_grid(name: str, *flags: str) -> harness.Command:
    return count(small_grid(name), "scowl-70", "--orientations", "all", *flags)


def beside_release(
    arguments: argparse.Namespace, what: str, command: harness.Command, fills: int, target: float
) -> harness.Timing:
    old = run(on_release(arguments, "5871f72", command), fills)
    (new,) = race((command, fills))
    speed = old.seconds / new.seconds
    report(f"{what}: {new.seconds:.2f} s, against 5871f72", speed, "x", at_least=target)
    report(f"{what}: memory", new.megabytes, "MB", at_most=500)
    return new


def symmetric(arguments: argparse.Namespace) -> None:
    for side, name, fills in SYMMETRIC_SQUARES:
        beside_release(arguments, f"symmetric {side}", count(side, name, *SYMMETRIC), fills, 5)


def cube(arguments: argparse.Namespace) -> None:
    beside_release(arguments, "cube", count(5, SGB, "--model", "cube"), 75_130, 4)


def blocked(arguments: argparse.Namespace) -> None:
    for name, fills in BLOCKED.items():
        joined = beside_release(arguments, name, blocked_grid(name), fills, 8)
        if arguments.orca:
            orca = _orca(arguments.orca, small_grid(name), fills)
            general = run(blocked_grid(name, "--backend", "native:general"), fills)
            for engine, ours in (("join", joined), ("general", general)):
                what = f"{name}, {engine}: against orca's {orca.seconds:.1f} s"
                report(what, orca.seconds / ours.seconds, "x", at_least=1)


def wild(_: argparse.Namespace) -> None:
    grid = harness.data_folder() / "grids" / "large" / "wild-15.grid"
    timing = run(count(grid, "crosswords/spread-the-wordlist", "--wild", "*"), 2)
    report("wild-15", timing.seconds, "s", at_most=10)
    report("wild-15: memory", timing.megabytes, "MB", at_most=500)


def first_fills(arguments: argparse.Namespace) -> None:
    if not arguments.orca:
        print("skipped: give --orca")
        return
    for grid in sorted((harness.data_folder() / "grids").glob("american-15-*.grid")):
        ours = run(cpsolve("solve", grid, "--words", word_list("scowl-70"), "--limit", 1))
        orca = _orca(arguments.orca, grid, 1, 1)
        report(
            f"{grid.stem}: against orca's {orca.seconds:.2f} s", orca.seconds / ours.seconds, "x"
        )


def _orca(program: Path, grid_file: Path, fills: int, *limit: int) -> harness.Timing:
    rows = grid_file.read_text().upper().split()
    with tempfile.TemporaryDirectory() as folder:
        grid, words = Path(folder, "grid"), Path(folder, "dict")
        grid.write_text("\n".join([f"{len(rows)} {len(rows[0])}", *rows, ""]))
        words.write_text(word_list("scowl-70").read_text().upper().replace("\n", ";50\n"))
        return run([program, grid, words, *limit], fills)


def symmetric_peer(arguments: argparse.Namespace) -> None:
    """It uses every core, so the two are compared by CPU time."""
    if not arguments.wordsquares:
        print("skipped: give --wordsquares, the path of a binary of boblucas/wordsquares")
        return
    side, name, fills = SYMMETRIC_SQUARES[1]
    with tempfile.TemporaryDirectory() as folder:
        words, topology = Path(folder, "words"), Path(folder, "topology")
        words.write_text("".join(re.findall(f"(?m)^.{{{side}}}\n", word_list(name).read_text())))
        cells = [(row, column) for row in range(side) for column in range(row, side)]
        slots = [[cells.index((min(r, c), max(r, c))) for c in range(side)] for r in range(side)]
        topology.write_text("".join(f"{','.join(map(str, s))}:{words}\n" for s in slots))
        theirs = run([arguments.wordsquares, topology])
    check("wordsquares", len(re.findall(f"(?m)^(?: [a-z]{{{side}}})+ *$", theirs.output)), fills)
    ours = run(count(side, name, *SYMMETRIC), fills)
    what = f"symmetric {side}: against wordsquares' {theirs.cpu_seconds:.1f} s of CPU"
    report(what, theirs.cpu_seconds / ours.cpu_seconds, "x")


def two_jobs(_: argparse.Namespace) -> None:
    """The target is for searches of ten seconds or more. Two runs at once show the ceiling."""
    for what, command in [
        ("double", count(6, "top_english_words_mixed_100000")),
        ("symmetric", count(7, "scowl-95", *SYMMETRIC)),
        ("cube", count(5, "scowl-70", "--model", "cube")),
        ("blocked", count(small_grid("corner7"), "scowl-80")),
        ("blocked, with many fills", count(small_grid("mini5"), "scowl-95", "--top", 9000)),
    ]:
        one, two = race((command, None), ([*command, "--jobs", 2], None), rounds=2)
        check(f"two jobs on the {what} case", two.output, one.output)
        with ThreadPoolExecutor(2) as pool:
            side_by_side = max(timing.seconds for timing in pool.map(run, [command] * 2))
        target = 1.8 if one.seconds >= 10 else None
        report(
            f"{what}: {one.seconds:.1f} s on one job",
            one.seconds / two.seconds,
            "x",
            at_least=target,
        )
        report(f"{what}: the machine's ceiling", 2 * one.seconds / side_by_side, "x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orca", type=Path)
    parser.add_argument("--wordsquares", type=Path, help="a binary of boblucas/wordsquares")
    cases = [symmetric, cube, blocked, wild, first_fills, symmetric_peer, two_jobs]
    harness.main({case.__name__: case for case in cases}, parser)
