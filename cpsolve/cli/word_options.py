"""The options that choose the words."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cpsolve.words.lexicon import Lexicon
from cpsolve.words.loading import load_words

_option = partial(typer.Option, rich_help_panel="Words", show_default=False)


@dataclass(frozen=True)
class WordOptions:
    words: Annotated[
        list[str] | None,
        _option(
            metavar="FILE",
            help="A word list, or - for standard input. Repeatable. Default: built-in English.",
        ),
    ] = None
    top: Annotated[
        int | None, _option(metavar="W", help="Keep the first W words of each length.")
    ] = None
    min_score: Annotated[float | None, _option(metavar="S", help="Drop words scored below S.")] = (
        None
    )
    exclude: Annotated[
        list[str] | None, _option(metavar="FILE", help="Drop the words in a list. Repeatable.")
    ] = None

    def load_all(self) -> Lexicon:
        """The lexicon before --top applies."""
        exclude = [Path(path) for path in self.exclude or ()]
        return load_words(*self.words or (), min_score=self.min_score, exclude=exclude)

    def narrow(self, lexicon: Lexicon) -> Lexicon:
        return lexicon if self.top is None else lexicon.top(self.top)

    def load(self) -> Lexicon:
        return self.narrow(self.load_all())
