"""The native backend, beside the trie baseline and any peer: python -m benchmarks.squares"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import check, cpsolve, race, report, run, word_list

SGB = "sgb-words"
LOWER = "top_english_words_lower_50000"
MIXED = "top_english_words_mixed_50000"
MIXED_LARGE = "top_english_words_mixed_100000"

ALL = ("--kind", "any", "--orientations", "all")
SYMMETRIC = ("--kind", "symmetric")

# Side, list, what the trie prints for its a-z words (all, symmetric, double), and the target.
RACES = [
    (5, SGB, (1_787_056, 541_968, 323_264), 3.0),
    (6, LOWER, (15_010, 13_606, 32), 4.5),
    (7, LOWER, (10, 10, 0), 5.0),
]


def count(shape: object, name: str, *flags: str | int | Path, jobs: int = 1) -> harness.Command:
    return cpsolve("count", str(shape), "--words", word_list(name), "--jobs", jobs, *flags)


def trie(_: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        binary = Path(folder, "trie")
        source = Path(__file__).parent / "baselines" / "trie.cpp"
        subprocess.run(
            ["c++", "-std=c++17", "-O3", "-march=native", "-o", binary, source], check=True
        )
        for side, name, counts, target in RACES:
            baseline, ours = race(
                ([binary, word_list(name), side], " ".join(map(str, counts))),
                (count(side, name), counts[2]),
            )
            report(f"{side}x{side} trie baseline", baseline.seconds, "s")
            report(f"{side}x{side} cpsolve, one job", ours.seconds, "s")
            report(f"{side}x{side} speed-up", baseline.seconds / ours.seconds, "x", at_least=target)
            report(f"{side}x{side} peak memory", ours.megabytes, "MB", at_most=300)


def peer(arguments: argparse.Namespace) -> None:
    """It uses every core and prints every grid in both orientations, so both sides do that here,
    and are compared by CPU time. The count of double squares is shown too."""
    if not arguments.wordsquares:
        print("skipped: give --wordsquares, the path of a binary of boblucas/wordsquares")
        return
    for side, name, counts, _ in RACES:
        with tempfile.TemporaryDirectory() as folder:
            words, topology = Path(folder, "words"), Path(folder, "topology")
            lines = word_list(name).read_text(encoding="utf-8").split()
            words.write_text(
                "".join(f"{w}\n" for w in lines if re.fullmatch(f"[a-z]{{{side}}}", w))
            )
            rows = [range(row * side, (row + 1) * side) for row in range(side)]
            slots = [*rows, *zip(*rows, strict=True)]
            topology.write_text("".join(f"{','.join(map(str, s))}:{words}\n" for s in slots))
            theirs = run([arguments.wordsquares, topology])
            ours = run(cpsolve("solve", side, "--words", words, *ALL, "--format", "line", "-j", 1))
        grids = re.findall(f"^(?: [a-z]{{{side}}})+$", theirs.output, re.MULTILINE)
        check("wordsquares", len(grids), counts[0])
        check("cpsolve", len(ours.output.splitlines()), counts[0])
        counting = run(count(side, name), counts[2])
        report(f"{side}x{side} wordsquares, CPU", theirs.cpu_seconds, "s")
        report(
            f"{side}x{side} speed-up, listing the same", theirs.cpu_seconds / ours.cpu_seconds, "x"
        )
        report(f"{side}x{side} speed-up, counting", theirs.cpu_seconds / counting.cpu_seconds, "x")


def jobs_and_listing(_: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "fills.txt")
        listing = cpsolve(
            "solve", 5, "--words", word_list(SGB), "-j", 1, "--format", "line", "-o", file
        )
        one, two, portable, listed = race(
            (count(5, SGB), 323_264),
            (count(5, SGB, jobs=2), 323_264),
            (count(5, SGB, "--backend", "native:portable"), 323_264),
            (listing, None),
            rounds=7,
        )
        check("the listing", len(set(file.read_text().splitlines())), 323_264)
    report("5x5 speed-up from two jobs", one.seconds / two.seconds, "x", at_least=1.7)
    report("5x5 portable path, over the fastest", portable.seconds / one.seconds, "x")
    report("5x5 listing to a file, over counting", listed.seconds / one.seconds, "x", at_most=1.2)
    report("5x5 listing, peak memory", listed.megabytes, "MB", at_most=300)


def known_counts(_: argparse.Namespace) -> None:
    """Those that are too slow for the tests."""
    for side, name, counts in [
        (6, MIXED, (4185, 3921, 9)),
        (7, LOWER, (10, 10, 0)),
        (7, MIXED_LARGE, (294, 224, 0)),
        (8, MIXED_LARGE, (0, 0, 0)),
    ]:
        for flags, expected in zip([ALL, SYMMETRIC, ()], counts, strict=True):
            timing = run(count(side, name, *flags), expected)
        report(
            f"{side}x{side} {name}, double", timing.seconds, "s", at_most=5 if side == 8 else None
        )
        report(f"{side}x{side} {name}, peak memory", timing.megabytes, "MB", at_most=300)
    for what, command, expected in [
        ("5x6 all", count("5x6", SGB, "--words", word_list("ospd4-6"), *ALL, jobs=2), 625_415),
        ("5x6 double", count("5x6", SGB, "--words", word_list("ospd4-6"), jobs=2), 623_797),
        ("cube any", count(5, SGB, "--model", "cube", "--kind", "any", jobs=2), 83_576),
        ("cube distinct", count(5, SGB, "--model", "cube", jobs=2), 75_130),
    ]:
        report(f"{what}, two jobs", run(command, expected).seconds, "s")


def quick_answers(_: argparse.Namespace) -> None:
    def timed(what: str, command: harness.Command, lines: int, at_most: float) -> str:
        (timing,) = race((command, None))
        check(what, len(timing.output.splitlines()), lines)
        report(what, timing.seconds, "s", at_most=at_most)
        return timing.output

    line = ("--format", "line")
    timed("a first 5x5 square", cpsolve("solve", 5, "--limit", 1, *line), 1, 0.5)
    for word in ("heart", "scrap"):
        flags = ("--row", f"1={word}")
        general = run(count(5, SGB, *flags, "--backend", "native:general"))
        check(
            word,
            timed(f"5x5 sgb count under {word}", count(5, SGB, *flags), 1, 0.5),
            general.output,
        )
    for grid in sorted((harness.data_folder() / "grids").glob("*.grid")):
        fill = timed(f"fill {grid.name}", cpsolve("solve", grid, "--limit", 1, *line), 1, 2)
        with tempfile.NamedTemporaryFile("w") as file:
            print(fill, file=file, flush=True)
            run(cpsolve("verify", grid, "--fills", file.name))
    best = cpsolve("best", 5, "--words", word_list(SGB), "--limit", 100, *line)
    first = timed("best 100 5x5 on sgb", best, 100, 2).splitlines()[0]
    columns = " ".join(map("".join, zip(*first.split(), strict=True)))
    check("the best square's columns", columns, "blast earth anger scope tense")
    best = cpsolve("best", 6, "--words", word_list(MIXED), "--kind", "any", "--limit", 999, *line)
    timed("best 999 6x6 of any kind on mixed_50000", best, 999, 5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wordsquares", type=Path, help="a binary of boblucas/wordsquares")
    cases = [trie, jobs_and_listing, quick_answers, known_counts, peer]
    harness.main({case.__name__: case for case in cases}, parser)
