"""The guided search on large grids, beside a plain program of the same method.

python -m benchmarks.guided --sketch PATH [tuned] [held-back] [first] [moves] [jobs] [memory]
python -m benchmarks.guided heralds
"""

import argparse
import json
import random
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from benchmarks.harness import (
    Command,
    Timing,
    check,
    cpsolve,
    data_folder,
    main,
    report,
    run,
    word_list,
)
from cpsolve import Fill, Lexicon, Optimum, Problem, load_words, optimize, sum_of
from cpsolve.backends.native.bridge import Converter
from cpsolve.backends.native.guided import TURN
from cpsolve.kernels import _grids
from cpsolve.search.core.compiled import Compiled
from models.scrabble import TILES

_TILE_VALUES = {letter: value for value, letters in TILES.items() for letter in letters}
_FOLDER = tempfile.TemporaryDirectory()

# What the sketch needs by hand: its beta for each point of an objective.
_BETAS = {"scrabble": 0.25, "rank": 0.002, "romanian": 1.2, "score": 0.2, "random": 0.05, "": 0}


def _written(name: str, lines: Sequence[str]) -> Path:
    path = Path(_FOLDER.name) / name
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


@dataclass(frozen=True)
class Case:
    pattern: str
    """A file, or a name among the data. With a final `'`, its transpose."""
    words: str
    objective: str = ""
    least_score: int | None = None
    aim: int | None = None

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.pattern, self.words.split("/")[-1], self.objective]))

    @cached_property
    def grid(self) -> Path:
        if self.pattern.endswith(".grid"):
            return Path(self.pattern)
        path = next((data_folder() / "grids").rglob(self.pattern.rstrip("'") + ".grid"))
        if not self.pattern.endswith("'"):
            return path
        columns = zip(*path.read_text().split(), strict=True)
        return _written(path.name, list(map("".join, columns)))

    @cached_property
    def source(self) -> str | Path:
        source = self.words if self.words.startswith("builtin:") else word_list(self.words)
        if self.objective != "random":
            return source
        chance = random.Random(1)
        return _written("random.txt", [f"{w};{chance.randrange(100)}" for w in load_words(source)])

    @cached_property
    def lexicon(self) -> Lexicon:
        return load_words(self.source, min_score=self.least_score)

    @property
    def sign(self) -> int:
        return -1 if self.objective == "rank" else 1

    def worth(self, word: str) -> int:
        if self.objective == "scrabble":
            return sum(_TILE_VALUES[letter] for letter in word)
        return int((self.lexicon.rank if self.sign < 0 else self.lexicon.score)(word) or 0)

    def problem(self) -> Problem:
        problem = Problem(self.grid, self.lexicon, orientations="all")
        if self.objective == "scrabble":
            return problem.maximize(problem.weighted(_TILE_VALUES))
        if self.objective == "rank":
            return problem.minimize(sum_of(slot.rank() for slot in problem.slots))
        if self.objective:
            return problem.maximize(sum_of(slot.score() for slot in problem.slots))
        return problem

    def checked(self, rows: Sequence[str]) -> Fill:
        statement = Problem(self.grid, self.lexicon, orientations="all").statement()
        fill = statement.fill(tuple("".join(rows).replace("#", "")))
        check(f"the fill of {self}", statement.is_solution(fill), True)
        return fill

    def value_of(self, rows: Sequence[str]) -> int:
        fill = self.checked(rows)
        return sum(map(self.worth, fill.letters if self.objective == "scrabble" else fill.words))

    def command(self, name: str, seconds: float, *flags: str | int) -> Command:
        aims = {"": [], "scrabble": ["--model", "scrabble"], "rank": ["--minimize", "rank"]}
        aim = aims.get(self.objective, ["--maximize", "score"])
        least = ["--min-score", str(self.least_score)] if self.least_score else []
        words = ["--words", str(self.source), *least, *aim]
        limits = ["--time-limit", str(seconds), "--jobs", "1"]
        return cpsolve(name, self.grid, *words, *limits, "--format", "jsonl", *flags)

    def report(self, what: str, value: int, target: int) -> None:
        if self.sign > 0:
            report(what, value, at_least=target)
        else:
            report(what, value, at_most=target)

    def sketch(self, arguments: argparse.Namespace, seconds: int = 20) -> Timing:
        if not arguments.sketch:
            sys.exit("give --sketch, the path of a built belief_beam")
        plain = (word for word in self.lexicon if re.fullmatch("[a-z]+", word))
        words = _written("sketch.txt", [f"{w};{self.sign * self.worth(w)}" for w in plain])
        beta = str(_BETAS[self.objective])
        settings = ["env", f"LIMIT={seconds}", *(["LNS=40"] if self.objective else [])]
        return run([*settings, arguments.sketch, self.grid, words, beta, 2])


