"""Letters as puzzles print them."""

from cpsolve.words.spelling import Spelling


def capital(letter: str, spelling: Spelling) -> str:
    """A letter in upper case, unless that would read as another: ß must not become SS."""
    upper = (letter.replace("i", "İ") if spelling.turkish else letter).upper()
    return upper if spelling.normalize(upper) == letter else letter
