"""Joining word lists into a lexicon."""

import contextlib
import functools
import itertools
import math
import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, get_args

from cpsolve.errors import InputError, notify, option
from cpsolve.words.english import english, resolve_built_in
from cpsolve.words.entries import (
    EXPECTED,
    HEADING,
    Column,
    DecimalMark,
    Entries,
    Layout,
    ListReport,
    Reading,
)
from cpsolve.words.files.unpacking import FilePath, display_name, is_standard_input
from cpsolve.words.in_memory import read_collection, read_on_demand
from cpsolve.words.lexicon import ByLength, Lexicon, OnDemand
from cpsolve.words.sifting import Sieve, describe_losses
from cpsolve.words.spelling import Spelling, make_spelling

WordSource = FilePath | Iterable[str] | Mapping[str, float | None] | Lexicon
_Ranked = dict[str, float | None]  # words, best first, with their scores


def load_words(
    *sources: WordSource,
    min_score: float | None = None,
    exclude: FilePath | Iterable[FilePath] = (),
    drop_names: bool = False,
    squeeze: bool = False,
    fold_accents: bool = False,
    keep_letters: str = "",
    expand: Mapping[str, str] | None = None,
    digraphs: str | Iterable[str] = (),
    turkish: bool = False,
    spelling: Spelling | None = None,
    encoding: str | None = None,
    layout: Layout | None = None,
    header: bool | None = None,
    word_column: Column | None = None,
    score_column: Column | None = None,
    rank_column: Column | None = None,
    decimal: DecimalMark | None = None,
    inflect: bool = False,
    digits: bool = False,
) -> Lexicon:
    """Read word lists and join them, in the order given, into one lexicon.

    A source is a path, `-` for standard input, an iterable of words, a mapping from words to
    scores, a lexicon, or "builtin:everyday". With none, "builtin:english" is used.

    Args:
        min_score: Drop words whose first list scores them below this. Unscored words stay.
        exclude: Words to drop: a path, or an iterable of words and `Path` objects.
        drop_names: Drop capitalised entries.
        inflect: Read hunspell dictionaries with their affixes, so that they give every form.
            The forms of a length are made when it is first needed.
        squeeze: Take spaces and punctuation out of entries, instead of skipping those entries.
        fold_accents: Read á as a, except for the letters in `keep_letters`.
        expand: Letters to respell, such as `{"ü": "ue"}`.
        digraphs: Runs of letters that take one cell, such as `["ch", "ll"]`.
        turkish: Pair I with ı and İ with i.
        digits: Digits are letters too.
        spelling: Another lexicon's `spelling`, in place of `squeeze` to `digits` here.
        encoding: The encoding of files that are not Unicode.
        layout: How files are laid out, if they are not to be judged by their contents.
        header: Whether the first line of each file is a header.
        word_column: The column of words, by its name or its number from 1.
        score_column: The column of scores, highest best, or "none" to keep the file's order.
        rank_column: The column of ranks, lowest best.
        decimal: The decimal mark, where a number such as 1,234 leaves it in doubt.

    Raises:
        InputError: A list is unreadable or ambiguous, or no word is left.
    """
    reading = Reading(encoding, layout, header, word_column, score_column, rank_column, decimal)
    exclusions = _exclusion_sources(exclude)
    _check_options(reading, min_score, [*sources, *exclusions])
    asked = make_spelling(
        squeeze=squeeze,
        fold_accents=fold_accents,
        keep_letters=keep_letters,
        expand=expand,
        digraphs=digraphs,
        turkish=turkish,
        digits=digits,
    )
    spelling = _settle_spelling(asked, spelling, sources)
    reading = reading._replace(inflect=inflect, digits=spelling.digits)
    is_plain = spelling == Spelling() and min_score is None and not exclusions and not inflect
    if len(sources) < 2 and is_plain:
        only = resolve_built_in(sources[0]) if sources else english()
        if isinstance(only, Lexicon) and not (sources and only is sources[0]):
            return only  # a built-in list needs no sifting
    sources = sources or (english(),)

    with _within_memory():
        excluded = _excluded_words(exclusions, reading, spelling)
        lists: list[_Ranked | _Inflected] = []
        reports = []
        has_scores = False
        demoted: set[str] = set()
        for number, source in enumerate(sources, 1):
            entries, report = _read(source, reading, spelling)
            stems = report.words  # known already for an inflected lexicon
            sieve = Sieve(entries, spelling, report)
            if drop_names:
                sieve.drop_names()
            if excluded:
                sieve.exclude(excluded)
            if min_score is not None:
                sieve.apply_floor(min_score, demoted, is_last=number == len(sources))
            if entries.forms:
                report.is_inflected, report.words = True, stems + len(sieve.ranked())
                lists.append(_Inflected(entries.forms, spelling, drop_names, excluded | demoted))
            else:
                lists.append(sieve.ranked())
            has_scores = has_scores or bool(entries.scores)
            reports.append(report)
            del entries, sieve
        joined = _joined(words for words in lists if isinstance(words, dict))
        scores = joined if has_scores else None
        if any(report.is_inflected for report in reports):
            scores = scores and dict(scores)
            by_length: ByLength = OnDemand(functools.partial(_made, lists, spelling, scores))
        else:
            by_length = _by_length(joined, spelling)

    _account_for(reports)
    if min_score is not None and not has_scores:
        notify(f"{option('min_score')} has no effect: the words have no scores")
    if inflect and not any(report.is_inflected for report in reports):
        notify(f"{option('inflect', True)} has no effect: no list is a hunspell dictionary")
    return Lexicon(by_length, spelling, scores, reports=reports)