_SPREAD, _UNIX = "crosswords/spread-the-wordlist", "crosswords/unix-words"

TUNED = [
    Case("romanian-2021", "crosswords/romanian-2021", "romanian"),
    Case("romanian-2013", "crosswords/romanian-2013", "romanian"),
    Case("american-15-1", "builtin:english", "scrabble", aim=500),
    Case("american-15-1", "builtin:everyday", "rank", aim=28_000),
    Case("herald-19.05", "scowl-80", "scrabble"),
    Case("themeless", _SPREAD, "score"),
    Case("themeless-62", _SPREAD, "score"),
    Case("romanian-2013", "crosswords/romanian-2021", "romanian"),
    Case("romanian-2021", "crosswords/romanian-2013", "romanian"),
]
HELD_BACK = [
    Case("american-15-2", "scowl-70", "random"),
    Case("american-15-3", "builtin:everyday", "rank"),
    Case("herald-21.01", "scowl-70", "scrabble"),
    Case("herald-15.10", "scowl-70", "scrabble"),
    Case("themeless-66", _SPREAD, "score"),
]
HARD = [
    *(Case(f"herald-{number}", _UNIX) for number in ["15.06", "15.10", "21.01", "23.04"]),
    *(Case(f"themeless{end}", _SPREAD, least_score=50) for end in ["", "-62", "-66", "-66'"]),
]
_SEEDS = range(1, 6)


