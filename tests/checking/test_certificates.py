"""Certificates are accepted by a checker that is not ours, and only when they are right."""

import io
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import dratify
import pytest
from brute_force import all_fills
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from problems import problems_with_rules
from processes import Command, children_of, is_gone, wait_until
from support import cli, refusal, succeeds

import cpsolve
from cpsolve.backends.sat import oracle
from cpsolve.checking.certificates import checkers, prover, task

pytestmark = pytest.mark.filterwarnings("ignore::cpsolve.Notice")

FLAGS = (3, "--top", 140)


def threes(top=140):
    return cpsolve.square(3, cpsolve.load_words().top(top))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def edit(path, change):
    path.write_text("".join(change(path.read_text().splitlines(keepends=True))))


def python(code):
    return shlex.join([sys.executable, "-S", "-c", f"import os, sys; {code}"])


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates") / "threes"
    succeeds("certify", *FLAGS, "-o", folder, "-j", 2, env={"PYTHONHASHSEED": "1"})
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return Path(shutil.copytree(original, tmp_path / "copy"))


@pytest.fixture(scope="module")
def in_process():
    """Proving and checking in this process, since one per example would be slow."""

    def objection(self, formula, proof):
        cnf = dratify.parse_dimacs(formula.read_text())
        return None if dratify.check_proof(cnf, proof.read_text()).ok else "rejected"

    def patch(patcher):
        patcher.setattr(task._ProofWorker, "on_threads", True)
        patcher.setattr(task, "_PARTS_PER_JOB", 2)
        patcher.setattr(checkers.Checker, "objection", objection)

    return patch


def test_the_files_are_the_fills_and_the_export_with_each_blocked(original):
    fills = sorted(" ".join(fill.rows) for fill in cpsolve.solve(threes()))
    assert (original / "fills.txt").read_text().splitlines() == fills != []
    cpsolve.export(threes(), exported := io.BytesIO(), "dimacs")
    plain = exported.getvalue().decode().splitlines()
    lines = (original / "formula.cnf").read_text().splitlines()
    clauses, blocked = ([x for x in text if x[0] not in "cp"] for text in (plain, lines))
    assert blocked[: -len(fills)] == clauses
    assert {x for x in plain if x[0] == "c"} < set(lines)
    names = ["claim.json", "fills.txt", "formula.cnf", "proof.drat", "words-used.txt"]
    assert sorted(contents(original)) == names


def test_no_comment_follows_the_header_since_drat_trim_can_take_one_for_a_clause(original):
    _, clauses = (original / "formula.cnf").read_text().split("\np cnf ")
    assert "c" not in clauses


@pytest.mark.slow
def test_verify_says_what_was_proved_by_whom_and_what_is_trusted(original):
    output = succeeds("verify", *FLAGS, "--certificate", original, env={"PYTHONHASHSEED": "2"})
    assert f"the {cpsolve.count(threes())} fills" in output
    assert ("drat-trim" if shutil.which("drat-trim") else "dratify") in output
    assert "trusted: the encoding" in output
    assert "afresh" not in output


@pytest.mark.slow
def test_one_job_gives_the_same_claim(original, folder):
    assert cpsolve.verify(threes(), cpsolve.certify(threes(), folder, jobs=1)).checker
    for name in ("fills.txt", "formula.cnf"):
        assert contents(folder)[name] == contents(original)[name]


def test_line_ends_and_the_order_of_fills_do_not_matter(folder):
    edit(folder / "fills.txt", reversed)
    for path in folder.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert cpsolve.verify(threes(), folder)


