"""The built-in English lists. NOTICE, beside this file, credits their sources."""

import os
import zlib
from typing import TypeVar

from cpsolve.errors import InputError
from cpsolve.words.entries import ListReport
from cpsolve.words.lexicon import Lexicon
from cpsolve.words.spelling import Spelling

_GZIP_CONTAINER = 16 + zlib.MAX_WBITS
_PREFIX = "builtin:"
_ENGLISH, _EVERYDAY = "the built-in English list", "the built-in everyday list"
_Source = TypeVar("_Source")


def english() -> Lexicon:
    """About 111,000 words in the letters a to z, commonest first."""
    return _read("words.txt.gz", _ENGLISH)


def everyday() -> Lexicon:
    """About 60,000 of those: the familiar ones that are fit to print."""
    return _read("everyday.txt.gz", _EVERYDAY)


_BY_NAME = {f"{_PREFIX}english": english, f"{_PREFIX}everyday": everyday}


def resolve_built_in(source: _Source) -> _Source | Lexicon:
    """The list that a source such as "builtin:everyday" names. Any other source stays as it is."""
    name = str(source) if isinstance(source, str | os.PathLike) else ""
    if _PREFIX + name in _BY_NAME and not os.path.exists(name):
        raise InputError(f"there is no file {name}: the built-in list is {_PREFIX}{name}")
    if not name.startswith(_PREFIX) or os.path.exists(name):
        return source
    if name not in _BY_NAME:
        raise InputError(f"there is no list {name}: choose from {', '.join(_BY_NAME)}")
    return _BY_NAME[name]()


def is_built_in(lexicon: Lexicon) -> bool:
    """Whether it draws on a built-in list, perhaps cut or joined to others."""
    return any(report.name in (_ENGLISH, _EVERYDAY) for report in lexicon.reports)


def _read(file_name: str, title: str) -> Lexicon:
    with open(os.path.join(os.path.dirname(__file__), file_name), "rb") as file:
        text = zlib.decompress(file.read(), _GZIP_CONTAINER).decode("ascii")
    by_length = {len(words[0]): words for words in map(str.split, text.split("\n\n"))}
    count = sum(map(len, by_length.values()))
    report = ListReport(title, "ranked by frequency", words=count)
    return Lexicon(by_length, Spelling(), reports=[report])
