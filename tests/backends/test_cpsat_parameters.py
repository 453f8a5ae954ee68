import pytest
from inline import Inline, fills_on
from small_lists import THREES
from support import refusal

import cpsolve
from cpsolve.backends.registry import find_backend


def test_parameters_are_spelled_one_way_and_keep_the_fills():
    spec = "cpsat:search_branching=automatic_search:table:cp_model_presolve=False"
    assert find_backend(spec).spec == (
        "cpsat:table:filter:cp_model_presolve=false:search_branching=AUTOMATIC_SEARCH"
    )
    problem = cpsolve.square(3, THREES, kind="any")
    assert fills_on(spec, problem) == fills_on("native", problem) != []


def test_reading_a_parameter_that_can_abort_cpsat_does_not():
    assert find_backend("cpsat:check_drat_proof=true:num_workers=2").spec.endswith("workers=2")


def test_a_list_of_names_is_a_value():
    spec = find_backend("cpsat:subsolvers=[core, max_lp]").spec
    assert spec.endswith('subsolvers=["core","max_lp"]')
    assert find_backend(spec).spec == spec


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("linearisation_level=2", "did you mean linearization_level"),
        ("linearization_level=high", "takes a whole number"),
        ("linearization_level=", "takes a whole number"),
        ("linearization_level=99999999999", "in range"),
        ("linearization_level=2 num_workers=8", "takes a whole number"),
        ("cp_model_presolve=maybe", "true or false"),
        ("search_branching=best", "FIXED_SEARCH"),
        ("max_time_in_seconds=-1", "max_time_in_seconds"),
        ("symmetry_level=1:symmetry_level=2", "twice"),
        ("num_workers=8", "repeats or loses"),
        ("num_search_workers=0", "repeats or loses"),
        ("enumerate_all_solutions=0", "one solution"),
        ("keep_all_feasible_solutions_in_presolve=false", "drop solutions"),
        ("fill_tightened_domains_in_response=true", "loses a solution"),
        ("use_probing_search=true", "repeats solutions"),
    ],
)
def test_bad_parameters(setting, message):
    with pytest.raises(cpsolve.InputError, match=message):
        cpsolve.count(cpsolve.square(3, THREES), backend=f"cpsat:{setting}")


def test_the_command_line_gives_one_message():
    assert "no parameter 'magic'" in refusal("count", 3, "--backend", "cpsat:magic=1")


def test_a_limit_of_cpsat_s_own_is_no_count():
    with pytest.raises(cpsolve.Incomplete, match="limit of its own"):
        fills_on("cpsat:max_number_of_conflicts=1", cpsolve.square(3, cpsolve.load_words().top(99)))


@pytest.fixture
def most_vowels():
    problem = cpsolve.square(3, cpsolve.load_words().top(150))
    return problem.maximize(problem.occurrences("aeiou") + 100)


def test_optimising_may_use_cpsat_s_own_workers(most_vowels):
    optimum = cpsolve.optimize(most_vowels, backend="cpsat:num_workers=2")
    assert (optimum.value, optimum.proved) == (cpsolve.optimize(most_vowels).value, True)


def test_a_gap_limit_proves_nothing(most_vowels):
    optimum = cpsolve.optimize(most_vowels, backend=Inline("cpsat:absolute_gap_limit=50"), jobs=1)
    assert not optimum.proved
    assert optimum.value <= cpsolve.optimize(most_vowels).value <= optimum.bound


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("use_pb_resolution=true", "a total inside"),
        ("table:disable_constraint_expansion=true", "such as a table"),
    ],
)
def test_a_parameter_that_would_abort_or_tools_is_refused_with_the_cause(options, cause):
    rule = "(p.occurrences('e') + 2 * p.occurrences('a') >= 5) | (p.occurrences('t') >= 3)"
    message = refusal("count", 3, "--top", 150, "--rule", rule, "--backend", f"cpsat:{options}")
    assert options.split(":")[-1] in message
    assert cause in message


def test_those_parameters_are_taken_where_they_are_safe():
    problem = cpsolve.square(3, THREES)
    problem.add(problem.occurrences("e") >= 2)
    spec = "cpsat:use_pb_resolution=true:disable_constraint_expansion=true"
    assert fills_on(spec, problem) == fills_on("native", problem) != []


def with_weights(scale):
    problem = cpsolve.square(3, THREES, kind="any", orientations="all")
    values = {word: scale * word.count("a") - place % 3 for place, word in enumerate(THREES)}
    return problem.add(cpsolve.maximum(slot.value(values) for slot in problem.slots) % 7 < 3)


@pytest.mark.parametrize("spec", ["cpsat:table", "cpsat:cp_model_presolve=true"])
@pytest.mark.parametrize("scale", [10**9, 10**11])
def test_presolve_loses_no_fill_to_large_weights(spec, scale):
    problem = with_weights(scale)
    assert fills_on(spec, problem) == fills_on("reference", problem) != []


def test_only_an_export_with_large_weights_warns_of_presolve(tmp_path, recwarn):
    cpsolve.export(with_weights(10), tmp_path / "small.pb", "cpsat")
    assert not recwarn
    with pytest.warns(cpsolve.Notice, match="presolve_inclusion_work_limit: 0"):
        cpsolve.export(with_weights(10**11), tmp_path / "large.pb", "cpsat")
