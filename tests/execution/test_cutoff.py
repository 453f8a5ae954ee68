"""The time limit, while plain Python is running."""

import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from small_lists import THREES

import cpsolve
from cpsolve.execution.cutoff import cut_off_at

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
    ],
)
def test_lowering_is_cut_off(question):
    with pytest.raises(cpsolve.Incomplete, match="out of time"):
        question()
    assert signal.getsignal(signal.SIGALRM) == signal.SIG_DFL


@pytest.mark.filterwarnings("ignore::cpsolve.Notice")
@pytest.mark.parametrize("lazy", [cpsolve.solve, cpsolve.best])
def test_only_the_loop_raises(lazy):
    fills = lazy(endless(), **LIMIT)
    with pytest.raises(cpsolve.Incomplete, match="out of time"):
        next(fills)


@pytest.mark.parametrize("has_no_fill", [False, True])
def test_an_explanation_gives_up(has_no_fill):
    assert cpsolve.explain(endless(), has_no_fill=has_no_fill, **LIMIT) is None


BACKTRACKS = """
import re, cpsolve
problem = cpsolve.Problem(cpsolve.Grid([range(40)]), ["a" * 40])
problem.add(problem.slots[0].matches(re.compile("([a-z]+)+[0-9]")))
cpsolve.count(problem, time_limit=0.01)
"""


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
        assert cut_off_at(0, lambda: "quick") == "quick"
        with pytest.raises(cpsolve.Incomplete):
            cut_off_at(0, work)
        time.sleep(0.3)

    cut_off_at(time.monotonic() + 100, cut_short) if is_nested else cut_short()
    assert sys.modules.pop("slow_library").is_whole