class _Inflected(NamedTuple):
    """A list whose words are yet to be made."""

    forms: Callable[[int | None], Sequence[str]]
    spelling: Spelling
    drop_names: bool = False
    excluded: Collection[str] = ()

    def ranked(self, length: int | None) -> _Ranked:
        texts = self.forms(length)
        if self.drop_names:
            texts = [text for text in texts if text == text.lower()]
        words = self.spelling.normalize_entry("\n".join(texts)).split("\n")
        del texts
        kept = filter(self.spelling.is_word, filter(None, words))
        return dict.fromkeys(itertools.filterfalse(self.excluded.__contains__, kept))


def _made(
    lists: list[_Ranked | _Inflected],
    spelling: Spelling,
    scores: _Ranked | None,
    length: int | None,
) -> ByLength:
    with _within_memory():
        joined = _joined(x if isinstance(x, dict) else x.ranked(length) for x in lists)
        by_length = _by_length(joined, spelling)
    if scores:  # a word that an inflected list has first has no score
        for word in filter(scores.__contains__, joined if length is None else by_length[length]):
            scores[word] = joined[word]
    return by_length


def _joined(lists: Iterable[_Ranked]) -> _Ranked:
    joined: _Ranked = {}
    for ranked in lists:
        joined = joined | ranked | joined if joined else ranked  # the first place and score win
    return joined


@contextlib.contextmanager
def _within_memory() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise InputError("the word lists do not fit in this machine's memory") from None


def _check_options(reading: Reading, min_score: float | None, sources: list[WordSource]) -> None:
    for keyword, value, choices in (
        ("layout", reading.layout, get_args(Layout)),
        ("decimal", reading.decimal, get_args(DecimalMark)),
    ):
        if value is not None and value not in choices:
            raise InputError(f"{option(keyword)} is one of {', '.join(choices)}, not {value!r}")
    if reading.score_column is not None and reading.rank_column is not None:
        raise InputError(
            f"{option('score_column')} and {option('rank_column')} cannot both order the words"
        )
    if min_score is not None and math.isnan(min_score):
        raise InputError(f"{option('min_score')} must be a number")
    if sum(isinstance(s, str | os.PathLike) and is_standard_input(s) for s in sources) > 1:
        raise InputError("standard input can be read only once")


def _settle_spelling(
    asked: Spelling, adopted: Spelling | None, sources: Iterable[WordSource]
) -> Spelling:
    if asked == Spelling():
        inherited = (source.spelling for source in sources if isinstance(source, Lexicon))
        return adopted or next(inherited, asked)
    if adopted not in (None, asked):
        raise InputError("give either a spelling or spelling options, not both")
    return asked


def _read(source: WordSource, reading: Reading, spelling: Spelling) -> tuple[Entries, ListReport]:
    source = resolve_built_in(source)
    if isinstance(source, str | os.PathLike):
        from cpsolve.words.files.reading import (
            read_file,  # the built-in list starts faster without it
        )

        report = ListReport(display_name(source))
        return read_file(source, reading, spelling, report), report
    return read_on_demand(source, spelling) or read_collection(source)


def _exclusion_sources(exclude: FilePath | Iterable[FilePath]) -> list[WordSource]:
    if isinstance(exclude, str | os.PathLike):
        return [exclude]
    items = list(exclude)
    sources: list[WordSource] = [item for item in items if isinstance(item, os.PathLike)]
    words = [item for item in items if not isinstance(item, os.PathLike)]
    return [*sources, words] if words else sources


def _excluded_words(sources: list[WordSource], reading: Reading, spelling: Spelling) -> set[str]:
    # Numbers do not matter here, and the layout options describe the lists, not the exclusions.
    reading = Reading(
        reading.encoding, score_column="none", inflect=reading.inflect, digits=reading.digits
    )
    words: set[str] = set()
    for source in sources:
        try:
            entries, report = _read(source, reading, spelling)
        except InputError as error:
            cause, _, advice = str(error).rpartition(": ")
            if advice == "no such file":
                raise InputError(f"{error} ({option('exclude')} takes a file of words)") from None
            if any(option(keyword) in advice for keyword in ("layout", "header", "word_column")):
                raise InputError(f"{cause}: {option('exclude')} needs one word a line") from None
            raise
        stems = Sieve(entries, spelling, report).ranked()
        words.update(_Inflected(entries.forms, spelling).ranked(None) if entries.forms else stems)
        if losses := describe_losses(report):
            notify(f"{report.name}: {losses}")
    return words


def _by_length(words: Mapping[str, object], spelling: Spelling) -> dict[int, list[str]]:
    by_length = defaultdict(list)
    for word, length in zip(words, spelling.lengths(words), strict=True):
        by_length[length].append(word)
    return by_length


def _account_for(reports: list[ListReport]) -> None:
    """Say what was skipped. A list with no words is an error unless another makes up for it."""
    if not any(report.words for report in reports):
        raise InputError("; ".join(map(_why_empty, reports)))
    for report in reports:
        if not report.words:
            notify(_why_empty(report))
        elif losses := describe_losses(report):
            notify(f"{report.name}: {losses}")


def _why_empty(report: ListReport) -> str:
    asked = [why for why in EXPECTED if why in report.skipped]
    causes = [f"{report.skipped[why].count:,} dropped as {why}" for why in asked if why != HEADING]
    causes = list(filter(None, [*causes, describe_losses(report)]))
    nothing = "where they should be, it has only a heading" if asked else "it is empty"
    return f"{report.name} has no words: {', '.join(causes) or nothing}"
