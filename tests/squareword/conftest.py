import pytest

import cpsolve
from cpsolve.squareword import Assistant


@pytest.fixture(scope="session")
def common():
    """Enough words of the built-in list to make some hundreds of grids."""
    return list(cpsolve.load_words().of_length(5)[:2600])


@pytest.fixture(scope="session")
def squares(common):
    problem = cpsolve.square(5, common, orientations="all")
    return sorted(tuple(fill.rows) for fill in cpsolve.solve(problem, jobs=1))


@pytest.fixture(scope="session")
def assistant(common):
    return Assistant(common)
