import time
from pathlib import Path

import pytest
from inline import Inline
from small_lists import ONE_DOUBLE, THREES
from support import cli

import cpsolve
from cpsolve.backends.reference import ReferenceBackend, ReferenceSolver
from cpsolve.cli import ending, summary
from cpsolve.cli.run_options import RunFlags
from cpsolve.search.core.search import Search


@pytest.mark.slow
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


class RunsOutOfMemory(ReferenceBackend, ReferenceSolver):
    """After its first fill."""

    on_threads = True

    def __init__(self):
        pass

    def load(self, formula, settings):
        ReferenceSolver.__init__(self, formula)
        return self

    def run(self, cube, emit):
        def emit_and_fail(size, records):
            emit(size, records)
            raise MemoryError

        super().run(cube, emit_and_fail)


def test_an_optimum_that_is_cut_short_is_not_proved_and_says_why():
    problem = cpsolve.square(3, THREES, kind="any")
    problem.maximize(problem.occurrences("e"))
    best = cpsolve.optimize(problem, backend=RunsOutOfMemory(), jobs=1)
    assert (best.proved, best.reason) == (False, "out of memory")
    assert cpsolve.optimize(problem).reason is None
    for question in (cpsolve.count, cpsolve.best, cpsolve.sample):
        with pytest.raises(cpsolve.Incomplete, match="out of memory"):
            list(question(problem, backend=RunsOutOfMemory(), jobs=1))


REGISTERS = """
import cpsolve, cpsolve.extend
from test_optimum_and_explain import RunsOutOfMemory
cpsolve.extend.register_backend("short", RunsOutOfMemory)
def build(shape, words):
    return cpsolve.Problem(shape, words)
"""


@pytest.mark.slow
def test_the_command_says_why_too(tmp_path):
    (tmp_path / "model.py").write_text(REGISTERS)
    here = Path(__file__).parent
    flags = ["--model", tmp_path / "model.py", "--backend", "short", "--minimize", "rank", "-j", 1]
    result = cli("optimize", 3, "--top", 200, *flags, env={"PYTHONPATH": f"{here}:{here.parent}"})
    assert "not proved" in result.stderr
    assert "out of memory" in result.stderr


@pytest.mark.parametrize("backend", ["native", "sat", "cpsat"])
@pytest.mark.parametrize("constant", [-(2**300), 2**300])
def test_a_huge_constant_changes_no_optimum(backend, constant):
    problem = cpsolve.square(3, THREES, kind="any")
    most = max(fill.letters.count("e") for fill in cpsolve.solve(problem))
    problem.maximize(problem.occurrences("e") + constant)
    best = cpsolve.optimize(problem, backend=Inline(backend), jobs=1)
    assert (best.value, best.proved) == (most + constant, True)
    assert {fill.letters.count("e") for fill in cpsolve.solve(problem)} == {most}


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
        "these rules are a minimal conflict, in which each plays a part: "
        "cat is included; the count of c in the grid == 0"
    )


def test_explain_does_not_call_a_minimal_conflict_the_smallest():
    p = cpsolve.square(3, THREES, kind="any")
    p.add(p.occurrences("e") > 8, p.includes("cat"), p.occurrences("c") == 0)
    reason = cpsolve.explain(p)
    assert "cat is included" in reason  # though the first rule is impossible alone
    assert "minimal" in reason
    assert "fewer" not in reason


def test_explain_blames_the_list_or_nothing():
    assert "word list" in cpsolve.explain(cpsolve.square(3, ["abc"]).require(bool))
    assert cpsolve.explain(cpsolve.square(3, ONE_DOUBLE)) is None


def test_explain_names_the_part_of_a_compound_rule():
    p = cpsolve.square(3, THREES, kind="any")
    p.add((p[0, 0] != "z") & ~((p[1, 1] == "q") | (p.occurrences("aeo") > 0)) & p.bans("cat"))
    assert cpsolve.explain(p) == (
        "this rule alone cannot be met: not (the count of aeo in the grid > 0)"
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
    with pytest.warns(cpsolve.Notice, match="gave up"):
        assert cpsolve.explain(problem, has_no_fill=True, patience=0) is None


def test_rules_are_blamed_once_fewer_are_seen_to_have_a_fill(monkeypatch):
    problem = cpsolve.square(2, ["ab", "cd", "ac", "bd", "wx", "yz", "wy", "xz"])
    problem.add(problem.includes("ab"), problem.includes("wx"))
    firsts = [Search.first]

    def first_in_time_once(search):
        if not firsts:
            raise cpsolve.Incomplete(cpsolve.Status.OUT_OF_TIME)
        return firsts.pop()(search)

    monkeypatch.setattr(Search, "first", first_in_time_once)
    reason = cpsolve.explain(problem, has_no_fill=True)
    assert reason.endswith("though fewer may be to blame: ab is included; wx is included")


@pytest.mark.slow
def test_two_words_that_cannot_share_a_6x6(monkeypatch):
    problem = cpsolve.square(6)
    problem.add(problem.includes("planet"), problem.includes("street"))
    asked = {}

    def unhurried(problem, **options):
        asked.update(options)
        return cpsolve.explain(problem, jobs=1, time_limit=None)

    monkeypatch.setattr(summary, "explain", unhurried)
    monkeypatch.setattr(ending, "STARTED", time.monotonic())
    reason = summary.why_empty(problem, "auto", RunFlags())
    assert reason.endswith("each plays a part: planet is included; street is included")
    assert min(asked["time_limit"] / 2, asked["patience"]) >= 2


def test_a_crossword_s_slots_are_named_by_their_numbers(tmp_path):
    words = cpsolve.load_words().top(300)
    (tmp_path / "grid").write_text("#...\n.qq.\n....\n...#\n")
    problem = cpsolve.Problem(tmp_path / "grid", words)
    assert [str(slot) for slot in problem.slots] == "1A 4A 5A 6A 4D 1D 2D 3D".split()
    assert cpsolve.explain(problem).startswith("no word fits 4A")
    cpsolve.write(cpsolve.solve(problem), tmp_path / "fills.csv")
    assert (tmp_path / "fills.csv").read_text().startswith("across from row 1 column 2,row 2,")
    assert str(cpsolve.square(3, words).slots[4]) == "column 2"
