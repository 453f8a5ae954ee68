"""Finding words that one would not show a class."""

import re
from itertools import groupby, zip_longest
from pathlib import Path

SCRIPTS = Path(__file__).parent.parent / "scripts"


def labelled(name, until="\0"):
    lines = (SCRIPTS / name).read_text(encoding="utf-8").split(until)[0].splitlines()
    return {word for line in lines if not line.startswith("#") for word in line.split()}


UNFIT = labelled("english_slurs.txt") | labelled("everyday_exclusions.txt", until="# Letters")


def unfit_words(text):
    """Those in plain text, or across or down a fill in the text or line format."""
    lines = text.lower().splitlines()
    pictures = [
        [line.replace(" ", "") for line in group]
        for is_picture, group in groupby(lines, lambda x: bool(re.fullmatch(r"\S( \S)+", x)))
        if is_picture
    ]
    pictures += [line.split() for line in lines if len(set(map(len, line.split()))) == 1]
    for rows in pictures:
        lines += [*rows, *map("".join, zip_longest(*rows, fillvalue=" "))]
    return UNFIT.intersection(re.findall("[a-z]+", "\n".join(lines)))
