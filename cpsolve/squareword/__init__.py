"""Squareword, which is Wordle on a 5x5 double word square: the game, and an assistant for it."""

import importlib
from typing import TYPE_CHECKING

from cpsolve.squareword.board import Board, feedback
from cpsolve.squareword.secret_files import read_secrets

if TYPE_CHECKING:
    from cpsolve.squareword.assistant import Advice, Assistant, Suggestion, suggest
    from cpsolve.squareword.drawing import random_secret
    from cpsolve.squareword.entropy import Opener, openers
    from cpsolve.squareword.scoring import Scores, bench

__all__ = [
    "Advice",
    "Assistant",
    "Board",
    "Opener",
    "Scores",
    "Suggestion",
    "bench",
    "feedback",
    "openers",
    "random_secret",
    "read_secrets",
    "suggest",
]

# These import numpy, which the rules of the game and `cpsolve --help` do without.
_LATE_MODULES = ("assistant", "drawing", "entropy", "scoring")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module in _LATE_MODULES if name in __all__ else ():
            if found := getattr(importlib.import_module(f"{__name__}.{module}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
