"""Hunspell dictionaries: a count, then `stem/FLAGS`, explained by an .aff file beside them.

The options are those of hunspell(5).
"""

import codecs
import functools
import os
import re
from collections import defaultdict

from cpsolve.errors import notify
from cpsolve.words.entries import HEADING, Entries, ListReport
from cpsolve.words.files.unpacking import FilePath, read_bytes

# Hunspell's names for encodings that Python knows by others.
_ENCODINGS = {"microsoft-cp1251": "windows-1251", "tis620-2533": "tis-620"}
_FORBIDDEN = "forbidden by the .aff"
_NON_WORDS = {
    "FORBIDDENWORD": _FORBIDDEN,
    "NEEDAFFIX": "needs an affix",
    "PSEUDOROOT": "needs an affix",
    "ONLYINCOMPOUND": "only in compounds",
}


class Affixes:
    """What the .aff file beside a .dic file says. It is kept as bytes, which is what flags are."""

    def __init__(self, path: FilePath) -> None:
        stem, suffix = os.path.splitext(os.fspath(path))
        beside = next(filter(os.path.isfile, (stem + ".aff", stem + ".AFF")), "")
        self.exists = suffix.lower() == ".dic" and bool(beside)
        data = read_bytes(beside).data.removeprefix(codecs.BOM_UTF8) if self.exists else b""
        self._options: dict[str, list[list[bytes]]] = defaultdict(list)
        wanted = "|".join(["SET", "FLAG", "AF", "OCONV", *_NON_WORDS]).encode()
        for option, values in re.findall(rb"(?<![^\r\n])(%b)[ \t]+(\S[^\r\n]*)" % wanted, data):
            self._options[option.decode()].append(values.split())
        encoding = self._value("SET").decode("latin-1").lower()
        self.encoding = _ENCODINGS.get(encoding, encoding) or None

    def why_no_word(self, field: bytes) -> str | None:
        """Why a stem with these flags cannot stand alone, if it cannot."""
        aliases = self._options["AF"]  # the first gives their number, so they count from 1
        if field.isdigit() and len(field) < 9 and 0 < int(field) < len(aliases):
            field = aliases[int(field)][0]
        flags = set(self._flags(field))
        marks = ((self._flags(self._value(option))[:1], why) for option, why in _NON_WORDS.items())
        return next((why for flag, why in marks if flags.intersection(flag)), None)

    def respelt(self, text: str, encoding: str) -> str:
        """Stored letters as people spell them. The longest pattern matches first."""
        pairs = ([v.decode(encoding, "replace") for v in row] for row in self._options["OCONV"])
        spelt = {pair[0]: pair[1] for pair in pairs if len(pair) > 1 and pair[0] in text}
        stored = "|".join(map(re.escape, sorted(spelt, key=len, reverse=True)))
        return re.sub(stored, lambda match: spelt[match[0]], text) if spelt else text

    def _flags(self, field: bytes) -> list[bytes]:
        forms = {b"long": rb"..", b"num": rb"[1-9]\d*", b"UTF-8": rb".[\x80-\xbf]*"}
        return re.findall(forms.get(self._value("FLAG"), rb"."), field)

    def _value(self, option: str) -> bytes:
        return self._options[option][0][0] if self._options[option] else b""


def is_hunspell(sample: list[str], name: str) -> bool:
    """Whether some lines that are not blank, the first among them, are from such a dictionary."""
    counted = bool(sample) and sample[0].isdecimal()
    named = name.lower().endswith(".dic")
    if not (counted or named):
        return False
    flagged = sum("/" in line for line in sample)
    scored = sum(bool(re.fullmatch(r"[^/]+[;, ]\d+", line)) for line in sample)
    return (flagged > 0 or (counted and named)) and 2 * scored < len(sample)


def read_hunspell(lines: list[str], affixes: Affixes, report: ListReport) -> Entries:
    """The stems that are words. Most flags stand for inflections, which are not generated."""
    report.format = "hunspell dictionary, stems only"
    lacking = "" if affixes.exists else "; with no .aff beside it, some may not be words"
    notify(f"{report.name} is a hunspell dictionary: it gives stems, not inflected forms{lacking}")
    encoding = re.sub("^utf.*", "utf-8", report.encoding or "utf-8")  # an .aff is never UTF-16
    why_no_word = functools.cache(lambda f: affixes.why_no_word(f.encode(encoding, "replace")))
    # A line that starts with a tab is a comment, and so comes out empty.
    end_of_stem = re.compile(r"(?<!\\)/(\S*)|\t| [a-z]{2}:|$")
    stems: list[str] = []
    forbidden = set()
    for number, line in enumerate(lines, 1):
        stem, flags, *_ = end_of_stem.split(line, maxsplit=1)
        stem = stem.strip()
        why = _FORBIDDEN if stem in forbidden else why_no_word(flags or "")
        if stem and why:
            report.skip(why, number, stem)
            if why == _FORBIDDEN:  # this holds for later homonyms too
                forbidden.add(stem)
        stems.append("" if why else stem)
    first = next((place for place, stem in enumerate(stems) if stem), None)
    if first is not None and stems[first].isdecimal():
        report.skip(HEADING, first + 1, stems[first])
        stems[first] = ""
    stems = affixes.respelt("\n".join(stems), encoding).split("\n")
    return Entries(stems, range(1, len(stems) + 1))
