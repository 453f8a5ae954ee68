"""Taking accents off letters, in the scripts where a mark is an accent and no more.

The marks of kana and of Indic scripts make different letters, as do those of Cyrillic й and ї, so
they stay.
"""

import functools
import re
import unicodedata

# Combining accents, Hebrew points and Arabic vowel signs.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670"
_PRECOMPOSED = "ß-öø-\u024f\u1e00-\u1eff\u1f00-\u1fbc\u1fc2-\u1ffcΐά-ΰϊ-ώѐёѝ"
_ACCENTED = re.compile(rf"[^\W\d_][{_MARKS}]+|[{_PRECOMPOSED}]")
_MARK = re.compile(f"[{_MARKS}]")


def fold_accents(text: str, keep: str) -> str:
    """Lower-case NFC text without its accents, except on the letters in `keep`."""
    return _ACCENTED.sub(lambda match: _plain(match[0], keep), text)


@functools.lru_cache(maxsize=4096)
def _plain(letter: str, keep: str) -> str:
    base = letter[0]
    if letter in keep or not base.isalpha():
        return letter
    if not _ACCENTED.match(base) or base in keep:
        return base
    base = _MARK.sub("", unicodedata.normalize("NFD", base))
    # Unicode does not decompose letters with a stroke, such as ø and ł, but its names do.
    named = re.match(r"LATIN SMALL LETTER (\w) WITH (?!SMALL)", unicodedata.name(base[0], ""))
    return named[1].lower() if named else base
