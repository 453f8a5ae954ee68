"""Signals, time limits and dying workers, with real processes."""

import os
import resource
import signal

import psutil
import pytest
from broken_backends import Dies
from processes import children_of, is_gone, start, wait_until
from support import cli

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


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_time_limit_leaves_no_count(backend):
    result = cli("count", 6, "--backend", backend, "--time-limit", 1)
    assert (result.returncode, result.stdout) == (3, "")
    assert result.stderr.startswith("incomplete (out of time)")


def test_a_time_limit_covers_loading():
    reading, writing = os.pipe()  # a list that never ends
    with start("count", 5, "--words", "-", "--time-limit", 0.5, stdin=reading) as process:
        assert process.wait(timeout=30) == 3
    os.close(reading)
    os.close(writing)


def test_a_time_limit_covers_a_stalled_reader(tmp_path):
    with start("solve", *ENDLESS, "--time-limit", 4) as process:
        assert process.wait(timeout=30) == 3
        (tmp_path / "fills").write_text(process.stdout.read())
    assert_valid_fills(tmp_path / "fills")


@pytest.mark.parametrize("backend", ["sat", "cpsat"])
def test_workers_do_not_outlive_a_killed_parent(backend):
    with start("count", 5, "--backend", backend, "--jobs", 2) as process:
        wait_until(lambda: sum(w.cpu_times().user > 2 for w in children_of(process)) == 2)
        workers = children_of(process)
        process.kill()
    wait_until(lambda: all(map(is_gone, workers)), seconds=20)


def test_an_interrupted_optimisation_gives_its_best_so_far():
    with start("solve", 6, "--kind", "any", "--model", "scrabble", "--format", "line") as process:
        wait_until(lambda: psutil.Process(process.pid).cpu_times().user > 3)
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=30)
    assert (process.returncode, len(output.split())) == (130, 6)
    assert "not proved" in errors


def test_a_full_temporary_disk_is_an_incomplete_crosscheck():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    with start("crosscheck", 4, "--backends", "native", preexec_fn=limit_file_size) as process:
        assert "temporary file" in process.stderr.read()
        assert process.wait() == 3


def test_a_full_disk_is_an_incomplete_run():
    result = cli("solve", 3, "-o", "/dev/full")
    assert result.returncode == 3
    assert "No space left" in result.stderr


def lives(folder, count):
    for life in range(count):
        (folder / str(life)).touch()
    return folder


@pytest.mark.parametrize(("deaths", "jobs"), [(2, 1), (4, 2)])
def test_a_dead_worker_s_work_is_redone_exactly(tmp_path, deaths, jobs):
    problem = cpsolve.square(3, cpsolve.load_words().top(200))
    expected = sorted(fill.letters for fill in cpsolve.solve(problem))
    run = cpsolve.solve(problem, backend=Dies(lives(tmp_path, deaths)), jobs=jobs)
    assert sorted(fill.letters for fill in run) == expected
    assert not list(tmp_path.iterdir())
    assert cpsolve.count(problem, backend=Dies(lives(tmp_path, deaths)), jobs=jobs) == len(expected)


def test_losing_every_worker_is_an_incomplete_run(tmp_path):
    problem = cpsolve.square(3, cpsolve.load_words().top(200))
    with pytest.raises(cpsolve.Incomplete, match="every worker was lost"):
        cpsolve.count(problem, backend=Dies(lives(tmp_path, 100)), jobs=2)
