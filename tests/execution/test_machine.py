"""Quotas, shortages and broken installs."""

import os
import subprocess
import sys
import threading
from types import SimpleNamespace

import proclimits
import pytest
from small_lists import THREES
from support import COMMAND, cli, too_many_fills

import cpsolve
from cpsolve import kernels
from cpsolve.backends.reference import ReferenceBackend
from cpsolve.errors import import_extra, outside_cause
from cpsolve.execution.options import RunOptions
from cpsolve.patterns import count


@pytest.fixture
def large_host(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    return lambda cores: monkeypatch.setattr(proclimits, "get_cpu_limit", lambda: cores)


@pytest.mark.parametrize(("quota", "jobs"), [(None, 64), (2.0, 2), (0.5, 1), (2.5, 3), (100, 64)])
def test_the_default_jobs_honour_a_quota(large_host, quota, jobs):
    large_host(quota)
    assert (RunOptions().workers, RunOptions(jobs=5).workers) == (jobs, 5)


@pytest.mark.parametrize("limit", [None, 10**15])
def test_a_run_has_as_many_threads_as_the_quota(large_host, limit):
    class Enough(Exception):
        pass

    def watch(_):
        seen.append(sum("_serve" in t.name for t in set(threading.enumerate()) - before))
        if len(seen) == 5:
            raise Enough

    large_host(3.0)
    seen, before = [], set(threading.enumerate())
    with pytest.raises(Enough):
        cpsolve.solve(too_many_fills(), limit=limit, progress=watch).count()
    assert seen[-1] == max(seen) == 3


def test_the_pattern_counter_honours_a_memory_limit(monkeypatch):
    monkeypatch.setattr(proclimits, "get_memory_budget", lambda: SimpleNamespace(limit=2e8))
    with pytest.raises(cpsolve.InputError, match=r"at most 0\.2 GB"):
        count(15, "british")


@pytest.mark.slow
@pytest.mark.parametrize(("stack_kilobytes", "jobs"), [(2_000_000, 1), (200_000, 20)])
def test_running_out_of_threads_is_an_incomplete_run(stack_kilobytes, jobs):
    """Each thread's stack takes address space."""
    limits = f"ulimit -s {stack_kilobytes}; ulimit -v 1000000"
    limited = ["sh", "-c", f'{limits}; exec "$@"', "sh", *COMMAND]
    command = ["count", "5", "--jobs", str(jobs)]
    result = subprocess.run([*limited, *command], capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (3, ""), result.stderr
    assert "threads" in result.stderr or "memory" in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("library", "backend", "source", "code", "message"),
    [
        ("pysat", "sat", "raise ImportError('undefined symbol')", 2, "load pysat"),
        ("ortools", "cpsat", "import no_such_dependency", 2, "no_such_dependency"),
        ("ortools", "cpsat", "raise TypeError('another protobuf')", 2, "load ortools"),
        ("ortools", "cpsat", "raise ImportError('failed to map segment')", 3, "address space"),
    ],
)
def test_a_solver_that_will_not_import(tmp_path, library, backend, source, code, message):
    (tmp_path / f"{library}.py").write_text(source)
    result = cli("count", 3, "--top", 50, "--backend", backend, env={"PYTHONPATH": str(tmp_path)})
    assert (result.returncode, len(result.stderr.splitlines())) == (code, 1), result.stderr
    assert message in result.stderr


def test_a_broken_extra_is_not_called_missing(tmp_path, monkeypatch):
    (tmp_path / "broken_extra.py").write_text("raise ImportError('undefined symbol')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(cpsolve.InputError, match=r"cannot load broken_extra.*undefined symbol"):
        import_extra("broken_extra", "plot", "a plot")


@pytest.mark.parametrize("error", [RuntimeError("odd"), ImportError(name="cpsolve.search")])
def test_our_own_faults_are_not_blamed_on_the_machine(error):
    assert outside_cause(error) is None


@pytest.mark.parametrize(
    ("has_compiler", "advice"), [(True, "build probably failed"), (False, "install a C")]
)
def test_missing_kernels_are_blamed_on_a_missing_compiler_only_if_it_is(
    monkeypatch, has_compiler, advice
):
    monkeypatch.setitem(sys.modules, "cpsolve.kernels._grids", None)
    monkeypatch.setattr("shutil.which", lambda name: name if has_compiler else None)
    with pytest.raises(cpsolve.InputError, match=advice):
        kernels.require("this")


def backend_that_needs_an_idle_input():
    class Checking(ReferenceBackend):  # local, so that a worker need not import this file
        on_threads = False

        def load(self, formula, settings):
            assert os.path.samestat(os.fstat(0), os.stat(os.devnull))
            return super().load(formula, settings)

    return Checking()


def test_a_worker_s_standard_input_is_not_the_pipe_that_it_waits_on():
    """On Windows, importing NumPy would hang."""
    problem = cpsolve.square(3, THREES, kind="any")
    assert (
        cpsolve.count(problem, backend=backend_that_needs_an_idle_input(), jobs=1)
        == cpsolve.count(problem)
        > 0
    )
