"""Signals, time limits and dying workers, with real processes."""

import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest
from broken_backends import Dies
from processes import children_of, is_gone, start, wait_until
from support import LARGE_GRID, TOO_MANY_FILLS, cli, write_words

import cpsolve

BACKENDS = ["native", "native:general", "sat", "cpsat", "reference"]
ENDLESS = ["4", "--kind", "any", "--top", "2500", "--jobs", "2", "--format", "line"]


def assert_valid_fills(path):
    problem = cpsolve.square(4, kind="any")
    head = path.with_suffix(".head")
    lines = path.read_text().splitlines(keepends=True)
    assert lines[-1].endswith("\n")
    assert len(set(lines)) == len(lines)
    head.write_text("".join(lines[:100] + lines[100:][-100:]))
    assert cpsolve.verify(problem, head)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("backend", "number"), [*((b, signal.SIGINT) for b in BACKENDS), ("sat", signal.SIGTERM)]
)
def test_a_signal_keeps_what_was_written_and_leaves_no_process(tmp_path, backend, number):
    process = start("solve", *ENDLESS, "--backend", backend, start_new_session=True)
    first = process.stdout.readline()
    workers = children_of(process)
    os.killpg(process.pid, number)  # as a terminal does
    rest, errors = process.stdout.read(), process.stderr.read()
    assert process.wait(timeout=30) == 128 + number
    assert errors.startswith("incomplete (interrupted)")
    assert all(map(is_gone, workers))
    (tmp_path / "fills").write_text(first + rest)
    assert_valid_fills(tmp_path / "fills")


@pytest.mark.slow
@pytest.mark.parametrize("backend", BACKENDS)
def test_a_time_limit_leaves_no_count(backend):
    result = cli("count", *TOO_MANY_FILLS, "--backend", backend, "--time-limit", 1)
    assert (result.returncode, result.stdout) == (3, "")
    assert result.stderr.startswith("incomplete (out of time)")


@pytest.mark.slow
def test_a_time_limit_covers_loading():
    reading, writing = os.pipe()  # a list that never ends
    with start("count", 5, "--words", "-", "--time-limit", 0.5, stdin=reading) as process:
        assert process.wait(timeout=30) == 3
    os.close(reading)
    os.close(writing)


BACKTRACKS = """
import re, cpsolve
def build(shape, words):
    problem = cpsolve.Problem(cpsolve.Grid([range(40)]), words)
    return problem.add(problem.slots[0].matches(re.compile("([a-z]+)+[0-9]")))
"""


@pytest.mark.slow
def test_a_time_limit_covers_a_regular_expression_that_backtracks(tmp_path):
    (model := tmp_path / "model.py").write_text(BACKTRACKS)
    words = write_words(tmp_path / "words.txt", ["a" * 40])
    result = cli("count", 40, "--words", words, "--model", model, "--time-limit", 1, timeout=30)
    assert result.returncode == 3
    assert result.stderr.startswith("incomplete (out of time)")


WILL_NOT_STOP = """
import time
from cpsolve.cli import ending
ending._SECONDS_TO_CLEAN_UP = {seconds}
def build(shape, words):
    while True:
        try:
            print("waiting", flush=True)
            time.sleep(100)
        except BaseException:
            pass
"""


@pytest.mark.slow
@pytest.mark.parametrize("second", [signal.SIGINT, signal.SIGTERM, None])
def test_a_second_signal_or_a_wait_ends_a_command_that_will_not_stop(tmp_path, second):
    (model := tmp_path / "model.py").write_text(
        WILL_NOT_STOP.format(seconds=100 if second else 0.3)
    )
    with start("count", 3, "--model", model) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGHUP)
        process.stdout.readline()
        if second:
            time.sleep(0.2)
            process.send_signal(second)
        assert process.wait(timeout=30) == 128 + (second or signal.SIGHUP)
        assert process.stderr.read().startswith("incomplete (interrupted)")


@pytest.mark.slow
def test_nohup_is_respected():
    def nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    with start("solve", *ENDLESS, preexec_fn=nohup) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGHUP)
        assert len(process.stdout.read(1_000_000)) == 1_000_000
        process.kill()


FORKS = """
import os, sys, cpsolve
problem = cpsolve.square(3, cpsolve.load_words().top(300), kind="any")
expected = sorted(fill.letters for fill in cpsolve.solve(problem))
options = dict(backend=sys.argv[1], checkpoint=sys.argv[2])
run, unstarted = cpsolve.solve(problem, **options), cpsolve.solve(problem)
fills = [next(run)]
if not os.fork():
    assert unstarted.count() == len(expected)
    try:
        next(run)
    except cpsolve.Incomplete as error:
        print(error)
    sys.exit()
assert os.wait()[1] == 0
assert sorted(fill.letters for fill in [*fills, *run]) == expected
assert sorted(fill.letters for fill in cpsolve.solve(problem, **options)) == expected
"""


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["native", "sat"])
def test_a_forked_child_cannot_go_on_with_a_run_or_harm_it(tmp_path, backend):
    command = [sys.executable, "-c", FORKS, backend, tmp_path / "run.db"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 0, result.stderr
    assert "cannot go on in a forked process" in result.stdout


@pytest.mark.slow
def test_a_time_limit_covers_a_stalled_reader(tmp_path):
    with start("solve", *ENDLESS, "--time-limit", 4) as process:
        assert process.wait(timeout=30) == 3
        (tmp_path / "fills").write_text(process.stdout.read())
    assert_valid_fills(tmp_path / "fills")


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["sat", "cpsat"])
def test_workers_do_not_outlive_a_killed_parent(backend):
    with start("count", *TOO_MANY_FILLS, "--backend", backend, "--jobs", 2) as process:
        wait_until(lambda: sum(w.cpu_times().user > 2 for w in children_of(process)) == 2)
        workers = children_of(process)
        process.kill()
    wait_until(lambda: all(map(is_gone, workers)), seconds=20)


