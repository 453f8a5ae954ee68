"""Budgets, and the time limit while plain Python is running."""

import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from small_lists import THREES

import cpsolve
from cpsolve.execution.budget import Budget

LIMIT = {"time_limit": 0.01}


class Endless(cpsolve.Rule):
    """The time only guards against a hang."""

    def holds(self, fill):
        return True

    def lower(self, lowering):
        give_up = time.monotonic() + 20
        while time.monotonic() < give_up:
            try:  # noqa: SIM105 - a user's code that would swallow an Exception
                time.sleep(0.001)
            except Exception:
                pass
        pytest.fail("the lowering was not stopped")


def endless():
    return cpsolve.square(3, THREES).add(Endless())


def with_an_objective():
    problem = endless()
    problem.maximize(problem.occurrences("a"))
    return problem


@pytest.mark.parametrize(
    "question",
    [
        lambda: cpsolve.count(endless(), **LIMIT),
        lambda: cpsolve.count(with_an_objective(), **LIMIT),
        lambda: cpsolve.optimize(with_an_objective(), **LIMIT),
        lambda: cpsolve.optimize(with_an_objective(), backend="cpsat", **LIMIT),
        lambda: cpsolve.estimate(endless(), **LIMIT),
        lambda: cpsolve.candidates(endless(), "row1", **LIMIT),
        lambda: cpsolve.candidates(with_an_objective(), "row1", **LIMIT),
        lambda: cpsolve.certify(endless(), "certificate", **LIMIT),
        lambda: cpsolve.certify(with_an_objective(), "certificate", **LIMIT),
    ],
)
def test_lowering_is_cut_off(question, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(cpsolve.Incomplete, match="out of time"):
        question()
    assert signal.getsignal(signal.SIGALRM) == signal.SIG_DFL


@pytest.mark.filterwarnings("ignore::cpsolve.Notice")
@pytest.mark.parametrize("lazy", [cpsolve.solve, cpsolve.best, cpsolve.sample])
def test_only_the_loop_raises(lazy):
    fills = lazy(endless(), **LIMIT)
    with pytest.raises(cpsolve.Incomplete, match="out of time"):
        next(fills)


@pytest.mark.parametrize(("has_no_fill", "question"), [(False, "whether"), (True, "why")])
def test_an_explanation_says_that_it_gave_up(has_no_fill, question):
    with pytest.warns(cpsolve.Notice, match=f"{question} there is .*out of time"):
        assert cpsolve.explain(endless(), has_no_fill=has_no_fill, **LIMIT) is None


def test_backends_in_turn_each_run_out_of_time():
    checked = cpsolve.crosscheck(endless(), ["native", "reference"], **LIMIT)
    measured = cpsolve.compare(endless(), ["native"], **LIMIT)
    assert [each.status for each in (*checked.outcomes, *measured)] == ["out of time"] * 3


def test_a_part_ends_with_its_whole_and_not_the_other_way():
    whole = Budget()
    stopped, late, other = whole.part(), whole.part(0), whole.part(1000)
    stopped.stop()
    endings = [stopped.ending, late.ending, other.ending, whole.ending]
    assert endings == ["interrupted", "out of time", None, None]
    whole.stop()
    with pytest.raises(cpsolve.Incomplete, match="interrupted"):
        other.check()


def test_reports_are_throttled_but_for_the_last(monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 5.0)
    reports = []
    budget = Budget(progress=reports.append).part(stage="first").part()
    for found in range(11):
        budget.report(found / 10, found)
    assert reports == [
        cpsolve.Progress(0, 0, None, "first"),
        cpsolve.Progress(1, 10, None, "first"),
    ]


BACKTRACKS = """
import re, cpsolve
problem = cpsolve.Problem(cpsolve.Grid([range(40)]), ["a" * 40])
problem.add(problem.slots[0].matches(re.compile("([a-z]+)+[0-9]")))
cpsolve.count(problem, time_limit=0.01)
"""


@pytest.mark.slow
def test_a_regular_expression_is_cut_off():
    """In a new process, where no library of another test has taken SIGALRM."""
    command = [sys.executable, "-c", BACKTRACKS]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert "Incomplete: incomplete (out of time)" in result.stderr


def test_on_another_thread():
    with ThreadPoolExecutor(1) as pool, pytest.raises(cpsolve.Incomplete, match="out of time"):
        pool.submit(cpsolve.count, endless(), **LIMIT).result()


def test_the_program_s_own_alarm_is_left_alone():
    signal.signal(signal.SIGALRM, print)
    signal.alarm(1000)
    try:
        with pytest.raises(cpsolve.Incomplete, match="out of time"):
            cpsolve.count(endless(), **LIMIT)
        assert signal.getsignal(signal.SIGALRM) is print
    finally:
        assert signal.alarm(0) > 900
        signal.signal(signal.SIGALRM, signal.SIG_DFL)


@pytest.mark.parametrize("is_nested", [False, True])
def test_an_import_is_not_broken_into_and_nothing_rings_afterwards(
    tmp_path, monkeypatch, is_nested
):
    (tmp_path / "slow_library.py").write_text("import time; time.sleep(0.3); is_whole = True")
    monkeypatch.syspath_prepend(tmp_path)

    def work():
        __import__("slow_library")
        Endless().lower(None)

    def cut_short():
        assert Budget(0).enforce(lambda: "quick") == "quick"
        with pytest.raises(cpsolve.Incomplete):
            Budget(0).enforce(work)
        time.sleep(0.3)

    Budget(100).enforce(cut_short) if is_nested else cut_short()
    assert sys.modules.pop("slow_library").is_whole


def test_a_deadline_in_the_making_of_a_class_keeps_its_type():
    class Member:
        def __set_name__(self, owner, name):
            time.sleep(0.3)

    def work():
        type("Owner", (), {"member": Member()})
        Endless().lower(None)

    with pytest.raises(cpsolve.Incomplete, match="out of time"):
        Budget(0).enforce(work)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_deadline_that_a_finalizer_swallows_comes_again():
    def linger():
        for _ in range(2000):
            time.sleep(0.01)

    class Lingering:
        def __del__(self):
            linger()

    def call():
        Lingering()
        linger()

    with pytest.raises(cpsolve.Incomplete):
        Budget(0.01).enforce(call)
