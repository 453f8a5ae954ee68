"""What the checks that run several backends in turn have in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from cpsolve.errors import Incomplete, Status, notify

DEFAULT_BACKENDS = ("native", "cpsat", "sat")
DEFAULT_SECONDS = 60.0


@contextmanager
def carrying_on(backend: str) -> Iterator[None]:
    """One backend's early end is a result, and must not cost the others theirs."""
    try:
        yield
    except Incomplete as error:
        if error.status is not Status.OUT_OF_TIME:
            notify(f"{backend} did not finish: {error.reason}")
