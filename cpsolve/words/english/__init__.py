"""The built-in English list. NOTICE, beside this file, credits its sources."""

import os
import zlib

from cpsolve.words.entries import ListReport
from cpsolve.words.lexicon import Lexicon
from cpsolve.words.spelling import Spelling

_GZIP_CONTAINER = 16 + zlib.MAX_WBITS


def english() -> Lexicon:
    """About 111,000 words in the letters a to z, commonest first."""
    with open(os.path.join(os.path.dirname(__file__), "words.txt.gz"), "rb") as file:
        text = zlib.decompress(file.read(), _GZIP_CONTAINER).decode("ascii")
    by_length = {len(words[0]): words for words in map(str.split, text.split("\n\n"))}
    count = sum(map(len, by_length.values()))
    report = ListReport("the built-in English list", "ranked by frequency", words=count)
    return Lexicon(by_length, Spelling(), reports=[report])
