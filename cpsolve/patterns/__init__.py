"""Crossword patterns, the black and white cells without letters: check, count and generate them."""

from cpsolve.patterns.checking import Fault, check
from cpsolve.patterns.counting import count
from cpsolve.patterns.listing import generate
from cpsolve.patterns.pattern import Pattern

__all__ = ["Fault", "Pattern", "check", "count", "generate"]