@pytest.mark.slow
def test_an_interrupted_optimisation_gives_its_best_so_far(tmp_path):
    grid = write_words(tmp_path / "large.grid", LARGE_GRID)
    with start("solve", grid, "--model", "scrabble", "--format", "line") as process:
        wait_until(lambda: psutil.Process(process.pid).cpu_times().user > 3)
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=30)
    assert (process.returncode, len(output.split())) == (130, len(LARGE_GRID))
    assert "not proved" in errors


@pytest.mark.slow
def test_a_full_temporary_disk_is_an_incomplete_crosscheck():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    with start("crosscheck", 4, "--backends", "native", preexec_fn=limit_file_size) as process:
        assert "temporary file" in process.stderr.read()
        assert process.wait() == 3


@pytest.mark.slow
def test_a_full_disk_is_an_incomplete_run():
    result = cli("solve", 3, "-o", "/dev/full")
    assert result.returncode == 3
    assert "No space left" in result.stderr


def lives(folder, count):
    for life in range(count):
        (folder / str(life)).touch()
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(("deaths", "jobs"), [(2, 1), (4, 2)])
def test_a_dead_worker_s_work_is_redone_exactly(tmp_path, deaths, jobs):
    problem = cpsolve.square(3, cpsolve.load_words().top(200))
    expected = sorted(fill.letters for fill in cpsolve.solve(problem))
    run = cpsolve.solve(problem, backend=Dies(lives(tmp_path, deaths)), jobs=jobs)
    assert sorted(fill.letters for fill in run) == expected
    assert not list(tmp_path.iterdir())
    assert cpsolve.count(problem, backend=Dies(lives(tmp_path, deaths)), jobs=jobs) == len(expected)


@pytest.mark.slow
def test_losing_every_worker_is_an_incomplete_run(tmp_path):
    problem = cpsolve.square(3, cpsolve.load_words().top(200))
    with pytest.raises(cpsolve.Incomplete, match="every worker was lost"):
        cpsolve.count(problem, backend=Dies(lives(tmp_path, 100)), jobs=2)


SIGNALLED_LIBRARY = """
import signal
try:
    signal.raise_signal(signal.SIGTERM)
except BaseException:
    {reaction}
"""
SIGNALLED_COMMAND = """
import signal, threading, weakref
from cpsolve.cli.ending import run_to_exit
def send(*_):
    signal.raise_signal(signal.SIGTERM)
class Member:
    def __set_name__(self, owner, name):
        send()
class Finalized:
    __del__ = send
def wait_for_a_condition():
    with (condition := threading.Condition(threading.Lock())):
        condition._acquire_restore = send
        condition.wait(0)
def command():
    {line}
    print("went on", flush=True)
run_to_exit(command)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "import swallows",
        "import disguises",
        "type('Owner', (), {'member': Member()})",
        "Finalized()",
        "weakref.finalize(Member(), send)",
        "wait_for_a_condition()",
    ],
)
def test_a_signal_is_a_plain_stop_wherever_it_lands(tmp_path, line):
    reactions = {"swallows": "pass", "disguises": "raise ImportError('broken') from None"}
    for name, reaction in reactions.items():
        (tmp_path / f"{name}.py").write_text(SIGNALLED_LIBRARY.format(reaction=reaction))
    command = [sys.executable, "-c", SIGNALLED_COMMAND.format(line=line)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (143, "")
    assert result.stderr == "incomplete (interrupted)\n"


LATE_THREAD = """
import threading, time
from cpsolve.execution.budget import Budget
from cpsolve.execution.events import Batch
from cpsolve.execution.in_memory import InMemoryTask
from cpsolve.execution.pool import run_locally
is_closed = threading.Event()
def linger(part, send):
    send(Batch(1, b""))
    is_closed.wait()
    time.sleep(1)
    print("the thread ended")
events = run_locally(InMemoryTask(1, linger), {0: b"0"}, 1, Budget())
next(filter(None, events))
events.close()
is_closed.set()
"""


@pytest.mark.slow
def test_python_does_not_shut_down_under_a_worker_s_thread():
    command = [sys.executable, "-c", LATE_THREAD]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (0, "the thread ended\n")


SIGNALLED_AT_THE_START = """
import signal, sys
from cpsolve.__main__ import main
def on_event(event, arguments):
    if event == "import" and arguments[0] == "typer":
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(on_event)
main()
"""


@pytest.mark.slow
def test_ctrl_c_at_the_very_start_gives_no_traceback():
    command = [sys.executable, "-c", SIGNALLED_AT_THE_START]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stderr) == (-signal.SIGINT, "")
