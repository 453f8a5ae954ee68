import numpy as np
from numpy.typing import NDArray

class Grids:
    def __init__(self, grids: NDArray[np.uint32], words: int, /) -> None:
        """Each grid is five rows, each the number of a word, below `words`."""

    def entropy(self, responses: NDArray[np.uint16], /) -> float:
        """In bits, of the responses of a grid's five rows together, over all the grids.

        `responses` has a number below 1,024 for each word. Threads may call this at once.
        """
