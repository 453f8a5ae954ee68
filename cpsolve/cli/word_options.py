"""The options that choose the words."""

from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from cpsolve import InputError, Lexicon, load_words
from cpsolve.cli import terminal
from cpsolve.words.entries import DecimalMark, Layout

_option = partial(typer.Option, rich_help_panel="Words", show_default=False)
_letters = partial(_option, rich_help_panel="Letters")
_doubt = partial(_option, rich_help_panel="Word lists that are ambiguous")


@dataclass(frozen=True, eq=False, repr=False)
class SpellingOptions:
    squeeze: Annotated[
        bool, _letters("--squeeze", help="Take spaces and punctuation out of entries.")
    ] = False
    fold_accents: Annotated[bool, _letters("--fold-accents", help="Read é as e.")] = False
    keep_letters: Annotated[
        list[str] | None,
        _letters(metavar="LETTERS", help="Letters that keep their accents, such as ñ."),
    ] = None
    expand: Annotated[
        list[str] | None, _letters(metavar="A=B", help="Respell letters, as in ü=ue,ß=ss.")
    ] = None
    digraphs: Annotated[
        list[str] | None,
        _letters(metavar="LIST", help="Letters that share one cell, as in ch,ll,ng."),
    ] = None
    turkish: Annotated[bool, _letters("--turkish", help="Pair I with ı, and İ with i.")] = False
    digits: Annotated[bool, _letters("--digits", help="Digits are letters too.")] = False

    def keywords(self) -> dict[str, Any]:
        expand: dict[str, str] = {}
        for item in _items(self.expand):
            letter, equals, letters = item.partition("=")
            if not equals:
                raise InputError(f"--expand takes LETTER=LETTERS, such as ü=ue, not {item!r}")
            if expand.get(letter, letters) != letters:
                terminal.note(f"note: --expand {item} replaces {letter}={expand[letter]}")
            expand[letter] = letters
        kept, digraphs = "".join(self.keep_letters or ()), _items(self.digraphs)
        return asdict(self) | {"keep_letters": kept, "expand": expand, "digraphs": digraphs}


@dataclass(frozen=True, eq=False, repr=False)
class ReadingOptions:
    encoding: Annotated[
        str | None, _doubt(metavar="NAME", help="The encoding of lists that are not Unicode.")
    ] = None
    layout: Annotated[
        Layout | None,
        _doubt(metavar="FORM", help="lines, table, definitions, flowing, hunspell or json."),
    ] = None
    header: Annotated[
        bool | None, _doubt("--header/--no-header", help="Whether the first line is a header.")
    ] = None
    word_column: Annotated[
        str | None, _doubt(metavar="N|NAME", help="The column, from 1, that holds the words.")
    ] = None
    score_column: Annotated[
        str | None,
        _doubt(metavar="N|NAME", help="The column of scores, highest best; none keeps file order."),
    ] = None
    rank_column: Annotated[
        str | None, _doubt(metavar="N|NAME", help="The column of ranks, lowest best.")
    ] = None
    decimal: Annotated[
        DecimalMark | None, _doubt(metavar="point|comma", help="The decimal mark in numbers.")
    ] = None


@dataclass(frozen=True, eq=False, repr=False)
class WordOptions:
    words: Annotated[
        list[str] | None,
        _option(
            metavar="FILE",
            help="A word list, builtin:everyday, or - for standard input. Repeatable. "
            "Default: built-in English, or for design the everyday list.",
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
    drop_names: Annotated[bool, _option("--drop-names", help="Drop capitalised entries.")] = False
    inflect: Annotated[
        bool, _option("--inflect", help="Give every form of a hunspell dictionary's stems.")
    ] = False
    spelling: SpellingOptions = field(default_factory=SpellingOptions)
    reading: ReadingOptions = field(default_factory=ReadingOptions)

    def load_all(self) -> Lexicon:
        """The lexicon before --top applies."""
        return load_words(
            *self.words or (),
            min_score=self.min_score,
            exclude=[Path(path) for path in self.exclude or ()],
            drop_names=self.drop_names,
            inflect=self.inflect,
            **self.spelling.keywords(),
            **asdict(self.reading),
        )

    def narrow(self, lexicon: Lexicon) -> Lexicon:
        return lexicon if self.top is None else lexicon.top(self.top)

    def load(self) -> Lexicon:
        return self.narrow(self.load_all())


def _items(values: list[str] | None) -> list[str]:
    """The values of an option that may be repeated, or hold several with commas between."""
    return " ".join(values or ()).replace(",", " ").split()
