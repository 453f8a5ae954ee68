"""Time the loading of word lists, and check what was loaded.

    python -m benchmarks.loading [plain] [scored]

The lists are generated from fixed seeds, and each is loaded by a fresh process.
"""

import argparse
import random
import string
import sys
import tempfile
from pathlib import Path

from benchmarks import harness

SCORED_ENTRIES = 500_000
PLAIN_ENTRIES = 50_000

# Prints the answer, and on standard error the time that the call alone took.
LOAD = """
import sys, time, warnings
from cpsolve import load_words
warnings.simplefilter("ignore")
start = time.perf_counter()
words = load_words(*sys.argv[1:])
print(time.perf_counter() - start, file=sys.stderr)
print(len(words), words.of_length(8)[0])
"""


def loading(path: Path, count: int, best: str) -> tuple[harness.Command, str]:
    """A command, and what it must print: the number of words and the first of eight letters."""
    return [sys.executable, "-c", LOAD, path], f"{count} {best}"


def distinct_word(number: int, rng: random.Random) -> str:
    """Six to fifteen letters. The first five spell out the number, scrambled, so none repeats."""
    code = number * 7_368_787 % 26**5
    letters = [string.ascii_lowercase[code // 26**place % 26] for place in range(5)]
    return "".join(letters + rng.choices(string.ascii_lowercase, k=rng.randint(1, 10)))


def write_scored(folder: Path, entries: int) -> tuple[harness.Command, str]:
    """A constructor's list: WORD;50."""
    rng = random.Random(entries)
    path = folder / f"scored-{entries}.txt"
    best, best_score = "", 0
    with path.open("w", encoding="utf-8") as file:
        for number in range(entries):
            word, score = distinct_word(number, rng), rng.randint(1, 100)
            file.write(f"{word.upper()};{score}\n")
            if len(word) == 8 and score > best_score:
                best, best_score = word, score
    return loading(path, entries, best)


def write_plain(folder: Path) -> tuple[harness.Command, str]:
    """One word a line, with some accented and some that must be skipped."""
    rng = random.Random(0)
    endings = rng.choices(["", "é", "'s"], weights=[97, 1, 2], k=PLAIN_ENTRIES)
    entries = [distinct_word(number, rng) + ending for number, ending in enumerate(endings)]
    path = folder / "plain.txt"
    path.write_text("\n".join(entries), encoding="utf-8")
    words = list(filter(str.isalpha, entries))
    best = next(word for word in words if len(word) == 8)
    return loading(path, len(words), best)


def plain(_: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        listed, built_in = harness.race(
            write_plain(Path(folder)), ([sys.executable, "-c", LOAD], "111690 business"), rounds=5
        )
    harness.report(f"{PLAIN_ENTRIES:,} plain lines", 1000 * float(listed.errors), "ms")
    harness.report("the built-in list", 1000 * float(built_in.errors), "ms")


def scored(_: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (base,) = harness.race(write_scored(Path(folder), SCORED_ENTRIES))
        tenfold = harness.run(*write_scored(Path(folder), 10 * SCORED_ENTRIES))
    name = f"{SCORED_ENTRIES:,} scored entries"
    harness.report(name, float(base.errors), "s", at_most=1.5)
    harness.report(f"{name}, whole process", base.seconds, "s")
    harness.report(f"{name}, peak memory", base.megabytes, "MB", at_most=300)
    ratio = float(tenfold.errors) / float(base.errors)
    harness.report("ten times as many, time", ratio, "×", at_most=15)
    harness.report("ten times as many, peak memory", tenfold.megabytes, "MB")


if __name__ == "__main__":
    harness.main({"plain": plain, "scored": scored})
