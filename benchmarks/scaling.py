"""How time and memory grow with the list and with the grid: python -m benchmarks.scaling

No real list has ten times the usual number of words of one length, so the built-in words are
followed by invented ones, drawn letter by letter with the same odds as in English.
"""

import argparse
import math
import random
import sys
import tempfile
from pathlib import Path
from statistics import linear_regression

from matplotlib.figure import Figure

import cpsolve as api
from benchmarks import harness
from benchmarks.harness import cpsolve, report, run

SIZES = (1500, 3000, 6000, 12_000, 24_000, 60_000)
GRIDS = ((5, "double"), (7, "double"), (10, "double"), (7, "symmetric"), (10, "symmetric"))
# Longer counts are predicted from a sample, and drawn hollow.
MOST_SECONDS_TO_COUNT = 6

# In a process of its own, so that its peak memory can be measured.
PREDICT = """
import sys, cpsolve
side, words, kind = sys.argv[1:]
try:
    guess = cpsolve.estimate(cpsolve.Problem(side, words, kind=kind), jobs=1, seconds=5)
    print(guess.seconds, guess.count, guess.share_sampled)
except cpsolve.Incomplete:
    print("inf inf 0")  # not even the smallest cubes finish
"""


def english_like(length: int, size: int) -> list[str]:
    real = api.load_words().of_length(length)
    following: dict[tuple[int, str], list[str]] = {}
    for word in real:
        for place, letter in enumerate(word):
            following.setdefault((place, word[max(place - 1, 0) : place]), []).append(letter)
    words, rng = dict.fromkeys(real), random.Random(length)
    while len(words) < size:
        word = ""
        for place in range(length):
            word += rng.choice(following[place, word[-1:]])
        words[word] = None
    return list(words)[:size]


def measure(side: int, words: list[str], kind: str = "double") -> tuple[float, bool]:
    """Reports a one-job count. Returns its seconds, and whether they were only predicted."""
    what = f"{kind} {side}x{side}, {len(words):,} words"
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "words.txt")
        file.write_text("\n".join(words))
        timing = run([sys.executable, "-c", PREDICT, side, file, kind])
        seconds, count, share = map(float, timing.output.split())
        is_long = seconds > MOST_SECONDS_TO_COUNT
        if not is_long:
            exact = int(count) if share == 1 else None
            timing = run(
                cpsolve("count", side, "--words", file, "--kind", kind, "--jobs", 1), exact
            )
            seconds = timing.seconds
    report(f"{what}{' (predicted)' if is_long else ''}", seconds, "s")
    report(f"{what}, peak memory", timing.megabytes, "MB")
    return seconds, is_long


def lists(arguments: argparse.Namespace) -> None:
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlabel="words", ylabel="seconds, one job")
    for side, kind in GRIDS:
        words = english_like(side, max(SIZES))
        points = [(size, *measure(side, words[:size], kind)) for size in SIZES]
        sizes, seconds, predicted = zip(*(p for p in points if p[1] < math.inf), strict=True)
        # The smallest sizes measure little but start-up.
        slope, _ = linear_regression(*([math.log(x) for x in xs[-3:]] for xs in (sizes, seconds)))
        report(f"{kind} {side}x{side}: slope over the three largest sizes", slope)
        (line,) = axes.plot(sizes, seconds, label=f"{kind} {side}×{side}: slope {slope:.1f}")
        faces = ["white" if is_predicted else line.get_color() for is_predicted in predicted]
        axes.scatter(sizes, seconds, facecolors=faces, edgecolors=line.get_color(), zorder=3)
    axes.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend(title="hollow: predicted from a sample")
    if arguments.plot:
        figure.savefig(arguments.plot, dpi=100)


def grids(_: argparse.Namespace) -> None:
    for side in range(3, 11):
        measure(side, list(api.load_words().of_length(side)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, help="where to draw the times by list size")
    harness.main({"lists": lists, "grids": grids}, parser)