def weighted(cases: Sequence[Case], arguments: argparse.Namespace) -> None:
    """Its first fill is the target for 3 s, and its last for 20 s."""
    for case in cases:
        printed = case.sketch(arguments).output
        first_score = abs(int(re.findall(r"score (-?\d+)", printed)[0]))
        times_counted = 2 if case.objective == "scrabble" else 1  # a cell is in two words
        last_rows = re.split(r"best -?\d+", printed)[1].split()
        targets = {3: first_score // times_counted, 20: case.value_of(last_rows)}
        for seconds, target in targets.items():
            result = json.loads(run(case.command("optimize", seconds)).output)
            check(f"the value of {case}", result["value"], case.value_of(result["rows"]))
            case.report(f"{case}, in {seconds} s", result["value"], target)
        if case.aim:
            case.report("  against the aim", result["value"], case.aim)
        report("  its bound", result["bound"])


def _first_fill(case: Case, seconds: float, *flags: str | int) -> tuple[float, list[str]]:
    """The time and the rows. With no fill, the whole limit and none."""
    try:
        timing = run(case.command("solve", seconds, "--limit", 1, *flags))
    except SystemExit as failure:
        if "out of time" not in str(failure):
            raise
        return seconds, []
    rows = json.loads(timing.output)["rows"]
    case.checked(rows)
    return timing.seconds, rows


def _start_up(case: Case, rows: Sequence[str]) -> float:
    """The time of the same command when the grid is already filled."""
    filled = replace(case, pattern=str(_written("filled.grid", rows)))
    return statistics.median(_first_fill(filled, 20)[0] for _ in range(3))


def first(arguments: argparse.Namespace) -> None:
    """Against the faster of the sketch and propagation alone, by the median of some seeds."""
    for case in HARD:
        fills = [_first_fill(case, 20, "--seed", seed) for seed in _SEEDS]
        times, start_up = [seconds for seconds, _ in fills], _start_up(case, min(fills)[1])
        sketch = case.sketch(arguments).seconds
        alone, _ = _first_fill(case, start_up + sketch, "--backend", "native:general")
        target = round(1.5 * min(sketch, alone - start_up) + start_up, 2)
        report(str(case), statistics.median(times), "s", at_most=target)
        report("  the slowest seed", max(times), "s", at_most=10)
        report("  start-up", start_up, "s")
        report("  the sketch", sketch, "s")


def heralds(_: argparse.Namespace) -> None:
    for case in (Case("herald-21.10", _UNIX), Case("herald-23.06", _UNIX)):
        report(str(case), _first_fill(case, 600)[0], "s", at_most=599)


def moves(arguments: argparse.Namespace) -> None:
    """A move opens a patch of a fill, and runs the beam there. Both count from the first fill."""
    seconds = 6
    for case in TUNED:
        printed = case.sketch(arguments, seconds).output
        built = float(re.findall(r"at ([\d.]+) s", printed)[-1])
        theirs = int(re.findall(r"(\d+) moves", printed)[0]) / (seconds - built)
        formula = Converter().formula(Compiled(case.problem().statement()).formula)
        progress = _grids.Progress()
        search = _grids.GuidedSearch(formula, _grids.vector_paths()[0], progress)
        walker = _grids.Walker(_grids.Team(search, [], _grids.Tuples(0, [()]), False), 1)
        nothing = progress.best
        while progress.best == nothing:
            walker.run(1, lambda *_: None, 0)
        start, before = time.process_time(), walker.moves
        while (spent := time.process_time() - start) < seconds - built:
            walker.run(TURN, lambda *_: None, 0)
        ours = (walker.moves - before) / spent
        report(f"{case}: {ours:.0f} moves a second", ours / theirs, "x", at_least=5)


class _Reached(Exception):
    pass


def _seconds_to_reach(
    problem: Problem, sign: int, value: int, jobs: int, seed: int | None
) -> float:
    def stop_there(best: Optimum) -> None:
        if isinstance(best.value, int) and sign * best.value >= sign * value:
            raise _Reached

    start = time.perf_counter()
    with suppress(_Reached):
        optimize(problem, jobs=jobs, seed=seed, time_limit=20, on_better=stop_there)
    return time.perf_counter() - start


def jobs(_: argparse.Namespace) -> None:
    """The mean time to a value that takes one job a few seconds. Runs differ tenfold.

    A seed implies one job. Two jobs need none, since their paths differ from run to run.
    """
    for case, value in [(TUNED[2], 505), (TUNED[3], 29_600), (TUNED[4], 890)]:
        reach = partial(_seconds_to_reach, case.problem(), case.sign, value)
        times = [(reach(1, seed), reach(2, None)) for seed in range(30)]
        one, two = map(statistics.mean, zip(*times, strict=True))
        report(f"{case}: {one:.1f} s to {value}", two / one, "x", at_most=0.6)


def memory(_: argparse.Namespace) -> None:
    timing = run(Case("herald-23.06", _SPREAD, "score").command("optimize", 20))
    report("a 23×23 on 300,000 scored words", timing.megabytes, "MB", at_most=500)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--sketch", type=Path, help="the path of a built belief_beam")
    main(
        {
            "tuned": partial(weighted, TUNED),
            "held-back": partial(weighted, HELD_BACK),
            "first": first,
            "moves": moves,
            "jobs": jobs,
            "memory": memory,
            "heralds": heralds,
        },
        parser,
        long_cases=["heralds"],
    )