@pytest.mark.slow
@settings(max_examples=40)
@given(problems_with_rules(), st.integers(1, 3), st.sampled_from([2, 60_000]))
def test_random_problems(in_process, case, jobs, steps_per_solver):
    problem, alphabet = case
    assume(not problem.statement().predicates)
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as folder:
        in_process(patch)
        patch.setattr(prover, "STEPS_PER_SOLVER", steps_per_solver)
        certificate = cpsolve.certify(problem, folder, jobs=jobs)
        fills = list(map(problem.statement().fill, all_fills(problem, alphabet)))
        assert Path(folder, "fills.txt").read_text().splitlines() == [
            " ".join(fill.rows) for fill in fills
        ]
        has_value = problem.objective is not None and fills
        value = problem.objective.value(fills[0]) if has_value else None
        result = cpsolve.verify(problem, certificate)
        assert (result.faults, result.fills, result.value) == ((), len(fills), value)
        assert (certificate.fills, certificate.value) == (len(fills), value)


@pytest.mark.slow
def test_one_orientation_under_a_lopsided_rule(tmp_path):
    problem = threes()
    problem.add(problem[0, 1] != "g")
    result = cpsolve.verify(problem, cpsolve.certify(problem, tmp_path, jobs=1))
    every = problem.copy()
    every.orientations = "all"
    grids = {" ".join(fill.rows) + "\n" for fill in cpsolve.solve(every)}
    kept = sorted(x for x in grids if transposed(x) not in grids or x < transposed(x))
    assert len(grids) / 2 < len(kept) < len(grids)
    assert (result.faults, (tmp_path / "fills.txt").read_text()) == ((), "".join(kept))


@pytest.mark.slow
def test_hard_cubes_are_split_and_missing_ones_are_searched_anyway(
    in_process, monkeypatch, original, tmp_path
):
    in_process(monkeypatch)
    split = task.split
    monkeypatch.setattr(task, "split", lambda *arguments: split(*arguments)[::2])
    monkeypatch.setattr(oracle, "_CONFLICTS_PER_SLICE", 2)
    monkeypatch.setattr(prover, "STEPS_PER_SOLVER", 10)
    assert cpsolve.verify(threes(), cpsolve.certify(threes(), tmp_path, jobs=1))
    assert contents(tmp_path)["fills.txt"] == contents(original)["fills.txt"]


def without_the_last_fill(folder):
    edit(folder / "fills.txt", lambda lines: lines[:-1])


def without_it_in_the_cnf_too(folder):
    def one_fewer(line):
        *start, clauses = line.split()
        return f"{' '.join(start)} {int(clauses) - 1}\n"

    without_the_last_fill(folder)
    edit(folder / "formula.cnf", lambda ls: [one_fewer(x) if x[0] == "p" else x for x in ls[:-1]])


def transposed(line):
    return " ".join(map("".join, zip(*line.split(), strict=True))) + "\n"


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        (None, without_the_last_fill, "not the formula"),
        (None, without_it_in_the_cnf_too, "rejects the proof"),
        ("fills.txt", lambda lines: [*lines, lines[0]], "repeats"),
        ("fills.txt", lambda lines: [*lines, transposed(lines[0])], "another orientation"),
        ("fills.txt", lambda lines: [*lines, "abc def ghi\n"], "is a word"),
        ("fills.txt", lambda lines: [], "not the formula"),
        ("formula.cnf", lambda lines: [*lines, "0\n"], "not the formula"),
        ("proof.drat", lambda lines: [], "empty or cut short"),
        ("proof.drat", lambda lines: lines[:-1], "empty or cut short"),
        ("proof.drat", lambda lines: [*lines[: len(lines) // 2], "0\n"], "rejects the proof"),
        ("proof.drat", lambda lines: ["what is this\n", "0\n"], "not DRAT in text"),
        ("proof.drat", lambda lines: ["0"], "empty or cut short"),
        ("proof.drat", lambda lines: ["d d -\n", "0\n"], "the proof"),
    ],
)
def test_a_tampered_certificate_is_rejected(folder, name, change, message):
    edit(folder / name, change) if name else change(folder)
    result = cpsolve.verify(threes(), folder)
    assert (bool(result), result.checker) == (False, None)
    assert message in result.faults[0].message


def test_a_proof_that_lacks_one_worker_s_piece_is_rejected(in_process, monkeypatch, tmp_path):
    in_process(monkeypatch)
    pieces = task.ProofTask.pieces
    monkeypatch.setattr(task.ProofTask, "pieces", lambda self: list(pieces(self))[1:])
    result = cpsolve.verify(threes(), cpsolve.certify(threes(), tmp_path, jobs=1))
    assert result.faults == ((0, "rejected"),)


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags",
    [
        (3, "--top", 141),
        (*FLAGS, "--kind", "any"),
        (*FLAGS, "--rule", "p.occurrences('e') < 5"),
        (*FLAGS, "--rule", "p[0, 1] != 'y'"),
        (*FLAGS, "--maximize", "p.occurrences('e')"),
    ],
)
def test_a_certificate_of_another_problem_is_rejected(original, flags):
    result = cli("verify", *flags, "--certificate", original)
    assert (result.returncode, "proved" in result.stdout) == (1, False), result.stderr


