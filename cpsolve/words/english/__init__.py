"""The built-in English list. NOTICE, beside this file, credits its sources."""

import os
import zlib

from cpsolve.words.lexicon import Lexicon
from cpsolve.words.spelling import Spelling

_GZIP_CONTAINER = 16 + zlib.MAX_WBITS


def english() -> Lexicon:
    """About 111,000 words in the letters a to z, commonest first."""
    with open(os.path.join(os.path.dirname(__file__), "words.txt.gz"), "rb") as file:
        text = zlib.decompress(file.read(), _GZIP_CONTAINER).decode("ascii")
    groups = map(str.split, text.split("\n\n"))
    return Lexicon({len(words[0]): words for words in groups}, Spelling())
