import pytest
from inline import fills_on
from pysat.solvers import SolverNames
from small_lists import THREES

import cpsolve
from cpsolve.backends.registry import find_backend

SOLVERS = [name for name in vars(SolverNames) if not name.startswith("_")]


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_pysat_solver_is_right_or_refused(solver):
    problem = cpsolve.square(3, THREES, kind="any")
    try:
        find_backend(f"sat:{solver}")
    except cpsolve.InputError as error:
        reason = "ignores assumptions" if solver.startswith("kissat") else "has no solver"
        assert reason in str(error)  # noqa: PT017
    else:
        assert fills_on(f"sat:{solver}", problem) == fills_on("reference", problem)


def test_options_come_in_any_order_and_by_alias():
    assert find_backend("sat:selector:cd19").spec == "sat:cadical195:selector:filter"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("magic", "no backend named 'magic'"),
        ("sat:magic", "no option 'magic'"),
        ("sat:trie:selector", "only one of"),
        ("reference:fast", "has no options"),
    ],
)
def test_bad_specs(spec, message):
    with pytest.raises(cpsolve.InputError, match=message):
        cpsolve.count(cpsolve.square(3, THREES), backend=spec)


def test_without_kernels_auto_uses_sat_and_says_why(monkeypatch):
    monkeypatch.setattr(cpsolve.kernels, "available", lambda: False)
    with pytest.warns(cpsolve.Notice, match="compiler"):
        assert find_backend("auto").spec.startswith("sat")
    with pytest.raises(cpsolve.InputError, match="compiler"):
        find_backend("native")
