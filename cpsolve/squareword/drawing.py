"""Drawing a secret from the squares of common words."""

import random

import numpy as np

from cpsolve import kernels
from cpsolve.errors import InputError
from cpsolve.problem.problem import square
from cpsolve.search.api import solve
from cpsolve.squareword.board import SIDE, Square
from cpsolve.squareword.candidates import grids_of, lexicon_of
from cpsolve.squareword.vocabulary import Vocabulary, five_letter_words, line_keys
from cpsolve.words.lexicon import looks_alphabetical
from cpsolve.words.loading import WordSource

_COMMON_WORDS = 3000
_ENOUGH_SECRETS = 1000
_MOST_SECRETS = 200_000


def random_secret(words: WordSource | None = None, *, seed: int | None = None) -> Square:
    """A double square of common words, as five rows. A seed makes the choice repeatable.

    The default list is "builtin:everyday".
    """
    kernels.require("drawing a secret")
    listed = five_letter_words("builtin:everyday" if words is None else words)
    vocabulary = Vocabulary(listed, None)
    top = len(listed) if looks_alphabetical(listed) else _COMMON_WORDS
    while True:
        problem = square(SIDE, lexicon_of(listed[:top]), orientations="all")
        grids = grids_of(solve(problem, limit=_MOST_SECRETS, seed=0), vocabulary)
        if len(grids) >= _ENOUGH_SECRETS or top >= len(listed):
            break
        top += top // 6
    if not len(grids):
        raise InputError(f"the word list makes no {SIDE}x{SIDE} double square to play")
    # Sorted, so that a seed means the same secret whichever backend searched.
    order = np.lexsort(line_keys(grids).T)
    return vocabulary.decode(grids[order[random.Random(seed).randrange(len(order))]])