def test_the_formula_does_not_depend_on_the_search_for_the_best(in_process, monkeypatch, tmp_path):
    in_process(monkeypatch)
    problem = threes()
    problem.maximize(cpsolve.maximum(slot.distinct_letters() for slot in problem.slots))
    result = cpsolve.verify(problem, cpsolve.certify(problem, tmp_path, jobs=1))
    assert (result.faults, result.value) == ((), 3)


@pytest.mark.slow
def test_the_second_best_cannot_pass_for_the_best(in_process, monkeypatch, tmp_path):
    in_process(monkeypatch)
    total = (plain := threes()).occurrences("e")
    second = sorted({total.value(fill) for fill in cpsolve.solve(plain)})[-2]
    best = plain.copy().maximize(total)
    cpsolve.certify(plain.copy().add(total >= second), tmp_path)
    assert "another fill has" in cpsolve.verify(best, tmp_path).faults[0].message
    cpsolve.certify(plain.copy().add(total == second), tmp_path)
    assert "not the formula" in cpsolve.verify(best, tmp_path).faults[0].message


@pytest.mark.parametrize(
    ("code", "accepts"),
    [
        ("", False),
        ("print('s NOT VERIFIED')", False),
        ("print('c s VERIFIED')", False),
        ("print('s VERIFIED\\ns NOT VERIFIED')", False),
        # As drat-trim answers when the formula is refuted by propagation alone.
        ("assert len(sys.argv) == 3; print('\\rs VERIFIED'); sys.exit(1)", True),
    ],
)
def test_only_a_checker_s_word_is_an_acceptance(original, code, accepts):
    assert bool(cpsolve.verify(threes(), original, checker=python(code))) == accepts


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("print('s TIMEOUT')", "TIMEOUT"),
        ("print('s MEMORY ALLOCATION ERROR')", "MEMORY"),
        ("print('c MEMOUT: reallocation failed')", "MEMOUT"),
        ("raise MemoryError", "MemoryError"),
        ("sys.exit(124)", "exited with 124"),
        ("os.kill(os.getpid(), 9)", "perhaps memory ran out"),
        ("print('s VERIFIED', flush=True); os.kill(os.getpid(), 15)", "signal 15"),
        ("print('s VERIFIED\\n' * 99)", "too much output"),
        ("print('c error opening 100000'); sys.exit(255)", "put {formula} {proof} there"),
    ],
)
def test_a_checker_that_gives_up_or_dies_rejects_nothing(original, code, reason):
    with pytest.raises(cpsolve.Incomplete) as raised:
        cpsolve.verify(threes(), original, checker=python(code))
    assert reason in raised.value.reason.removeprefix(python(code))


