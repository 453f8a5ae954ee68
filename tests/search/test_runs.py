"""How runs end, from Python."""

import subprocess
import sys
import threading
import time
from itertools import product

import psutil
import pytest
from inline import Inline
from small_lists import THREES
from support import too_many_fills

import cpsolve
from cpsolve import Status

BACKENDS = ["native", "native:general", "sat", "cpsat", "reference"]


@pytest.fixture(scope="module")
def english():
    return cpsolve.load_words()


@pytest.fixture
def no_workers_left():
    threads, children = set(threading.enumerate()), set(psutil.Process().children())
    yield
    for thread in set(threading.enumerate()) - threads:
        thread.join(timeout=10)
        assert not thread.is_alive()
    assert set(psutil.Process().children()) <= children


def test_a_complete_run():
    run = cpsolve.solve(cpsolve.square(3, THREES, kind="any"))
    assert run.status is None
    fills = list(run)
    assert (run.status, run.found) == (Status.COMPLETE, len(set(fills)))
    assert list(run) == []


def test_the_limit_applies_after_the_filters(english):
    problem = cpsolve.square(3, english).require(lambda fill: "z" in fill.letters)
    run = cpsolve.solve(problem, limit=7)
    assert ["z" in fill.letters for fill in run] == [True] * 7
    assert run.status is Status.LIMIT


@pytest.mark.parametrize("backend", BACKENDS)
def test_leaving_the_loop_stops_the_workers(english, backend, no_workers_left):
    for fill in cpsolve.solve(cpsolve.square(3, english), backend=backend, jobs=2):
        assert all(word in english for word in fill.words)
        break


def test_a_closed_run_cannot_pass_for_a_complete_one(english):
    with cpsolve.solve(cpsolve.square(4, english)) as run:
        next(run)
    assert (run.status, run.found) == (Status.INTERRUPTED, 1)
    with pytest.raises(cpsolve.Incomplete):
        list(run)


@pytest.mark.parametrize("backend", BACKENDS)
def test_running_out_of_time_raises(backend, no_workers_left):
    with pytest.raises(cpsolve.Incomplete) as caught:
        cpsolve.count(too_many_fills(), backend=backend, time_limit=0.5)
    assert caught.value.status is Status.OUT_OF_TIME


@pytest.mark.parametrize("error", [ZeroDivisionError, StopIteration])
def test_a_predicate_s_exception_reaches_the_user(english, error, no_workers_left):
    def predicate(fill):
        raise error

    with pytest.raises((ZeroDivisionError, RuntimeError)):
        list(cpsolve.solve(cpsolve.square(3, english).require(predicate), jobs=2))


def test_a_slow_reader_slows_the_search(english):
    with cpsolve.solve(cpsolve.square(4, english), jobs=2) as run:
        next(run)
        memory = psutil.Process().memory_info().rss
        time.sleep(1.5)
        assert psutil.Process().memory_info().rss - memory < 20e6
        next(run)


def test_progress_rises_to_one(english, monkeypatch):
    monkeypatch.setattr("cpsolve.execution.budget._SECONDS_BETWEEN_REPORTS", 0)
    reports = []
    count = cpsolve.count(cpsolve.square(5, english.top(3500)), jobs=1, progress=reports.append)
    shares = [report.share for report in reports]
    assert len(reports) > 2
    assert shares == sorted(shares)
    assert reports[-1] == cpsolve.Progress(1, count, 0)


@pytest.mark.parametrize("backend", ["native", "native:general", "sat", "cpsat"])
@pytest.mark.parametrize("shape", [3, cpsolve.Grid([[0, 1, 2], [2, 3, 4, 5], [5, 6, 0]])])
def test_a_seed_gives_a_different_first_fill_repeatably(english, backend, shape):
    problem = cpsolve.Problem(shape, english.top(250))

    def first(seed):
        return next(cpsolve.solve(problem, backend=Inline(backend), seed=seed, limit=1))

    fills = [first(seed) for seed in range(4)]
    assert len(set(fills)) > 2
    assert first(1) == fills[1]


def test_one_job_gives_a_repeatable_order(english):
    problem = cpsolve.square(4, english.top(700))
    assert list(cpsolve.solve(problem, jobs=1)) == list(cpsolve.solve(problem, jobs=1)) != []


@pytest.mark.slow
def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import cpsolve\n"
        "print('started')\n"
        f"problem = cpsolve.square(3, {THREES}, kind='any')\n"
        "problem.require(lambda fill: 'c' in fill.letters)\n"
        "print({cpsolve.count(problem, backend=b, jobs=2) for b in ('native', 'sat', 'cpsat')})\n"
        "unfinished = cpsolve.solve(cpsolve.square(4))\n"
        "next(unfinished)\n"
    )
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    expected = sum("c" in f.letters for f in cpsolve.solve(cpsolve.square(3, THREES, kind="any")))
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == f"started\n{{{expected}}}\n"


def test_an_estimate_is_near_the_count(english):
    problem = cpsolve.square(4, english.top(1500))
    count = cpsolve.count(problem)
    sampled = cpsolve.estimate(problem, backend="native:general", seconds=0.5, jobs=1)
    assert sampled.count == pytest.approx(count, rel=0.3)
    assert sampled.count_margin < count
    assert cpsolve.estimate(cpsolve.square(2, ["ab"])).count == 0
    whole = cpsolve.estimate(problem, seconds=60)
    assert (whole.count, whole.count_margin, whole.share_sampled) == (count, 0, 1)


@pytest.mark.slow
def test_a_search_of_years_can_still_be_estimated():
    every_word = map("".join, product("abcdefgh", repeat=4))
    problem = cpsolve.square(4, every_word, kind="any", orientations="all")
    predicted = cpsolve.estimate(problem, backend="native:general", seconds=0.5)
    assert predicted.count == pytest.approx(8**16, rel=0.2)
