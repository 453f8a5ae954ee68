"""Letters as puzzles print them."""

from cpsolve.words.spelling import Spelling


def capital(letter: str, spelling: Spelling) -> str:
    """A letter in upper case, unless that would read as another: ß must not become SS."""
    upper = (letter.replace("i", "İ") if spelling.turkish else letter).upper()
    return upper if spelling.normalize(upper) == letter else letter


def as_written(word: str) -> str:
    """A grid has one sigma, so that words can cross at it, but a Greek word ends in ς."""
    return f"{word[:-1]}ς" if word[1:].endswith("σ") else word