@pytest.mark.slow
def test_a_checker_that_times_out_is_exit_3(original):
    checker = python("print('s TIMEOUT')")
    result = cli("verify", *FLAGS, "--certificate", original, "--checker", checker)
    assert (result.returncode, result.stdout) == (3, ""), result.stderr
    assert result.stderr.endswith(
        "'s TIMEOUT'): the certificate is neither accepted nor rejected\n"
    )


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("-t 9", "-t 9 F P"),
        ("{formula} {proof} -t 9", "F P -t 9"),
        ("--proof={proof} {formula} {other}", "--proof=P F {other}"),
        ("{formula} -t 9", "F -t 9 P"),
    ],
)
def test_the_files_go_where_the_checker_s_command_says(folder, given, expected):
    folder = folder.rename(folder.with_name("a {proof} \\1"))
    files = {"F": str(folder / "formula.cnf"), "P": str(folder / "proof.drat")}
    seen = folder.parent / "arguments"
    command = python(f"open({str(seen)!r}, 'w').write(repr(sys.argv[1:])); print('s VERIFIED')")
    assert cpsolve.verify(threes(), folder, checker=f"{command} {given}")
    assert seen.read_text() == repr([x.translate(str.maketrans(files)) for x in expected.split()])


def test_drat_trim_is_preferred_and_some_checker_is_needed(original, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "dratify", None)
    with pytest.raises(cpsolve.InputError, match="'proof' extra"):
        cpsolve.verify(threes(), original)
    (tmp_path / "drat-trim").write_text("#!/bin/sh\necho s VERIFIED\n")
    (tmp_path / "drat-trim").chmod(0o755)
    assert cpsolve.verify(threes(), original).checker == "drat-trim"


@pytest.mark.slow
def test_bad_input_is_not_a_rejection(folder):
    command = ["verify", *FLAGS, "--certificate"]
    assert "no program" in refusal(*command, folder, "--checker", "no-such-checker")
    assert "no folder" in refusal(*command, folder / "missing")
    assert "one of" in refusal(*command, folder, "--fills", folder / "fills.txt")
    assert "not one" in refusal("certify", *FLAGS, "-o", folder / "fills.txt")
    assert "also reads it" in refusal("certify", 3, "--words", folder / "fills.txt", "-o", folder)
    (folder / "proof.drat").unlink()
    assert "proof.drat" in refusal(*command, folder)


# It holds still once its proof is on the disk, so that no test needs the solver to be slow.
STALLED_CERTIFY = """
import os, sys, time
from cpsolve.cli.main import main
os.fsync = lambda _: (print("stalled", flush=True), time.sleep(999))
main()
"""


@contextmanager
def stalled_certify(folder):
    command = [sys.executable, "-c", STALLED_CERTIFY, "certify", "3", "--top", "60", "-o", folder]
    with Command([*command, "-j", "1"], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "stalled\n"
        children = children_of(process)
        yield process
    wait_until(lambda: all(map(is_gone, children)))


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_the_folder_as_it_was(original, folder, stop):
    with stalled_certify(folder) as process:
        assert list(folder.glob(".*/piece-*"))
        process.send_signal(stop)
    assert contents(folder) == contents(original)


@pytest.mark.slow
def test_a_second_run_in_one_folder_is_refused_until_the_first_is_gone(tmp_path):
    with stalled_certify(tmp_path / "new") as process:
        for _ in range(2):  # a refused run must leave the lock in place
            with pytest.raises(cpsolve.InputError, match="in use by another run"):
                cpsolve.certify(threes(20), tmp_path / "new", jobs=1)
        process.kill()
    assert not list(tmp_path.iterdir())
    cpsolve.certify(threes(20), tmp_path / "new", jobs=1)
    assert len(contents(tmp_path / "new")) == 5


def test_out_of_time_or_a_failure_leaves_nothing(tmp_path, monkeypatch):
    with pytest.raises(cpsolve.Incomplete, match="out of time"):
        cpsolve.certify(threes(), tmp_path / "new", time_limit=0, jobs=1)

    def disk_is_full(_):
        raise OSError("no space left")

    monkeypatch.setattr(os, "fsync", disk_is_full)
    with pytest.raises(OSError, match="no space"):
        cpsolve.certify(threes(20), tmp_path / "new", jobs=1)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_the_berghel_rankin_squares(data, tmp_path):
    problem = cpsolve.square(5, data / "wordlists" / "berghel-rankin-134.txt")
    result = cpsolve.verify(problem, cpsolve.certify(problem, tmp_path))
    assert (result.fills, result.faults) == (24, ())
