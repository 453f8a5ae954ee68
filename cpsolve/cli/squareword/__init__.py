"""cpsolve squareword"""

import dataclasses
import json
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

import typer

from cpsolve import InputError, Lexicon, load_words, squareword
from cpsolve.cli import terminal
from cpsolve.cli.groups import with_option_groups
from cpsolve.cli.run_options import JobsOption, QuietOption
from cpsolve.cli.squareword import text
from cpsolve.cli.word_options import WordOptions


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option(help="Text for people, or JSON.")]


@dataclass(frozen=True)
class Lists:
    word_options: WordOptions
    guesses: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="The guesses that the game accepts. Default: the word list.",
            rich_help_panel="Words",
            show_default=False,
        ),
    ] = None
    quiet: QuietOption = False

    def load(self, input_is_for: str | None = None) -> tuple[Lexicon, Lexicon | None]:
        """The words and the guesses. `input_is_for` names any other use of standard input."""
        terminal.set_quiet(self.quiet)
        uses = {"--words": "-" in (self.word_options.words or ()), "--guesses": self.guesses == "-"}
        readers = [*filter(uses.get, uses), *filter(None, [input_is_for])]
        if len(readers) > 1:
            raise InputError(f"standard input cannot serve both {readers[0]} and {readers[1]}")
        words = self.word_options.load()
        if self.guesses is None:
            return words, None
        return words, load_words(self.guesses, spelling=words.spelling)


def feedback(
    secret: Annotated[str, typer.Argument(help="Five rows, as in blast/earth/anger/scope/tense.")],
    guesses: Annotated[list[str] | None, typer.Argument(help="In the order played.")] = None,
) -> None:
    """Print the game's response: each row's revealed cells, then its hints."""
    terminal.show(squareword.feedback(secret, guesses or ()))


def suggest(
    *,
    guess: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="Give each guess so far, in order.")
    ] = None,
    row: Annotated[
        list[str] | None,
        typer.Option(metavar="'CELLS HINTS'", help="Give all five, as in --row 's.... r'."),
    ] = None,
    limit: Annotated[int, typer.Option(metavar="K", help="Suggest at most this many.")] = 5,
    format: FormatOption = Format.TEXT,
    lists: Lists,
) -> None:
    """Suggest the best next guesses for a board, or for an empty one."""
    board = squareword.Board(guess or (), row or ())
    advice = squareword.suggest(board, *lists.load(), limit=limit)
    if advice.note:
        terminal.note(f"note: {advice.note}")
    if format == Format.JSON:
        _show_json({**dataclasses.asdict(advice), "note": advice.note})
    else:
        terminal.show(text.advice(advice))


def assist(*, lists: Lists) -> None:
    """Get advice turn by turn while you play the game elsewhere."""
    from cpsolve.cli.squareword import dialogues

    dialogues.assist(squareword.Assistant(*lists.load("the dialogue")))


def play(
    *,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Choose the secret repeatably.")
    ] = None,
    lists: Lists,
) -> None:
    """Play the game here, on a square of common words."""
    from cpsolve.cli.squareword import dialogues

    words, guesses = lists.load("the dialogue")
    drawn_from = words
    if not lists.word_options.words:  # any default word may be guessed, but not be in the secret
        everyday = load_words("builtin:everyday", spelling=words.spelling)
        drawn_from = everyday.without([word for word in everyday if word not in words])
    dialogues.play(squareword.random_secret(drawn_from, seed=seed), words, guesses)


def openers(
    *,
    limit: Annotated[
        int | None, typer.Option(metavar="K", help="Print only the best K. Default: all.")
    ] = None,
    format: FormatOption = Format.TEXT,
    jobs: JobsOption = None,
    lists: Lists,
) -> None:
    """Rank every first guess by the entropy of its feedback, in bits, over all grids."""
    if limit is not None and limit < 1:
        raise InputError(f"the limit must be at least 1, not {limit}")
    ranked = squareword.openers(*lists.load(), jobs=jobs, progress=terminal.show_progress)[:limit]
    if format == Format.JSON:
        _show_json({"openers": [opener._asdict() for opener in ranked]})
    else:
        terminal.show("\n".join(f"{guess} {bits:.3f}" for guess, bits in ranked))


def bench(
    file: Annotated[
        str,
        typer.Argument(help="Secrets, one a line: 25 letters or five words. - is standard input."),
    ],
    *,
    format: FormatOption = Format.TEXT,
    lists: Lists,
) -> None:
    """Play each secret in a file, seeing only feedback, and print the scores."""
    words, guesses = lists.load("the secrets" if file == "-" else None)
    secrets = squareword.read_secrets(file)
    scores = squareword.bench(secrets, words, guesses, progress=terminal.show_progress)
    if format == Format.JSON:
        games = [{"secret": game.rows, "guesses": game.guesses} for game in scores.games]
        summary = {"mean": scores.mean, "worst": scores.worst, "histogram": scores.histogram}
        _show_json({**summary, "games": games})
    else:
        terminal.show(text.scores(scores))


def _show_json(result: object) -> None:
    terminal.show(json.dumps(result, ensure_ascii=False))


command = typer.Typer(
    help="Play Squareword, which is Wordle on a 5x5 word square, or get help with it.",
    no_args_is_help=True,
)
for _subcommand in (feedback, suggest, assist, play, openers, bench):
    command.command()(with_option_groups(_subcommand))
