"""The Squareword assistant: its scores on past games, its speed, and the ranking of openers."""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks import harness
from benchmarks.harness import check, report, word_list
from cpsolve import load_words
from cpsolve.squareword import Board, feedback, read_secrets

_KNOWN_BITS = {"tarps": 18.442, "parts": 18.439, "traps": 18.412, "fuzzy": 5.354}
_SECRET = ("crack", "radon", "ozone", "forte", "trees")
_UNLISTED = ("crack", "radon", "ozone", "forte", "treez")


def _columns(secret: tuple[str, ...]) -> list[str]:
    return ["".join(column) for column in zip(*secret, strict=True)]


def _score(what: str, target: float, words: Path | None, guesses: Path | None) -> None:
    """Given a word list, play only the past grids that it can make."""
    listed = load_words(words) if words else load_words()
    accepted = load_words(guesses) if guesses else listed
    secrets = read_secrets(word_list("squareword-past-grids"))
    if words:
        secrets = [s for s in secrets if all(word in listed for word in [*s, *_columns(s)])]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "secrets.txt")
        path.write_text("\n".join(map("".join, secrets)), encoding="utf-8")
        flags = [
            *([f"--words={words}"] if words else []),
            *([f"--guesses={guesses}"] if guesses else []),
        ]
        timing = harness.run(harness.cpsolve("squareword", "bench", path, "--format=json", *flags))
    result = json.loads(timing.output)
    games = [game["guesses"] for game in result["games"]]
    for secret, played in zip(secrets, games, strict=True):
        pairs = {pair for guess in played for pair in enumerate(guess)}
        unrevealed = {pair for row in secret for pair in enumerate(row)} - pairs
        check(f"the letters left hidden in {secret}", unrevealed, set())
        check(f"the unlisted guesses for {secret}", [g for g in played if g not in accepted], [])
    check("the mean", result["mean"], fmean(map(len, games)))
    print(f"{len(games)} games, by guesses: {result['histogram']}")
    report(f"{what}: mean guesses", result["mean"], at_most=target)
    report(f"{what}: worst game", result["worst"])
    report(f"{what}: CPU time for a game", timing.cpu_seconds / len(games), "s")


def sgb(_: argparse.Namespace) -> None:
    _score("sgb, with the guess list", 6.1, word_list("sgb-words"), word_list("squareword-guesses"))


def built_in(_: argparse.Namespace) -> None:
    _score("built-in list, with the guess list", 6.4, None, word_list("squareword-guesses"))


def built_in_alone(_: argparse.Namespace) -> None:
    _score("built-in list alone", 6.4, None, None)


def suggest(_: argparse.Namespace) -> None:
    boards = {
        "an empty board": (Board(), "words"),
        "after a poor opener": (feedback("blast/earth/anger/scope/tense", "fuzzy"), "words"),
        "after a good opener": (feedback(_SECRET, "slate"), "words"),
        "a known grid": (feedback(_SECRET, "slate crony"), "words"),
        "row by row": (feedback(_UNLISTED, "slate crony fuzed"), "rows"),
    }
    megabytes = []
    for what, (board, basis) in boards.items():
        flags = [*(f"--guess={g}" for g in board.guesses), *(f"--row={row}" for row in board.rows)]
        flags += [f"--guesses={word_list('squareword-guesses')}", "--format=json"]
        (timing,) = harness.race((harness.cpsolve("squareword", "suggest", *flags), None))
        advice = json.loads(timing.output)
        check(what, (advice["basis"], bool(advice["suggestions"])), (basis, True))
        if advice["grid"]:
            check(what, feedback(_SECRET, [*board.guesses, *advice["plan"]]).rows, _SECRET)
        report(f"suggest, {what}", timing.seconds, "s", at_most=1.5)
        megabytes.append(timing.megabytes)
    report("suggest, most memory", max(megabytes), "MB", at_most=1000)


def openers(_: argparse.Namespace) -> None:
    flags = [f"--words={word_list('sgb-words')}", "--jobs=1"]
    timing = harness.run(harness.cpsolve("squareword", "openers", *flags))
    ranked = [(word, float(bits)) for word, bits in map(str.split, timing.output.splitlines())]
    check("openers", (len(ranked), [*ranked[:3], ranked[-1]]), (5757, list(_KNOWN_BITS.items())))
    report("openers on sgb, one job", timing.seconds, "s", at_most=60)


if __name__ == "__main__":
    harness.main(
        {
            "suggest": suggest,
            "openers": openers,
            "sgb": sgb,
            "built-in": built_in,
            "built-in-alone": built_in_alone,
        }
    )
