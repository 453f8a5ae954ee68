import pytest
from inline import Inline
from small_lists import ONE_DOUBLE, THREES

import cpsolve


@pytest.mark.parametrize("backend", ["native", "sat", "cpsat", "reference"])
def test_the_optimum_is_proved(backend):
    problem = cpsolve.square(3, THREES, kind="any")
    total = problem.weighted({"t": 5, "e": -2, "a": 1}) + 100
    values = [total.value(fill) for fill in cpsolve.solve(problem)]
    highest = cpsolve.optimize(problem.copy().maximize(total), backend=backend, jobs=2)
    lowest = cpsolve.optimize(problem.copy().minimize(total), backend=backend, jobs=1)
    assert (highest.value, highest.proved, total.value(highest.fill)) == (
        max(values),
        True,
        max(values),
    )
    assert (lowest.value, lowest.proved) == (min(values), True)


@pytest.mark.parametrize("backend", ["native", "cpsat"])
def test_an_objective_that_prefers_the_larger_orientation(backend):
    problem = cpsolve.square(3, ONE_DOUBLE)
    problem.maximize(problem.rows[0].occurrences("g"))
    assert cpsolve.optimize(problem, backend=Inline(backend), jobs=1).fill.rows[0] == "adg"


def test_an_optimum_cut_short_is_not_proved():
    problem = cpsolve.square(6, kind="any")
    problem.maximize(problem.distinct_letters())  # on this engine, it takes minutes
    assert cpsolve.optimize(problem, backend="native:general", time_limit=3).proved is False


def test_no_fill_has_no_optimum():
    problem = cpsolve.square(3, ["abc"])
    assert cpsolve.optimize(problem.maximize(problem.occurrences("a"))) is None


def test_explain_names_a_slot_that_no_word_fits():
    problem = cpsolve.square(3, THREES)
    problem.add(problem.occurrences("e") < 9, problem.rows[0].matches("two"), problem[2, 1] == "o")
    assert cpsolve.explain(problem) == (
        "no word fits column 2, given that row 1 matches two; row 3 column 2 is o"
    )


def test_explain_finds_a_minimal_conflict():
    problem = cpsolve.square(3, THREES, kind="any")
    problem.add(problem.includes("cat"), problem[1, 1] != "z", problem.occurrences("c") == 0)
    assert cpsolve.explain(problem) == (
        "these rules conflict, and no fewer do: cat is included; the count of c in the grid == 0"
    )


def test_explain_blames_the_list_or_nothing():
    assert "word list" in cpsolve.explain(cpsolve.square(3, ["abc"]).require(bool))
    assert cpsolve.explain(cpsolve.square(3, ONE_DOUBLE)) is None


def test_explain_names_the_part_of_a_compound_rule():
    p = cpsolve.square(3, THREES, kind="any")
    p.add((p[0, 0] != "z") & ~((p[1, 1] == "q") | (p.occurrences("aeo") > 0)) & p.bans("cat"))
    assert cpsolve.explain(p) == (
        "there are fills, but none in which not (the count of aeo in the grid > 0)"
    )


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("two ... .o.", "no word fits column 2, given that row 1 is two; row 3 column 2 is o"),
        ("ate ... ate", "'ate' would be used twice, in row 1 and row 3, given that row 1 is ate; "),
    ],
)
def test_explain_names_the_given_entries(tmp_path, rows, reason):
    (tmp_path / "grid").write_text(rows.replace(" ", "\n"))
    words = [*THREES, "aha", "tot", "eve"]
    assert cpsolve.explain(cpsolve.Problem(tmp_path / "grid", words)).startswith(reason)


def test_an_explanation_gives_up_on_a_search_that_outlasts_its_patience():
    problem = cpsolve.square(3, cpsolve.load_words().top(300))
    problem.add(problem.occurrences("q") + problem.occurrences("z") == 2, problem.includes("the"))
    assert cpsolve.explain(problem, has_no_fill=True, patience=60)
    assert cpsolve.explain(problem, has_no_fill=True, patience=0) is None
