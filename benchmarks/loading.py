"""Time the loading of word lists, and check what was loaded.

    python -m benchmarks.loading

Each load runs in a fresh process, so its time includes importing the reader and its peak memory is
its own. The lists are generated from a fixed seed.
"""

import argparse
import json
import random
import statistics
import string
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

SCORED_ENTRIES = 500_000
PLAIN_ENTRIES = 50_000

# Linux hands a parent's peak memory down to getrusage in the child, so prefer its own record.
LOAD = """
import json, os, resource, sys, time, warnings
import cpsolve
warnings.simplefilter("ignore")
start = time.perf_counter()
from cpsolve.words.loading import load_words
words = load_words(*sys.argv[1:])
seconds = time.perf_counter() - start
if os.path.exists("/proc/self/status"):
    peak = 1024 * int(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
else:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(json.dumps([seconds, peak / 1e6, len(words), words.of_length(8)[0]]))
"""


class Case(NamedTuple):
    name: str
    path: Path
    words: int
    best: str  # the first word of eight letters


class Figures(NamedTuple):
    seconds: float
    megabytes: float


def distinct_word(number: int, rng: random.Random) -> str:
    """Six to fifteen letters. The first five spell out the number, scrambled, so none repeats."""
    code = number * 7_368_787 % 26**5
    letters = [string.ascii_lowercase[code // 26**place % 26] for place in range(5)]
    return "".join(letters + rng.choices(string.ascii_lowercase, k=rng.randint(1, 10)))


def write_scored(folder: Path, entries: int) -> Case:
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
    return Case(f"scored, {entries:,} entries", path, entries, best)


def write_plain(folder: Path) -> Case:
    """One word a line, with some accented and some that must be skipped."""
    rng = random.Random(0)
    endings = rng.choices(["", "é", "'s"], weights=[97, 1, 2], k=PLAIN_ENTRIES)
    entries = [distinct_word(number, rng) + ending for number, ending in enumerate(endings)]
    path = folder / "plain.txt"
    path.write_text("\n".join(entries), encoding="utf-8")
    words = list(filter(str.isalpha, entries))
    best = next(word for word in words if len(word) == 8)
    return Case(f"plain, {PLAIN_ENTRIES:,} lines", path, len(words), best)


def measure(case: Case, repeats: int) -> Figures:
    """The median time and the highest peak of several loads."""
    runs = []
    for _ in range(repeats):
        command = [sys.executable, "-c", LOAD, str(case.path)]
        seconds, megabytes, *answer = json.loads(subprocess.check_output(command))
        if answer != [case.words, case.best]:
            raise SystemExit(f"{case.name}: loaded {answer}, not {[case.words, case.best]}")
        runs.append(Figures(seconds, megabytes))
    figures = Figures(statistics.median(r.seconds for r in runs), max(r.megabytes for r in runs))
    print(f"{case.name:28} {figures.seconds:8.3f} s {figures.megabytes:8.0f} MB", flush=True)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the loading of word lists.")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--quick", action="store_true", help="leave out the tenfold list")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measure(write_plain(folder), arguments.repeats)
        base = measure(write_scored(folder, SCORED_ENTRIES), arguments.repeats)
        if not arguments.quick:
            tenfold = measure(write_scored(folder, 10 * SCORED_ENTRIES), repeats=1)
            print(
                f"ten times the entries: {tenfold.seconds / base.seconds:.1f} times the time, "
                f"{tenfold.megabytes / base.megabytes:.1f} times the memory"
            )


if __name__ == "__main__":
    main()
