"""How text becomes letters."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Spelling:
    """The conventions that turn text into words, and words into one letter per cell."""

    def normalize(self, text: str) -> str:
        """Fold case and spelling. Anything that is not a letter stays as it is."""
        return unicodedata.normalize("NFC", text.lower())

    def is_word(self, text: str) -> bool:
        """Whether normalised text is made of letters alone."""
        return text.isalpha()

    def letters(self, text: str) -> Sequence[str]:
        """Split normalised text into cells. Anything that is not a letter is a cell of its own."""
        return text
