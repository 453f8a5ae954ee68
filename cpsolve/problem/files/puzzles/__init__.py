"""Other programs' puzzle files, a module to a format. They are known by their contents."""

import re

from cpsolve.errors import InputError
from cpsolve.problem.files.puzzles import crossfire, ipuz, puz, xd
from cpsolve.problem.files.puzzles.puzzle import Puzzle
from cpsolve.words.files.decoding import decode

MAX_BYTES = 4 * 2**20  # a grid of the largest size, with its clues, takes a tenth of this

_NOT_READ = {
    "a Qxw file": r"\A#QXW\d",
    "an Across Lite text file": r"\A<ACROSS PUZZLE",
    "a Crossword Compiler or .jpz file": r"<crossword-compiler",
    "an Exolve file": r"\bexolve-begin\b",
}


def puzzle_or_text(data: bytes, name: str) -> Puzzle | str:
    """The puzzle that a file holds, or its text if it is in no puzzle format."""
    text = None if puz.SIGNATURE in data else decode(data, name).text
    try:
        return puz.read(data) if text is None else _from_text(text.strip(), name) or text
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _from_text(text: str, name: str) -> Puzzle | None:
    if ipuz.is_ipuz(text, name):
        return ipuz.read(text)
    for form, sign in _NOT_READ.items():
        if re.search(sign, text):
            raise InputError(f"this is {form}, which is not read: export it as .ipuz or .puz")
    if re.match(r"(?i)<(\?xml|!doctype|html|crossfire)", text):
        return crossfire.read(text)
    return xd.read(text) if xd.is_xd(text, name) else None
