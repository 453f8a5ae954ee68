import pytest
from inline import fills_on
from pysat.solvers import SolverNames
from small_lists import THREES

import cpsolve
from cpsolve.backends.registry import find_backend

SOLVERS = [
    pytest.param(name, marks=[pytest.mark.slow] if name == "maplecm" else [])
    for name in vars(SolverNames)
    if not name.startswith("_")
]


@pytest.mark.slow
@pytest.mark.parametrize("solver", SOLVERS)
def test_every_pysat_solver_is_right_or_refused(solver):
    problem = cpsolve.square(3, THREES, kind="any")
    try:
        find_backend(f"sat:{solver}")
    except cpsolve.InputError as error:
        reason = "ignores assumptions" if solver.startswith("kissat") else "is not installed"
        assert reason in str(error)  # noqa: PT017
        assert solver in ("kissat404", "ergo")  # not every build of PySAT has the second
    else:
        assert fills_on(f"sat:{solver}", problem) == fills_on("reference", problem) != []


def test_every_name_that_pysat_has_for_a_solver_is_known():
    assert find_backend("sat:minisat-gh").spec == find_backend("sat:MGH").spec
    assert find_backend("sat:cms").spec == "sat:cryptosat:projection:filter"


def test_a_solver_that_needs_a_package_names_it(monkeypatch):
    monkeypatch.setattr("pysat.solvers.cms_present", False)
    with pytest.raises(cpsolve.InputError, match="pip install pycryptosat"):
        find_backend("sat:cms")


def test_options_come_in_any_order_and_by_alias():
    assert find_backend("sat:selector:cd19").spec == "sat:cadical195:selector:filter"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("magic", "no backend named 'magic'"),
        ("gecode", "as in flatzinc:fzn-gecode"),
        ("sat:magic", "no option 'magic'"),
        ("sat:trie:selector", "only one of"),
        ("sat:fresh:trie", "only projection"),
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
