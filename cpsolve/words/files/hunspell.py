"""Hunspell dictionaries: a count, then `stem/FLAGS`, with the encoding in a file beside them."""

import os
import re

from cpsolve.words.entries import HEADING, Entries, ListReport
from cpsolve.words.files.unpacking import FilePath, read_bytes

# Hunspell's names for encodings that Python knows by others.
_ENCODINGS = {"microsoft-cp1251": "windows-1251", "tis620-2533": "tis-620"}


def declared_encoding(path: FilePath) -> str | None:
    """The encoding that the .aff file beside a .dic file names."""
    stem, suffix = os.path.splitext(os.fspath(path))
    affixes = stem + (".AFF" if suffix.isupper() else ".aff")
    if suffix.lower() != ".dic" or not os.path.isfile(affixes):
        return None
    found = re.search(rb"(?m)^(?:\xef\xbb\xbf)?SET[ \t]+([\w-]+)", read_bytes(affixes).data)
    encoding = found[1].decode().lower() if found else ""
    return _ENCODINGS.get(encoding, encoding) or None


def is_hunspell(sample: list[str], name: str) -> bool:
    """Whether some lines that are not blank, the first among them, are from such a dictionary."""
    counted = bool(sample) and sample[0].isdecimal()
    named = name.lower().endswith(".dic")
    if not (counted or named):
        return False
    flagged = sum("/" in line for line in sample)
    scored = sum(bool(re.fullmatch(r"[^/]+[;, ]\d+", line)) for line in sample)
    return (flagged > 0 or (counted and named)) and 2 * scored < len(sample)


def read_hunspell(lines: list[str], report: ListReport) -> Entries:
    """The stems. Their flags stand for inflections, which are not generated."""
    report.format = "hunspell dictionary, stems only"
    end_of_stem = re.compile(r"(?<!\\)/|\t| +[a-z]{2}:")
    # A line that starts with a tab is a comment, and so comes out empty.
    stems = [end_of_stem.split(line, maxsplit=1)[0].strip() for line in lines]
    first = next((place for place, stem in enumerate(stems) if stem), None)
    if first is not None and stems[first].isdecimal():
        report.skip(HEADING, first + 1, stems[first])
        stems[first] = ""
    return Entries(stems, range(1, len(stems) + 1))
