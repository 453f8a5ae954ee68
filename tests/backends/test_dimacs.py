"""The dimacs backend, on CaDiCaL and on programs that misbehave."""

import shlex
import shutil
import signal
import sys

import psutil
import pytest
from brute_force import all_fills
from hypothesis import given, settings
from inline import fills_on
from problems import problems_with_rules
from processes import has_content, is_gone, start, wait_until
from small_lists import ONE_DOUBLE, THREES
from support import cli, refusal, succeeds, write_words

import cpsolve

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")


@pytest.fixture(scope="module")
def cadical():
    if not shutil.which("cadical"):
        pytest.skip("cadical is not on the path")
    return "dimacs:cadical -q"


def program(folder, code):
    script = folder / "my: solver.py"
    script.write_text(f"import os, sys, time\n{code}\n")
    return f"dimacs:{shlex.join([sys.executable, '-S', str(script)])}"


@settings(max_examples=15)
@given(case=problems_with_rules(objectives=False))
def test_cadical_matches_brute_force(cadical, case):
    problem, alphabet = case
    assert fills_on(cadical, problem, cubes=2) == all_fills(problem, alphabet)


def test_it_works_in_processes_and_leaves_no_files(cadical, tmp_path):
    words, temporary = write_words(tmp_path / "words.txt", THREES), tmp_path / "temporary"
    temporary.mkdir()
    flags = ["--words", words, "--kind", "any", "-j", 2, "--backend", cadical]
    counted = succeeds("count", 3, *flags, env={"TMPDIR": str(temporary)})
    assert int(counted) == cpsolve.count(cpsolve.square(3, THREES, kind="any")) > 0
    wait_until(lambda: not list(temporary.iterdir()))


SOLVE = """
from subprocess import run
answer = run(["cadical", "-q", sys.argv[1]], capture_output=True, text=True).stdout
"""
REMEMBER = f"""{SOLVE}
if not os.path.exists(sys.argv[0] + ".first"):
    open(sys.argv[0] + ".first", "w").write(answer)
print(open(sys.argv[0] + ".first").read())
"""


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("", "exited with 0, and said nothing"),
        ("sys.exit(20)", "no clear answer"),
        ("print('hello')", "said 'hello'"),
        ("print('s UNKNOWN')", "no clear answer"),
        ("os.write(1, bytes(range(256)))", "no clear answer"),
        ("print('s UNSATISFIABLE', flush=True); os.kill(os.getpid(), 9)", "killed by signal 9"),
        ("print('s UNSATISFIABLE'); sys.exit(10)", "no clear answer"),
        ("print('s UNSATISFIABLE\\ns SATISFIABLE')", "no clear answer"),
        ("print('s SATISFIABLE')", "no model"),
        ("print('s SATISFIABLE\\nv 1 x 0')", "other than numbers"),
        ("print('s SATISFIABLE\\nv 1 2 0')", "does not satisfy"),
        ("print('s SATISFIABLE\\nv', *range(-9999, 9999))", "does not satisfy"),
        (REMEMBER, "does not satisfy"),
    ],
)
def test_a_program_that_misbehaves_yields_no_count(cadical, tmp_path, code, reason):
    with pytest.raises(cpsolve.Incomplete, match=reason):
        fills_on(program(tmp_path, code), cpsolve.square(3, ONE_DOUBLE), cubes=1)


def test_the_command_line_says_so(tmp_path):
    result = cli("count", 3, "--top", 40, "--backend", program(tmp_path, "print('hello')"))
    assert (result.returncode, result.stdout) == (3, "")
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("dimacs", "needs a command"),
        ("dimacs: ", "is empty"),
        ("dimacs:no-such-solver -q", "no program 'no-such-solver'"),
        ("dimacs:cadical 'oops", "no closing quotation"),
    ],
)
def test_a_bad_command_is_refused(spec, message):
    assert message in refusal("count", 3, "--top", 40, "--backend", spec)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL, None])
def test_a_stop_ends_the_program_too(tmp_path, stop):
    note = tmp_path / "pid"
    spec = program(tmp_path, f"open({str(note)!r}, 'w').write(str(os.getpid())); time.sleep(99)")
    limit = [] if stop else ["--time-limit", 4]
    with start("count", 3, "--top", 40, "-j", 1, "--backend", spec, *limit) as process:
        wait_until(lambda: has_content(note) or process.poll())
        solvers = [psutil.Process(int(note.read_text()))] if has_content(note) else []
        if stop:
            process.send_signal(stop)
        assert process.communicate()[0] == ""
    assert process.returncode == {signal.SIGINT: 130, signal.SIGKILL: -9, None: 3}[stop]
    wait_until(lambda: all(map(is_gone, solvers)), seconds=20)
